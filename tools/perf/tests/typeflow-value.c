// SPDX-License-Identifier: GPL-2.0
/* Tests of the lattice of values: chosen cases, and its laws on values drawn from a fixed seed. */
#include <linux/kernel.h>
#include <stdlib.h>

#include "typeflow-recipe.h"
#include "util/typeflow/types/value.h"

#define NR_DRAWS 200000

static const struct tf_type node = { .size = 24, .kind = TF_KIND_STRUCT };
static const struct tf_type anchor = { .size = 16, .kind = TF_KIND_STRUCT, .id = 1 };

static unsigned short seed[3];

static s64 draw_between(s64 low, s64 high)
{
	return low + nrand48(seed) % (high - low + 1);
}

static struct tf_value draw_with_base(enum tf_base base)
{
	static const u64 strides[] = { 0, 0, 0, 1, 4, 8, 16, 24, 72 };
	struct tf_value value = { .base = base };

	if (base == TF_BASE_OBJECT)
		value.type = draw_between(0, 3) ? &node : &anchor;
	if (tf_value__has_offsets(value)) {
		value.offset = draw_between(-12, 12) * (draw_between(0, 3) ? 8 : 1);
		value.stride = strides[draw_between(0, ARRAY_SIZE(strides) - 1)];
	}
	return value;
}

/* Mostly objects, so that many pairs have one base. */
static struct tf_value draw(void)
{
	return draw_with_base(draw_between(0, 1) ? TF_BASE_OBJECT :
			      draw_between(TF_BASE_UNREACHED, TF_BASE_UNKNOWN));
}

static s64 draw_offset(struct tf_value value)
{
	return value.offset + draw_between(-5, 5) * (s64)value.stride;
}

static bool has_offset(struct tf_value value, s64 offset)
{
	return value.stride ? !((offset - value.offset) % (s64)value.stride) :
			      offset == value.offset;
}

static int for_many_draws(int (*law)(struct tf_value a, struct tf_value b, struct tf_value c))
{
	seed[0] = 0x7f10;
	seed[1] = seed[2] = 1;
	for (int i = 0; i < NR_DRAWS; i++) {
		struct tf_value a = draw();
		struct tf_value b = draw();
		struct tf_value c = draw();

		if (law(a, b, c) != TEST_OK) {
			pr_debug("in draw %d\n", i);
			return TEST_FAIL;
		}
	}
	return TEST_OK;
}

#define same	tf_value__equal
#define join	tf_value__join

static int join_laws(struct tf_value a, struct tf_value b, struct tf_value c)
{
	struct tf_value both = join(a, b);

	CHECK(same(join(a, a), a));
	CHECK(same(both, join(b, a)));
	CHECK(same(join(both, c), join(a, join(b, c))));
	CHECK(same(join(both, a), both) && same(join(both, b), both));
	CHECK(same(join(a, (struct tf_value){}), a));
	CHECK(same(join(a, tf_value__unknown()), tf_value__unknown()));
	CHECK(same(tf_value__plus(both, 40), join(tf_value__plus(a, 40), tf_value__plus(b, 40))));
	return TEST_OK;
}

static int test__join_laws(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return for_many_draws(join_laws);
}

static int nothing_is_lost(struct tf_value a, struct tf_value b, struct tf_value c __maybe_unused)
{
	struct tf_value index = draw_with_base(TF_BASE_NUMBER), both = join(a, b), sum;
	s64 scale = draw_between(-3, 9);

	if (!tf_value__has_offsets(a))
		return TEST_OK;

	if (a.base == b.base && a.type == b.type)
		CHECK(has_offset(both, draw_offset(a)) && has_offset(both, draw_offset(b)));

	sum = tf_value__sum(a, index, scale);
	CHECK(sum.base == a.base && sum.type == a.type);
	CHECK(has_offset(sum, draw_offset(a) + draw_offset(index) * scale));
	CHECK(same(tf_value__sum(a, index, 1), tf_value__sum(index, a, 1)));
	return TEST_OK;
}

static int test__soundness(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return for_many_draws(nothing_is_lost);
}

/* A loop's head sees its first value, and then what each round makes of the last. */
static int loop_settles(struct tf_value a, struct tf_value b __maybe_unused,
			struct tf_value c __maybe_unused)
{
	s64 step = draw_between(-200, 200);
	struct tf_value head = join(a, tf_value__plus(a, step));

	CHECK(same(join(head, tf_value__plus(head, step)), head));
	CHECK(head.offset == a.offset);
	return TEST_OK;
}

static int test__loops(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return for_many_draws(loop_settles);
}

static int test__cases(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	struct tf_value pointer = tf_value__object(&node, 8, 0), null = tf_value__number(0, 0);
	struct tf_value cpu = { .base = TF_BASE_PERCPU }, unknown = tf_value__unknown();

	CHECK(same(join(null, pointer), pointer));
	CHECK(same(join(pointer, tf_value__object(&anchor, 8, 0)), unknown));
	CHECK(same(join(pointer, tf_value__plus(pointer, 24)), tf_value__object(&node, 8, 24)));
	CHECK(!same(tf_value__object(&node, 8, 24), tf_value__object(&node, 16, 24)));

	CHECK(same(tf_value__sum(pointer, unknown, 24), tf_value__object(&node, 8, 24)));
	CHECK(same(tf_value__sum(unknown, pointer, 1), tf_value__object(&node, 8, 1)));
	CHECK(same(tf_value__sum(pointer, cpu, 1), pointer));
	CHECK(same(tf_value__sum(pointer, pointer, 1), unknown));
	CHECK(same(tf_value__sum(pointer, pointer, -1), tf_value__number(0, 24)));
	CHECK(same(tf_value__sum(pointer, tf_value__object(&anchor, 0, 0), -1), unknown));
	CHECK(tf_value__sum(null, tf_value__number(0, 1ULL << 62), 1 << 30).stride == 1);
	return TEST_OK;
}

static struct test_case cases[] = {
	TEST_CASE("joins and sums of chosen values", cases),
	TEST_CASE("a join is a least upper bound", join_laws),
	TEST_CASE("joins and sums lose no offset", soundness),
	TEST_CASE("a loop settles in one round", loops),
	{ .name = NULL }
};

TYPEFLOW_SUITE("lattice of values", cases);
