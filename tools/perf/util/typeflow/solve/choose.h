/* SPDX-License-Identifier: GPL-2.0 */
/* Which object, and which member of it, an access touches. */
#ifndef __PERF_TYPEFLOW_SOLVE_CHOOSE_H
#define __PERF_TYPEFLOW_SOLVE_CHOOSE_H

#include "gather.h"

/*
 * One candidate, tried for one access.
 *
 * At TF_STAGE_PLACE, only @place and @probe are set.
 */
struct tf_trial {
	struct tf_solver *solver;	/* the function's */
	const struct tf_access *access;	/* the access */
	const struct tf_cands *cands;	/* all candidates of its address */
	const struct tf_cand *cand;	/* the one that is tried */
	struct tf_place *place;		/* the member that it gives */
	struct tf_probe probe;		/* what the access does */
	const struct tf_rule *rejected_by;	/* the filter that said no, or NULL */
	u8 doubts;			/* what TF_STAGE_DOUBT fills in */
	struct tf_member_evidence evidence;	/* what TF_STAGE_EVIDENCE fills in */
};

/* The candidate and the member that were chosen for an access; or the @reason that none was. */
struct tf_choice {
	struct tf_cand cand;
	u8 reason;
	u8 region;
	struct tf_place place;
};

/* The name of the member that was chosen, or of the variable if it has no members; or NULL. */
static inline const char *tf_choice__name(const struct tf_choice *choice)
{
	const struct tf_place *place = &choice->place;

	return place->depth ? place->members[place->depth - 1]->name : choice->cand.variable;
}

/* Like tf_place__find(), and on to what the rules know to be kept there. */
enum tf_fit tf_solver__place(struct tf_solver *solver, struct tf_place *place,
			     struct tf_value object, struct tf_probe probe);

/* Whether @trial's candidate may be right; and whether @cand would be, in its place. */
bool tf_trial__run(struct tf_trial *trial);
bool tf_trial__would_pass(const struct tf_trial *trial, const struct tf_cand *cand);

/* Return: whether @access has a type. */
bool tf_solver__choose(struct tf_solver *solver, const struct tf_access *access,
		       struct tf_choice *choice);

/* In fit.c: the test of whether a type fits some accesses. */

struct tf_probe tf_solver__probe(const struct tf_solver *solver, const struct tf_access *access);

/* Whether no compiler would make the access @probe to the member at @place. */
bool tf_place__is_impossible(const struct tf_place *place, const struct tf_probe *probe);

/*
 * Whether @probe is a usual access at @object.  If so, this finds its @place, and its
 * @points: fewer than none if the value is not used as its type would be.
 */
bool tf_solver__fits(struct tf_solver *solver, struct tf_value object, struct tf_probe probe,
		     struct tf_place *place, int *points);

/* The points that an access gets where it fits best. */
int tf_most_points(u32 size, enum tf_word_use use);

struct tf_fitting {
	struct tf_solver *solver;
	struct tf_value known;	/* accesses to its members do not count; it may be no object */
	bool may_cast;		/* a declared pointer: accesses past a header do not count */
	int depth;		/* how many pointers were followed */
};

/* How well the accesses through @node fit @object: 0 or more, or TF_POINTS_MISFIT. */
int tf_fitting__score(struct tf_fitting fitting, const struct tf_node *node,
		      struct tf_value object);

/* How many larger types of the unit start with @type, which may thus be just their header. */
u32 tf_solver__count_subtypes(struct tf_solver *solver, const struct tf_type *type);

#endif /* __PERF_TYPEFLOW_SOLVE_CHOOSE_H */
