// SPDX-License-Identifier: GPL-2.0
/*
 * Finds where pointers leave a function, or their type.  The callee of
 * lock(&p->lock) sees only a lock, but for the layout of *p that is a use of it;
 * and memset(&p->a, 0, n) or a cast depends on that layout without naming it.
 */
#include <linux/kernel.h>

#include "typeflow/callers/passed.h"
#include "typeflow/elf/image.h"
#include "typeflow/ir/abi.h"
#include "typeflow/solve/calls.h"
#include "typeflow/solve/gather.h"
#include "contacts.h"

#define MAX_TYPES_OF_POINTER 8

struct tf_contact *tf_lister__add(struct tf_lister *lister, u32 instr)
{
	struct tf_contacts *list = lister->list;
	struct tf_contact *contact = tf_arena__append(list->arena, list->contacts, list->count);

	if (contact && lister->likely)
		contact->likely = lister->likely[lister->analysis->cfg.block_of[instr]];
	return contact;
}

static struct tf_contact *add_object(struct tf_lister *lister, struct tf_term pointer, u32 instr,
				     const struct tf_cand *cand)
{
	static const struct tf_uop uop = { .segment = TF_REG_NONE };
	struct tf_access access = { .address = pointer, .uop = &uop, .instr = instr };
	struct tf_probe probe = { .size = 1 };
	struct tf_contact *contact;
	struct tf_place place;

	if (!tf_place__find(&place, cand->object, &probe))
		return NULL;
	contact = tf_lister__add(lister, instr);
	if (!contact)
		return NULL;

	contact->answer = tf_analysis__blank_answer(lister->analysis, instr);
	contact->answer.size = probe.size;
	contact->answer.path = tf_paths__intern(lister->analysis->paths, &place);
	lister->list->arena->exhausted |= !contact->answer.path;
	tf_answer__describe_object(&contact->answer, &access, cand);
	tf_answer__describe_place(&contact->answer, &place, cand->object.stride);
	return contact;
}

/* The outermost object that the pointer is known to be in. */
struct tf_contact *tf_lister__add_pointer(struct tf_lister *lister, struct tf_term pointer,
					  u32 instr)
{
	struct tf_cand *cand, *owner = NULL;
	struct tf_cands cands;

	if (!tf_term__may_be_pointer(pointer))
		return NULL;

	tf_solver__cands(&lister->analysis->solver, pointer, instr, &cands);
	tf_cands__for_each(&cands, cand) {
		if (tf_cand__is_firm(cand) && tf_cand__has_members(cand) &&
		    (!owner || cand->object.type->size > owner->object.type->size))
			owner = cand;
	}
	return owner ? add_object(lister, pointer, instr, owner) : NULL;
}

/* Return: a bit for each register that may hold an argument. */
static u32 describe_call(const struct tf_code *code, const struct tf_node *node,
			 struct tf_call_site *call)
{
	const struct tf_signature *callee = NULL;
	const struct tf_symbol *symbol = NULL;
	struct tf_passed passed = {};

	if (tf_term__is(node->inputs[0], TF_NODE_IMAGE)) {
		call->target = node->inputs[0].offset;
		symbol = tf_image__symbol(code->image, call->target);
		callee = code->info->ops->callee(code->info, code->function, call->target);
	}
	call->instruction = code->instrs[node->instr].address;
	call->name = symbol ? symbol->name : "";
	call->imported = symbol && symbol->imported;

	if (callee && callee->type && !(callee->type->flags & TF_TYPE_VARIADIC))
		tf_abi__assign(code->arch, callee, &passed);
	return passed.regs ?: ~0U;
}

static void add_call(struct tf_lister *lister, const struct tf_node *node, struct tf_call_site *call)
{
	struct tf_analysis *analysis = lister->analysis;
	u32 regs = describe_call(&analysis->code, node, call);

	for (u32 i = 0; i < TF_NR_CALL_ARGUMENTS; i++) {
		u8 reg = analysis->code.arch->abi.args[i];
		struct tf_term term = tf_graph__register(&analysis->graph, reg, node->instr);
		struct tf_contact *contact;

		call->constants[i] = (regs & 1U << reg) && tf_term__is(term, TF_NODE_ZERO) ?
				     (u64)term.offset : TF_NOT_CONSTANT;

		contact = regs & 1U << reg ? tf_lister__add_pointer(lister, term, node->instr) : NULL;
		if (!contact)
			continue;
		contact->kind = TF_CONTACT_ARGUMENT;
		contact->call = call;
		contact->argument = i;
		contact->other = tf_solver__argument_type(&analysis->solver, node, reg);
	}
}

/* What declarations say that @node points to.  Return: how many. */
static u32 list_types(const struct tf_solver *solver, const struct tf_node *node,
		      struct tf_value *objects)
{
	const struct tf_fact *fact = &solver->facts[node->id];
	const struct tf_constraint *constraint;
	u32 count = 0;

	if ((node->kind == TF_NODE_LOAD || node->kind == TF_NODE_RESULT) &&
	    fact->cand.object.base == TF_BASE_OBJECT && !fact->cand.weak)
		objects[count++] = fact->cand.object;
	tf_solver__for_each_constraint(solver, node, constraint) {
		if (!constraint->weak && constraint->source <= TF_SOURCE_MEMBER &&
		    !constraint->object.stride && count < MAX_TYPES_OF_POINTER)
			objects[count++] = constraint->object;
	}
	return count;
}

static void add_casts(struct tf_lister *lister, struct tf_node *node)
{
	struct tf_value objects[MAX_TYPES_OF_POINTER];
	u32 count = list_types(&lister->analysis->solver, node, objects);

	for (const struct tf_value *own = objects; own < objects + count; own++) {
		struct tf_cand cand = { .object = tf_value__object(own->type, 0, 0), .node = node };

		for (const struct tf_value *other = objects; other < objects + count; other++) {
			struct tf_contact *contact;

			if (own->type->kind != TF_KIND_STRUCT || other->type == own->type ||
			    other->type->kind != TF_KIND_STRUCT || other->offset != own->offset)
				continue;
			contact = add_object(lister, (struct tf_term){ node, 0 }, node->instr, &cand);
			if (contact) {
				contact->kind = TF_CONTACT_CAST;
				contact->other = other->type;
			}
		}
	}
}

void tf_lister__add_escapes(struct tf_lister *lister)
{
	const struct tf_graph *graph = &lister->analysis->graph;
	struct tf_contacts *list = lister->list;
	struct tf_node *node;

	tf_graph__for_each_node(graph, node) {
		struct tf_call_site **call;

		if (node->kind >= TF_NODE_ENTRY)
			add_casts(lister, node);
		if (!tf_graph__is_call(graph, node))
			continue;
		call = tf_arena__append(list->arena, list->calls, list->nr_calls);
		if (call)
			*call = tf_arena__alloc(list->arena, sizeof(**call));
		if (call && *call)
			add_call(lister, node, *call);
	}
}
