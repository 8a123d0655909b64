// SPDX-License-Identifier: GPL-2.0
/*
 * Searches for the one move that helps most.  A use may gain nothing until several of
 * its members have moved, so those that share a line, and all of them, are tried as one.
 * A move is judged by the struct as it then is, so advice that was taken does not recur.
 */
#include "redesign.h"

/* A smaller part of the lines per use is within the noise of the samples. */
#define LEAST_GAIN		0.04
/* A use with this part of the samples leads the search, and must not get worse with twice it. */
#define LEADING_PART		0.03
#define WORSE_BY		0.1
/* In a larger struct, only the members of a use move for its sake. */
#define SMALL_STRUCT		48
#define MOST_WORK		(1 << 22)
/* What each further member that moves must gain, as a part of the first one's gain. */
#define COST_OF_MEMBER		0.25
#define TIE_BREAK		1e-3

struct mover {
	const struct struct_model *model;
	const struct arrangement *original;
	const struct arrangement *current;
	struct arrangement trial;
	const struct access_group *use;		/* that is to gain; NULL to shrink the struct */
	bool *in_use;			/* by group */
	struct move best;
	double best_gain;
	double best_score;
	u64 work;
};

/*
 * @use would touch @more lines.  Not every path of it makes all its touches, so though it keeps
 * that number, it may suffer if a member leaves the line of the one that it waits for most.
 */
static bool harms_use(const struct mover *mover, const struct access_group *use, double more)
{
	struct touch two[2] = { use->touches[0] };
	struct access_group pair = { .base = use->base, .touches = two, .nr_touches = 2 };

	if (more > WORSE_BY || more <= -WORSE_BY)
		return more > 0;
	model__for_each(use, touches, touch) {
		if (touch->weight > two[0].weight)
			two[0] = *touch;
	}
	model__for_each(use, touches, touch) {
		two[1] = *touch;
		if (arrangement__use_lines(&mover->trial, mover->model, &pair) >
		    arrangement__use_lines(mover->original, mover->model, &pair) + WORSE_BY)
			return true;
	}
	return false;
}

static bool does_harm(const struct mover *mover)
{
	const struct struct_model *model = mover->model;
	const struct arrangement *trial = &mover->trial;

	for (u32 i = 0;
	     i < model->nr_uses && model->uses[i].weight >= 2 * LEADING_PART * model->weight; i++) {
		if (harms_use(mover, &model->uses[i],
			      trial->use_lines[i] - mover->original->use_lines[i]))
			return true;
	}
	model__for_each(model, joint_uses, joint) {
		if (harms_use(mover, joint, arrangement__use_lines(trial, model, joint) -
					    arrangement__use_lines(mover->original, model, joint)))
			return true;
	}
	model__for_each(model, conflicts, pair) {
		if (arrangement__sharing(trial, model, pair->written, pair->used) >
		    arrangement__sharing(mover->current, model, pair->written, pair->used))
			return true;
	}
	return !arrangement__keeps_pins(trial, model);
}

/* Of equal moves, the best keeps the use closest, wherever lines begin, and shifts the least. */
static double disturbance(const struct mover *mover)
{
	const struct struct_model *model = mover->model;
	u64 low = ~0ULL, high = 0;
	double shifted = 0;

	for (u32 i = 0; i < model->nr_groups; i++) {
		shifted += mover->trial.offsets[i] != mover->current->offsets[i];
		if (mover->in_use[i]) {
			low = min(low, mover->trial.offsets[i]);
			high = max(high, mover->trial.offsets[i]);
		}
	}
	return (low < high ? min((double)(high - low) / model->line_size, 2.0) * 4 : 0) +
	       shifted / model->nr_groups;
}

