/* SPDX-License-Identifier: GPL-2.0 */
/* One struct as the advice sees it: what can move, and what is used together. */
#ifndef __PERF_TYPE_VIEWS_ADVICE_LAYOUT_MODEL_H
#define __PERF_TYPE_VIEWS_ADVICE_LAYOUT_MODEL_H

#include "util/type-views/advice/subjects.h"

/* @packed: it is aligned less than its type, or is a bit-field that may straddle units. */
struct member_rule {
	u64 alignment;
	bool packed;
};

/* A struct or union, with a rule for each member that explains where it is. */
struct packing {
	const struct tf_type *type;
	const struct tf_member **members;
	struct member_rule *rules;
	u32 nr_members;
	u64 alignment;
};

/* Return: whether the rules explain all offsets; if not, they are those of a plain struct. */
bool packing__init(struct packing *packing, const struct tf_type *type, struct tf_arena *arena);

/* The first bit of member @index, if those before it end at @bit. */
u64 packing__place(const struct packing *packing, u32 index, u64 bit);

/* What the member's type asks for, without attributes. */
u64 member_natural_alignment(const struct tf_member *member);

/* A use, or a group, with less than this part of its type's samples is not hot. */
#define HOT_PART	0.05

/* What moves as one: a member, or a run of bit-fields. */
struct member_group {
	u32 first;		/* the index of its first member */
	u32 count;
	u64 offset;		/* where it is now */
	u64 size;
	u64 alignment;		/* the largest of its members' */
	double weight;		/* of its own samples */
	double heat;		/* the weight of the uses that touch it */
	u64 ranges;		/* the ranges that it stays in, and others stay out of */
	bool anchored;		/* it is not to be moved, though it may shift when others are */
	bool fixed;		/* it must keep its offset */
	bool joins_next;	/* nothing may come between it and the next */
	bool ordered;		/* it keeps its order with others that have constructors */
	bool is_padded;		/* it follows a little padding, and keeps its place in a line */
	bool is_unpinned;	/* by the user */
	bool is_touched;	/* some code accesses it by itself, or takes its address */
	bool is_atomic;		/* some code accesses it atomically */
	bool is_header;		/* it is a struct, and its address goes to a callee */
};

struct sampled_function {
	const struct symbol *sym;
	struct typeflow *flow;
	u64 address;	/* of some instruction in it */
	u64 nr_samples;
};

/* Each likely touch is one of these without a @site, and each site one more. */
struct subject_access {
	const struct sampled_function *function;
	const struct tf_answer *answer;
	const struct type_site *site;
	struct nesting nesting;
};

/* Bytes of a group that a use accesses.  @scattered: at any place in a long array. */
struct touch {
	u64 offset;
	u32 size;
	u32 group;
	double weight;
	bool store;
	bool scattered;
};

/* The members that one function touches through one pointer; the advice calls it a use. */
struct access_group {
	const struct sampled_function *function;
	double weight;			/* its part of the profile, in percent */
	u64 nr_samples;			/* its own */
	/* where the struct lies in the object that the pointer leads to */
	u64 base;
	struct touch *touches;		/* sampled or not, by group */
	u32 nr_touches;
	/* its hottest access is in a pass over an array of such structs */
	bool scans;
};

struct group_pair {
	u32 first;
	u32 last;
};

/* Two groups that must not come to share a line, as threads would contend for it. */
struct conflict {
	u32 written;
	u32 used;
};

struct group_edit {
	bool starts_line;	/* it is newly aligned to a cache line */
	bool has_gap;		/* a line of padding is added after it */
	bool is_moved;
};

/* An order of the groups, and what follows from it. */
struct arrangement {
	u32 *order;		/* indices of groups */
	struct group_edit *edits;	/* for each group, by its index */
	u64 *offsets;		/* of each group, by its index */
	u64 end;		/* of the last group */
	u64 size;		/* of the struct */
	u64 alignment;		/* of the struct */
	double *use_lines;	/* the cache lines that each use touches */
	double lines;		/* the weighted mean of those */
};

