// SPDX-License-Identifier: GPL-2.0
/*
 * Finds a function's edges and cuts its instructions into blocks.
 *
 * A missing edge costs little, since compilers agree with themselves about
 * types at a join.  A false one, such as past a call that never returns, mixes
 * registers that have nothing to do with each other.
 */
#include "typeflow/arch/arch.h"
#include "typeflow/elf/image.h"
#include "cfg.h"

/* Each end is an instruction or, from nr_instrs on, a hub. */
struct edge {
	u32 from;
	u32 to;
};

struct builder {
	struct tf_cfg *cfg;
	struct tf_code *code;
	struct edge *edges;
	u32 nr_edges;
	u32 nr_hubs;
	u8 *traits;
};

enum instr_trait {
	STARTS_BLOCK	= 1 << 0,
	FALLS_THROUGH	= 1 << 1,
	HAS_EDGE	= 1 << 2,
};

static void add_edge(struct builder *builder, u32 from, u32 to)
{
	u32 nr_instrs = builder->code->nr_instrs;

	if (from == TF_NOWHERE || to == TF_NOWHERE)
		return;

	tf_arena__push(builder->code->arena, builder->edges, builder->nr_edges,
		       (struct edge){ from, to });
	if (from < nr_instrs) {
		builder->traits[from] |= HAS_EDGE;
		builder->traits[from + 1] |= STARTS_BLOCK;
	}
	if (to < nr_instrs)
		builder->traits[to] |= STARTS_BLOCK;
}

static u32 add_hub(struct builder *builder)
{
	return builder->code->nr_instrs + builder->nr_hubs++;
}

static void add_direct_edges(struct builder *builder)
{
	const struct tf_code *code = builder->code;

	for (u32 i = 0; i < code->nr_instrs; i++) {
		struct tf_instr *instr = &code->instrs[i];
		u32 target;

		/* A jump that the kernel may replace can become a nop. */
		if ((instr->flow != TF_FLOW_JUMP ||
		     (instr->patched && instr->via == TF_REG_NONE)) &&
		    instr->flow != TF_FLOW_RETURN && instr->flow != TF_FLOW_TRAP)
			builder->traits[i] |= FALLS_THROUGH;

		if ((instr->flow != TF_FLOW_JUMP && instr->flow != TF_FLOW_BRANCH) ||
		    instr->via != TF_REG_NONE)
			continue;
		target = tf_code__at(code, instr->target);
		instr->stays = target != TF_NOWHERE;
		add_edge(builder, i, target);
	}
}

static void add_side_edges(struct builder *builder, const struct tf_side_entry *side)
{
	const struct tf_code *code = builder->code;
	u32 at = tf_code__from(code, side->address), target = tf_code__at(code, side->target);

	if (side->kind == TF_SIDE_LANDING_PAD) {
		for (; at < code->nr_instrs &&
		       code->instrs[at].address - side->address < side->length; at++) {
			if (code->instrs[at].flow == TF_FLOW_CALL)
				add_edge(builder, at, target);
		}
	} else if (at < code->nr_instrs && code->instrs[at].address == side->address) {
		if (side->kind != TF_SIDE_WARNING)
			add_edge(builder, at, target);
		if (side->kind != TF_SIDE_FIXUP)
			builder->traits[at] |= FALLS_THROUGH;
	}
}

/* A hub keeps the edges of n jumps through a table of m entries to n + m. */
static void add_table_edges(struct builder *builder)
{
	struct tf_jump_table *tables = NULL;
	u32 count = tf_code__find_jump_tables(builder->code, &tables);

	for (u32 i = 0; i < count; i++) {
		const struct tf_jump_table *table = &tables[i];
		u32 hub = table->nr_targets ? add_hub(builder) : TF_NOWHERE;

		for (u32 k = 0; k < table->nr_jumps; k++)
			add_edge(builder, table->jumps[k], hub);
		for (u32 k = 0; k < table->nr_targets; k++)
			add_edge(builder, hub, table->targets[k]);
	}
}

static bool never_returns(const struct tf_code *code, const struct tf_instr *call)
{
	/* Compilers call these on their own, so that DWARF may not declare them. */
	static const char * const built_in[] = {
		"__stack_chk_fail", "_Unwind_Resume", "__cxa_throw", "__cxa_rethrow",
		"__cxa_bad_cast", "__cxa_throw_bad_array_new_length", "__clang_call_terminate",
		"_ZSt9terminatev", "__assert_fail", "abort", "exit", "_exit",
	};
	const struct tf_signature *callee;
	const char *name;

	if (call->via != TF_REG_NONE || !call->clobbered)
		return false;

	name = tf_code__symbol_at(code, call->target);
	for (size_t i = 0; i < ARRAY_SIZE(built_in); i++) {
		if (!strcmp(name, built_in[i]))
			return true;
	}
	if (strstarts(name, "__asan_report_") && !strstr(name, "_noabort"))
		return true;
	callee = code->info ? code->info->ops->callee(code->info, code->function, call->target) :
			      NULL;
	return callee && callee->noreturn;
}

