/* SPDX-License-Identifier: GPL-2.0 */
/* Tells which object of its type a sample is about, for the sort key typeobj. */
#ifndef __PERF_TYPE_PROFILE_SAMPLE_INSTANCES_H
#define __PERF_TYPE_PROFILE_SAMPLE_INSTANCES_H

#include <linux/types.h>

struct addr_location;
struct perf_sample;

/**
 * struct type_instance - an object
 * @address: of its start
 * @variable: the global that it is, or is an element of; or NULL
 * @element: which element, or -1
 * @pid: its process, or -1 for the kernel
 */
struct type_instance {
	u64 address;
	const char *variable;
	s64 element;
	s32 pid;
};

/* Sets @al->type_instance, from its site and address, if it is wanted.  Return: 0 or -ENOMEM. */
int addr_location__find_instance(struct addr_location *al, const struct perf_sample *sample);

void type_instances__exit(void);

#endif /* __PERF_TYPE_PROFILE_SAMPLE_INSTANCES_H */
