// SPDX-License-Identifier: GPL-2.0
/* Compares the places that we give to parameters with those that compilers' DWARF gives. */
#include <linux/kernel.h>
#include <stdio.h>

#include "typeflow-debuginfo.h"
#include "util/typeflow/elf/image.h"
#include "util/typeflow/ir/abi.h"

static unsigned int nr_located, nr_placed;

static bool is_marker(const struct tf_type *type)
{
	return type && type->kind == TF_KIND_POINTER && tf_type__is_aggregate(type->target);
}

/* Return: false if we have put the pointer somewhere else. */
static bool agrees(const struct tf_passed *passed, const struct tf_type *pointer,
		   const struct tf_location *location)
{
	bool in_register = location->root == TF_ROOT_REGISTER && location->is_value;
	s64 offset = location->offset;

	if (location->root == TF_ROOT_REGISTER && !in_register)
		offset -= tf_image__arch(recipe_image)->entry_cfa;

	nr_located++;
	for (u8 reg = 0; reg < TF_MAX_MACHINE_REGS; reg++) {
		if (tf_passed__pointee(passed, reg) == pointer->target)
			return nr_placed++, in_register && location->reg == reg;
	}
	for (u32 i = 0; i < passed->nr_on_stack; i++) {
		if (tf_member__type(passed->on_stack[i]) == pointer)
			return nr_placed++, !in_register && (u64)offset == passed->stack_offset[i];
	}
	return true;
}

static bool check_function(const struct tf_function *function)
{
	/* The reader would doubt a signature that its locations contradict. */
	struct tf_signature signature = { .type = function->signature.type, .intact = true };
	struct tf_passed passed;
	bool right = true;

	tf_abi__assign(tf_image__arch(recipe_image), &signature, &passed);
	for (u32 i = 0; i < function->nr_locations; i++) {
		const struct tf_location *location = &function->locations[i];
		const struct tf_variable *variable = &function->variables[location->variable];

		/* The stack pointer has not moved yet only in a list's first entry. */
		if (location->start != function->entry || !is_marker(tf_variable__type(variable)) ||
		    (location->whole_scope && location->root == TF_ROOT_REGISTER &&
		     !location->is_value) || agrees(&passed, variable->type, location))
			continue;
		pr_debug("%s() has %s at %s\n", function->signature.name, variable->name,
			 fixture__location(location));
		right = false;
	}
	return right;
}

int fixture__check_signatures(void)
{
	bool right = true;
	char name[16];

	nr_located = nr_placed = 0;
	for (int n = 0; sprintf(name, "f%d", n), recipe__address(name) != ~0ULL; n++) {
		CHECK(fixture__read(name) == TF_CODE_DESCRIBED);
		right &= check_function(&fixture_function);
	}
	pr_debug("placed %u of %u pointers\n", nr_placed, nr_located);
	CHECK(right);
	CHECK(nr_located > 500 && nr_placed > nr_located * 8 / 10);
	return TEST_OK;
}

static int test__sysv(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return FOR_DWARF(fixture__check_signatures, SIGNATURES("gcc", 1),
			 SIGNATURES("gcc -xc++", 2), SIGNATURES("clang", 3),
			 SIGNATURES("clang" AS_CXX, 4));
}

static struct test_case cases[] = {
	TEST_CASE("System V, on random signatures", sysv),
	{ .name = NULL }
};

TYPEFLOW_SUITE("calling conventions", cases);
