// SPDX-License-Identifier: GPL-2.0
/*
 * Writes each value as a sum of multiples of the function's arguments, plus a rest.
 * A pointer comes from the argument whose multiple is 1.  So a routine may subtract
 * one pointer from another, align that, and add it back, as memcpy() does.
 */
#include <linux/kernel.h>
#include <string.h>

#include "typeflow/base/budget.h"
#include "typeflow/types/value.h"
#include "origin.h"

/* Masks that align a pointer, or tag it, change no higher bits than these. */
#define LOW_BITS 0xfff

/**
 * struct tf_form - a value
 * @rest: a number; with @loads, where the first load was
 * @factors: of each argument
 * @spoilt: a bit for each argument whose factor depends on the path
 * @loads: the value is not that sum, but loaded from there; see struct tf_origin
 * @elsewhere: it is an address in the frame or in the image, whatever is added
 */
struct tf_form {
	struct tf_value rest;
	s16 factors[TF_NR_PASSED];
	u16 spoilt;
	u8 loads;
	bool elsewhere;
};

static const struct tf_form any_number = { .rest = { .base = TF_BASE_NUMBER, .stride = 1 } };

static struct tf_form form_of(const struct tf_form *forms, struct tf_term term)
{
	struct tf_form form = term.node ? forms[term.node->id] : any_number;

	if (!form.loads)
		form.rest = tf_value__plus(form.rest, term.offset);
	return form;
}

static u16 pointers_in(const struct tf_form *form)
{
	u16 mask = 0;

	for (int i = 0; i < TF_NR_PASSED; i++)
		mask |= (form->factors[i] == 1) << i;
	return form->elsewhere ? 0 : mask & ~form->spoilt;
}

static struct tf_form as_index(struct tf_form form)
{
	struct tf_form index = { .rest = form.loads ? any_number.rest : form.rest };

	for (int i = 0; i < TF_NR_PASSED; i++)
		index.rest.stride = tf_gcd(index.rest.stride, abs(form.factors[i]));
	return index;
}

static struct tf_form sum(struct tf_form base, struct tf_form index, s64 scale)
{
	if (!base.rest.base || !index.rest.base)
		return (struct tf_form){};
	if (base.loads && index.loads && scale == 1)
		return any_number;
	if (base.loads || (index.loads && scale == 1))
		return base.loads ? base : index;
	if (scale != 1 && scale != -1)
		index = as_index(index);
	else if (index.loads)
		index = any_number;

	for (int i = 0; i < TF_NR_PASSED; i++)
		base.factors[i] += index.factors[i] * scale;
	base.rest = tf_value__sum(base.rest, index.rest, scale);
	base.spoilt |= index.spoilt;
	base.elsewhere |= index.elsewhere;
	return base;
}

static struct tf_form masked(struct tf_form form, const struct tf_node *node)
{
	u64 mask = node->inputs[1].offset;

	if (node->narrow || !tf_term__is(node->inputs[1], TF_NODE_ZERO) ||
	    (node->kind == TF_NODE_AND ? ~mask : mask) > LOW_BITS)
		return any_number;
	if (form.rest.base && !form.loads)
		form.rest.stride = 1;
	return form;
}

static struct tf_form loaded(struct tf_form address)
{
	if (!address.rest.base)
		return address;
	if (!pointers_in(&address))
		return any_number;
	address.loads = min(address.loads + 1, TF_MANY_LOADS);
	return address;
}

static struct tf_form join(struct tf_form a, struct tf_form b)
{
	if (!a.rest.base || !b.rest.base)
		return a.rest.base ? a : b;

	if (a.loads != b.loads || (a.loads && !tf_value__equal(a.rest, b.rest)))
		a.loads = TF_MANY_LOADS;
	if (!a.loads)
		a.rest = tf_value__join(a.rest, b.rest);
	for (int i = 0; i < TF_NR_PASSED; i++) {
		if (a.factors[i] == b.factors[i])
			continue;
		a.spoilt |= 1 << i;
		a.rest.stride = 1;
	}
	a.spoilt |= b.spoilt;
	a.elsewhere |= b.elsewhere;
	return a;
}

