// SPDX-License-Identifier: GPL-2.0
/* Collects what the code around an access shows about which union arm or bit-field it means. */
#include <linux/kernel.h>
#include <string.h>

#include "image.h"
#include "solver.h"

static void note_objects(const struct tf_views *views, const struct tf_view *chosen,
			 struct tf_clues *clues)
{
	const struct tf_view *view;

	clues->objects[clues->nr_objects++] = chosen->object;
	tf_views__for_each(views, view) {
		if (clues->nr_objects < TF_MAX_CLUES && view != chosen && view->inside &&
		    (view->standing == TF_STANDING_LIVE || view->standing == TF_STANDING_SOON))
			clues->objects[clues->nr_objects++] = view->object;
	}
}

/* A load's own fact follows from the choice, so only its hints may go into that. */
static void note_pointees(struct tf_solver *solver, const struct tf_access *access,
			  struct tf_clues *clues)
{
	const struct tf_hint *hint = solver->hints.of_node[access->value.node->id].first;
	const struct tf_view *view;
	struct tf_views views;

	if (access->uop->op == TF_OP_LOAD) {
		for (; hint && clues->nr_pointees < TF_MAX_CLUES; hint = hint->next) {
			if (hint->source < TF_SOURCE_TWIN)
				clues->pointees[clues->nr_pointees++] =
					tf_value__plus(hint->object, access->value.offset);
		}
		return;
	}

	tf_solver__views(solver, access->value, access->instr, &views);
	tf_views__for_each(&views, view) {
		if (clues->nr_pointees < TF_MAX_CLUES && view->inside)
			clues->pointees[clues->nr_pointees++] = view->object;
	}
	if (views.region == TF_REGION_CODE)
		clues->is_called = true;
}

static void note_uses(const struct tf_solver *solver, struct tf_term value, struct tf_clues *clues)
{
	const struct tf_use *use = &solver->uses.of_node[value.node->id];
	const struct tf_label *label = solver->hints.of_node[value.node->id].labels;
	u32 index;

	if (value.node->kind < TF_NR_FIXED_NODES) {
		clues->is_number = tf_term__is(value, TF_NODE_ZERO) && value.offset &&
				   !tf_solver__is_address(solver, value.offset);
		return;
	}

	clues->is_called |= use->is_called;
	clues->is_number = use->is_number || value.node->narrow;
	tf_uses__for_each_access(&solver->uses, value.node, index) {
		const struct tf_access *access = &solver->graph->accesses[index];

		if (clues->nr_reaches == TF_MAX_CLUES)
			break;
		clues->reaches[clues->nr_reaches++] = (struct tf_extent){
			tf_subtract(access->address.offset, value.offset), access->uop->size,
		};
	}
	for (; label && clues->nr_names < TF_MAX_CLUES; label = label->next) {
		if (label->variable->name)
			clues->names[clues->nr_names++] = label->variable->name;
	}
}

void tf_solver__clues(struct tf_solver *solver, const struct tf_access *access,
		      const struct tf_views *views, const struct tf_view *chosen,
		      struct tf_clues *clues)
{
	memset(clues, 0, sizeof(*clues));
	clues->bits = tf_uses__bits(&solver->uses, access);
	note_objects(views, chosen, clues);
	if (!access->value.node)
		return;

	if (access->uop->size == 8)
		note_pointees(solver, access, clues);
	note_uses(solver, access->value, clues);
}
