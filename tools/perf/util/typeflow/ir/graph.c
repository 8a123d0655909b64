// SPDX-License-Identifier: GPL-2.0
/*
 * Builds a function's graph of values, in one sweep over its blocks.
 *
 * A cell is a register or a stack slot.  Where paths meet, a cell on which they
 * disagree gets a phi node.  At the head of a loop the paths are not all known
 * yet, so there every cell that the loop may write gets one.
 */
#include "typeflow/arch/arch.h"
#include "typeflow/elf/image.h"
#include "graph.h"

struct write {
	struct tf_holding holding;
	u8 reg;
};

struct block_state {
	u64 written[TF_MAX_CELLS / 64];		/* by the block, or by its phi nodes */
	u64 merged[TF_MAX_CELLS / 64];		/* may differ among its predecessors */
	struct tf_term *in;
	struct tf_term *out;
	u32 first_write;
	u32 end_write;
	u32 climbed_for;
};

struct builder {
	struct tf_graph *graph;
	const struct tf_cfg *cfg;
	struct tf_arena *arena;
	struct tf_arena scratch;	/* for each block's cells, which may take megabytes */
	struct block_state *blocks;
	struct write *writes;
	u64 nr_phi_inputs;
	u32 nr_writes;
	u32 nr_regs;
	u32 nr_cells;
	u32 last_run;			/* the block that left @state */
	struct tf_state state;
};

static struct tf_term *cell_of(struct builder *builder, u32 cell)
{
	return cell < builder->nr_regs ? &builder->state.regs[cell] :
					 &builder->state.in_slot[cell - builder->nr_regs];
}

static void add_cell(u64 *set, u32 cell)
{
	set[cell / 64] |= 1ULL << cell % 64;
}

static bool heads_loop(const struct tf_cfg *cfg, const struct tf_block *block)
{
	return block->nr_preds && tf_cfg__goes_back(cfg, block - cfg->blocks, block->nr_preds - 1);
}

static void note_written_slots(struct builder *builder)
{
	const struct tf_slots *slots = builder->state.slots;
	const struct tf_access *access;

	tf_graph__for_each_access(slots->found_in, access) {
		u32 slot, end;

		if (access->uop->op != TF_OP_STORE || !tf_term__is(access->address, TF_NODE_FRAME))
			continue;
		end = tf_slots__overlapping(slots, access->address.offset, access->uop->size,
					    &slot);
		for (; slot < end; slot++)
			add_cell(builder->blocks[builder->cfg->block_of[access->instr]].written,
				 builder->nr_regs + slot);
	}
}

static u64 registers_written(const struct tf_instr *instr)
{
	u64 written = instr->clobbered;

	tf_instr__for_each_uop(instr, uop)
		written |= tf_uop__written(uop);
	return written;
}

static void note_written_cells(struct builder *builder)
{
	const struct tf_slots *slots = builder->state.slots;
	const struct tf_cfg *cfg = builder->cfg;

	for (u32 index = 0; index < cfg->nr_blocks; index++) {
		u64 *written = builder->blocks[index].written;
		bool calls = false;
		u64 regs = 0;

		for (u32 i = cfg->blocks[index].first; i < cfg->blocks[index].end; i++) {
			regs |= registers_written(&cfg->code->instrs[i]);
			calls |= !!cfg->code->instrs[i].clobbered;
		}
		written[0] = regs & ((1ULL << builder->nr_regs) - 1);
		for (u32 i = 0; calls && i < slots->count; i++) {
			if (slots->slots[i].exposed)
				add_cell(written, builder->nr_regs + i);
		}
	}
	if (slots->count)
		note_written_slots(builder);
}

