/* SPDX-License-Identifier: GPL-2.0 */
/* All that a function does with typed objects: what a change of their layout must allow for. */
#ifndef __PERF_TYPEFLOW_API_CONTACTS_H
#define __PERF_TYPEFLOW_API_CONTACTS_H

#include "answer.h"

#define TF_NOT_CONSTANT		(~0ULL)
#define TF_NR_CALL_ARGUMENTS	6

/**
 * struct tf_call_site - a call
 * @instruction: its address
 * @target: the callee's, or 0 for an indirect call
 * @name: the callee's symbol, or ""
 * @constants: the first arguments, or TF_NOT_CONSTANT
 * @imported: the callee is in another file
 */
struct tf_call_site {
	u64 instruction;
	u64 target;
	const char *name;
	u64 constants[TF_NR_CALL_ARGUMENTS];
	bool imported;
};

enum tf_contact_kind {
	TF_CONTACT_ACCESS,
	TF_CONTACT_ARGUMENT,	/* its address, or a member's, is passed to a callee */
	TF_CONTACT_CAST,	/* its address is also that of another type */
};

/**
 * struct tf_contact - one thing that is done with one object
 * @answer: the instruction, the type and the member; without an access, the member's first byte
 * @call: for an argument
 * @other: the type that it is cast to, or that the callee takes it as; or NULL
 * @length: the bytes that a string instruction covers; else 0
 * @kind: an enum tf_contact_kind
 * @argument: which argument of @call it is
 * @likely: it is on the way to a sampled instruction, or one branch away from one
 * @in_bulk: it stores zero, or goes through a vector register, as an inlined memset() would
 */
struct tf_contact {
	struct tf_answer answer;
	const struct tf_call_site *call;
	const struct tf_type *other;
	u64 length;
	u8 kind;
	u8 argument;
	bool likely;
	bool in_bulk;
};

/**
 * struct tf_contacts - those of one function
 * @entry: given: an address in the function; set to its entry
 * @sampled: given: some of its instructions
 * @nr_sampled: given: how many
 * @arena: given: for the rest
 * @contacts: in address order
 * @count: how many
 * @calls: all that it makes
 * @nr_calls: how many
 */
struct tf_contacts {
	u64 entry;
	const u64 *sampled;
	size_t nr_sampled;
	struct tf_arena *arena;
	struct tf_contact *contacts;
	size_t count;
	struct tf_call_site **calls;
	size_t nr_calls;
};

struct typeflow;

/* Fills in the rest of @list, which stays empty for code that is not described.  0 or -ENOMEM. */
int typeflow__contacts(struct typeflow *flow, struct tf_contacts *list);

#endif /* __PERF_TYPEFLOW_API_CONTACTS_H */
