// SPDX-License-Identifier: GPL-2.0
/*
 * An interrupt is taken between two instructions, and reports the second.  The
 * time went into the first: this finds it, for each instruction of a function.
 */
#include "typeflow/arch/arch.h"
#include "typeflow/elf/image.h"
#include "analysis.h"

/* A site to blame, or else a class. */
struct blame {
	u32 site;
	u8 class;
};

struct blamer {
	const struct tf_results *results;
	const struct tf_cfg *cfg;
	const struct tf_instr *instrs;
	bool in_kernel;
	struct blame best;
	int likelihood;
	bool disagree;
};

static bool follows_in_block(const struct blamer *blamer, u32 instr)
{
	return instr != tf_cfg__block(blamer->cfg, instr)->first;
}

/* TF_CLASS_TYPED if interrupts do not explain a sample right after @index. */
static enum tf_class interrupt_class(const struct blamer *blamer, u32 index)
{
	const struct tf_instr *instr = &blamer->instrs[index];

	if (!blamer->in_kernel)
		return TF_CLASS_TYPED;
	if (instr->flags & TF_INSN_HALTS)
		return TF_CLASS_IDLE;
	if (instr->flags & TF_INSN_UNMASKS_IRQ)
		return TF_CLASS_INTERRUPTS_OFF;
	/* Interrupts stay off for one more instruction after sti. */
	if (index && (instr[-1].flags & TF_INSN_UNMASKS_IRQ) &&
	    tf_code__continues(blamer->cfg->code, index - 1) &&
	    (!instr[-1].patched || (instr->flags & TF_INSN_NOP)))
		return TF_CLASS_INTERRUPTS_OFF;
	return TF_CLASS_TYPED;
}

/* A call or a return, in some other function. */
static struct blame blame_call(const struct blamer *blamer)
{
	return (struct blame){ TF_NOWHERE, tf_arch__class_of_call(blamer->cfg->code->arch) };
}

static struct blame blame_site(const struct blamer *blamer, u32 site)
{
	return (struct blame){ site, blamer->results->sites[site].class };
}

static struct blame blame_for(const struct blamer *blamer, u32 ran)
{
	const struct tf_instr *instr = &blamer->instrs[ran];
	enum tf_class class = interrupt_class(blamer, ran);

	if (class != TF_CLASS_TYPED)
		return (struct blame){ TF_NOWHERE, class };
	/* What ran last is the callee's return. */
	if (instr->flow == TF_FLOW_CALL && !instr->patched)
		return blame_call(blamer);
	if (instr->flow == TF_FLOW_BRANCH && follows_in_block(blamer, ran) &&
	    (instr[-1].flags & TF_INSN_FUSES))
		ran--;
	return blame_site(blamer, ran);
}

static bool agree(const struct tf_results *results, struct blame a, struct blame b)
{
	const struct tf_answer *first, *second;

	if (a.class != b.class || a.class != TF_CLASS_TYPED)
		return a.class == b.class;

	first = &results->answers[results->sites[a.site].answer];
	second = &results->answers[results->sites[b.site].answer];
	return first->type == second->type && first->offset == second->offset &&
	       first->path == second->path;
}

/* The likeliest is in the deepest loop, and then one that can have been slow. */
static void consider(struct blamer *blamer, struct blame blame, u32 loop_depth)
{
	int likelihood = 1 + 4 * loop_depth;

	if (blame.class == TF_CLASS_INTERRUPTS_OFF || blame.class == TF_CLASS_IDLE)
		likelihood += 1000;
	else if (blame.class == TF_CLASS_TYPED || blame.class == TF_CLASS_UNKNOWN)
		likelihood += 2;

	if (blamer->likelihood)
		blamer->disagree |= !agree(blamer->results, blamer->best, blame);
	if (likelihood > blamer->likelihood) {
		blamer->likelihood = likelihood;
		blamer->best = blame;
	}
}

static void consider_preds(struct blamer *blamer, const struct tf_block *block, bool through_hubs)
{
	const struct tf_cfg *cfg = blamer->cfg;

	for (u32 i = 0; i < block->nr_preds; i++) {
		const struct tf_block *pred = &cfg->blocks[block->preds[i]];

		if (pred->first < pred->end)
			consider(blamer, blame_for(blamer, pred->end - 1), pred->loop_depth);
		else if (block->preds[i] == TF_START_BLOCK)
			consider(blamer, blame_call(blamer), 0);
		else if (through_hubs)
			consider_preds(blamer, pred, false);
	}
}

static struct blamer new_blamer(const struct tf_cfg *cfg, const struct tf_results *results)
{
	return (struct blamer){
		.results = results,
		.cfg = cfg,
		.instrs = cfg->code->instrs,
		.in_kernel = tf_image__is_kernel(cfg->code->image),
	};
}

static void find_blame(struct blamer *blamer, u32 instr)
{
	blamer->best = (struct blame){ TF_NOWHERE, TF_CLASS_NO_ACCESS };
	blamer->likelihood = 0;
	blamer->disagree = false;
	if (blamer->instrs[instr].flags & TF_INSN_REPEATS)
		blamer->best = blame_site(blamer, instr);
	else if (follows_in_block(blamer, instr))
		blamer->best = blame_for(blamer, instr - 1);
	else
		consider_preds(blamer, tf_cfg__block(blamer->cfg, instr), true);
}

void tf_results__blame(struct tf_results *results, const struct tf_cfg *cfg, u32 first, u32 end)
{
	struct blamer blamer = new_blamer(cfg, results);

	for (u32 i = first; i < end; i++) {
		struct tf_site *site = &results->sites[i];

		find_blame(&blamer, i);
		site->before = blamer.best.site;
		site->class_before = blamer.best.class;
		site->before_guessed = blamer.disagree;
		site->one_way = follows_in_block(&blamer, i) || tf_cfg__block(cfg, i)->nr_preds == 1;
		site->repeats = blamer.instrs[i].flags & TF_INSN_REPEATS;
		site->follows = i && blamer.instrs[i - 1].flow == TF_FLOW_NEXT &&
				tf_code__continues(cfg->code, i - 1);
		site->class_within = interrupt_class(&blamer, i);
		if (site->class_within == TF_CLASS_TYPED)
			site->class_within = blamer.instrs[i].patched ? TF_CLASS_PATCHED_CODE :
									TF_CLASS_UNKNOWN;
	}
}
