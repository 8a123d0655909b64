/* SPDX-License-Identifier: GPL-2.0 */
/* How the values of one function move in its loops. */
#ifndef __PERF_TYPEFLOW_CONTACT_WALK_H
#define __PERF_TYPEFLOW_CONTACT_WALK_H

#include "typeflow/api/contacts.h"
#include "typeflow/ir/graph.h"

/* What has been worked out so far: by node, and by the block that heads a loop. */
struct tf_walks {
	const struct tf_graph *graph;
	struct tf_walk *of_node;
	bool *known;
	u32 *loop_work;
};

/* Return: 0 or -ENOMEM. */
int tf_walks__init(struct tf_walks *walks, const struct tf_graph *graph);

/* The walk of @node, which may be NULL, as it is used by @instr. */
struct tf_walk tf_walks__of(struct tf_walks *walks, const struct tf_node *node, u32 instr);

#endif /* __PERF_TYPEFLOW_CONTACT_WALK_H */
