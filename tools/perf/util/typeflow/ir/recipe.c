// SPDX-License-Identifier: GPL-2.0
/*
 * An operand's own registers give its address, unless the instruction overwrites
 * them.  Then another register may still hold the same value.  In any doubt there
 * is no recipe: no address is better than a wrong one.
 */
#include <linux/kernel.h>

#include "typeflow/arch/arch.h"
#include "typeflow/elf/image.h"
#include "recipe.h"

static u64 written_by(const struct tf_uop *uop, const struct tf_uop *end)
{
	u64 written = 0;

	for (; uop < end; uop++)
		written |= uop->op == TF_OP_CLOBBER ? (u64)uop->disp : 1ULL << uop->dst;
	return written & ~(1ULL << TF_REG_NONE);
}

/* Makes @recipe's base a register that holds @term's node before @instr. */
static bool substitute(const struct tf_graph *graph, struct tf_term term, u32 instr,
		       struct tf_recipe *recipe)
{
	/* A narrow value may be extended in two ways; a fixed node stands for many objects. */
	if (!term.node || term.node->narrow || term.node->kind < TF_NR_FIXED_NODES)
		return false;

	for (u8 reg = 0; reg < graph->code->arch->nr_regs; reg++) {
		struct tf_term held = tf_graph__register(graph, reg, instr);

		if (held.node == term.node) {
			recipe->base = reg;
			recipe->offset = tf_add(recipe->offset, tf_subtract(term.offset, held.offset));
			return true;
		}
	}
	return false;
}

/* An index of 32 bits is first extended into a scratch register. */
static void take_short_index(const struct tf_instr *instr, struct tf_recipe *recipe)
{
	const struct tf_uop *uop = instr->uops;

	if (uop->op == TF_OP_SET && uop->dst == recipe->index && uop->size == 4 && !uop->disp &&
	    uop->index == TF_REG_NONE) {
		recipe->index = uop->base;
		recipe->flags |= uop->flags & TF_UOP_SIGNED ? TF_RECIPE_INT_INDEX :
							      TF_RECIPE_UNSIGNED_INDEX;
	}
}

/* A kernel's constants that are addresses change when it is moved. */
static u8 relocation_of(const struct tf_code *code, s64 constant)
{
	return tf_image__is_kernel(code->image) && constant < 0 &&
	       tf_image__region(code->image, constant) != TF_REGION_NONE ? TF_RECIPE_ADDS_BIAS : 0;
}

static bool is_machine_reg(u8 reg)
{
	return reg < TF_MAX_MACHINE_REGS || reg == TF_REG_NONE;
}

struct tf_recipe tf_access__recipe(const struct tf_graph *graph, const struct tf_access *access,
				   bool after)
{
	const struct tf_code *code = graph->code;
	const struct tf_instr *instr = &code->instrs[access->instr];
	const struct tf_uop *uop = access->uop, *end = instr->uops + instr->nr_uops;
	u64 early = written_by(instr->uops, uop), changed = after ? written_by(uop, end) : early;
	struct tf_recipe recipe = { uop->disp, uop->scale, uop->base, uop->index, TF_RECIPE_VALID };
	const struct tf_recipe none = {};
	u32 at = access->instr + after;

	if (instr->patched || uop->segment == TF_REG_THREAD || (after && instr->flow != TF_FLOW_NEXT))
		return none;

	if (!is_machine_reg(recipe.index))
		take_short_index(instr, &recipe);
	if (!is_machine_reg(recipe.index) || (changed >> recipe.index & 1))
		return none;

	if (recipe.base == TF_REG_IMAGE) {
		if (tf_image__region(code->image, recipe.offset) == TF_REGION_IMPORT)
			return none;
		recipe.base = TF_REG_NONE;
		recipe.flags |= tf_image__is_kernel(code->image) ? 0 : TF_RECIPE_ADDS_BIAS;
	} else if (!is_machine_reg(recipe.base)) {
		return none;
	} else if (changed >> recipe.base & 1) {
		struct tf_term base = tf_graph__register(graph, recipe.base, access->instr);

		if (early >> recipe.base & 1) {
			if (recipe.index != TF_REG_NONE || uop->segment != TF_REG_NONE)
				return none;
			base = tf_term__plus(access->address, tf_subtract(0, uop->disp));
		}
		if (!substitute(graph, base, at, &recipe) ||
		    relocation_of(code, tf_subtract(uop->disp, recipe.offset)))
			return none;
	}
	recipe.flags |= relocation_of(code, recipe.offset);
	recipe.flags |= uop->segment == TF_REG_PERCPU ? TF_RECIPE_ADDS_CPU : 0;
	return recipe;
}

static bool is_own_cpu_offset(const struct tf_graph *graph, const struct tf_node *node)
{
	const struct tf_access *load = node && node->kind == TF_NODE_LOAD ?
				       &graph->accesses[node->link] : NULL;

	return load && load->uop->segment == TF_REG_PERCPU && load->uop->index == TF_REG_NONE &&
	       load->uop->base >= TF_REG_IMAGE &&
	       tf_image__role(graph->code->image, load->uop->disp) == TF_ROLE_PERCPU_OFFSET;
}

struct tf_recipe tf_graph__cpu_recipe(const struct tf_graph *graph, u32 instr)
{
	for (u8 reg = 0; reg < graph->code->arch->nr_regs; reg++) {
		struct tf_term held = tf_graph__register(graph, reg, instr);

		if (is_own_cpu_offset(graph, held.node))
			return (struct tf_recipe){
				held.offset, 0, reg, TF_REG_NONE,
				TF_RECIPE_VALID | relocation_of(graph->code, held.offset),
			};
	}
	return (struct tf_recipe){};
}
