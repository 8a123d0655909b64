// SPDX-License-Identifier: GPL-2.0
/* Tests of finding globals, functions and signatures by address, and of bad DWARF. */
#include <string.h>

#include "typeflow-debuginfo.h"
#include "util/typeflow/base/arena.h"
#include "util/typeflow/base/budget.h"
#include "util/typeflow/elf/image.h"

static const struct tf_global *global_at(u64 address)
{
	static const struct tf_global none;

	return fixture_info->ops->global(fixture_info, &fixture_function, address) ?: &none;
}

static const char *global_type(const char *symbol, u64 offset)
{
	return tf_type__name(global_at(recipe__address(symbol) + offset)->type);
}

static const struct tf_signature *callee(const char *symbol)
{
	return fixture_info->ops->callee(fixture_info, &fixture_function, recipe__address(symbol));
}

static int check_globals(void)
{
	bool from_gcc = recipe__address("calls.0") != ~0ULL;
	const struct tf_global *hidden;

	CHECK(fixture__read("globals") == TF_CODE_DESCRIBED);
	CHECK_TEXT(global_type("here", 15), "struct config");
	CHECK_TEXT(global_type("there", 8), "struct config");
	CHECK_TEXT(global_type("per_thread", 8), "struct config");
	CHECK_TEXT(global_type("unnamed", 4), "struct (anonymous first.c:45)");
	CHECK_TEXT(global_at(recipe__address(from_gcc ? "calls.0" : "ring_of.calls"))->name,
		   "calls");

	hidden = global_at(recipe__address("hidden") + 31);
	CHECK_TEXT(tf_type__name(hidden->type), "struct secret[4]");
	CHECK(hidden->address == recipe__address("hidden") && hidden->size == 32);
	CHECK(global_at(hidden->address + 32) != hidden && !global_at(0)->type);

	/* clang declares neither, and splits what gcc leaves whole. */
	if (from_gcc) {
		CHECK_TEXT(global_type("imported", 8), "struct config");
		CHECK_TEXT(tf_type__name(tf_type__target(callee("make_config")->type)),
			   "struct config*");
	} else {
		CHECK(global_at(recipe__address("split.1"))->piece_offset == 16);
		CHECK(global_at(recipe__address("split.1"))->size == 8);
	}
	return TEST_OK;
}

static int test__globals(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_globals, "gcc -O2 -g" C_UNITS, "clang -O2 -g" C_UNITS,
			 "gcc -O2 -gdwarf-4 -gsplit-dwarf" C_UNITS,
			 "gcc -O2 -g -gz" C_UNITS,
			 "gcc -O2 -g" C_UNITS " && cp t other && dwz -m $PWD/common t other",
			 "gcc -O2 -g" C_UNITS " && cp t other && dwz -5 -m common t other");
}

int fixture__check_thread_locals(void)
{
	CHECK(fixture__read("thread_locals") == TF_CODE_DESCRIBED);
	CHECK_TEXT(global_type("per_thread", 8), "struct config");
	CHECK_TEXT(global_type("own_per_thread", 0), "struct secret");
	CHECK_TEXT(global_type("thread_locals.local", 8), "ring_t");
	return TEST_OK;
}

static int test__thread_locals(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(fixture__check_thread_locals, "clang -O2 -g" C_UNITS);
}

static int check_folds_are_told(void)
{
	CHECK(fixture__read("disk_size") == TF_CODE_DESCRIBED && fixture_function.folded);
	CHECK(fixture__read("other_name") == TF_CODE_DESCRIBED && !fixture_function.folded);
	CHECK(fixture__read("alone") == TF_CODE_DESCRIBED && !fixture_function.folded);
	return TEST_OK;
}

#define WITH_ICF(linker) \
	" -O1 -g -ffunction-sections -fuse-ld=" linker " -Wl,--icf=all" \
	" -fvisibility=hidden $S/folded.c" LIBRARY

static int test__folds_are_told(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_folds_are_told, "clang" WITH_ICF("lld"), "gcc" WITH_ICF("gold"),
			 "clang -xc++" WITH_ICF("lld"));
}

static int check_copy(void)
{
	CHECK(fixture__read("globals") == TF_CODE_DESCRIBED);
	CHECK(tf_image__region(recipe_image, recipe__address("imported")) == TF_REGION_DATA);
	CHECK_TEXT(global_type("imported", 8), "struct config");
	return TEST_OK;
}

#define EXPORTER "echo 'long imported[2];' | gcc -xc - -shared -nostdlib -o lib.so && "
#define PROGRAM " -nostdlib -Wl,-e,globals,--unresolved-symbols=ignore-all -o t"

static int test__copy(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_copy, EXPORTER
			 "gcc -O2 -g -no-pie -fno-pie $S/first.c $S/second.c ./lib.so" PROGRAM);
}

static int check_per_cpu(void)
{
	CHECK(tf_image__region(recipe_image, 0) == TF_REGION_PERCPU);
	CHECK_TEXT(global_at(8)->name, "first_per_cpu");
	CHECK_TEXT(global_at(16)->name, "second_per_cpu");
	return TEST_OK;
}

