// SPDX-License-Identifier: GPL-2.0
/*
 * A counted loop ends when a counter that moves by a constant reaches a bound that does
 * not move.  Registers that hold the bound and the counter's first value give its rounds;
 * with the counter itself instead, they give those that are left.
 */
#include "typeflow/types/value.h"
#include "loops.h"

/* Compilers put a few instructions between a comparison and its branch. */
#define MAX_FLAGS_DISTANCE 6

/* @bound is the value that the phi node @counter would have in the round after the last. */
struct count {
	struct tf_node *counter;
	struct tf_term start;
	struct tf_term bound;
	s32 step;
	bool narrow;
};

/* What @reg holds for the micro-operations of @instr, which may have loaded it. */
static struct tf_term operand_of(const struct tf_graph *graph, u8 reg, u32 instr)
{
	if (reg == TF_REG_NONE)
		return tf_graph__fixed(graph, TF_NODE_ZERO, 0);
	return reg < graph->code->arch->nr_regs ? tf_graph__register(graph, reg, instr) :
						  (struct tf_term){};
}

/* The branch that ends @block tests a comparison, or else the result before it against zero. */
static u32 find_test(const struct tf_graph *graph, const struct tf_block *block,
		     struct tf_term sides[2])
{
	for (u32 i = block->end; i-- > block->first && block->end - i <= MAX_FLAGS_DISTANCE;) {
		tf_instr__for_each_uop(&graph->code->instrs[i], uop) {
			if (uop->op != TF_OP_COMPARE)
				continue;
			sides[0] = operand_of(graph, uop->base, i);
			sides[1] = tf_term__plus(operand_of(graph, uop->index, i), uop->disp);
			/* It may come with a subtraction, or test a register with itself. */
			if (uop->index == uop->base)
				sides[1] = operand_of(graph, TF_REG_NONE, i);
			return uop->size;
		}
	}
	if (block->end - block->first < 2)
		return 0;
	tf_instr__for_each_uop(&graph->code->instrs[block->end - 2], uop) {
		sides[0] = operand_of(graph, uop->dst, block->end - 1);
		sides[1] = operand_of(graph, TF_REG_NONE, 0);
		if (uop->op == TF_OP_SET)
			return uop->size;
	}
	return 0;
}

/* @term as a phi at the head of @loop plus a constant, however paths have merged it since. */
static struct tf_term from_head(const struct tf_form *const *forms, u32 loop, struct tf_term term)
{
	struct tf_form form;

	tf_form__of(&form, forms, term);
	tf_form__for_each_part(&form, part) {
		if (part->source->kind == TF_NODE_PHI && part->source->link == loop &&
		    part->factor == 1 && part->effect <= TF_EFFECT_WRAPPED &&
		    !tf_term__is(term, TF_NODE_SUM) &&
		    (!part->added.stride ||
		     part->added.stride == tf_distance(part->added.offset, 0)))
			return (struct tf_term){ (void *)part->source, part->added.offset };
	}
	return term;
}

static bool take_counter(struct count *count, const struct tf_form *const *forms, u32 loop,
			 bool at_end, struct tf_term tested, struct tf_term bound)
{
	const struct tf_part *round = tf_term__is(tested, TF_NODE_PHI) ?
				      &forms[tested.node->id]->round : NULL;

	if (!round || tested.node->link != loop || !bound.node ||
	    !(round->flags & TF_PART_ADVANCES) || !round->added.offset ||
	    round->added.offset != (s32)round->added.offset)
		return false;
	tf_form__for_each_part(forms[bound.node->id], part) {
		if (part->block == loop &&
		    (forms[part->source->id]->round.flags & TF_PART_ADVANCES))
			return false;
	}

	count->counter = tested.node;
	count->step = round->added.offset;
	count->start = tested.node->nr_inputs == 2 ? tested.node->inputs[0] : (struct tf_term){};
	count->bound = tf_term__plus(bound, tf_subtract(at_end || tested.offset ? count->step : 0,
							tested.offset));
	return true;
}

/* Takes the test that ends block number @index, if that leaves the loop around it. */
static void find_count(struct count *counts, const struct tf_loops *loops,
		       const struct tf_graph *graph, const struct tf_form *const *forms, u32 index)
{
	const struct tf_block *blocks = loops->cfg->blocks, *block = &blocks[index];
	u32 loop = block->loop, size;
	bool leaves = false, at_end = false;
	struct tf_term sides[2];

	for (u32 i = 0; i < block->nr_succs; i++) {
		leaves |= tf_loops__common(loops, loop, blocks[block->succs[i]].loop) != loop;
		at_end |= block->succs[i] == loop;
	}
	if (!leaves || block->first == block->end || counts[loop].counter ||
	    loops->cfg->code->instrs[block->end - 1].flow != TF_FLOW_BRANCH)
		return;

	size = find_test(graph, block, sides);
	counts[loop].narrow = size == 4;
	for (int i = 0; i < 2 && size >= 4; i++) {
		if (take_counter(&counts[loop], forms, loop, at_end,
				 from_head(forms, loop, sides[i]),
				 from_head(forms, loop, sides[!i])))
			return;
	}
}

/* A constant needs no register.  Return: false if another @term is in none. */
static bool find_register(const struct tf_graph *graph, const struct count *count,
			  struct tf_term *term, u32 instr, u8 *reg)
{
	*reg = tf_graph__find_register(graph, term, instr, count->narrow);
	return *reg != TF_REG_NONE || tf_term__is(*term, TF_NODE_ZERO);
}

static bool find_expr(const struct tf_graph *graph, const struct count *count, u32 instr,
		      struct tf_trip_expr *expr)
{
	struct tf_address_expr *distance = &expr->distance;
	struct tf_term from = count->start, to = count->bound;

	*expr = (struct tf_trip_expr){
		graph->code->instrs[count->counter->instr].address,
		{ .scale = -1, .flags = TF_ADDRESS_VALID }, count->step, count->narrow, false,
	};
	expr->from_start = find_register(graph, count, &from, instr, &distance->index);
	if (!expr->from_start)
		from = (struct tf_term){ count->counter, 0 };
	if (!find_register(graph, count, &to, instr, &distance->base) ||
	    (!expr->from_start && !find_register(graph, count, &from, instr, &distance->index)))
		return false;
	distance->offset = tf_subtract(to.offset, from.offset);
	return true;
}

u32 tf_loops__find_trips(const struct tf_loops *loops, const struct tf_graph *graph,
			 const struct tf_form *const *forms, struct tf_trip_site **sites)
{
	const struct tf_code *code = loops->cfg->code;
	struct count *counts = tf_arena__array(code->arena, loops->cfg->nr_blocks, sizeof(*counts));
	u32 nr_sites = 0;

	for (u32 i = 0; i < loops->cfg->nr_blocks; i++)
		find_count(counts, loops, graph, forms, i);
	for (u32 i = 0; i < code->nr_instrs; i++) {
		const struct count *count = &counts[tf_loops__at(loops, i)];
		struct tf_trip_site site = { .address = code->instrs[i].address };

		if (count->counter && find_expr(graph, count, i, &site.expr))
			tf_arena__push(code->arena, *sites, nr_sites, site);
	}
	return nr_sites;
}
