// SPDX-License-Identifier: GPL-2.0
/*
 * Runs the whole engine without perf, and so also under the sanitizers.  Which
 * answers are right is checked by the shell tests, on the same sources.
 */
#include <pthread.h>
#include <stdio.h>

#include "typeflow-recipe.h"
#include "util/typeflow/api/explain.h"
#include "util/typeflow/api/typeflow.h"
#include "util/typeflow/base/arena.h"
#include "util/typeflow/base/table.h"
#include "util/typeflow/elf/internal.h"

#define LIBRARY		" -g -fPIC -shared -nostdlib -o t"
#define PORTABLE	" $S/arrays.c $S/backward.c $S/control.c $S/globals.c $S/summaries.c" \
			" $S/members.c $S/pointers.c $S/stack.c $S/traps.c" LIBRARY
#define INLINE(code)	"echo '" code "' | gcc -O2 -x c -" LIBRARY

static int finds_no_access(void)
{
	u64 entry = recipe__address("idle");
	const struct tf_answer *answers;
	struct tf_answer answer;
	size_t count;

	typeflow__accesses(recipe_flow, entry, &answers, &count);
	CHECK(!count);
	typeflow__lookup(recipe_flow, entry, &answer);
	CHECK(answer.class == TF_CLASS_NO_ACCESS);
	return TEST_OK;
}

/* Its lists are all empty, and a loop over one must not do arithmetic on a null pointer. */
static int test__no_access(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_ENGINE(finds_no_access, INLINE("long idle(long a) { return a + 1; }"),
			  INLINE("void idle(void) { for (;;); }"));
}

static int finds_one_int(void)
{
	const struct tf_answer *answers;
	size_t count;

	typeflow__accesses(recipe_flow, recipe__address("far"), &answers, &count);
	CHECK(count == 1 && answers->class == TF_CLASS_TYPED);
	CHECK_TEXT(tf_type__name(answers->type), "int");
	return TEST_OK;
}

#define MULTIPLY "to *= 2000000001; asm(\"\" : \"+r\"(to));"

/* It looks like a jump table's entry, whose factors must wrap around as the machine's do. */
static int test__huge_factor(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_ENGINE(finds_one_int,
			  INLINE("void far(int *table, long i) { long to = table[i];"
				 MULTIPLY MULTIPLY MULTIPLY "((void (*)(void))to)(); }"));
}

static int check_function(u64 entry, FILE *explanations, size_t *nr_typed, size_t *nr_unknown)
{
	const struct tf_answer *answers;
	struct tf_answer again;
	size_t count;

	typeflow__accesses(recipe_flow, entry, &answers, &count);
	for (size_t i = 0; i < count; i++) {
		const struct tf_answer *answer = &answers[i];

		CHECK((answer->class == TF_CLASS_TYPED) == (answer->type && answer->path));
		typeflow__lookup_before(recipe_flow, answer->instruction, &again);
		*nr_typed += answer->class == TF_CLASS_TYPED;
		*nr_unknown += answer->class == TF_CLASS_UNKNOWN;
	}
	CHECK(!count ||
	      !typeflow__explain(recipe_flow, answers[count - 1].instruction, explanations));
	return TEST_OK;
}

static int types_most_accesses(void)
{
	const struct tf_section *text = tf_file__section(recipe_image->code, ".text");
	FILE *explanations = tmpfile();
	size_t nr_typed = 0, nr_unknown = 0;
	int result = TEST_OK;

	CHECK(explanations);
	for (u64 at = text->address; at < text->address + text->size && !result; at++) {
		const struct tf_symbol *symbol = tf_image__symbol(recipe_image, at);

		if (symbol && symbol->address == at)
			result = check_function(at, explanations, &nr_typed, &nr_unknown);
	}
	fclose(explanations);
	CHECK(nr_typed > 4 * nr_unknown);
	return result;
}

static int test__idioms(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_ENGINE(types_most_accesses, "gcc -O2" PORTABLE, "clang -O1" PORTABLE,
			  "g++ -O2 $S/classes.cc" LIBRARY);
}

struct tally {
	struct typeflow *flow;
	u64 hash;
};

static void *tally_answers(void *context)
{
	struct tally *tally = context;
	struct tf_image *image = typeflow__image(tally->flow);
	const struct tf_section *text = tf_file__section(image->code, ".text");
	struct tf_answer answer;

	for (u64 at = text->address; at < text->address + text->size; at++) {
		const struct tf_symbol *symbol = tf_image__symbol(image, at);

		typeflow__lookup(tally->flow, at, &answer);
		if (!answer.type)
			continue;
		tally->hash = tf_hash__mix(tally->hash, tf_type__identity(answer.type));
		tally->hash = tf_hash__mix(tally->hash, answer.offset);
		tally->hash = tf_hash__mix(tally->hash, (uintptr_t)symbol);
	}
	return NULL;
}

static int clone_agrees(void)
{
	struct tf_log log = {};
	struct tf_image *clone = tf_image__clone(recipe_image, &log);
	struct tally own = { .flow = recipe_flow }, other = {};
	pthread_t thread;

	CHECK(clone);
	other.flow = typeflow__new(clone, &log, NULL, NULL);
	CHECK(other.flow && !pthread_create(&thread, NULL, tally_answers, &other));
	tally_answers(&own);
	pthread_join(thread, NULL);
	typeflow__delete(other.flow);
	CHECK(own.hash && own.hash == other.hash);
	return TEST_OK;
}

static int has_no_clone(void)
{
	CHECK(!tf_image__clone(recipe_image, &recipe_log) && !recipe_warning[0]);
	return TEST_OK;
}

static int test__clones(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_ENGINE(clone_agrees, "gcc -O2 -gz" PORTABLE,
			  "gcc -O2" PORTABLE " && cp t u && dwz -m common t u") ?:
	       FOR_ENGINE(has_no_clone, "gcc -O2 -gsplit-dwarf $S/pointers.c" LIBRARY,
			  "gcc -O2 -g -fno-pic -c $S/pointers.c -o t");
}

static struct test_case cases[] = {
	TEST_CASE("a function that accesses no memory", no_access),
	TEST_CASE("a jump to a product that overflows", huge_factor),
	TEST_CASE("every function of the idioms", idioms),
	TEST_CASE("a clone of the image on another thread", clones),
	{ .name = NULL }
};

TYPEFLOW_SUITE("whole analysis", cases);
