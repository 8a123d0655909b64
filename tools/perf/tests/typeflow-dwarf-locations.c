// SPDX-License-Identifier: GPL-2.0
/* Tests of location expressions, pieces and lists.  The registers are x86-64's. */
#include <dwarf.h>
#include <elf.h>
#include <linux/kernel.h>
#include <stdio.h>

#include "typeflow-debuginfo.h"
#include "util/typeflow/arch/arch.h"
#include "util/typeflow/dwarf/list.h"

#define MINUS_8		0x78

static const char *reduce(const u8 *code, size_t size)
{
	static const struct tf_frame_base frame = { 16, TF_ROOT_REGISTER, 6, true };
	static const u8 addresses[16] = { [1] = 0x10, [9] = 0x20 };
	static char text[256];
	struct tf_dwarf dwarf = { .arch = tf_arch__find(EM_X86_64) };
	struct tf_unit unit = {
		.dwarf = &dwarf,
		.addresses = tf_cursor(addresses, sizeof(addresses)),
		.version = 5,
		.offset_size = 4,
	};
	struct tf_pieces pieces = { &unit, &frame, tf_cursor(code, size), 0 };
	struct tf_location location;
	size_t length = 0;

	text[0] = '\0';
	while (tf_pieces__next(&pieces, &location))
		length += scnprintf(text + length, sizeof(text) - length, "%s%s", length ? " " : "",
				    fixture__location(&location));
	return text;
}

#define REDUCES(wanted, ...) \
	CHECK_TEXT(reduce((u8[]){ __VA_ARGS__ }, sizeof((u8[]){ __VA_ARGS__ })), wanted)

static int test__simple(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	REDUCES("=r5", DW_OP_reg5);
	REDUCES("=r12", DW_OP_regx, 12, DW_OP_GNU_uninit);
	REDUCES("@r3-8", DW_OP_breg3, MINUS_8);
	REDUCES("=r3-8", DW_OP_breg3, MINUS_8, DW_OP_stack_value);
	REDUCES("@r6+8", DW_OP_fbreg, MINUS_8);
	REDUCES("@cfa", DW_OP_call_frame_cfa);
	REDUCES("@image+4096", DW_OP_addr, 0, 0x10, 0, 0, 0, 0, 0, 0);
	REDUCES("=image+8196", DW_OP_addrx, 1, DW_OP_plus_uconst, 4, DW_OP_stack_value);
	REDUCES("=entry5+8", DW_OP_entry_value, 1, DW_OP_reg5, DW_OP_lit8, DW_OP_plus,
		DW_OP_stack_value);
	return TEST_OK;
}

static int test__linear(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	REDUCES("=r5+r0*8+16", DW_OP_breg0, 2, DW_OP_lit3, DW_OP_shl, DW_OP_breg5, 0, DW_OP_plus,
		DW_OP_stack_value);
	REDUCES("@image+r1*24+4096", DW_OP_lit24, DW_OP_breg1, 0, DW_OP_mul, DW_OP_addrx, 0,
		DW_OP_plus);
	REDUCES("=r1+r2*-1", DW_OP_breg1, 0, DW_OP_breg2, 0, DW_OP_minus, DW_OP_stack_value);
	REDUCES("@r2-1", DW_OP_breg1, 0, DW_OP_dup, DW_OP_not, DW_OP_breg2, 0, DW_OP_plus,
		DW_OP_plus);
	REDUCES("@r4-300", DW_OP_const2s, 0xd4, 0xfe, DW_OP_breg4, 0, DW_OP_swap, DW_OP_plus);
	REDUCES("=*(r6+8)-16", DW_OP_fbreg, MINUS_8, DW_OP_deref, DW_OP_lit16, DW_OP_minus,
		DW_OP_stack_value);
	REDUCES("@*(r7)", DW_OP_breg7, 0, DW_OP_deref_size, 8);
	return TEST_OK;
}

static int test__left_out(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	REDUCES("", DW_OP_reg17);
	REDUCES("", DW_OP_lit0, DW_OP_stack_value);
	REDUCES("", DW_OP_breg0, 0, DW_OP_lit8, DW_OP_mul, DW_OP_stack_value);
	REDUCES("", DW_OP_breg0, 0, DW_OP_lit7, DW_OP_and, DW_OP_stack_value);
	REDUCES("", DW_OP_breg0, 0, DW_OP_breg1, 0, DW_OP_mul);
	REDUCES("", DW_OP_breg0, 0, DW_OP_deref, DW_OP_deref);
	REDUCES("", DW_OP_breg0, 0, DW_OP_deref_size, 4, DW_OP_stack_value);
	REDUCES("", DW_OP_breg0, 0, DW_OP_deref, DW_OP_breg1, 0, DW_OP_plus);
	REDUCES("", DW_OP_breg0, 0, DW_OP_addrx, 0, DW_OP_minus, DW_OP_stack_value);
	REDUCES("", DW_OP_entry_value, 3, DW_OP_breg5, 0, DW_OP_deref, DW_OP_stack_value);
	REDUCES("", DW_OP_plus);
	REDUCES("", DW_OP_breg0);
	REDUCES("", DW_OP_breg0, 0, DW_OP_skip, 0xfd, 0xff);
	REDUCES("", DW_OP_breg0, 0, DW_OP_dup, DW_OP_dup, DW_OP_dup, DW_OP_dup, DW_OP_dup,
		DW_OP_dup, DW_OP_dup, DW_OP_dup, DW_OP_dup);
	return TEST_OK;
}

