// SPDX-License-Identifier: GPL-2.0
/*
 * An interrupt is taken between two instructions, and reports the second.  The
 * time went into the first: this finds it, for each instruction of a function.
 */
#include "analysis.h"

/* How many more samples an instruction draws than one that accesses no memory. */
#define SLOW_ACCESS	64
#define STACK_ACCESS	2
/* A slow block with no samples may still have run: so many of the join's make up for one. */
#define SAMPLES_PER_RUN	256
/* A way into a join with so many samples leaves no doubt, if it is so much the likeliest. */
#define CLEAR_MARGIN	50

/* A site to blame, or else a class. */
struct blame {
	u32 site;
	u8 class;
};

struct blamer {
	const struct tf_results *results;
	const struct tf_cfg *cfg;
	const struct tf_instr *instrs;
	const struct tf_table *landings;
	bool in_kernel;
	struct blame best;
	double likelihood;
	double rival;		/* the greatest likelihood of another answer */
};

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
	if (instr->flow == TF_FLOW_BRANCH && ran != tf_cfg__block(blamer->cfg, ran)->first &&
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

static u64 landings(const struct blamer *blamer, u32 first, u32 end)
{
	u64 count = 0;

	for (u32 i = first; i < end; i++)
		count += tf_table__get(blamer->landings, blamer->instrs[i].address);
	return count;
}

static double slowness(const struct tf_results *results, struct blame blame)
{
	if (blame.class == TF_CLASS_INTERRUPTS_OFF || blame.class == TF_CLASS_IDLE)
		return 1e30;
	if (blame.class == TF_CLASS_TYPED &&
	    results->answers[results->sites[blame.site].answer].storage == TF_STORAGE_STACK)
		return STACK_ACCESS;
	return blame.class == TF_CLASS_TYPED || blame.class == TF_CLASS_UNKNOWN ? SLOW_ACCESS : 1;
}

static void consider(struct blamer *blamer, struct blame blame, double runs)
{
	double likelihood = runs * slowness(blamer->results, blame);

	if (blamer->likelihood && !agree(blamer->results, blamer->best, blame))
		blamer->rival = max(blamer->rival, min(likelihood, blamer->likelihood));
	if (likelihood > blamer->likelihood) {
		blamer->likelihood = likelihood;
		blamer->best = blame;
	}
}

/* The samples in a block tell how often it ran.  Without any, the deepest loop is the likeliest. */
static void consider_preds(struct blamer *blamer, const struct tf_block *block,
			   const struct tf_block *join, u64 landed)
{
	const struct tf_cfg *cfg = blamer->cfg;

	for (u32 i = 0; i < block->nr_preds; i++) {
		const struct tf_block *pred = &cfg->blocks[block->preds[i]];
		double runs = (landed + 1.0) / SAMPLES_PER_RUN;

		if (pred->loop_depth != join->loop_depth)
			runs *= pred->loop_depth > join->loop_depth ? 2 * SLOW_ACCESS :
								      0.5 / SLOW_ACCESS;
		/* A loop of one block has the join's own among them. */
		if (landed && pred->first < pred->end)
			runs += landings(blamer, pred->first + (pred == join), pred->end);

		if (pred->first < pred->end)
			consider(blamer, blame_for(blamer, pred->end - 1), runs);
		else if (block->preds[i] == TF_START_BLOCK)
			consider(blamer, blame_call(blamer), runs);
		else if (block == join)
			consider_preds(blamer, pred, join, landed);
	}
}

void tf_analysis__blame(struct tf_analysis *analysis)
{
	struct tf_results *results = &analysis->results;
	const struct tf_cfg *cfg = &analysis->cfg;
	struct blamer blamer = {
		.results = results,
		.cfg = cfg,
		.instrs = cfg->code->instrs,
		.landings = analysis->landings,
		.in_kernel = tf_image__is_kernel(cfg->code->image),
	};

	for (u32 i = 0; i < results->nr_sites; i++) {
		const struct tf_block *block = tf_cfg__block(cfg, i);
		struct tf_site *site = &results->sites[i];

		blamer.best = (struct blame){ TF_NOWHERE, TF_CLASS_NO_ACCESS };
		blamer.likelihood = blamer.rival = 0;
		site->repeats = blamer.instrs[i].flags & TF_INSN_REPEATS;
		if (site->repeats)
			blamer.best = blame_site(&blamer, i);
		else if (i != block->first)
			blamer.best = blame_for(&blamer, i - 1);
		else
			consider_preds(&blamer, block, block,
				       block->nr_preds > 1 ? landings(&blamer, i, i + 1) : 0);
		site->before = blamer.best.site;
		site->class_before = blamer.best.class;
		site->before_guessed = blamer.rival &&
				       (blamer.rival * CLEAR_MARGIN > blamer.likelihood ||
					landings(&blamer, i, i + 1) < CLEAR_MARGIN);
		site->one_way = i != block->first || block->nr_preds == 1;
		site->follows = i && blamer.instrs[i - 1].flow == TF_FLOW_NEXT &&
				tf_code__continues(cfg->code, i - 1);
		site->class_within = interrupt_class(&blamer, i);
		if (site->class_within == TF_CLASS_TYPED)
			site->class_within = blamer.instrs[i].patched ? TF_CLASS_PATCHED_CODE :
									TF_CLASS_UNKNOWN;
	}
}
