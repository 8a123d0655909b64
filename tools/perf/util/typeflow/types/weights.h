/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every weight by which the engine prefers one answer to another.  There are four
 * scales, and points on one are never compared with points on another.
 */
#ifndef __PERF_TYPEFLOW_TYPES_WEIGHTS_H
#define __PERF_TYPEFLOW_TYPES_WEIGHTS_H

/* Scale 1: which of several overlapping members an access touches. */
enum {
	/* A member that beats the next by less than this gets a "?". */
	TF_SCORE_CLEAR_MARGIN		= 8,
	/* So does one that beats a member of another type by less than this. */
	TF_SCORE_SAFE_MARGIN		= 16,

	/* How the access fits the member. */
	TF_SCORE_WHOLE			= 200,
	TF_SCORE_PART			= 160,
	TF_SCORE_RUN			= 150,
	TF_SCORE_RAW			= 110,
	TF_SCORE_RAGGED			= 100,
	TF_SCORE_NARROWED_TEST		= 36,	/* a part of an integer, whose bits are tested */
	TF_SCORE_FILLS_MEMBER		= 30,	/* an aggregate has just the access's extent */
	TF_SCORE_UNEXPLAINED_INDEX	= -70,
	TF_SCORE_NICHE_TAG		= -16,	/* a Rust enum's tag that a member overlaps */
	TF_SCORE_EMPTY_ARM		= -8,	/* an array of no size, without an index */

	/* How the member is declared. */
	TF_SCORE_PADDING_ARRAY		= -3,	/* an array, but no index */
	TF_SCORE_PADDING_BYTES		= -6,
	TF_SCORE_WRAPPED		= -6,	/* the only member of a struct */
	TF_SCORE_LONE_MEMBER		= 2,	/* the same, if the struct is anonymous */
	TF_SCORE_NAME			= -1,	/* each name on the way */
	TF_SCORE_RESERVED_NAME		= -2,	/* one that starts with "__" */

	/* The bits that masks and shifts pick out. */
	TF_SCORE_BIT_FIELD		= -5,
	TF_SCORE_SAME_BITS		= 40,
	TF_SCORE_FIRST_BITS		= 25,
	TF_SCORE_SOME_BITS		= 10,
	TF_SCORE_OTHER_BITS		= -45,
	TF_SCORE_BITS_OF_BOOL		= -20,

	/* The register class. */
	TF_SCORE_FLOAT			= 30,
	TF_SCORE_FLOAT_AS_INTEGER	= -10,

	/* What the value is known to point to, against a pointer member's target. */
	TF_SCORE_SAME_POINTEE		= 44,
	TF_SCORE_OUTER_POINTEE		= 32,
	TF_SCORE_INNER_POINTEE		= 24,
	TF_SCORE_OTHER_POINTEE		= 4,
	TF_SCORE_VOID_POINTER		= 12,
	TF_SCORE_NULL_AS_VOID		= 4,
	TF_SCORE_OPAQUE_POINTER		= 10,
	TF_SCORE_TAGGED_POINTER		= 6,	/* an integer member may hold a pointer with tags */

	/* What is done with the value. */
	TF_SCORE_CALLED			= 40,
	TF_SCORE_CODE_AS_DATA		= -10,
	TF_SCORE_POINTER_AS_NUMBER	= -10,
	TF_SCORE_FOLLOWED		= 10,	/* if nothing is known of the pointee */
	TF_SCORE_INDEXED		= 4,
	TF_SCORE_FOLLOWED_AND_FITS	= 6,
	TF_SCORE_PER_FIT_POINT		= 2,
	TF_SCORE_MAX_FIT_POINTS		= 24,

	/* The variables that hold the value, or point to the place. */
	TF_SCORE_SAME_NAME		= 12,
	TF_SCORE_SAME_TYPE		= 7,
	TF_SCORE_SAME_FLOAT_TYPE	= 20,
	TF_SCORE_KNOWN_AGGREGATE	= 60,
	TF_SCORE_KNOWN_SCALAR		= 20,

	/* The union arms that other code uses. */
	TF_SCORE_PER_NEIGHBOUR		= 3,
	TF_SCORE_MAX_NEIGHBOURS		= 6,
	TF_SCORE_MAX_PRIOR		= 4,
	TF_SCORE_PRIOR_IN_FUNCTION	= 3,
	TF_SCORE_PRIOR_FOLLOWED		= 6,
};