static void try_move(struct mover *mover, const struct move *move)
{
	const struct struct_model *model = mover->model;
	const struct arrangement *current = mover->current;
	struct arrangement *trial = &mover->trial;
	double gain, score;

	mover->work += model->nr_groups;
	if (mover->work > MOST_WORK || !arrangement__move(trial, current, model, move) ||
	    trial->size > current->size)
		return;
	if (mover->use ? arrangement__use_lines(trial, model, mover->use) >=
			 current->use_lines[mover->use - model->uses] : trial->end >= current->end)
		return;

	arrangement__weigh(trial, model);
	mover->work += 4 * model->nr_uses;
	gain = mover->use ? current->lines - trial->lines : current->end - trial->end;
	if (mover->use ? gain < LEAST_GAIN * current->lines :
			 trial->lines > mover->original->lines * (1 + LEAST_GAIN / 2))
		return;

	score = gain / (1 + COST_OF_MEMBER * (move->count - 1)) - TIE_BREAK * disturbance(mover);
	if (score > mover->best_score && !does_harm(mover)) {
		mover->best = *move;
		mover->best_gain = gain;
		mover->best_score = score;
	}
}

static void try_everywhere(struct mover *mover, struct move move)
{
	u32 end = mover->model->end_movable;
	/* In a huge struct, the work suffices only for the places after the use's members. */
	bool is_huge = mover->use && (u64)end * end > MOST_WORK / 8;

	for (u32 i = 0; move.count && i <= end; i++) {
		move.after = i < end ? mover->current->order[i] : NO_GROUP;
		if (!is_huge || i == end || mover->in_use[move.after])
			try_move(mover, &move);
	}
}

/* The most aligned come first, which leaves no holes among them. */
static void add_to_move(struct move *move, const struct struct_model *model, u32 index)
{
	u32 at = move->count;

	if (at == MOST_MOVED || model->groups[index].anchored || index < model->first_movable ||
	    index >= model->end_movable)
		return;
	for (; at && model->groups[move->groups[at - 1]].alignment < model->groups[index].alignment;
	     at--)
		move->groups[at] = move->groups[at - 1];
	move->groups[at] = index;
	move->count++;
}

/* The use's groups that start in @line, or those that do not. */
static struct move gather(const struct mover *mover, u64 line, bool inside)
{
	const struct struct_model *model = mover->model;
	struct move move = {};

	for (u32 i = 0; i < model->nr_groups; i++) {
		u32 index = mover->current->order[i];

		if (mover->in_use[index] &&
		    (mover->current->offsets[index] / model->line_size == line) == inside)
			add_to_move(&move, model, index);
	}
	return move;
}

static void try_for_use(struct mover *mover, const struct access_group *use)
{
	const struct struct_model *model = mover->model;
	u64 last_line = ~0ULL;

	mover->use = use;
	memset(mover->in_use, 0, model->nr_groups);
	for (u32 i = 0; i < use->nr_touches; i++)
		mover->in_use[use->touches[i].group] |= !use->touches[i].scattered;

	for (u32 i = 0; i < model->nr_groups; i++) {
		u32 index = mover->current->order[i];
		u64 line = mover->current->offsets[index] / model->line_size;
		struct move single = {};

		if (model->nr_groups <= SMALL_STRUCT || mover->in_use[index])
			add_to_move(&single, model, index);
		try_everywhere(mover, single);
		if (!mover->in_use[index] || line == last_line)
			continue;
		try_everywhere(mover, gather(mover, line, /*inside=*/true));
		try_everywhere(mover, gather(mover, line, /*inside=*/false));
		last_line = line;
	}
	try_everywhere(mover, gather(mover, ~0ULL, /*inside=*/false));
}

bool arrangement__improve(struct arrangement *plan, const struct arrangement *original,
			  const struct struct_model *model, struct advice_finding *finding)
{
	struct mover mover = {
		.model = model,
		.original = original,
		.current = plan,
		.trial = arrangement__new(model),
		.in_use = tf_arena__array(model->arena, model->nr_groups, sizeof(bool)),
	};

	for (u32 i = 0; finding->kind == ADVICE_SHRINK && i < model->nr_groups; i++)
		try_everywhere(&mover, (struct move){ .groups = { plan->order[i] }, .count = 1 });
	for (u32 i = 0; finding->kind == ADVICE_REORDER && i < model->nr_uses; i++) {
		if (model->uses[i].weight > LEADING_PART * model->weight && plan->use_lines[i] > 1)
			try_for_use(&mover, &model->uses[i]);
	}
	return arrangement__advise(plan, model, &mover.best, mover.best_gain, finding);
}
