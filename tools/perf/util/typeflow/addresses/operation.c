// SPDX-License-Identifier: GPL-2.0
/* A chapter of the digest: what each access does with its value. */
#include "typeflow/api/addresses.h"
#include "typeflow/callers/digest.h"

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
	struct tf_operation *all = tf_arena__array(kept, digest->nr_operands, sizeof(*all));
	u32 *nr_accesses = tf_arena__array(graph->code->arena, graph->cfg->nr_blocks, sizeof(u32));
	const struct tf_access *access;
	bool prefetches = false;

	tf_graph__for_each_access(graph, access) {
		nr_accesses[graph->cfg->block_of[access->instr]] +=
			access == graph->accesses || access[-1].instr != access->instr;
		prefetches |= access->uop->flags & TF_UOP_PREFETCH;
	}
	for (u32 i = 0; i < digest->nr_operands; i++) {
		all[i] = describe(graph, &graph->accesses[digest->operands[i].access], nr_accesses);
		all[i].prefetches = prefetches;
	}
	return all;
}

const struct tf_operation *typeflow__operation(struct typeflow *flow, struct tf_query query,
					       const struct tf_answer *known)
{
	const struct tf_digest *digest = tf_cache__digest_at(&flow->cache, query.address);
	const struct tf_operation *all = tf_digest__chapter(digest, write_operations);
	const struct tf_operand *operand = tf_digest__sampled(digest, query, known);

	return all && operand ? &all[operand - digest->operands] : NULL;
}
