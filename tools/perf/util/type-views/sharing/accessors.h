/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Sets of accessors.  An accessor is a thread, or in the kernel a CPU if the samples
 * name one: there, any thread does any job.
 */
#ifndef __PERF_TYPE_VIEWS_SHARING_ACCESSORS_H
#define __PERF_TYPE_VIEWS_SHARING_ACCESSORS_H

#include <linux/types.h>
#include <stdbool.h>

#define ACCESSOR_IS_CPU		(1U << 31)
#define ACCESSOR_SET_CAPACITY	16

struct tf_arena;

/* A sorted set that keeps only its lowest few accessors. */
struct accessor_set {
	u32 accessors[ACCESSOR_SET_CAPACITY];
	u32 count;
	bool overflowed;
};

void accessor_set__add(struct accessor_set *set, u32 accessor);
void accessor_set__merge(struct accessor_set *set, const struct accessor_set *other);

/* False only if both sets are whole, hold threads, and have none in common. */
bool accessor_set__may_meet(const struct accessor_set *a, const struct accessor_set *b);

/* "written by thread 7; read by threads 8, 9", without a part whose set is empty. */
const char *describe_accessors(const struct accessor_set *writers,
			       const struct accessor_set *readers, struct tf_arena *arena);

#endif /* __PERF_TYPE_VIEWS_SHARING_ACCESSORS_H */
