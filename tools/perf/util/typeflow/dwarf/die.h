/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A cursor over DIEs.  libdw decodes a DIE's abbreviation again for each
 * attribute and for each step to a sibling: with dwarf_attr() and dwarf_siblingof()
 * behind this interface, make bench's reports on a kernel and on Ceph take 1.3 to
 * 1.4 times as long.  Here an abbreviation is decoded once, into the offsets of its
 * values.  What leads out of the unit, to another unit or file, is left to libdw.
 */
#ifndef __PERF_TYPEFLOW_DWARF_DIE_H
#define __PERF_TYPEFLOW_DWARF_DIE_H

#include <dwarf.h>

#include "unit.h"

/* GNU's attributes go by their standard names, or else by codes that DWARF leaves unused. */
#define TF_AT_GNU_VECTOR	0x04
#define TF_AT_GNU_RANGES_BASE	0x05
#define TF_NR_ATTRIBUTES	(DW_AT_loclists_base + 1)

#define TF_SIZE_VARIES		(-1)
#define TF_SIZE_UNKNOWN		(-2)

/* How an abbreviation stores one attribute. */
struct tf_attribute {
	s64 constant;		/* for DW_FORM_implicit_const */
	u16 form;
	s16 size;		/* of its value, or TF_SIZE_VARIES */
	u16 offset;		/* from the end of the last value before it whose size varies */
	u8 next_varying;	/* the index of the next such value, or the attributes' count */
};

/* DIEs with a code of one byte can be passed by looking at nothing but this. */
#define TF_NR_STRIDES 128

/* How to get from a DIE to its sibling. */
struct tf_stride {
	u8 length;	/* of the DIE, or up to its DW_AT_sibling; 0 if that varies */
	u8 tag;		/* 0 if it is 64 or more */
	bool jumps;	/* its DW_AT_sibling, of four bytes, comes after @length */
} __aligned(4);

/* A decoded abbreviation, shared by all units that have it. */
struct tf_abbrev {
	struct tf_stride stride;
	u16 tag;
	u16 fixed_size;			/* of the first @nr_fixed values */
	u16 tail_size;			/* of the values after the last whose size varies */
	bool has_children;
	u8 nr_fixed;			/* the attributes before the first whose size varies */
	u8 nr_attributes;
	u8 position[TF_NR_ATTRIBUTES];	/* for each DW_AT, its index plus one, or 0 */
	struct tf_attribute attributes[];
};

struct tf_abbrevs {
	struct tf_stride strides[TF_NR_STRIDES];
	size_t count;
	const struct tf_abbrev *by_code[];
};

/* Finds only the first DIE's abbreviation, since most units are never read beyond that. */
void tf_unit__open_abbrevs(struct tf_unit *unit, u64 offset);
/* The abbreviation with this code, or NULL. */
const struct tf_abbrev *tf_unit__abbrev(struct tf_unit *unit, u64 code);

/* The size of a value of this form, TF_SIZE_VARIES or TF_SIZE_UNKNOWN. */
int tf_unit__form_size(const struct tf_unit *unit, u64 form);

/*
 * After a read that failed, @end is what follows the end of the list of
 * siblings, or NULL if the DWARF is damaged there.
 */
struct tf_die {
	struct tf_ref ref;
	const struct tf_abbrev *abbrev;
	const u8 *values;
	const u8 *end;		/* of its values */
};

/* The general case of tf_die__read(). */
bool tf_die__decode(struct tf_die *die, struct tf_unit *unit, const u8 *at);

static inline bool tf_die__read(struct tf_die *die, struct tf_unit *unit, const u8 *at)
{
	const struct tf_abbrevs *abbrevs = unit->abbrevs;
	const struct tf_abbrev *abbrev = NULL;

	if (at && at < unit->bytes.end && *at < 0x80 && *at < abbrevs->count) {
		if (!*at) {
			die->end = at + 1;
			return false;
		}
		abbrev = abbrevs->by_code[*at];
	}
	if (!abbrev || abbrev->nr_fixed != abbrev->nr_attributes ||
	    abbrev->fixed_size >= unit->bytes.end - at)
		return tf_die__decode(die, unit, at);

	*die = (struct tf_die){ { unit, at }, abbrev, at + 1, at + 1 + abbrev->fixed_size };
	return true;
}

#define TF_TAG(name) (1ULL << DW_TAG_##name)

/* Passes the siblings from @at on that have none of the @tags, as far as that is quick. */
const u8 *tf_unit__seek(const struct tf_unit *unit, const u8 *at, u64 tags);

static inline bool tf_die__at(struct tf_die *die, struct tf_ref ref)
{
	return ref.at && tf_die__read(die, ref.unit, ref.at);
}

