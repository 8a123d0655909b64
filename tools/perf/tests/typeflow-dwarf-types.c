// SPDX-License-Identifier: GPL-2.0
/* Tests of types: their layouts, their names and their identity, in C, C++ and Rust. */
#include <linux/kernel.h>
#include <stdio.h>
#include <string.h>

#include "typeflow-debuginfo.h"
#include "util/typeflow/base/arena.h"

#define NAME(path)	tf_type__name(fixture__type(path))
#define LAYOUT(path)	fixture__layout(fixture__type(path))

static const char *declaration(const char *path, const char *name)
{
	const char *before, *after;
	static char text[256];

	tf_member__spelling(fixture__member(fixture__type(path), name), &before, &after);
	snprintf(text, sizeof(text), "%s|%s", before, after);
	return text;
}

static int check_layouts(void)
{
	const struct tf_type *layout;

	CHECK(fixture__read("layouts") == TF_CODE_DESCRIBED);
	layout = fixture__type("layout*");
	CHECK_TEXT(fixture__layout(layout),
		   "tag@0/6 low@4/4:16+3 high@8/4:0+17 ?@16/8 call@24/8 state@32/4 inner@36/2 ring@40/16 rest@56/0");
	CHECK_TEXT(LAYOUT("packed*"), "first@0/1 low@0/4:8+7 wide@1/5:7+30 last@6/4");
	CHECK(tf_type__alignment(layout) == 8 && tf_type__alignment(fixture__type("packed*")) <= 2);
	CHECK(tf_type__alignment(fixture__type("aligned*")) == 64);

	CHECK_TEXT(NAME("layout"), "struct layout*");
	CHECK_TEXT(NAME("layout*.tag"), "unsigned char[2][3]");
	CHECK_TEXT(NAME("layout*.rest"), "int[]");
	CHECK_TEXT(NAME("layout*.ring"), "ring_t");
	CHECK_TEXT(NAME("layout*.state"), "enum (anonymous first.c:22)");
	CHECK_TEXT(NAME("layout*.call**"), "int");
	CHECK(fixture__type("layout*.call*")->flags & TF_TYPE_VARIADIC);
	CHECK(fixture__type("layout*.tag*")->count == 3);

	CHECK_TEXT(declaration("layout*", "tag"), "const unsigned char|[2][3]");
	CHECK_TEXT(declaration("layout*", "call"), "int (*|)(struct layout *, const char *, ...)");
	CHECK(tf_member__defines_type(layout, fixture__member(layout, "inner")));
	CHECK(!tf_member__defines_type(layout, fixture__member(layout, "ring")));
	return TEST_OK;
}

static int test__layouts(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_layouts,
			 "gcc -gdwarf-2 $S/first.c" LIBRARY, "gcc -gdwarf-5 $S/first.c" LIBRARY,
			 "gcc -gdwarf-4 -fdebug-types-section $S/first.c" LIBRARY,
			 "gcc -g -gdwarf64 $S/first.c" LIBRARY,
			 "gcc -g -fPIC -gsplit-dwarf -c $S/first.c && gcc first.o" LIBRARY,
			 "clang -gdwarf-4 $S/first.c" LIBRARY,
			 "clang -gdwarf-5 $S/first.c" LIBRARY);
}

static int check_identity(void)
{
	const struct tf_type *outer, *node, *ring;

	CHECK(fixture__read("first_unit") == TF_CODE_DESCRIBED);
	outer = fixture__type("outer");
	node = fixture__type("node*");
	ring = fixture__type("ring*");
	CHECK_TEXT(tf_type__name(ring), "ring_t");
	CHECK(fixture__type("outer*.holder*.node*") == node);
	CHECK_TEXT(LAYOUT("outer*.holder*.secret*"), "key@0/8");
	CHECK(fixture__type("outer*.holder*.nowhere*")->kind == TF_KIND_OPAQUE);

	CHECK(fixture__read("second_unit") == TF_CODE_DESCRIBED);
	CHECK(fixture__type("outer") == outer && fixture__type("ring*") == ring);
	CHECK(tf_type__identity(fixture__type("node*")) != tf_type__identity(node));
	CHECK_TEXT(LAYOUT("outer*.holder*.node*"), "down@0/8 above@8/8");
	CHECK(fixture_info->ops->struct_named(fixture_info, &fixture_function, "node") ==
	      fixture__type("node*"));

	/* The two definitions disagree, and this unit has neither. */
	CHECK(fixture__read("third_unit") == TF_CODE_DESCRIBED);
	CHECK(fixture__type("node*")->kind == TF_KIND_OPAQUE);
	CHECK(fixture__type("outer*.holder*.node*") == fixture__type("node*"));
	CHECK(!fixture_info->ops->struct_named(fixture_info, &fixture_function, "node"));

	CHECK(fixture__read("first_unit") == TF_CODE_DESCRIBED);
	CHECK_TEXT(LAYOUT("outer*.holder*.node*"), "left@0/8 right@8/8");
	return TEST_OK;
}

static int test__identity(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_identity, "gcc -g" C_UNITS, "gcc -g -O2 -flto" C_UNITS,
			 "gcc -g -fPIC -c $S/first.c && clang -g first.o $S/second.c $S/third.c"
			 LIBRARY,
			 "gcc -g" C_UNITS " && cp t other && dwz -m $PWD/common t other");
}

static const char *containers_of(const char *path)
{
	const struct tf_type **types;
	struct tf_arena arena = {};
	static char text[256];
	size_t count, length = 0;

	text[0] = '\0';
	count = fixture_info->ops->containers(fixture_info, &fixture_function, fixture__type(path),
					      /*first=*/false, &arena, &types);
	for (size_t i = 0; i < count; i++)
		length += scnprintf(text + length, sizeof(text) - length, "%s;",
				    tf_type__name(types[i]));
	tf_arena__exit(&arena);
	return text;
}