/* What follows a call that never returns is a label, or padding before one. */
static void cut_after_final_calls(struct builder *builder)
{
	const struct tf_code *code = builder->code;

	for (u32 i = 0; i < code->nr_instrs; i++) {
		u32 next = i + 1;

		if (code->instrs[i].flow != TF_FLOW_CALL)
			continue;
		while (next < code->nr_instrs && (code->instrs[next].flags & TF_INSN_NOP) &&
		       !(builder->traits[next] & STARTS_BLOCK))
			next++;
		if ((builder->traits[next] & STARTS_BLOCK) && never_returns(code, &code->instrs[i]))
			builder->traits[i] &= ~FALLS_THROUGH;
	}
}

bool tf_cfg__is_padding(const struct tf_cfg *cfg, const struct tf_block *block)
{
	for (u32 i = block->first; i < block->end; i++) {
		const struct tf_instr *instr = &cfg->code->instrs[i];

		if (!(instr->flags & TF_INSN_NOP) && instr->flow != TF_FLOW_TRAP)
			return false;
	}
	return true;
}

/* The hubs come first, from block 1 on; the last is for jumps with no known table. */
static void cut_blocks(struct builder *builder)
{
	const struct tf_code *code = builder->code;
	struct tf_cfg *cfg = builder->cfg;
	u32 count = 1 + builder->nr_hubs;

	builder->traits[0] |= STARTS_BLOCK;
	builder->traits[tf_code__at(code, code->function->entry)] |= STARTS_BLOCK;
	for (u32 i = 0; i < code->nr_instrs; i++) {
		if (!tf_code__continues(code, i))
			builder->traits[i] &= ~FALLS_THROUGH;
		if (!(builder->traits[i] & FALLS_THROUGH))
			builder->traits[i + 1] |= STARTS_BLOCK;
		count += builder->traits[i] & STARTS_BLOCK;
	}

	cfg->blocks = tf_arena__array(code->arena, count, sizeof(*cfg->blocks));
	cfg->block_of = tf_arena__array(code->arena, code->nr_instrs, sizeof(*cfg->block_of));
	cfg->nr_blocks = 1 + builder->nr_hubs;
	for (u32 i = 0; i < code->nr_instrs; i++) {
		if (builder->traits[i] & STARTS_BLOCK)
			cfg->blocks[cfg->nr_blocks++].first = i;
		cfg->blocks[cfg->nr_blocks - 1].end = i + 1;
		cfg->block_of[i] = cfg->nr_blocks - 1;
	}
}

static u32 block_at(const struct builder *builder, u32 end_of_edge)
{
	u32 nr_instrs = builder->code->nr_instrs;

	return end_of_edge < nr_instrs ? builder->cfg->block_of[end_of_edge] :
					 1 + end_of_edge - nr_instrs;
}

static void link_blocks(struct tf_cfg *cfg, u32 from, u32 to)
{
	tf_arena__push(cfg->code->arena, cfg->blocks[from].succs, cfg->blocks[from].nr_succs, to);
	cfg->blocks[to].nr_preds++;
}

/* A jump with no known table is taken to reach the code that nothing else does. */
static void link_all_blocks(struct builder *builder, u32 unknown_hub)
{
	const struct tf_code *code = builder->code;
	struct tf_cfg *cfg = builder->cfg;

	link_blocks(cfg, TF_START_BLOCK, cfg->block_of[tf_code__at(code, code->function->entry)]);
	for (const struct edge *edge = builder->edges; builder->nr_edges--; edge++)
		link_blocks(cfg, block_at(builder, edge->from), block_at(builder, edge->to));

	for (u32 i = 1 + builder->nr_hubs; i < cfg->nr_blocks; i++) {
		const struct tf_block *block = &cfg->blocks[i];
		const struct tf_instr *last = &code->instrs[block->end - 1];
		u8 traits = builder->traits[block->end - 1];

		if (!block->nr_preds) {
			if (tf_cfg__is_padding(cfg, block))
				continue;
			link_blocks(cfg, unknown_hub, i);
		}
		if (traits & FALLS_THROUGH)
			link_blocks(cfg, i, i + 1);
		else if (last->flow == TF_FLOW_JUMP && last->via != TF_REG_NONE &&
			 !(traits & HAS_EDGE))
			link_blocks(cfg, i, unknown_hub);
	}
}

void tf_cfg__build(struct tf_cfg *cfg, struct tf_code *code)
{
	struct builder builder = {
		.cfg = cfg,
		.code = code,
		.traits = tf_arena__alloc(code->arena, code->nr_instrs + 1),
	};
	u32 unknown_hub;

	*cfg = (struct tf_cfg){ .code = code };
	add_direct_edges(&builder);
	for (u32 i = 0; i < code->nr_sides; i++)
		add_side_edges(&builder, &code->sides[i]);
	add_table_edges(&builder);
	cut_after_final_calls(&builder);
	unknown_hub = add_hub(&builder);
	cut_blocks(&builder);
	link_all_blocks(&builder, block_at(&builder, unknown_hub));
	tf_cfg__order(cfg);
}