static inline u64 tf_die__key(const struct tf_die *die)
{
	return (uintptr_t)die->ref.at;
}

static inline int tf_die__tag(const struct tf_die *die)
{
	return die->abbrev->tag;
}

static inline bool tf_die__has(const struct tf_die *die, int attribute)
{
	return die->abbrev->position[attribute];
}

static inline bool tf_die__is_aggregate(const struct tf_die *die)
{
	return tf_die__tag(die) == DW_TAG_structure_type || tf_die__tag(die) == DW_TAG_class_type ||
	       tf_die__tag(die) == DW_TAG_union_type;
}

const u8 *tf_die__skip_children(const struct tf_die *die);

/* What follows @die and all its descendants, or NULL if the DWARF is damaged. */
static inline const u8 *tf_die__skip(const struct tf_die *die)
{
	return die->abbrev->has_children ? tf_die__skip_children(die) : die->end;
}

static inline bool tf_die__first_child(struct tf_die *child, const struct tf_die *parent)
{
	child->end = parent->end;
	return parent->abbrev->has_children && tf_die__read(child, parent->ref.unit, parent->end);
}

static inline bool tf_die__next(struct tf_die *die)
{
	return tf_die__read(die, die->ref.unit, tf_die__skip(die));
}

#define tf_die__for_each_child(child, parent)						\
	for (bool __more = tf_die__first_child(child, parent); __more; __more = tf_die__next(child))

/* The commonest values: four bytes of this @form, at a fixed offset.  Return: ~0 otherwise. */
static inline u64 tf_die__plain_word(const struct tf_die *die, int attribute, u16 form)
{
	const struct tf_abbrev *abbrev = die->abbrev;
	unsigned int index = abbrev->position[attribute] - 1;

	if (index >= abbrev->nr_fixed || abbrev->attributes[index].form != form ||
	    abbrev->attributes[index].size != 4)
		return ~0ULL;
	return tf_read_le(die->values + abbrev->attributes[index].offset, 4);
}

/* An attribute's form, and the bytes from its value to the end of the unit. */
struct tf_encoded {
	struct tf_cursor bytes;
	s64 constant;
	u64 form;
};

bool tf_die__value(const struct tf_die *die, int attribute, struct tf_encoded *value);

/* A constant, a flag, a section offset or a list's index; false for anything else. */
bool tf_encoded__number(const struct tf_unit *unit, struct tf_encoded *value, u64 *number);

u64 tf_die__number(const struct tf_die *die, int attribute, u64 otherwise);
bool tf_die__address(const struct tf_die *die, int attribute, u64 *address);
bool tf_die__expression(const struct tf_die *die, int attribute, struct tf_cursor *expression);
const char *tf_die__string(const struct tf_die *die, int attribute);

static inline bool tf_die__flag(const struct tf_die *die, int attribute)
{
	return tf_die__number(die, attribute, 0);
}

/* The general case of tf_die__ref(). */
struct tf_ref tf_die__resolve(const struct tf_die *die, int attribute);

/* The DIE that @attribute refers to; its @at is NULL if there is none. */
static inline struct tf_ref tf_die__ref(const struct tf_die *die, int attribute)
{
	struct tf_unit *unit = die->ref.unit;
	u64 offset = tf_die__plain_word(die, attribute, DW_FORM_ref4);

	if (offset >= tf_cursor__left(&unit->bytes))
		return tf_die__has(die, attribute) ? tf_die__resolve(die, attribute) :
						     (struct tf_ref){};
	return (struct tf_ref){ unit, unit->bytes.at + offset };
}

/* @target may be @die. */
static inline bool tf_die__follow(struct tf_die *target, const struct tf_die *die, int attribute)
{
	struct tf_die found;

	if (!tf_die__has(die, attribute) || !tf_die__at(&found, tf_die__ref(die, attribute)))
		return false;
	*target = found;
	return true;
}

/* Finds the @holder of @attribute: @die, or else its abstract origin or its declaration. */
bool tf_die__inherit(struct tf_die *holder, const struct tf_die *die, int attribute);

/* These look wherever tf_die__inherit() does. */
const char *tf_die__name(const struct tf_die *die);
const char *tf_die__symbol_name(const struct tf_die *die);
struct tf_ref tf_die__type(const struct tf_die *die);

/* The source file that declares @die, or "?".  This has libdw run the unit's line program. */
const char *tf_die__file(const struct tf_die *die);

/* The last of @die's abstract origins, or @die. */
void tf_die__abstract(struct tf_die *abstract, const struct tf_die *die);

#endif /* __PERF_TYPEFLOW_DWARF_DIE_H */
