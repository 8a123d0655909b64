// SPDX-License-Identifier: GPL-2.0
/* A batch is solved in order and on several threads, and must get plain look-ups' answers. */
#include <linux/kernel.h>
#include <linux/string.h>
#include <stdio.h>

#include "typeflow-recipe.h"
#include "util/typeflow/api/typeflow.h"
#include "util/typeflow/elf/internal.h"

#define LIBRARY		" -g -fPIC -shared -nostdlib -o t"
#define PORTABLE	" $S/arrays.c $S/backward.c $S/control.c $S/globals.c $S/summaries.c" \
			" $S/members.c $S/pointers.c $S/stack.c $S/traps.c" LIBRARY
/* So far apart, they are enough for three threads. */
#define MANY(compiler)	"sh $S/many.sh | " compiler " -O1 -falign-functions=256 -" LIBRARY

#define NR_ROUNDS	12
#define MAX_QUERIES	8192

static struct tf_query queries[MAX_QUERIES], reordered[MAX_QUERIES];
static size_t nr_queries, nr_reported;
static unsigned int threads_used;
static struct typeflow *batched;

static const char *describe(struct typeflow *flow, struct tf_query query, char *text, size_t size)
{
	struct tf_answer answer;

	(query.late ? typeflow__lookup_before : typeflow__lookup)(flow, query.address, &answer);
	snprintf(text, size, "%llx: %s +%llu %s in %s, size %u, evidence %u, storage %u, flags %#x",
		 (unsigned long long)answer.instruction,
		 answer.type ? tf_type__name(answer.type) : tf_class_names[answer.class],
		 (unsigned long long)answer.offset, answer.type ? answer.path->text : "",
		 answer.variable ?: "nothing", answer.size, answer.evidence, answer.storage,
		 answer.flags);
	return text;
}

static bool count_progress(size_t done)
{
	nr_reported += done;
	return true;
}

static bool give_up(size_t done __maybe_unused)
{
	return false;
}

static int answers_agree(void)
{
	char got[512], wanted[512];

	for (size_t i = 0; i < nr_queries; i++)
		CHECK_TEXT(describe(batched, queries[i], got, sizeof(got)),
			   describe(recipe_flow, queries[i], wanted, sizeof(wanted)));
	return TEST_OK;
}

/* Runs @check on a new engine that has been given the queries. */
static int with_batch(unsigned int nr_threads, bool (*progress)(size_t done), int (*check)(void))
{
	struct tf_batch batch = {
		.queries = reordered,
		.count = nr_queries,
		.nr_threads = nr_threads,
		.progress = progress,
	};
	struct tf_log log = {};
	struct tf_image *clone = tf_image__clone(typeflow__image(recipe_flow), &log);
	int result;

	CHECK(clone && nr_queries);
	for (size_t i = 0; i < nr_queries; i++)
		reordered[i] = queries[nr_queries - 1 - i];
	nr_reported = 0;
	batched = typeflow__new(clone, &log, NULL, NULL);
	typeflow__prepare(batched, &batch);
	result = check();
	threads_used = batch.threads_used;
	typeflow__delete(batched);
	return result;
}

/* Takes every @step'th access of each function, from number @first on. */
static void pick_queries(size_t first, size_t step, bool late)
{
	struct tf_image *image = typeflow__image(recipe_flow);
	const struct tf_section *text = tf_file__section(image->code, ".text");
	const struct tf_answer *answers;
	size_t count;

	nr_queries = 0;
	for (u64 at = text->address; at < text->address + text->size; at++) {
		const struct tf_symbol *symbol = tf_image__symbol(image, at);

		if (!symbol || symbol->address != at)
			continue;
		typeflow__accesses(recipe_flow, at, &answers, &count);
		for (size_t i = first; i < count && nr_queries < MAX_QUERIES; i += step)
			queries[nr_queries++] = (struct tf_query){ answers[i].instruction, late };
	}
}

static int few_agree(void)
{
	for (size_t round = 0; round < 2 * NR_ROUNDS; round++) {
		pick_queries(round / 2, NR_ROUNDS, round % 2);
		if (nr_queries && with_batch(1, NULL, answers_agree))
			return TEST_FAIL;
	}
	return TEST_OK;
}

static int test__few(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_ENGINE(few_agree, "gcc -O2 -fstack-protector-strong" PORTABLE,
			  "clang -O0" PORTABLE, "g++ -O2 $S/classes.cc $S/containers.cc" LIBRARY);
}

/* The views compare types and members by their addresses, whichever thread found them. */
static int types_are_shared(void)
{
	const struct tf_type *shared = NULL;
	struct tf_answer answer;
	u32 count;

	CHECK(nr_reported == nr_queries);
	for (size_t i = 0; i < nr_queries; i++) {
		typeflow__lookup(batched, queries[i].address, &answer);
		if (answer.type && !strcmp(tf_type__name(answer.type), "struct shared")) {
			shared = shared ?: answer.type;
			CHECK(answer.type == shared);
			CHECK(answer.path->members[0] == &tf_type__members(shared, &count)[1]);
		}
		if (!(i % 31) && tf_type__is_aggregate(answer.type) &&
		    strstarts(tf_type__name(answer.type), "struct own")) {
			char alias[32];

			snprintf(alias, sizeof(alias), "%s_t", tf_type__name(answer.type) + 7);
			CHECK(tf_type__has_alias(answer.type, alias));
		}
	}
	CHECK(tf_type__has_alias(shared, "shared_t") && !tf_type__has_alias(shared, "own1_t"));
	return answers_agree();
}

static int threads_agree(void)
{
	pick_queries(0, 1, false);
	CHECK(!with_batch(3, count_progress, types_are_shared));
	CHECK(threads_used == 3);
	return with_batch(3, give_up, answers_agree);
}

static int test__threads(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_ENGINE(threads_agree, MANY("gcc -x c"),
			  MANY("g++ -x c++ -femit-class-debug-always"),
			  MANY("gcc -x c") " && cp t u && dwz -m common t u");
}

static struct test_case cases[] = {
	TEST_CASE("a few accesses of each function", few),
	TEST_CASE("many functions on three threads", threads),
	{ .name = NULL }
};

TYPEFLOW_SUITE("batches", cases);
