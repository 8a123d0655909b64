/* SPDX-License-Identifier: GPL-2.0 */
/* What an order of a struct's blocks costs. */
#ifndef __PERF_TYPE_VIEWS_ADVICE_ARRANGEMENT_H
#define __PERF_TYPE_VIEWS_ADVICE_ARRANGEMENT_H

#include "advice.h"

/**
 * struct line_counter - a set of cache lines that is emptied in constant time
 * @slots: a hash table
 * @mask: its size, less one
 * @round: slots of an earlier round are free
 * @nr_steps: the work of all evaluations so far
 */
struct line_counter {
	struct line_slot *slots;
	u64 mask;
	u64 round;
	u64 nr_steps;
};

/* These two return 0 or -ENOMEM.  The second gives the order and the offsets of today. */
int line_counter__init(struct line_counter *counter, const struct struct_model *model);
int arrangement__init(struct arrangement *arrangement, const struct struct_model *model,
		      struct line_counter *counter);

/* Works out all else from arrangement::order. */
void arrangement__evaluate(struct arrangement *arrangement, const struct struct_model *model,
			   struct line_counter *counter);

/* Where the base classes end. */
u64 struct_model__movable_start(const struct struct_model *model);

#endif /* __PERF_TYPE_VIEWS_ADVICE_ARRANGEMENT_H */