/* All that is known about one type. */
struct struct_model {
	const struct subject *subject;
	const struct tf_type *type;
	struct type_advice *advice;	/* what is said of it */
	const char *obstacle;		/* why its order cannot change, or NULL */
	const char *why_shared;		/* how other binaries depend on it, or NULL */
	bool is_from_malloc;		/* so that instances cannot be given more alignment */
	bool is_indivisible;		/* something relies on more than a run of its members */
	struct packing packing;
	struct member_group *groups;	/* in their order; none unless it is a plain struct */
	u32 nr_groups;
	/* the groups before it are base classes and the vtable pointer */
	u32 first_movable;
	/* a group here ends in an array, which may be allocated short */
	u32 end_movable;
	u64 tail_ranges;		/* the ranges that reach its end */
	u32 nr_ranges;			/* how many bits are in use */
	struct group_pair *distances;	/* groups that must stay as far apart as they are */
	u32 nr_distances;
	const char **stays;		/* a line on each thing that stays in place */
	u32 nr_stays;
	struct access_group *uses;	/* by falling weight */
	u32 nr_uses;
	double weight;			/* of all uses */
	struct access_group *joint_uses;	/* hot uses, each with a caller's or callee's */
	u32 nr_joint_uses;
	struct conflict *conflicts;	/* whether or not they share a line now */
	u32 nr_conflicts;
	struct arrangement original;	/* as it is */
	struct arrangement advised;	/* with the changes so far */
	bool is_changed;		/* there are some */
	bool is_padded;			/* so that threads no longer contend */
	bool is_split;
	u32 line_size;			/* of the recorded machine */
	struct tf_arena *arena;		/* holds all of this */
};

/* For any of its arrays, or another struct's that has its count in nr_NAME. */
#define model__add(model, all, ...) \
	tf_arena__push((model)->arena, (model)->all, (model)->nr_##all, __VA_ARGS__)
#define model__for_each(model, all, one)			\
	for (typeof((model)->all + 0) one = (model)->all;	\
	     one != (model)->all + (model)->nr_##all; one++)

/* Only of those that are wanted. */
void subjects__find_accesses(struct subjects *subjects);
void model__find_groups(struct struct_model *model);
void model__find_pins(struct struct_model *model, const char *pins, const char *unpins);
void model__find_uses(struct struct_model *model);

/* Whether group @index is a __cacheline_group_@which() of the kernel's. */
bool model__is_marker(const struct struct_model *model, u32 index, const char *which);

/* The declaration of a line's worth of padding after group @index. */
const char *model__gap(const struct struct_model *model, u32 index);

/* @member, or the first that has a name within it. */
const struct tf_member *member_first_named(const struct tf_member *member);

/* Whether @name, which is "member" or "type.member", is a member of @holder, within @type. */
bool type_has_member(const struct tf_type *type, const struct tf_type *holder, const char *name);

/* The group that an access begins in, or NULL. */
const struct member_group *model__group_of(const struct struct_model *model,
					   const struct tf_answer *answer, struct nesting nesting);

/* The offset of @group if it follows at @offset; @end is set to where it ends. */
u64 model__place(const struct struct_model *model, const struct member_group *group, u64 offset,
			u64 *end);

/* "`next`", or "the union that holds `next`", for the first member of @group or its @last. */
const char *model__name(const struct struct_model *model, const struct member_group *group,
			       bool last);

static inline const struct tf_member *model__member(const struct struct_model *model, u32 group)
{
	return model->packing.members[model->groups[group].first];
}

static inline bool model__is_hot(const struct struct_model *model, double weight)
{
	return weight > 0 && weight >= HOT_PART * model->weight;
}

#endif /* __PERF_TYPE_VIEWS_ADVICE_LAYOUT_MODEL_H */
