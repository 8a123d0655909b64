/* SPDX-License-Identifier: GPL-2.0 */
/* Which member of a type an access touches, and how well it fits. */
#ifndef __PERF_TYPEFLOW_TYPES_MEMBER_H
#define __PERF_TYPEFLOW_TYPES_MEMBER_H

#include "typeflow/base/budget.h"
#include "value.h"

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

/**
 * struct tf_member_evidence - what tells union arms and bit-fields apart
 * @bits: those that the code reads or changes, from the access's first byte; or 0
 * @objects: other objects that the address is known to lie in
 * @pointees: objects that the value is known to point into
 * @names: of variables, parameters and members that hold the value
 * @types: of the same
 * @nr_objects: how many
 * @nr_pointees: how many
 * @nr_names: how many
 * @nr_types: how many
 * @by_declaration: plain names count for more than wrappers and padding
 * @is_called: the value is the address of code
 * @is_number: the value takes part in arithmetic that no pointer would
 * @is_followed: accesses are made through the value
 * @is_indexed: they are made through its sum with an index
 * @is_null: the value is zero
 * @fit_score: how well those accesses fit a pointer to @target; may be NULL
 * @neighbours: a few points, if other accesses through the pointer fit this arm; may be NULL
 * @prior: a few points, if other code is seen to use this arm of a union; may be NULL
 */
struct tf_member_evidence {
	u64 bits;
	struct tf_value objects[TF_MAX_EVIDENCE];
	struct tf_value pointees[TF_MAX_EVIDENCE];
	const char *names[TF_MAX_EVIDENCE];
	const struct tf_type *types[TF_MAX_EVIDENCE];
	u8 nr_objects;
	u8 nr_pointees;
	u8 nr_names;
	u8 nr_types;
	bool by_declaration;
	bool is_called;
	bool is_number;
	bool is_followed;
	bool is_indexed;
	bool is_null;
	int (*fit_score)(const struct tf_member_evidence *evidence, const struct tf_type *target);
	int (*neighbours)(const struct tf_member_evidence *evidence, struct tf_value arm);
	int (*prior)(const struct tf_member_evidence *evidence, const struct tf_member *arm);
};

/* What an access does with a word, if that shows it to be a pointer. */
enum tf_word_use {
	TF_WORD_PLAIN,
	TF_WORD_FOLLOWED,	/* loaded, and accesses are made through it */
	TF_WORD_CALLED,
};

/**
 * struct tf_probe - an access, whatever its address
 * @evidence: may be NULL
 * @size: in bytes
 * @flags: enum tf_uop_flag bits
 * @use: an enum tf_word_use
 * @stores: it is a store
 */
struct tf_probe {
	const struct tf_member_evidence *evidence;
	u32 size;
	u8 flags;
	u8 use;
	bool stores;
};

/**
 * struct tf_place - a member
 * @type: the object's type or, if that is an array, its elements'
 * @leaf: the member's type, which is no aggregate and no array
 * @offset: of the access in @type, with arrays folded
 * @top_offset: the same, with only an array of @type itself folded
 * @depth: how many @members there are
 * @fit: an enum tf_fit
 * @margin: by how many points it beats the best member of another type, up to 255
 * @in_bytes: it is an array of bytes, or a byte that is no member
 * @loose: an index was added, but no array on the way explains it
 * @guessed: another member fits as well
 * @had_choice: another member lies there, whether or not it fits as well
 * @members: the way down to it
 */
struct tf_place {
	const struct tf_type *type;
	const struct tf_type *leaf;
	u64 offset;
	u64 top_offset;
	u32 depth;
	u8 fit;
	u8 margin;
	bool in_bytes;
	bool loose;
	bool guessed;
	bool had_choice;
	const struct tf_member *members[TF_MAX_TYPE_DEPTH];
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

#endif /* __PERF_TYPEFLOW_TYPES_MEMBER_H */
