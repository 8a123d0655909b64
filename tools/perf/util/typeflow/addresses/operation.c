// SPDX-License-Identifier: GPL-2.0
/*
 * A chapter of the digest: where each access goes, and what it does with its value.  An operand's
 * own registers give its address, unless the instruction overwrites them.  Then another may
 * still hold the same value.  In any doubt there is no expression: none is better than a wrong one.
 */
#include "typeflow/api/addresses.h"
#include "typeflow/callers/digest.h"
#include "typeflow/elf/image.h"

/* An operand, with its address from the registers before its instruction and after it. */
struct entry {
	struct tf_operation operation;
	struct tf_address_expr before;
	struct tf_address_expr after;
};

static u64 written_by(const struct tf_uop *uop, const struct tf_uop *end)
{
	u64 written = 0;

	for (; uop < end; uop++)
		written |= tf_uop__written(uop);
	return written & ~(1ULL << TF_REG_NONE);
}

/* An index of 32 bits is first extended into a scratch register. */
static void take_short_index(const struct tf_instr *instr, struct tf_address_expr *expr)
{
	const struct tf_uop *uop = instr->uops;

	if (uop->op == TF_OP_SET && uop->dst == expr->index && uop->size == 4 && !uop->disp &&
	    uop->index == TF_REG_NONE) {
		expr->index = uop->base;
		expr->flags |= uop->flags & TF_UOP_SIGNED ? TF_ADDRESS_INT_INDEX :
							      TF_ADDRESS_UNSIGNED_INDEX;
	}
}

/* A kernel's constants that are addresses change when it is moved. */
static u8 relocation_of(const struct tf_code *code, s64 constant)
{
	return tf_image__is_kernel(code->image) && constant < 0 &&
	       tf_image__region(code->image, constant) != TF_REGION_NONE ? TF_ADDRESS_ADDS_BIAS : 0;
}

static bool is_machine_reg(u8 reg)
{
	return reg < TF_MAX_MACHINE_REGS || reg == TF_REG_NONE;
}

static struct tf_address_expr expr_of(const struct tf_graph *graph, const struct tf_access *access,
				      bool after)
{
	const struct tf_code *code = graph->code;
	const struct tf_instr *instr = &code->instrs[access->instr];
	const struct tf_uop *uop = access->uop, *end = instr->uops + instr->nr_uops;
	u64 early = written_by(instr->uops, uop), changed = after ? written_by(uop, end) : early;
	struct tf_address_expr expr = { uop->disp, uop->scale, uop->base, uop->index,
					TF_ADDRESS_VALID };
	const struct tf_address_expr none = {};
	u32 at = access->instr + after;

	if (instr->patched || (instr->flags & TF_INSN_DISPLACED) || uop->segment != TF_REG_NONE ||
	    (after && instr->flow != TF_FLOW_NEXT))
		return none;

	if (!is_machine_reg(expr.index))
		take_short_index(instr, &expr);
	if (!is_machine_reg(expr.index) || (changed >> expr.index & 1))
		return none;

	if (expr.base == TF_REG_IMAGE) {
		if (tf_image__region(code->image, expr.offset) == TF_REGION_IMPORT)
			return none;
		expr.base = TF_REG_NONE;
		expr.flags |= tf_image__is_kernel(code->image) ? 0 : TF_ADDRESS_ADDS_BIAS;
	} else if (!is_machine_reg(expr.base)) {
		return none;
	} else if (changed >> expr.base & 1) {
		struct tf_term base = tf_graph__register(graph, expr.base, access->instr);

		if (early >> expr.base & 1) {
			if (expr.index != TF_REG_NONE)
				return none;
			base = tf_term__plus(access->address, tf_subtract(0, uop->disp));
		}
		/* A narrow value may be extended in two ways; a fixed node is many objects. */
		if (!base.node || base.node->narrow || base.node->kind < TF_NR_FIXED_NODES)
			return none;
		expr.base = tf_graph__find_register(graph, &base, at, /*narrow=*/false);
		expr.offset = tf_add(expr.offset, base.offset);
		if (expr.base == TF_REG_NONE || relocation_of(code, tf_subtract(0, base.offset)))
			return none;
	}
	expr.flags |= relocation_of(code, expr.offset);
	return expr;
}