#define KERNEL(flags)										\
	"gcc -g " flags " -DSECOND -c $S/kernel.c && gcc -g -fno-pie -fno-toplevel-reorder "	\
	"-nostdlib -static $S/kernel.c kernel.o -T $S/kernel.lds -o t"

static int test__per_cpu(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_per_cpu, KERNEL(""));
}

static int check_self_contained(void)
{
	const struct tf_type *result;

	CHECK(fixture__read("second_unit") == TF_CODE_DESCRIBED);
	CHECK_TEXT(global_at(recipe__address("ticks_64"))->name, "ticks");
	CHECK(fixture__type("secret*")->kind == TF_KIND_OPAQUE && !global_at(16)->type);

	/* What the other unit only declares is what this one defines. */
	CHECK(fixture__read("_text") == TF_CODE_DESCRIBED);
	result = tf_type__target(callee("second_unit")->type);
	CHECK(tf_type__target(result) == fixture__type("secret"));
	CHECK(tf_member__type(fixture__member(callee("second_unit")->type, "secret")) ==
	      fixture__type("secret"));
	return TEST_OK;
}

static int check_reduced(void)
{
	CHECK(fixture__read("second_unit") == TF_CODE_DESCRIBED);
	CHECK_TEXT(fixture__layout(fixture__type("secret*")), "key@0/8");
	return TEST_OK;
}

static int test__kernel_units(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_self_contained, KERNEL("-O1")) ?:
	       FOR_DWARF(check_reduced, KERNEL("-femit-struct-debug-baseonly"));
}

static int check_discarded(void)
{
	u64 entry;

	CHECK(recipe__address("dropped_code") == ~0ULL);
	CHECK(fixture__read("third_unit") == TF_CODE_DESCRIBED);
	CHECK_TEXT(fixture_function.signature.name, "third_unit");
	CHECK(fixture_source.nr_variables == 2 && !fixture__type("holder"));
	CHECK_TEXT(global_at(recipe__address("kept_per_thread"))->name, "kept_per_thread");
	CHECK(fixture_info->ops->find_function(fixture_info, 8, &entry) == TF_CODE_UNDESCRIBED);
	CHECK(!global_at(8)->type);
	return TEST_OK;
}

#define COLLECTED								\
	" -O2 -ffunction-sections -fdata-sections -fno-pie -static -nostdlib $S/third.c "	\
	"-Wl,--gc-sections,-e,third_unit,--defsym=use=third_unit,-Ttext=0x400 -o t"

static int test__discarded(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_discarded, "gcc -gdwarf-4" COLLECTED, "gcc -gdwarf-5" COLLECTED,
			 "clang -gdwarf-5 -fuse-ld=lld" COLLECTED);
}

static int check_folded(void)
{
	u64 address = recipe__address("folded_ring");

	CHECK(address == recipe__address("folded_config"));
	CHECK(fixture__read("folded_ring") == TF_CODE_DESCRIBED);
	CHECK_TEXT(fixture_function.signature.name, tf_image__symbol(recipe_image, address)->name);
	return TEST_OK;
}

#define FOLDED "gcc -O1 -g -ffunction-sections -fuse-ld=gold -Wl,--icf=all $S/third.c" LIBRARY

static int test__folded(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_folded, FOLDED " && objcopy -L folded_ring t",
			 FOLDED " && objcopy -L folded_config t");
}

static int check_copied(void)
{
	CHECK(fixture__read("copy") == TF_CODE_DESCRIBED && fixture_function.signature.intact);
	CHECK(fixture_function.entry == recipe__address("copy") &&
	      fixture_function.scopes->nr_ranges);
	CHECK_TEXT(fixture_function.signature.name, "copy");
	CHECK_TEXT(tf_type__name(fixture__type("holder")), "struct holder*");
	return TEST_OK;
}

static int test__copied(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_copied, "gcc -O2 -g -fvisibility=protected $S/copies.c" LIBRARY);
}

static int check_signatures(void)
{
	const struct tf_signature *rewritten;
	struct tf_arena arena = {};
	const u64 *entries;
	size_t count;

	CHECK(fixture__read("calls_rewritten") == TF_CODE_DESCRIBED);
	CHECK(fixture_function.signature.intact);
	count = fixture_info->ops->siblings(fixture_info, &fixture_function, &arena, &entries);
	tf_arena__exit(&arena);
	CHECK(count == 6);

	/* The first parameter is gone, so the second comes in %rdi. */
	rewritten = callee("rewritten") ?: callee("rewritten.constprop.0.isra.0") ?:
		    callee("rewritten.constprop.0") ?: callee("rewritten.isra.0");
	CHECK(rewritten && !rewritten->intact && rewritten->nr_arguments == 2);
	CHECK(rewritten->arguments[0].reg == 5);
	CHECK(rewritten->arguments[0].type == fixture__type("config"));
	return TEST_OK;
}

