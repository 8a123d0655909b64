/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One pointer may be many things at once: a struct sock, the struct tcp_sock
 * around it, and the list_head that an inlined helper sees.  Each is a candidate.
 */
#ifndef __PERF_TYPEFLOW_SOLVE_CANDIDATE_H
#define __PERF_TYPEFLOW_SOLVE_CANDIDATE_H

#include "typeflow/types/nesting.h"
#include "constraints.h"

/* Where a constraint stands, seen from an instruction; from worst to best. */
enum tf_dominance {
	TF_DOM_NONE,		/* on another path */
	TF_DOM_DOMINATED,	/* further on, on some path from here */
	TF_DOM_LATER_IN_BLOCK,	/* further on in this block */
	TF_DOM_DOMINATES,	/* on every path to here */
	TF_DOM_LIVE,		/* right here */
};

/* An object that a pointer may point into. */
struct tf_cand {
	struct tf_value object;		/* the pointer */
	/* The constraint that says so, or NULL if it follows from how @node is computed. */
	const struct tf_constraint *constraint;
	const struct tf_node *node;	/* the node that it is said of */
	const struct tf_global *global;	/* the variable, if the object is a global */
	const char *variable;		/* the name of the object or of the pointer, or NULL */
	u32 distance;			/* in instructions, to where it is said */
	u32 depth;			/* of the innermost scope that says so right here */
	u8 dominance;			/* an enum tf_dominance */
	u8 evidence;			/* an enum tf_evidence */
	u8 storage;			/* an enum tf_storage */
	u8 doubts;	/* a bit for each enum tf_doubt, of this pointer or of one that led to it */
	bool inside;			/* the pointer is within the object */
	bool in_array;			/* the object is known to be one of an array */
	bool weak;			/* it counts only where nothing else is known */
};

static inline bool tf_cand__has_members(const struct tf_cand *cand)
{
	return tf_type__is_aggregate(tf_type__element(cand->object.type));
}

/* Whether it can be believed without an access that fits it. */
static inline bool tf_cand__is_firm(const struct tf_cand *cand)
{
	return cand->inside && !cand->weak && cand->dominance >= TF_DOM_LATER_IN_BLOCK;
}

/* The object that an access is in: outside the candidate's own, the like of it in an array. */
static inline struct tf_value tf_cand__object(const struct tf_cand *cand)
{
	struct tf_value object = cand->object;

	if (!cand->inside)
		object.stride = tf_gcd(object.stride, object.type->size);
	return object;
}

#define TF_MAX_CANDS 24

/* @region is the enum tf_region of the address, if that is known to be in the image. */
struct tf_cands {
	u32 count;
	u8 region;
	bool overflows;		/* one that the address is inside was left out */
	struct tf_cand cands[TF_MAX_CANDS];
};

#define tf_cands__for_each(list, cand) \
	for (cand = (list)->cands; cand < (list)->cands + (list)->count; cand++)

static inline struct tf_cand tf_constraint__cand(const struct tf_constraint *constraint,
						 const struct tf_node *node)
{
	enum tf_source source = constraint->source;

	return (struct tf_cand){
		.object = constraint->object,
		.constraint = constraint,
		.node = node,
		.variable = source == TF_SOURCE_VARIABLE ? constraint->name : NULL,
		.distance = ~0U,
		.evidence = source == TF_SOURCE_VARIABLE ? TF_EVIDENCE_LOCATION :
			    source == TF_SOURCE_PARAMETER ? TF_EVIDENCE_FORWARD :
			    source == TF_SOURCE_SCOPE ? TF_EVIDENCE_SCOPE :
			    source == TF_SOURCE_UNIT ? TF_EVIDENCE_UNIT : TF_EVIDENCE_BACKWARD,
		.doubts = constraint->doubts,
		.weak = constraint->weak,
	};
}

void tf_cands__add(struct tf_cands *cands, const struct tf_cand *cand);

/* Sorts @cands, the best first, for a pointer that is not being dereferenced. */
void tf_cands__rank(struct tf_cands *cands);

/* The largest of @cands that is known to be around @inner; @inner if there is none. */
struct tf_cand *tf_cands__owner(struct tf_cands *cands, struct tf_cand *inner);

/* Whether @other is a struct that the pointer is inside, and that it cannot be as well as @cand. */
bool tf_cand__has_rival(const struct tf_cand *cand, const struct tf_cand *other);

/* The points for how well @cand is known. */
int tf_cand__certainty(const struct tf_cand *cand);

/* Decides between two candidates of equal rank. */
bool tf_cand__is_nearer(const struct tf_cand *a, const struct tf_cand *b);

/* Whether it takes an index to get from the pointer's own object to this one. */
static inline bool tf_cand__is_later_element(const struct tf_cand *cand)
{
	const struct tf_type *type = cand->object.type;

	return cand->inside && type->kind == TF_KIND_STRUCT &&
	       (u64)cand->object.offset >= type->size && !tf_type__is_flexible(type);
}

#endif /* __PERF_TYPEFLOW_SOLVE_CANDIDATE_H */
