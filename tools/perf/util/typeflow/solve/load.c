// SPDX-License-Identifier: GPL-2.0
/* Works out what a load gives, from the member that it reads. */
#include <linux/kernel.h>
#include <string.h>

#include "typeflow/elf/image.h"
#include "choose.h"
#include "fixpoint.h"

bool tf_rule__cpu_offset(struct tf_solver *solver, const struct tf_choice *from,
			 struct tf_fact *fact)
{
	const struct tf_global *global = from->cand.global;

	if (!global ||
	    tf_image__role(solver->code->image, global->address) != TF_ROLE_PERCPU_OFFSET)
		return false;
	fact->cand.object = (struct tf_value){ .base = TF_BASE_PERCPU };
	return true;
}

void tf_solver__load(struct tf_solver *solver, const struct tf_node *node, struct tf_fact *fact)
{
	const struct tf_place *place;
	struct tf_choice choice;

	fact->cand.object = tf_value__number(0, 1);
	fact->reason = TF_REASON_UNTYPED_MEMBER;
	if (node->narrow)
		return;

	if (!tf_solver__choose(solver, &solver->graph->accesses[node->link], &choice))
		return tf_fact__point_to(fact, NULL, choice.reason);

	place = &choice.place;
	if (place->fit == TF_FIT_WHOLE && !place->guessed) {
		fact->holder.name = tf_choice__name(&choice);
		fact->holder.type = place->leaf;
	}
	if (place->rivals_differ)
		return tf_fact__point_to(fact, NULL, TF_REASON_UNION);
	if (place->fit != TF_FIT_WHOLE)
		return;

	if (place->leaf->kind == TF_KIND_POINTER) {
		fact->cand.evidence = choice.cand.evidence;
		tf_fact__point_to(fact, tf_type__target(place->leaf), TF_REASON_UNTYPED_MEMBER);
	}
	tf_rules__first(solver->rules, TF_STAGE_LOAD, load, solver, &choice, fact);
}