static int test__pieces(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	REDUCES("[0+8]=r5 [8+4]@r6+16", DW_OP_reg5, DW_OP_piece, 8, DW_OP_fbreg, 0, DW_OP_piece, 4);
	REDUCES("[16+8]=r4", DW_OP_piece, 16, DW_OP_reg4, DW_OP_piece, 8, DW_OP_piece, 8);
	REDUCES("[8+8]=r1", DW_OP_reg0, DW_OP_bit_piece, 3, 0, DW_OP_bit_piece, 61, 0, DW_OP_reg1,
		DW_OP_bit_piece, 64, 0);

	/* Operands that look like DW_OP_piece do not throw the next piece off. */
	REDUCES("[8+8]=r3", DW_OP_implicit_value, 2, DW_OP_piece, 1, DW_OP_piece, 8, DW_OP_reg3,
		DW_OP_piece, 8);
	REDUCES("[8+8]=r3", DW_OP_implicit_pointer, DW_OP_piece, 1, 0, 0, 0, DW_OP_piece, 8,
		DW_OP_reg3, DW_OP_piece, 8);
	REDUCES("[0+8]=r5", DW_OP_reg5, DW_OP_piece, 8, 0xff, DW_OP_piece, 8, DW_OP_reg3,
		DW_OP_piece, 8);
	return TEST_OK;
}

/* Each location of @name, after its range from the function's entry if that is wanted. */
static const char *locations_of(const char *name, bool with_ranges)
{
	const struct tf_function *function = &fixture_function;
	static char text[512];
	size_t length = 0;

	text[0] = '\0';
	for (u32 i = 0; i < function->nr_locations; i++) {
		const struct tf_location *at = &function->locations[i];

		if (function->variables[at->variable].handle.entry !=
		    fixture__variable(name)->handle.entry)
			continue;
		if (with_ranges)
			length += scnprintf(text + length, sizeof(text) - length, "%d-%d",
					    (int)(at->start - function->entry),
					    (int)(at->end - function->entry));
		length += scnprintf(text + length, sizeof(text) - length, "%s ",
				    fixture__location(at));
	}
	return text;
}

static int check_list(void)
{
	CHECK(fixture__read("listed") == TF_CODE_DESCRIBED);
	CHECK_TEXT(locations_of("v", true), "0-4=r0 4-4=r1 4-8=r2 12-16=r3 16-20=r4 32-36=r6 ");
	return TEST_OK;
}

static int test__lists(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_list, CRAFTED);
}

static bool is_rooted(const char *name, enum tf_root root)
{
	return strstr(locations_of(name, false), root == TF_ROOT_CFA ? "@cfa-" : "@r7");
}

static int check_compiled(void)
{
	const struct tf_variable *unused, *owner;
	const struct tf_scope *inlined;

	CHECK(fixture__read("in_pieces") == TF_CODE_DESCRIBED);
	CHECK(strstr(locations_of("pair", false), "[0+8]=r5 [8+8]=r4 "));

	CHECK(fixture__read("scopes") == TF_CODE_DESCRIBED);
	CHECK(!strncmp(locations_of("layout", true), "0-", 2));
	CHECK(!strncmp(locations_of("layout", false), "=r5 =r", 6));
	CHECK(is_rooted("on_stack", TF_ROOT_CFA) || is_rooted("on_stack", TF_ROOT_REGISTER));
	CHECK(fixture__variable("layout") + 1 == fixture__variable("count"));
	CHECK(fixture__variable("count")->parameter && !fixture__variable("on_stack")->parameter);

	owner = fixture__variable("owner");
	inlined = &fixture_source.scopes[owner->scope];
	CHECK_TEXT(tf_type__name(tf_scope__result(inlined)), "ring_t*");
	CHECK(!inlined->parent && inlined->nr_ranges && inlined->entry > fixture_function.entry);
	CHECK(inlined->ranges[0].end < fixture_function.scopes[0].ranges[0].end);

	unused = fixture__variable("unused");
	CHECK_TEXT(tf_type__name(tf_variable__type(unused)), "struct node*");
	CHECK_TEXT(locations_of("unused", false), "");
	CHECK(!unused->located && fixture__variable("layout")->located);
	CHECK(!recipe_log.warned);
	return TEST_OK;
}

#define FIRST	" -O2 $S/first.c" LIBRARY
#define SPLIT	" -O2 -fPIC -gsplit-dwarf -c $S/first.c && gcc first.o" LIBRARY

static int test__formats(struct test_suite *t __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(check_compiled,
			 "gcc -gdwarf-2" FIRST, "gcc -gdwarf-4" FIRST, "gcc -gdwarf-5" FIRST,
			 "gcc -g -gdwarf64" FIRST, "gcc -g -flto" FIRST,
			 "gcc -gdwarf-4" SPLIT, "gcc -gdwarf-5" SPLIT,
			 "clang -gdwarf-2" FIRST, "clang -gdwarf-5 -ffunction-sections" FIRST,
			 "clang -gdwarf-5 -gdwarf64" FIRST,
			 "clang -gdwarf-4 -ffunction-sections" SPLIT, "clang -gdwarf-5" SPLIT);
}

static struct test_case cases[] = {
	TEST_CASE("registers, addresses and values", simple),
	TEST_CASE("linear expressions", linear),
	TEST_CASE("expressions of other forms", left_out),
	TEST_CASE("pieces", pieces),
	TEST_CASE("each kind of entry in a list", lists),
	TEST_CASE("scopes and lists in each format", formats),
	{ .name = NULL }
};

TYPEFLOW_SUITE("DWARF locations", cases);
