/* SPDX-License-Identifier: GPL-2.0 */
/* Which member of a type an access touches, and how well it fits. */
#ifndef __PERF_TYPEFLOW_TYPES_MEMBER_H
#define __PERF_TYPEFLOW_TYPES_MEMBER_H

#include "value.h"
#include "typeflow/api/answer.h"

/* From worst to best. */
enum tf_fit {
	TF_FIT_NONE,
	TF_FIT_RAW,	/* wider than the bytes that the type declares there */
	TF_FIT_RAGGED,	/* a piece of a copy, which starts or ends inside a member */
	TF_FIT_PART,
	TF_FIT_RUN,	/* several whole members */
	TF_FIT_WHOLE,
};

#define TF_MAX_EVIDENCE 8

/* What tells union arms and bit-fields apart. */
struct tf_member_evidence {
	/* Those that the code reads or changes, from the access's first byte; or 0. */
	u64 bits;
	/* Other objects that the address is known to lie in. */
	struct tf_value objects[TF_MAX_EVIDENCE];
	/* Objects that the value is known to point into. */
	struct tf_value pointees[TF_MAX_EVIDENCE];
	/* Of variables, parameters and members that hold the value. */
	const char *names[TF_MAX_EVIDENCE];
	const struct tf_type *types[TF_MAX_EVIDENCE];	/* of the same */
	u8 nr_objects;		/* how many */
	u8 nr_pointees;		/* how many */
	u8 nr_names;		/* how many */
	u8 nr_types;		/* how many */
	bool by_declaration;	/* plain names count for more than wrappers and padding */
	bool is_called;		/* the value is the address of code */
	bool is_number;		/* the value takes part in arithmetic that no pointer would */
	bool is_followed;	/* accesses are made through the value */
	bool is_indexed;	/* they are made through its sum with an index */
	bool is_null;		/* the value is zero */
	/* How well those accesses fit a pointer to @target; may be NULL. */
	int (*fit_score)(const struct tf_member_evidence *evidence, const struct tf_type *target);
	/* A few points, if other accesses through the pointer fit this arm; may be NULL. */
	int (*neighbours)(const struct tf_member_evidence *evidence, struct tf_value arm);
	/* A few points, if other code is seen to use this arm of a union; may be NULL. */
	int (*prior)(const struct tf_member_evidence *evidence, const struct tf_member *arm);
};

/* What an access does with a word, if that shows it to be a pointer. */
enum tf_word_use {
	TF_WORD_PLAIN,
	TF_WORD_FOLLOWED,	/* loaded, and accesses are made through it */
	TF_WORD_CALLED,
};

/* An access, whatever its address. */
struct tf_probe {
	const struct tf_member_evidence *evidence;	/* may be NULL */
	u32 size;	/* in bytes */
	u8 flags;	/* enum tf_uop_flag bits */
	u8 use;		/* an enum tf_word_use */
	bool stores;	/* it is a store */
};

/* A member. */
struct tf_place {
	/* The object's type or, if that is an array, its elements'. */
	const struct tf_type *type;
	const struct tf_type *leaf;	/* the member's type, which is no aggregate and no array */
	u64 offset;			/* of the access in @type, with arrays folded */
	u64 top_offset;			/* the same, with only an array of @type itself folded */
	u32 depth;			/* how many @members there are */
	u8 fit;				/* an enum tf_fit */
	u8 margin;	/* by how many points it beats the best member of another type, up to 255 */
	bool in_bytes;			/* it is an array of bytes, or a byte that is no member */
	bool loose;	/* an index was added, but no array on the way explains it */
	bool guessed;			/* another member fits as well */
	bool had_choice;	/* another member lies there, whether or not it fits as well */
	const struct tf_member *members[TF_MAX_TYPE_DEPTH];	/* the way down to it */
};

/* Finds what @probe touches at @object, a TF_BASE_OBJECT.  Return: @place->fit. */
enum tf_fit tf_place__find(struct tf_place *place, struct tf_value object,
			   const struct tf_probe *probe);

/* Whether the member is an array of scalars. */
static inline bool tf_place__is_element(const struct tf_place *place)
{
	return place->depth && tf_member__type(place->members[place->depth - 1]) != place->leaf;
}

/* Whether it lies past the end of its type, in a last array that is declared with one element. */
bool tf_place__overruns(const struct tf_place *place);

/* The type of a pointer member that surely lies at @offset of @type, or NULL. */
const struct tf_type *tf_type__pointer_at(const struct tf_type *type, s64 offset);

struct tf_paths {
	struct tf_table known;		/* by the hash of their parts */
	struct tf_arena *arena;
};

const struct tf_path *tf_paths__intern(struct tf_paths *paths, const struct tf_place *place);

#endif /* __PERF_TYPEFLOW_TYPES_MEMBER_H */