/* A cell may differ if it is written below the block's dominator, on the way to a predecessor. */
static bool update_merged(struct builder *builder, u32 index, u32 stamp)
{
	const struct tf_block *block = &builder->cfg->blocks[index];
	struct block_state *state = &builder->blocks[index];
	bool grew = false;

	for (u32 i = 0; i < block->nr_preds; i++) {
		for (u32 on_way = block->preds[i];
		     on_way != block->dominator && builder->blocks[on_way].climbed_for != stamp;
		     on_way = builder->cfg->blocks[on_way].dominator) {
			builder->blocks[on_way].climbed_for = stamp;
			for (size_t word = 0; word < ARRAY_SIZE(state->merged); word++)
				state->merged[word] |= builder->blocks[on_way].written[word];
		}
	}
	for (size_t word = 0; word < ARRAY_SIZE(state->merged); word++) {
		grew |= !!(state->merged[word] & ~state->written[word]);
		state->written[word] |= state->merged[word];
	}
	return grew;
}

static void find_merged_cells(struct builder *builder)
{
	const struct tf_cfg *cfg = builder->cfg;
	bool grew = false;
	u32 stamp = 0;

	for (u32 index = 0; index < cfg->nr_blocks; index++)
		grew |= heads_loop(cfg, &cfg->blocks[index]);
	if (grew)
		note_written_cells(builder);

	while (grew) {
		grew = false;
		for (u32 rank = cfg->nr_ordered; rank--;) {
			if (cfg->blocks[cfg->order[rank]].nr_preds > 1)
				grew |= update_merged(builder, cfg->order[rank], ++stamp);
		}
	}
}

static void fill_phi(struct builder *builder, struct tf_node *phi, u32 cell)
{
	const struct tf_block *block = &builder->cfg->blocks[phi->link];

	for (u32 i = 0; i < block->nr_preds; i++)
		phi->inputs[i] = builder->blocks[block->preds[i]].out[cell];
}

/* A bit for each of up to 64 cells in which @a and @b differ. */
static u64 differences(const struct tf_term *a, const struct tf_term *b, u32 count)
{
	u64 bits = 0;

	for (u32 i = min(count, 64U); i--;)
		bits = 2 * bits + !!(((uintptr_t)a[i].node ^ (uintptr_t)b[i].node) |
				     (a[i].offset ^ b[i].offset));
	return bits;
}

/* A callee may have changed an exposed slot, and then nothing is known of it. */
static bool has_ended(const struct builder *builder, u32 index, u32 cell)
{
	const struct tf_block *block = &builder->cfg->blocks[index];

	if (cell < builder->nr_regs ||
	    !builder->state.slots->slots[cell - builder->nr_regs].exposed)
		return false;
	if (heads_loop(builder->cfg, block) &&
	    (builder->blocks[index].merged[cell / 64] >> cell % 64 & 1))
		return true;
	for (u32 i = 0; i < block->nr_preds && builder->blocks[block->preds[i]].out; i++) {
		if (!builder->blocks[block->preds[i]].out[cell].node)
			return true;
	}
	return false;
}

static struct tf_node *new_phi(struct builder *builder, u32 index, u32 cell)
{
	const struct tf_block *block = &builder->cfg->blocks[index];
	struct tf_node *phi;

	builder->nr_phi_inputs += block->nr_preds;
	phi = tf_graph__new_node(builder->graph, TF_NODE_PHI,
				 block->first < block->end ? block->first :
				 tf_cfg__last_instr(builder->cfg, index), block->nr_preds);
	phi->link = index;
	if (!heads_loop(builder->cfg, block))
		fill_phi(builder, phi, cell);
	return phi;
}

/*
 * Merges the 64 cells from @base on, which so far are as the first predecessor
 * left them.  Return: whether any differ.
 */
static bool merge_cells(struct builder *builder, u32 index, u32 base)
{
	const struct tf_block *block = &builder->cfg->blocks[index];
	const struct tf_term *first = builder->blocks[block->preds[0]].out, *other;
	u64 differing = 0;

	if (heads_loop(builder->cfg, block))
		differing = builder->blocks[index].merged[base / 64];
	for (u32 i = 1; i < block->nr_preds && (other = builder->blocks[block->preds[i]].out); i++)
		differing |= differences(first + base, other + base, builder->nr_cells - base);

	for (u64 left = differing; left; left &= left - 1) {
		u32 cell = base + __builtin_ctzll(left);

		/* All paths to one instruction leave the stack equally deep. */
		if (cell == builder->cfg->code->arch->stack_pointer)
			continue;
		*cell_of(builder, cell) = (struct tf_term){
			has_ended(builder, index, cell) ? NULL : new_phi(builder, index, cell), 0
		};
	}
	return differing;
}