/*
 * Scale 2: which candidate an access is in.  A member that is known anywhere beats
 * a bare scalar that is known right here.
 */
enum {
	TF_RANK_MEMBER			= 60,
	TF_RANK_BYTE_MEMBER		= 50,	/* one byte of an array of them */
	TF_RANK_RAGGED			= 40,
	TF_RANK_SCALAR			= 38,
	TF_RANK_BUFFER			= 30,	/* a word of an array of bytes */
	TF_RANK_BYTES			= 20,
	TF_RANK_WORD_OF_BYTES		= 10,
	TF_RANK_WHOLE			= 2,	/* added for a whole member, else taken off */

	TF_RANK_LIVE			= 18,
	TF_RANK_DOMINATES		= 15,
	TF_RANK_LATER_IN_BLOCK		= 12,
	TF_RANK_DOMINATED		= 4,
	TF_RANK_WEAK			= -6,
	TF_RANK_WEAK_DIVISOR		= 6,	/* of the points for dominance */

	TF_RANK_DOUBTED			= -1,
	TF_RANK_LATER_ELEMENT		= -6,
	TF_RANK_NEIGHBOUR		= -8,
	TF_RANK_OUTSIDE			= -16,	/* for a pointer that is not being dereferenced */
	TF_RANK_SCALAR_NEIGHBOUR	= -20,
	TF_RANK_UNEXPLAINED_INDEX	= -24,
};

/* Scale 3: how far a use of a stack object is from an access, in instructions. */
enum {
	TF_DISTANCE_IN_SCOPE		= 40,
	TF_DISTANCE_OUT_OF_SCOPE	= 4,	/* a factor */
	TF_DISTANCE_WRONG_SIDE		= 3,	/* a factor: before a store, or after a load */
	TF_DISTANCE_RIVAL		= 2,	/* a factor: an object that is nearer casts doubt */
	TF_DISTANCE_AT_JOIN		= 12,	/* a use this near counts on any path */
	TF_DISTANCE_MAX_SPILL		= 12,	/* from a spill to the location that tells of it */
};

/* Scale 4: how well a type fits all that is done through a pointer. */
enum {
	TF_POINTS_MISFIT		= -1,
	TF_POINTS_WORD			= 2,	/* nearly everything has a word at any offset */
	TF_POINTS_OTHER_SIZE		= 4,
	TF_POINTS_SAME_NAME		= 4,
	TF_POINTS_SAME_POINTEE		= 6,
	TF_POINTS_SAME_BYTES		= 3,
	TF_POINTS_OTHER_POINTEE		= -6,
	TF_POINTS_NUMBER_AS_POINTER	= -6,
	TF_POINTS_POINTER_AS_NUMBER	= -3,
	TF_POINTS_CALLED		= 4,
	TF_POINTS_DATA_CALLED		= -8,
	TF_POINTS_FOLLOWED		= 1,
	TF_POINTS_TARGET_FITS		= 2,	/* taken off if it does not */
	TF_POINTS_MAX_FROM_TARGET	= 4,
	TF_POINTS_OUT_OF_SHAPE		= -8,	/* a misfit among the accesses of many functions */

	/* What a guess needs. */
	TF_POINTS_CLEAR_MARGIN		= 5,	/* over any unrelated type */
	TF_POINTS_FOR_RESULT		= 1,	/* of an inlined call: one whole member */
	TF_POINTS_FOR_ENCLOSING		= 2,	/* a part of the object is known */
	TF_POINTS_FOR_WHOLE		= 4,
	TF_POINTS_FOR_SHAPE		= 12,	/* nothing in the code names the type */
	TF_POINTS_SHAPE_MARGIN		= 4,
	TF_PERCENT_OF_SHAPE		= 60,	/* of the points that a perfect fit gets */
};

/* Where rules draw a line. */
enum {
	TF_TINY_STRUCT			= 4,	/* bytes: more often a header than an element */
	TF_SMALL_STRUCT			= 128,	/* a larger one seldom gets a constant index */
	TF_NEAR_CURSOR			= 16,	/* how far from its cursor a parser reads words */
	TF_MAX_TAG			= 63,	/* tags go up to a cache line's alignment */
	TF_FEW_SUBTYPES			= 6,	/* with more, a type is a mere base */
	TF_MANY_INPUTS			= 32,	/* of a merge where an interpreter dispatches */
};

#endif /* __PERF_TYPEFLOW_TYPES_WEIGHTS_H */
