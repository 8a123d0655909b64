/* SPDX-License-Identifier: GPL-2.0 */
/* For the DWARF layer's suites: builds a fixture, and writes what is read of it as text. */
#ifndef __PERF_TESTS_TYPEFLOW_DEBUGINFO_H
#define __PERF_TESTS_TYPEFLOW_DEBUGINFO_H

#include "typeflow-recipe.h"
#include "util/typeflow/types/debuginfo.h"

#define LIBRARY		" -fPIC -shared -nostdlib -o t"
#define C_UNITS		" $S/first.c $S/second.c $S/third.c" LIBRARY
#define RUST(level)	"rustc -O --crate-type=lib --emit=obj -Cdebuginfo=" level \
			" $S/variants.rs && gcc variants.o" LIBRARY
#define CRAFTED		"gcc $S/crafted.S" LIBRARY

/* The fixture under test, and the function that was read last. */
extern struct tf_debuginfo *fixture_info;
extern struct tf_function fixture_function;
extern struct tf_function fixture_source;

/* Runs @check on the DWARF of what each recipe builds from tests/typeflow/dwarf/. */
int fixture__check(const char * const *recipes, int (*check)(void));

#define FOR_DWARF(check, ...) fixture__check((const char * const []){ __VA_ARGS__, NULL }, check)

/* Checks of that kind, which each architecture runs with its own recipes. */
int fixture__check_thread_locals(void);
int fixture__check_signatures(void);

#define SIGNATURES(compiler, seed)						\
	"python3 $S/signatures.py " #seed " >s.c && " compiler " -O1 -g -w -Wno-psabi s.c" LIBRARY
#define AS_CXX		" -xc++ -fstandalone-debug"

/* Reads the function with this symbol into fixture_function and fixture_source. */
enum tf_coverage fixture__read(const char *symbol);

/* A variable of fixture_source, or one with no name and no type. */
const struct tf_variable *fixture__variable(const char *name);

/* Follows a path such as "outer*.holder*.id" from a variable; '*' is tf_type__target(). */
const struct tf_type *fixture__type(const char *path);
const struct tf_member *fixture__member(const struct tf_type *type, const char *name);

/* These give text that lasts until the next call. */

/* As in "id@0/8 low@8/4:0+3 ?@16/8": offset and size, a bit-field's bits, no name. */
const char *fixture__layout(const struct tf_type *type);
/* As in "[8+8]=*(r5+r4*2-16)+4": the piece, '=' for a value or '@' for an address. */
const char *fixture__location(const struct tf_location *location);

#endif /* __PERF_TESTS_TYPEFLOW_DEBUGINFO_H */