static void enter_root(struct builder *builder, u32 index)
{
	const struct tf_arch *arch = builder->cfg->code->arch;
	struct tf_state *state = &builder->state;
	struct tf_graph *graph = builder->graph;
	bool is_start = index == TF_START_BLOCK;

	state->instr = is_start ? graph->fixed[0]->instr : builder->cfg->blocks[index].first;
	memset(state->in_slot, 0, state->slots->count * sizeof(*state->in_slot));
	for (u32 reg = 0; reg < builder->nr_regs; reg++) {
		struct tf_node *node = tf_graph__new_node(graph, is_start ? TF_NODE_ENTRY :
							  TF_NODE_OPAQUE, state->instr, 0);

		if (is_start) {
			node->reg = reg;
			graph->entry[reg] = node;
		}
		tf_state__write(state, reg, (struct tf_term){ node, 0 });
	}
	if (is_start)
		state->regs[arch->stack_pointer] =
			tf_graph__fixed(graph, TF_NODE_FRAME, -arch->entry_cfa);
}

static struct tf_term *save_cells(struct builder *builder)
{
	struct tf_term *cells = tf_arena__take(&builder->scratch,
					       builder->nr_cells * sizeof(*cells));

	memcpy(cells, builder->state.regs, builder->nr_regs * sizeof(*cells));
	memcpy(cells + builder->nr_regs, builder->state.in_slot,
	       builder->state.slots->count * sizeof(*cells));
	return cells;
}

static void restore_cells(struct builder *builder, const struct tf_term *cells)
{
	memcpy(builder->state.regs, cells, builder->nr_regs * sizeof(*cells));
	memcpy(builder->state.in_slot, cells + builder->nr_regs,
	       builder->state.slots->count * sizeof(*cells));
}

/* How many CFA rules start at or before @address. */
static u32 rules_up_to(const struct tf_code *code, u64 address)
{
	return tf_count_below(code->cfa_rules, code->nr_cfa_rules, sizeof(*code->cfa_rules),
			      address + 1);
}

static void apply_rule(struct builder *builder, const struct tf_cfa_rule *rule)
{
	if (rule->reg < builder->nr_regs)
		tf_state__write(&builder->state, rule->reg,
				tf_graph__fixed(builder->graph, TF_NODE_FRAME, -(s64)rule->offset));
}

static void note_writes(struct builder *builder, u32 from)
{
	u64 changed = builder->state.changed & ((1ULL << builder->nr_regs) - 1);

	for (; changed; changed &= changed - 1) {
		u8 reg = __builtin_ctzll(changed);

		tf_arena__push(&builder->scratch, builder->writes, builder->nr_writes,
			       (struct write){ { from, builder->state.regs[reg] }, reg });
	}
	builder->state.changed = 0;
}

static void run_block(struct builder *builder, u32 index)
{
	const struct tf_block *block = &builder->cfg->blocks[index];
	const struct tf_code *code = builder->cfg->code;
	struct block_state *state = &builder->blocks[index];
	bool merged = false;
	u32 rule = 0;

	if (!block->nr_preds)
		enter_root(builder, index);
	else if (block->preds[0] != builder->last_run)
		restore_cells(builder, builder->blocks[block->preds[0]].out);
	for (u32 base = 0; block->nr_preds > 1 && base < builder->nr_cells; base += 64)
		merged |= merge_cells(builder, index, base);

	state->in = merged || !block->nr_preds ? save_cells(builder) :
						 builder->blocks[block->preds[0]].out;
	state->first_write = builder->nr_writes;
	builder->state.changed = 0;
	if (block->first < block->end)
		rule = rules_up_to(code, code->instrs[block->first].address);
	if (rule)
		apply_rule(builder, &code->cfa_rules[rule - 1]);

	for (u32 i = block->first; i < block->end; i++) {
		while (rule < code->nr_cfa_rules &&
		       code->cfa_rules[rule].address <= code->instrs[i].address)
			apply_rule(builder, &code->cfa_rules[rule++]);
		note_writes(builder, i);
		tf_state__transfer(&builder->state, i);
	}
	state->end_write = builder->nr_writes;
	state->out = save_cells(builder);
	builder->last_run = index;
}