static int check_containers(void)
{
	CHECK(fixture__read("walk") == TF_CODE_DESCRIBED);
	CHECK_TEXT(containers_of("head*"), "struct item;struct shelf;");
	CHECK_TEXT(containers_of("array*"), "struct shelf;");
	CHECK_TEXT(containers_of("count"), "");
	return TEST_OK;
}

static int test__containers(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_containers, "gcc -g $S/loops.c" LIBRARY,
			 "clang -g $S/loops.c" LIBRARY, "gcc -g -flto $S/loops.c" LIBRARY);
}

static int check_classes(void)
{
	const struct tf_type *vtable, *method;
	u64 totals;

	CHECK(fixture__read("classes") == TF_CODE_DESCRIBED);
	CHECK_TEXT(NAME("net"), "struct net::Stats*");
	CHECK_TEXT(NAME("disk"), "struct disk::Stats&");
	CHECK_TEXT(NAME("queue*"), "struct net::Stats::Queue");
	CHECK_TEXT(LAYOUT("net*"), "rx@0/8 tx@8/8");
	CHECK(fixture__type("net*") != fixture__type("disk*"));
	CHECK(tf_type__has_alias(fixture__type("queue*"), "Backlog"));
	CHECK(tf_type__has_alias(fixture__type("queue*"), "net::queue_t"));
	CHECK(tf_type__has_alias(fixture__type("queue*"), "queue_t"));
	CHECK(!tf_type__has_alias(fixture__type("net*"), "queue_t"));
	CHECK(tf_type__parameter(fixture__type("box")) == fixture__type("disk*"));
	CHECK(fixture_info->ops->struct_named(fixture_info, NULL, "Box<disk::Stats>") ==
	      fixture__type("box"));

	CHECK_TEXT(LAYOUT("derived*"), "Base@0/16 Empty@0/1 remote@16/16");
	CHECK_TEXT(LAYOUT("derived*.remote"), "vptr@0/8 far@8/8");
	CHECK_TEXT(NAME("derived*.Base"), "class Base");
	CHECK(tf_type__has_virtual_bases(fixture__type("derived*")));
	CHECK_TEXT(tf_type__name(tf_type__virtual_base(fixture__type("derived*"), -24)),
		   "struct Shared");

	vtable = tf_type__vtable(fixture__type("derived*"));
	CHECK_TEXT(tf_type__name(vtable), "vtable for Derived");
	CHECK(fixture__member(vtable, "more")->offset == 24 && vtable->size == 32);
	method = tf_type__target(tf_member__type(fixture__member(vtable, "more")));
	CHECK(tf_type__target(tf_type__target(method)) == fixture__type("disk*"));
	CHECK(!tf_type__vtable(fixture__type("net*")));

	CHECK(tf_type__passed_by_address(fixture__type("wrapper*")));
	CHECK(!tf_type__passed_by_address(fixture__type("box")));

	CHECK(fixture__read("_ZNK3net5Stats3sumEv") == TF_CODE_DESCRIBED);
	CHECK_TEXT(NAME("this"), "struct net::Stats*");
	CHECK(tf_type__target(fixture_function.signature.type) == fixture__type("this*.rx"));
	totals = recipe__address("_ZN3net5Stats6totalsE");
	CHECK_TEXT(fixture_info->ops->global(fixture_info, NULL, totals)->name,
		   "net::Stats::totals");
	return TEST_OK;
}

#define CLASSES(compiler)								\
	compiler " -fPIC -DSECOND -c $S/classes.cc -o second.o && "			\
	compiler " -O2 $S/classes.cc second.o" LIBRARY

static int test__classes(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_classes, CLASSES("g++ -g"), CLASSES("g++ -gdwarf-2"),
			 CLASSES("g++ -g -flto"), CLASSES("g++ -g -fdebug-types-section"),
			 CLASSES("g++ -g") " && cp t other && dwz -m $PWD/common t other",
			 CLASSES("clang++ -g -fstandalone-debug"),
			 CLASSES("clang++ -gdwarf-4 -fstandalone-debug -fdebug-types-section"));
}

static int check_variants(void)
{
	const struct tf_type *shape;

	CHECK(fixture__read("variants") == TF_CODE_DESCRIBED);
	CHECK(!fixture_function.signature.intact && fixture_function.signature.nr_arguments == 2);
	CHECK_TEXT(NAME("packet*"), "struct variants::net::Packet");
	CHECK_TEXT(LAYOUT("packet*"), "length@0/8 flag@8/1");

	shape = fixture__type("shape*");
	CHECK_TEXT(fixture__layout(shape), "discriminant@0/4 Circle@0/16 Line@0/16");
	CHECK(fixture__member(shape, "discriminant")->flags == TF_MEMBER_DISCRIMINANT);
	CHECK(fixture__member(shape, "Line")->flags == TF_MEMBER_VARIANT);
	CHECK(shape->flags & TF_TYPE_RUST);
	CHECK_TEXT(LAYOUT("shape*.Line"), "length@8/8");
	return TEST_OK;
}

static int test__variants(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_variants, RUST("2"));
}

static struct test_case cases[] = {
	TEST_CASE("layouts, names and declarations", layouts),
	TEST_CASE("identity across units", identity),
	TEST_CASE("the structs around a struct", containers),
	TEST_CASE("C++ classes", classes),
	TEST_CASE("Rust structs and enums", variants),
	{ .name = NULL }
};

TYPEFLOW_SUITE("DWARF types", cases);
