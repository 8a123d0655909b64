/* SPDX-License-Identifier: GPL-2.0 */
/* For the DWARF layer's suites: builds a fixture, and writes its facts down as text. */
#ifndef __PERF_TESTS_TYPEFLOW_FACTS_H
#define __PERF_TESTS_TYPEFLOW_FACTS_H

#include "typeflow-recipe.h"
#include "util/typeflow/facts.h"

#define LIBRARY		" -fPIC -shared -nostdlib -o t"
#define C_UNITS		" $S/first.c $S/second.c $S/third.c" LIBRARY
#define RUST(level)	"rustc -O --crate-type=lib --emit=obj -Cdebuginfo=" level \
			" $S/variants.rs && gcc variants.o" LIBRARY
#define CRAFTED		"gcc $S/crafted.S" LIBRARY

/* The fixture under test, and the function that was read last. */
extern struct tf_dwarf *facts_dwarf;
extern struct tf_function facts_function;
extern struct tf_function facts_source;

/* Runs @check on the DWARF of what each recipe builds from tests/typeflow/dwarf/. */
int facts__check(const char * const *recipes, int (*check)(void));

#define FOR_DWARF(check, ...) facts__check((const char * const []){ __VA_ARGS__, NULL }, check)

/* Reads the function with this symbol into facts_function and facts_source. */
enum tf_coverage facts__read(const char *symbol);

/* A variable of facts_source, or one with no name and no type. */
const struct tf_variable *facts__variable(const char *name);

/* Follows a path such as "outer*.holder*.id" from a variable; '*' is tf_type__target(). */
const struct tf_type *facts__type(const char *path);
const struct tf_member *facts__member(const struct tf_type *type, const char *name);

/* These give text that lasts until the next call. */

/* As in "id@0/8 low@8/4:0+3 ?@16/8": offset and size, a bit-field's bits, no name. */
const char *facts__layout(const struct tf_type *type);
/* As in "[8+8]=*(r5+r4*2-16)+4": the piece, '=' for a value or '@' for an address. */
const char *facts__location(const struct tf_location *location);

#endif /* __PERF_TESTS_TYPEFLOW_FACTS_H */
