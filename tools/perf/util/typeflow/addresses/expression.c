// SPDX-License-Identifier: GPL-2.0
/*
 * An operand's own registers give its address, unless the instruction overwrites
 * them.  Then another register may still hold the same value.  In any doubt there
 * is no expression: no address is better than a wrong one.
 */
#include "typeflow/api/addresses.h"
#include "typeflow/callers/digest.h"
#include "typeflow/elf/image.h"

/* An operand's address, from the registers before its instruction and from those after it. */
struct operand_exprs {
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

/* Makes @expr's base a register that holds @term's node before @instr. */
static bool substitute(const struct tf_graph *graph, struct tf_term term, u32 instr,
		       struct tf_address_expr *expr)
{
	/* A narrow value may be extended in two ways; a fixed node stands for many objects. */
	if (!term.node || term.node->narrow || term.node->kind < TF_NR_FIXED_NODES)
		return false;

	for (u8 reg = 0; reg < graph->code->arch->nr_regs; reg++) {
		struct tf_term held = tf_graph__register(graph, reg, instr);

		if (held.node == term.node) {
			expr->base = reg;
			expr->offset = tf_add(expr->offset, tf_subtract(term.offset, held.offset));
			return true;
		}
	}
	return false;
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
		if (!substitute(graph, base, at, &expr) ||
		    relocation_of(code, tf_subtract(uop->disp, expr.offset)))
			return none;
	}
	expr.flags |= relocation_of(code, expr.offset);
	return expr;
}

static const void *write_exprs(const struct tf_digest *digest, const struct tf_graph *graph,
			       struct tf_arena *kept)
{
	struct operand_exprs *exprs = tf_arena__array(kept, digest->nr_operands, sizeof(*exprs));

	for (u32 i = 0; i < digest->nr_operands; i++) {
		const struct tf_access *access = &graph->accesses[digest->operands[i].access];

		exprs[i].before = expr_of(graph, access, /*after=*/false);
		exprs[i].after = expr_of(graph, access, /*after=*/true);
	}
	return exprs;
}

struct tf_address_expr typeflow__address_expr(struct typeflow *flow, struct tf_query query,
					      const struct tf_answer *known)
{
	const struct tf_digest *digest = tf_cache__digest_at(&flow->cache, query.address);
	const struct tf_operand *operand = tf_digest__sampled(digest, query, known);
	const struct tf_site *site = tf_digest__site(digest, query.address);
	const struct operand_exprs *exprs = tf_digest__chapter(digest, write_exprs);

	if (!exprs || !operand || !site || known->class == TF_CLASS_STACK_OPERATION ||
	    (operand->address != query.address && !site->one_way))
		return (struct tf_address_expr){};
	exprs += operand - digest->operands;
	return operand->address == query.address ? exprs->before : exprs->after;
}

int typeflow__sampled_register(const struct typeflow *flow, u8 reg)
{
	const struct tf_arch *arch = tf_image__arch(flow->image);

	return arch->sampled_regs && reg < arch->nr_regs ? arch->sampled_regs[reg] : reg;
}