static void close_loop(struct builder *builder, u32 index)
{
	for (u32 cell = 0; cell < builder->nr_cells; cell++) {
		struct tf_term term = builder->blocks[index].in[cell];

		if (tf_term__is(term, TF_NODE_PHI) && term.node->link == index)
			fill_phi(builder, term.node, cell);
	}
}

/* @held has the last term of each timeline. */
static inline void hold(struct builder *builder, struct tf_term *held, u8 reg,
			struct tf_holding holding)
{
	struct tf_timeline *timeline = &builder->graph->registers[reg];
	struct tf_holding *last = &timeline->holdings[timeline->count - 1];

	if (tf_term__equal(held[reg], holding.term))
		return;

	held[reg] = holding.term;
	if (last->from != holding.from)
		last = tf_arena__append(builder->arena, timeline->holdings, timeline->count);
	*last = holding;
}

static void lay_out_timelines(struct builder *builder)
{
	static const struct tf_term unreached[TF_MAX_MACHINE_REGS];
	struct tf_term held[TF_MAX_MACHINE_REGS] = {};

	for (u32 reg = 0; reg < builder->nr_regs; reg++)
		builder->graph->registers[reg] =
			(struct tf_timeline){ tf_arena__array(builder->arena, TF_FIRST_CAPACITY,
							      sizeof(struct tf_holding)),
					      1 };
	for (u32 index = 0; index < builder->cfg->nr_blocks; index++) {
		const struct tf_block *block = &builder->cfg->blocks[index];
		const struct block_state *state = &builder->blocks[index];
		const struct tf_term *in = state->in ?: unreached;

		if (block->first == block->end)
			continue;

		for (u64 regs = differences(held, in, builder->nr_regs); regs; regs &= regs - 1) {
			u8 reg = __builtin_ctzll(regs);

			hold(builder, held, reg, (struct tf_holding){ block->first, in[reg] });
		}
		for (u32 i = state->first_write; i < state->end_write; i++)
			hold(builder, held, builder->writes[i].reg, builder->writes[i].holding);
	}
}

u32 tf_graph__input_instr(const struct tf_graph *graph, const struct tf_node *node, u32 input)
{
	if (node->kind != TF_NODE_PHI)
		return node->instr;
	return tf_cfg__last_instr(graph->cfg, graph->cfg->blocks[node->link].preds[input]);
}

static int run_blocks(struct builder *builder)
{
	const struct tf_cfg *cfg = builder->cfg;

	builder->blocks = tf_arena__array(&builder->scratch, cfg->nr_blocks,
					  sizeof(*builder->blocks));
	find_merged_cells(builder);
	for (u32 rank = 0; rank < cfg->nr_ordered; rank++) {
		run_block(builder, cfg->order[rank]);
		if (builder->nr_phi_inputs > TF_MAX_FLOW_CELLS)
			return -E2BIG;
	}
	for (u32 index = 0; index < cfg->nr_blocks; index++) {
		if (heads_loop(cfg, &cfg->blocks[index]))
			close_loop(builder, index);
	}
	lay_out_timelines(builder);
	return 0;
}

int tf_graph__build(struct tf_graph *graph, const struct tf_cfg *cfg, const struct tf_slots *slots)
{
	struct builder *builder = tf_arena__alloc(cfg->code->arena, sizeof(*builder));
	int err;

	*graph = (struct tf_graph){ .cfg = cfg, .code = cfg->code };
	tf_graph__init_nodes(graph);
	builder->graph = graph;
	builder->cfg = cfg;
	builder->arena = cfg->code->arena;
	builder->nr_regs = cfg->code->arch->nr_regs;
	builder->nr_cells = builder->nr_regs + slots->count;
	if ((u64)cfg->nr_blocks * builder->nr_cells > TF_MAX_FLOW_CELLS)
		return -E2BIG;

	tf_state__init(&builder->state, graph, slots);
	err = run_blocks(builder);
	tf_arena__exit(&builder->scratch);
	return err;
}