static struct tf_form merge(const struct tf_form *forms, const struct tf_node *node)
{
	struct tf_form joined = forms[node->id];
	bool has_null = false;

	tf_node__for_each_input(node, input) {
		if (tf_term__is(*input, TF_NODE_ZERO) && !input->offset)
			has_null = true;
		else
			joined = join(joined, form_of(forms, *input));
	}
	/* Nothing is reached through NULL, but an index may well start at zero. */
	if (has_null && !pointers_in(&joined))
		joined = join(joined, (struct tf_form){ .rest = tf_value__number(0, 0) });
	return joined;
}

static struct tf_form evaluate(const struct tf_graph *graph, const struct tf_form *forms,
			       const struct tf_node *node)
{
	struct tf_form form = { .rest = tf_value__number(0, 0) };

	switch (node->kind) {
	case TF_NODE_ZERO ... TF_NODE_TASK:
		form.elsewhere = node->kind != TF_NODE_ZERO;
		return form;
	case TF_NODE_ENTRY:
		for (int i = 0; i < TF_NR_PASSED; i++)
			form.factors[i] = tf_abi__passed_reg(&graph->code->arch->abi, i) == node->reg;
		return pointers_in(&form) ? form : any_number;
	case TF_NODE_LOAD:
		return node->narrow ? any_number : loaded(form_of(forms, node->inputs[0]));
	case TF_NODE_SUM:
		return sum(form_of(forms, node->inputs[0]), form_of(forms, node->inputs[1]),
			   node->scale);
	case TF_NODE_NARROW:
		return as_index(form_of(forms, node->inputs[0]));
	case TF_NODE_AND:
	case TF_NODE_OR:
		return masked(form_of(forms, node->inputs[0]), node);
	case TF_NODE_SELECT:
	case TF_NODE_PHI:
		return merge(forms, node);
	default:
		return any_number;
	}
}

static bool same_form(const struct tf_form *a, const struct tf_form *b)
{
	return tf_value__equal(a->rest, b->rest) && a->spoilt == b->spoilt &&
	       a->loads == b->loads && a->elsewhere == b->elsewhere &&
	       !memcmp(a->factors, b->factors, sizeof(a->factors));
}

const struct tf_form *tf_graph__forms(const struct tf_graph *graph)
{
	struct tf_form *forms = tf_arena__array(graph->code->arena, graph->nr_nodes, sizeof(*forms));
	const struct tf_node *node;
	bool has_loops = false;

	for (int sweep = 0; forms && sweep < TF_MAX_SWEEPS; sweep++) {
		bool changed = false;

		tf_graph__for_each_node(graph, node) {
			struct tf_form form = evaluate(graph, forms, node);

			changed |= !same_form(&form, &forms[node->id]);
			has_loops |= node->kind == TF_NODE_PHI;
			forms[node->id] = form;
		}
		if (!changed || !has_loops)
			return forms;
	}
	return forms ? memset(forms, 0, graph->nr_nodes * sizeof(*forms)) : NULL;
}

struct tf_origin tf_forms__origin(const struct tf_form *forms, struct tf_term term)
{
	struct tf_form form = form_of(forms, term);
	struct tf_origin origin = { .args = pointers_in(&form), .loads = form.loads };
	u64 stride = form.rest.stride;

	/* Whichever argument is the pointer, the others are an index. */
	for (int i = 0; i < TF_NR_PASSED; i++) {
		if (origin.args != 1 << i)
			stride = tf_gcd(stride, abs(form.factors[i]));
	}
	origin.offset = form.rest.offset;
	origin.stride = stride;
	return origin.offset == form.rest.offset && origin.stride == stride ? origin :
									      (struct tf_origin){};
}

struct tf_origin tf_origin__within(struct tf_origin inner, struct tf_origin outer)
{
	if (outer.loads) {
		outer.loads = min(outer.loads + inner.loads, TF_MANY_LOADS);
		return outer;
	}
	if (__builtin_add_overflow(outer.offset, inner.offset, &outer.offset))
		outer.args = 0;
	outer.stride = tf_gcd(outer.stride, inner.stride);
	outer.loads = inner.loads;
	return outer;
}
