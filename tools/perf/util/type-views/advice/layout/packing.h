/* SPDX-License-Identifier: GPL-2.0 */
/* Where a C compiler puts the members of a struct, by the System V rules. */
#ifndef __PERF_TYPE_VIEWS_ADVICE_LAYOUT_PACKING_H
#define __PERF_TYPE_VIEWS_ADVICE_LAYOUT_PACKING_H

#include <inttypes.h>
#include <linux/kernel.h>
#include <string.h>

#include "util/type-views/common/members.h"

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

/* No member gets an alignment above @limit, unless that is 0. */
void packing__init(struct packing *packing, const struct tf_type *type, u64 limit,
		   struct tf_arena *arena);

/* The first bit of member @index, if those before it end at @bit. */
u64 packing__place(const struct packing *packing, u32 index, u64 bit);

/* What the member's type asks for, without attributes. */
u64 member_natural_alignment(const struct tf_member *member);

static inline u64 align_up(u64 value, u64 alignment)
{
	return (value + alignment - 1) & ~(alignment - 1);
}

static inline u64 bytes_for_bits(u64 bits)
{
	return (bits + 7) / 8;
}

#endif /* __PERF_TYPE_VIEWS_ADVICE_LAYOUT_PACKING_H */
