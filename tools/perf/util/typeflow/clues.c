// SPDX-License-Identifier: GPL-2.0
/* Collects what the code around an access shows about which union arm or bit-field it means. */
#include <linux/kernel.h>

#include "image.h"
#include "solver.h"

#define FAVOUR_FOR_USES		4
#define FAVOUR_FOR_OWN		3
#define FAVOUR_FOR_POINTER	6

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
			if (hint->source != TF_SOURCE_SHAPE)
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

static void note_holder(struct tf_clues *clues, const char *name, const struct tf_type *type)
{
	if (name && clues->nr_names < TF_MAX_CLUES)
		clues->names[clues->nr_names++] = name;
	if (clues->nr_types < TF_MAX_CLUES)
		clues->types[clues->nr_types++] = type;
	clues->is_number |= type->kind == TF_KIND_INTEGER || type->kind == TF_KIND_FLOAT;
}

static void note_uses(const struct tf_solver *solver, const struct tf_access *access,
		      struct tf_clues *clues)
{
	struct tf_term value = access->value;
	const struct tf_use *use = &solver->uses.of_node[value.node->id];
	const struct tf_label *label = solver->hints.of_node[value.node->id].labels;
	const struct tf_fact *fact = &solver->facts[value.node->id];

	if (value.node->kind < TF_NR_FIXED_NODES) {
		clues->is_number = tf_term__is(value, TF_NODE_ZERO) && value.offset &&
				   !tf_solver__is_address(solver, value.offset);
		return;
	}

	clues->is_called |= use->is_called;
	clues->is_followed = tf_use__is_followed(use);
	clues->is_number = use->is_number || value.node->narrow;
	if (access->uop->op == TF_OP_STORE) {
		clues->is_number |= value.node->kind != TF_NODE_LOAD &&
				    fact->view.object.base == TF_BASE_NUMBER;
		if (fact->holder.type && !value.offset)
			note_holder(clues, fact->holder.name, fact->holder.type);
	}
	for (int i = 0; label && i < TF_MAX_CLUES; i++, label = label->next)
		note_holder(clues, label->name, label->type);
	clues->is_number &= !clues->is_followed && !clues->nr_pointees;
}

static int suit(const struct tf_clues *clues, const struct tf_type *target)
{
	const struct tf_solver_clues *found = container_of(clues, struct tf_solver_clues, clues);
	struct tf_term value = found->access->value;

	return tf_solver__suit(found->solver, value.node,
			       tf_value__object(target, tf_subtract(0, value.offset), 0),
			       (struct tf_value){});
}

/*
 * Arms that hold pointers are the easiest to recognise, so a count of uses
 * settles a choice only among those.  Otherwise it just names the likeliest.
 */
static int favour(const struct tf_clues *clues, const struct tf_member *arm)
{
	const struct tf_solver *solver = container_of(clues, struct tf_solver_clues, clues)->solver;
	u32 own = tf_lore__count(&solver->lore, TF_LESSON_ARM, arm);
	u32 uses = own + tf_lore__count(solver->unit_lore, TF_LESSON_ARM, arm);

	if (!uses)
		return 0;
	return min(FAVOUR_FOR_USES, 1 + (31 - __builtin_clz(uses)) / 2) +
	       (own ? FAVOUR_FOR_OWN : 0) + (clues->is_followed ? FAVOUR_FOR_POINTER : 0);
}

void tf_solver__clues(struct tf_solver *solver, const struct tf_access *access,
		      const struct tf_views *views, const struct tf_view *chosen,
		      struct tf_solver_clues *found)
{
	struct tf_clues *clues = &found->clues;

	*found = (struct tf_solver_clues){
		.clues = { .bits = tf_uses__bits(&solver->uses, access),
			   .suit = suit,
			   .favour = favour,
			   .most_favour = FAVOUR_FOR_USES + FAVOUR_FOR_OWN },
		.solver = solver,
		.access = access,
	};
	note_objects(views, chosen, clues);
	if (!access->value.node)
		return;

	tf_solver__depend_on(solver, access->value.node);
	if (access->uop->size == 8)
		note_pointees(solver, access, clues);
	note_uses(solver, access, clues);
	clues->most_favour += clues->is_followed ? FAVOUR_FOR_POINTER : 0;
}