/* The first micro-operation after @access, in its block, that reads what that has loaded. */
static const struct tf_uop *first_use(const struct tf_graph *graph, const struct tf_access *access)
{
	const struct tf_instr *instrs = graph->code->instrs;
	u32 end = tf_cfg__block(graph->cfg, access->instr)->end;
	u8 reg = access->uop->dst;

	for (u32 i = access->instr; reg != TF_REG_NONE && i < end && i < access->instr + 8; i++) {
		tf_instr__for_each_uop(&instrs[i], uop) {
			if (i == access->instr && uop <= access->uop)
				continue;
			if (uop->base == reg || uop->index == reg || uop->src == reg)
				return uop;
			if (uop->dst == reg)
				return NULL;
		}
	}
	return NULL;
}

/* As an add to memory does; not an exchange-and-add, nor a decrement that is tested. */
static bool only_adds(const struct tf_graph *graph, const struct tf_access *load,
		      const struct tf_uop *use)
{
	const struct tf_instr *instr = &graph->code->instrs[load->instr];
	bool stores = false;

	tf_instr__for_each_uop(instr, uop) {
		if (uop->dst < TF_MAX_MACHINE_REGS || uop->op == TF_OP_CLOBBER)
			return false;
		stores |= uop->op == TF_OP_STORE;
	}
	return stores && use && use->op == TF_OP_SET &&
	       (load->instr + 1 == graph->code->nr_instrs || instr[1].flow != TF_FLOW_BRANCH);
}

static struct tf_operation describe(const struct tf_graph *graph, const struct tf_access *access,
				    const u32 *nr_accesses)
{
	const struct tf_instr *instrs = graph->code->instrs, *instr = &instrs[access->instr];
	const struct tf_block *block = tf_cfg__block(graph->cfg, access->instr);
	const struct tf_uop *uop = access->uop, *use;
	struct tf_operation operation = {
		.address = instr->address,
		.block_start = instrs[block->first].address,
		.block_last = instrs[block->end - 1].address,
		.nr_others = block->end - block->first - nr_accesses[block - graph->cfg->blocks],
		.length = instr->length,
		.value = uop->dst,
	};

	if (uop->op != TF_OP_LOAD || instr->patched)
		return operation;
	use = first_use(graph, access);
	operation.has_value = instr->nr_uops == 1 && uop->dst < TF_MAX_MACHINE_REGS;
	operation.compares = use && use->op == TF_OP_COMPARE;
	operation.adds = only_adds(graph, access, use);
	return operation;
}

static const void *write_operations(const struct tf_digest *digest, const struct tf_graph *graph,
				    struct tf_arena *kept)
{
	struct entry *all = tf_arena__array(kept, digest->nr_operands, sizeof(*all));
	u32 *nr_accesses = tf_arena__array(graph->code->arena, graph->cfg->nr_blocks, sizeof(u32));
	const struct tf_access *access;
	bool prefetches = false;

	tf_graph__for_each_access(graph, access) {
		nr_accesses[graph->cfg->block_of[access->instr]] +=
			access == graph->accesses || access[-1].instr != access->instr;
		prefetches |= access->uop->flags & TF_UOP_PREFETCH;
	}
	for (u32 i = 0; i < digest->nr_operands; i++) {
		access = &graph->accesses[digest->operands[i].access];
		all[i].operation = describe(graph, access, nr_accesses);
		all[i].operation.prefetches = prefetches;
		all[i].before = expr_of(graph, access, /*after=*/false);
		all[i].after = expr_of(graph, access, /*after=*/true);
	}
	return all;
}

const struct tf_operation *typeflow__operation(struct typeflow *flow, struct tf_query query,
					       const struct tf_answer *known,
					       struct tf_address_expr *address)
{
	const struct tf_digest *digest = tf_cache__digest_at(&flow->cache, query.address);
	const struct tf_operand *operand = tf_digest__sampled(digest, query, known);
	const struct tf_site *site = tf_digest__site(digest, query.address);
	const struct entry *entry = tf_digest__chapter(digest, write_operations);

	if (!entry || !operand)
		return NULL;
	entry += operand - digest->operands;
	if (site && known->class != TF_CLASS_STACK_OPERATION &&
	    (operand->address == query.address || site->one_way))
		*address = operand->address == query.address ? entry->before : entry->after;
	return &entry->operation;
}

int typeflow__sampled_register(const struct typeflow *flow, u8 reg)
{
	const struct tf_arch *arch = tf_image__arch(flow->image);

	return arch->sampled_regs && reg < arch->nr_regs ? arch->sampled_regs[reg] : reg;
}