static int test__signatures(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_signatures, "gcc -O2 -g -fno-ipa-icf $S/third.c" LIBRARY,
			 "clang -O2 -g $S/third.c" LIBRARY);
}

static int check_line_tables(void)
{
	CHECK(fixture__read("scopes") == TF_CODE_UNDESCRIBED &&
	      strstr(recipe_warning, "line tables"));
	return TEST_OK;
}

static int check_limited(void)
{
	CHECK(fixture__read("variants") == TF_CODE_UNDESCRIBED &&
	      strstr(recipe_warning, "debug = 2"));
	return TEST_OK;
}

static int check_missing_dwo(void)
{
	CHECK(fixture__read("scopes") == TF_CODE_UNDESCRIBED &&
	      strstr(recipe_warning, "first.dwo"));
	return TEST_OK;
}

/* A libdw that is new enough reads the package. */
static int check_package(void)
{
	CHECK(fixture__read("scopes") == TF_CODE_DESCRIBED ? fixture_function.nr_locations :
							  !!strstr(recipe_warning, ".dwp"));
	return TEST_OK;
}

static int check_assembly(void)
{
	CHECK(fixture__read("f") == TF_CODE_ASSEMBLY);
	return TEST_OK;
}

#define PACKAGED " && llvm-dwp first.dwo -o t.dwp && ln t.dwp debug.dwp && rm first.dwo"
#define SPLIT " -O2 -g -gsplit-dwarf -fPIC -c $S/first.c && gcc first.o" LIBRARY

static int test__undescribed(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_line_tables, "gcc -O2 -g1" C_UNITS,
			 "clang -O2 -gline-tables-only" C_UNITS) ?:
	       FOR_DWARF(check_limited, RUST("1")) ?:
	       FOR_DWARF(check_missing_dwo, "gcc" SPLIT " && rm first.dwo") ?:
	       FOR_DWARF(check_package, "clang" SPLIT PACKAGED) ?:
	       FOR_DWARF(check_assembly, "echo '.globl f; f: ret' >f.s && gcc -g f.s" LIBRARY);
}

static const struct tf_type *type_in(const char *function)
{
	fixture__read(function);
	return fixture__type("v");
}

static int check_cycles(void)
{
	CHECK(fixture__read("typedef_loop") == TF_CODE_DESCRIBED && !fixture__type("v"));
	CHECK(strstr(recipe_warning, "damaged"));
	CHECK(!type_in("array_loop") && type_in("pointer_loop")->kind == TF_KIND_POINTER);
	CHECK(type_in("holds_itself")->kind == TF_KIND_OPAQUE);
	CHECK(strstr(recipe_warning, "struct self"));
	CHECK_TEXT(fixture__layout(type_in("stray_member")), "inside@0/8");
	CHECK(fixture__read("origin_loop") == TF_CODE_DESCRIBED);
	CHECK(fixture__read("undecodable") == TF_CODE_REFUSED);
	return TEST_OK;
}

static int test__cycles(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_cycles, CRAFTED);
}

static int check_budgets(void)
{
	const char *name = tf_type__name(type_in("long_name"));

	CHECK(strlen(name) <= TF_MAX_NAME_BYTES && !strncmp(name, "head", 4));
	CHECK(strstr(name, "x...x") && strstr(name, "xtail"));
	CHECK_TEXT(tf_type__name(type_in("escapes")), "struct a?[2J");
	CHECK_TEXT(fixture__layout(fixture__type("v")), "b?@0/8");

	/* The second has 2^500 leaves, and is the tail of the first. */
	CHECK(type_in("too_deep")->kind == TF_KIND_OPAQUE && strstr(recipe_warning, "struct n "));
	CHECK_TEXT(fixture__layout(type_in("deep")), "left@0/8 right@0/8");
	CHECK(tf_type__alignment(fixture__type("v")) == 8);

	CHECK(fixture__read("deep_scopes") == TF_CODE_REFUSED &&
	      strstr(recipe_warning, "deep_scopes"));
	return TEST_OK;
}

static int test__budgets(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_budgets, CRAFTED);
}

static struct test_case cases[] = {
	TEST_CASE("globals of all kinds and units", globals),
	TEST_CASE("thread-local variables without locations", thread_locals),
	TEST_CASE("copy relocations", copy),
	TEST_CASE("per-CPU data at address 0", per_cpu),
	TEST_CASE("what a kernel's units need of one another", kernel_units),
	TEST_CASE("what the linker discarded", discarded),
	TEST_CASE("what the linker folded", folded),
	TEST_CASE("what gcc copied", copied),
	TEST_CASE("signatures of clones", signatures),
	TEST_CASE("code without types", undescribed),
	TEST_CASE("cyclic and damaged DWARF", cycles),
	TEST_CASE("budgets and unprintable names", budgets),
	TEST_CASE("A fold is told from an alias", folds_are_told),
	{ .name = NULL }
};

TYPEFLOW_SUITE("DWARF functions and globals", cases);
