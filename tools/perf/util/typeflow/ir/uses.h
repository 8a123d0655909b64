/* SPDX-License-Identifier: GPL-2.0 */
/* What the code does with each value, whatever its type. */
#ifndef __PERF_TYPEFLOW_IR_USES_H
#define __PERF_TYPEFLOW_IR_USES_H

#include "graph.h"

/* One node's uses. */
struct tf_use {
	u64 bits;			/* those that masks and shifts pick out of it, or 0 */
	/* A merge of it with other values that is followed, or NULL. */
	const struct tf_node *becomes;
	u32 first_access;		/* the first that goes through it, or TF_NOWHERE */
	bool needed;			/* some access's type may depend on it */
	bool is_address;		/* it is, or goes into, the address of an access */
	bool is_called;			/* it is the target of a call */
	bool is_number;			/* it is scaled, shifted or mixed with other values */
};

/* Whether some access goes through the value, as it is or after a merge. */
static inline bool tf_use__is_followed(const struct tf_use *use)
{
	return use->first_access != TF_NOWHERE || use->becomes;
}

/* @next_access chains the accesses through one node.  See below for @foreign_calls. */
struct tf_uses {
	struct tf_use *of_node;
	u32 *next_access;
	struct tf_node **stack;
	bool foreign_calls;
};

#define tf_uses__for_each_access(uses, node, index)					\
	for (u32 index = (uses)->of_node[(node)->id].first_access; index != TF_NOWHERE;	\
	     index = (uses)->next_access[index])

/* Whether the type of @term can bear on that of an access. */
static inline bool tf_uses__leads_somewhere(const struct tf_uses *uses, struct tf_term term)
{
	return term.node && !term.node->narrow && uses->of_node[term.node->id].is_address &&
	       term.node->kind != TF_NODE_ZERO && term.node->kind != TF_NODE_IMAGE;
}

/* In convention.c.  If so, a callee's prototype does not say what is in which register. */
bool tf_graph__has_foreign_calls(const struct tf_graph *graph);

void tf_uses__find(struct tf_uses *uses, const struct tf_graph *graph);

/* Has the type of @node worked out, as if it were an address. */
void tf_uses__need(struct tf_uses *uses, struct tf_node *node);

/* The bits of its operand that an access is there to read or to change, or 0. */
u64 tf_uses__bits(const struct tf_uses *uses, const struct tf_access *access);

#endif /* __PERF_TYPEFLOW_IR_USES_H */
