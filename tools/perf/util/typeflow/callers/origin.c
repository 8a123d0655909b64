// SPDX-License-Identifier: GPL-2.0
/*
 * Writes each value as what has been done to a few sources.  A pointer comes from the
 * argument whose factor is 1.  So a routine may subtract one pointer from another, align
 * that, and add it back, as memcpy() does.  A loop's phi node is a source as well as a
 * merge, and its own part in its next value says how it moves.
 */
#include "typeflow/types/value.h"
#include "origin.h"

/* Masks that align a pointer, or tag it, change no higher bits than these. */
#define LOW_BITS	0xfff
/* A larger odd factor is a hash's, unless a shift makes a division of it. */
#define MAX_ODD_FACTOR	(1 << 16)

static const struct tf_form unreached, any_number = { .value.stride = 1, .reached = true };

static struct tf_node *widened(struct tf_node *node)
{
	return node && node->kind == TF_NODE_NARROW ? node->inputs[0].node : node;
}

u8 tf_graph__find_register(const struct tf_graph *graph, struct tf_term *term, u32 instr,
			   bool narrow)
{
	struct tf_node *node = tf_term__is(*term, TF_NODE_ZERO) ? NULL : term->node;

	for (u8 reg = 0; node && reg < graph->code->arch->nr_regs; reg++) {
		struct tf_term held = tf_graph__register(graph, reg, instr);

		if (held.node == node || (narrow && widened(held.node) == widened(node))) {
			term->offset = tf_subtract(term->offset, held.offset);
			return reg;
		}
	}
	return TF_REG_NONE;
}

static struct tf_offsets add_offsets(struct tf_offsets a, struct tf_offsets b)
{
	return (struct tf_offsets){ tf_add(a.offset, b.offset), tf_gcd(a.stride, b.stride) };
}

static struct tf_offsets join_offsets(struct tf_offsets a, struct tf_offsets b)
{
	a.stride = tf_gcd(tf_gcd(a.stride, b.stride), tf_distance(a.offset, b.offset));
	return a;
}

static struct tf_part *find_part(struct tf_form *form, const struct tf_node *source)
{
	tf_form__for_each_part(form, part) {
		if (part->source == source)
			return part;
	}
	return NULL;
}

static void put_part(struct tf_form *form, struct tf_part new)
{
	struct tf_part *earliest = &new;

	if (form->nr_parts < TF_MAX_PARTS) {
		form->parts[form->nr_parts++] = new;
		return;
	}
	tf_form__for_each_part(form, part) {
		if (part->source->kind != TF_NODE_PHI && !(part->flags & TF_PART_POINTER)) {
			*part = new;
			return;
		}
		if (part->source->kind != TF_NODE_ENTRY && part->source->id < earliest->source->id)
			earliest = part;
	}
	if (new.source->kind == TF_NODE_PHI)
		*earliest = new;
}

static void add_number(struct tf_form *form, struct tf_offsets number)
{
	if (!number.offset && !number.stride)
		return;

	form->value = add_offsets(form->value, number);
	tf_form__for_each_part(form, part) {
		if (!part->loads)
			part->added = add_offsets(part->added, number);
		if (part->effect <= TF_EFFECT_WRAPPED && part->factor == 1)
			part->flags |= TF_PART_ADVANCES;
	}
}

/* Most forms have a part or two, and copying the rest would take most of the time. */
static size_t size_of(const struct tf_form *form)
{
	return offsetof(struct tf_form, parts) + form->nr_parts * sizeof(*form->parts);
}

#define copy(to, from) memcpy(to, from, size_of(from))

void tf_form__of(struct tf_form *form, const struct tf_form *const *forms, struct tf_term term)
{
	copy(form, term.node ? forms[term.node->id] : &any_number);
	add_number(form, (struct tf_offsets){ term.offset, 0 });
}

/* Gives every part at least @effect, and of its flags only those to @keep. */
static void apply(struct tf_form *form, enum tf_effect effect, u8 keep)
{
	tf_form__for_each_part(form, part) {
		part->effect = max_t(u8, part->effect, effect);
		part->flags &= keep | TF_PART_OPTIONAL;
	}
}

static void scale(struct tf_form *form, s64 factor)
{
	if (factor == 1)
		return;

	form->value.offset = (u64)form->value.offset * factor;
	if (__builtin_mul_overflow(form->value.stride, tf_distance(factor, 0), &form->value.stride))
		form->value.stride = 1;
	tf_form__for_each_part(form, part) {
		part->factor = (u64)part->factor * factor;
		part->added = (struct tf_offsets){ (u64)part->added.offset * factor, 1 };
	}
	apply(form, TF_EFFECT_SCALED, factor == -1 ? TF_PART_POINTER : 0);
}

static void add_form(struct tf_form *sum, struct tf_form *other, bool subtracts)
{
	struct tf_form before;

	copy(&before, sum);
	add_number(sum, other->value);
	add_number(other, before.value);
	sum->elsewhere |= other->elsewhere;
	sum->reached &= other->reached;
	tf_form__for_each_part(other, part) {
		struct tf_part *own = find_part(sum, part->source), second = *part;
		const struct tf_part *old = find_part(&before, part->source);

		if (!own || !old) {
			put_part(sum, *part);
			continue;
		}
		/* A loaded pointer counts before its own source, and that before an index. */
		if ((part->flags & TF_PART_POINTER) &&
		    (!(own->flags & TF_PART_POINTER) || part->loads > own->loads)) {
			second = *own;
			*own = *part;
		}
		if (!((own->flags ^ second.flags) & TF_PART_POINTER) &&
		    !own->loads == !second.loads)
			own->factor = tf_add(own->factor, second.factor);
		own->effect = max(own->effect, second.effect);
		/* Only x - x / n * n goes on as x did. */
		if (!subtracts || !(old->flags & TF_PART_ADVANCES))
			own->flags &= ~TF_PART_ADVANCES;
	}
}

static void join_part(struct tf_part *own, const struct tf_part *other)
{
	if (own->factor != other->factor)
		own->factor = 0;
	if (own->loads != other->loads)
		own->loads = TF_MANY_LOADS;
	own->added = join_offsets(own->added, other->added);
	own->effect = max(own->effect, other->effect);
	own->flags = (own->flags & other->flags) | ((own->flags | other->flags) & ~TF_PART_POINTER);
}

static void join(struct tf_form *form, struct tf_form *other)
{
	if (!form->reached || !other->reached) {
		if (!form->reached)
			copy(form, other);
		return;
	}
	form->value = join_offsets(form->value, other->value);
	form->elsewhere |= other->elsewhere;
	tf_form__for_each_part(form, part)
		part->flags |= find_part(other, part->source) ? 0 : TF_PART_OPTIONAL;
	tf_form__for_each_part(other, part) {
		struct tf_part *own = find_part(form, part->source);

		part->flags |= own ? 0 : TF_PART_OPTIONAL;
		if (own)
			join_part(own, part);
		else
			put_part(form, *part);
	}
}

static void join_term(struct tf_form *form, const struct tf_form *const *forms, struct tf_term term)
{
	struct tf_form other;

	tf_form__of(&other, forms, term);
	join(form, &other);
}

static void add_source(struct tf_form *form, const struct tf_graph *graph,
		       const struct tf_node *node, u32 block)
{
	u8 argument = node->kind == TF_NODE_ENTRY ? 0 : TF_NR_PASSED;

	while (argument < TF_NR_PASSED &&
	       tf_abi__passed_reg(&graph->code->arch->abi, argument) != node->reg)
		argument++;
	put_part(form, (struct tf_part){
		.argument = argument,
		.source = node, .factor = 1, .effect = TF_EFFECT_SCALED, .flags = TF_PART_POINTER,
		.block = block,
	});
}

/* Adds to what a loop's @phi starts with what comes @back to it. */
static void close_loop(struct tf_form *form, struct tf_form *back, const struct tf_form *last,
		       const struct tf_graph *graph, const struct tf_node *phi)
{
	const struct tf_block *blocks = graph->cfg->blocks;
	const struct tf_part *own = find_part(back, phi);
	struct tf_part round = own ? *own : (struct tf_part){};
	struct tf_form before;
	u32 kept = 0;

	tf_form__for_each_part(back, part) {
		bool is_step = (round.flags & TF_PART_ADVANCES) && !find_part(form, part->source) &&
			       (part->loads || part->source->kind != TF_NODE_PHI);

		/* What an inner loop ends with stays as it is for a round of this one. */
		if (blocks[part->block].rank > blocks[phi->link].rank)
			part->block = phi->link;
		if (part->source != phi && !is_step)
			back->parts[kept++] = *part;
	}
	back->nr_parts = kept;
	join(form, back);
	if (!last->reached) {
		form->round = round;
		form->nr_parts = min_t(u32, form->nr_parts, TF_MAX_PARTS - 1);
		add_source(form, graph, phi, phi->link);
		return;
	}
	/* What a sweep has found stays, so that the sweeps end. */
	copy(&before, last);
	tf_form__for_each_part(&before, part) {
		if (find_part(form, part->source))
			join_part(part, find_part(form, part->source));
		else if (part->source != phi)
			part->flags |= TF_PART_OPTIONAL;
	}
	tf_form__for_each_part(form, part) {
		if (!find_part(&before, part->source) && before.nr_parts < TF_MAX_PARTS)
			put_part(&before, *part);
	}
	before.value = join_offsets(before.value, form->value);
	before.elsewhere |= form->elsewhere;
	copy(form, &before);
	form->round = round;
}

static void merge(struct tf_form *form, const struct tf_graph *graph,
		  const struct tf_form *const *forms, const struct tf_node *node)
{
	bool has_null = false, is_loop = false;
	struct tf_form back;

	copy(form, &unreached);
	copy(&back, &unreached);
	for (u32 i = 0; i < node->nr_inputs; i++) {
		struct tf_form *joined;

		is_loop = node->kind == TF_NODE_PHI && tf_cfg__goes_back(graph->cfg, node->link, i);
		joined = is_loop ? &back : form;
		if (tf_term__is(node->inputs[i], TF_NODE_ZERO) && !node->inputs[i].offset)
			has_null = true;
		else
			join_term(joined, forms, node->inputs[i]);
		/* A call has left something unknown there. */
		if (!node->inputs[i].node && !find_part(joined, graph->fixed[0]))
			add_source(joined, graph, graph->fixed[0], node->link);
	}
	/* Nothing is reached through NULL, but an index may well start at zero. */
	if (has_null) {
		form->value = form->reached ? join_offsets(unreached.value, form->value) :
					      unreached.value;
		form->reached = true;
	}
	if (is_loop)
		close_loop(form, &back, forms[node->id], graph, node);
}

/* Return: whether the load is a source itself. */
static bool load(struct tf_form *form, const struct tf_node *node)
{
	bool moves = false;

	tf_form__for_each_part(form, part) {
		moves |= part->source->kind == TF_NODE_PHI;
		if (part->factor != 1 || form->elsewhere)
			part->flags &= ~TF_PART_POINTER;
		part->factor = 1;
		part->loads = min(part->loads + 1, TF_MANY_LOADS);
		part->first_load = part->first_load ?: node->instr + 1;
	}
	apply(form, TF_EFFECT_LOADED, TF_PART_POINTER);
	form->value = any_number.value;
	return !moves;
}

/* A mask, or else a shift by @bits. */
static void wrap(struct tf_form *form, u32 bits)
{
	tf_form__for_each_part(form, part) {
		u64 factor = tf_distance(part->factor, 0);

		if (factor ? (factor & 1) && factor > MAX_ODD_FACTOR && factor >> bits :
			     part->effect == TF_EFFECT_SCALED)
			part->effect = max_t(u8, part->effect, TF_EFFECT_HASHED);
		if (bits)
			part->factor = 0;
	}
	apply(form, TF_EFFECT_WRAPPED, bits ? 0 : TF_PART_ADVANCES);
}

static void bitwise(struct tf_form *form, const struct tf_form *const *forms,
		    const struct tf_node *node)
{
	bool by_constant = tf_term__is(node->inputs[1], TF_NODE_ZERO);
	u64 mask = node->inputs[1].offset;

	if (by_constant && (node->kind == TF_NODE_AND ? ~mask : mask) <= LOW_BITS &&
	    (node->kind == TF_NODE_AND || node->kind == TF_NODE_OR))
		return add_number(form, any_number.value);
	if (!by_constant)
		join_term(form, forms, node->inputs[1]);
	if (node->kind == TF_NODE_XOR && !by_constant)
		apply(form, TF_EFFECT_HASHED, 0);
	wrap(form, node->kind == TF_NODE_SHR ? mask & 63 : 0);
	form->value = any_number.value;
	form->elsewhere = false;
}

/* A product, a quotient and so on have no inputs in the graph, but their instruction reads some. */
static void number(struct tf_form *form, const struct tf_graph *graph,
		   const struct tf_form *const *forms, const struct tf_node *node)
{
	bool is_product = false;

	tf_instr__for_each_uop(&graph->code->instrs[node->instr], uop) {
		const u8 regs[] = { uop->base, uop->index };

		is_product |= uop->op == TF_OP_MUL;
		for (int i = 0; i < 2 && (uop->op == TF_OP_MUL || uop->op == TF_OP_NUMBER); i++) {
			if (regs[i] < graph->code->arch->nr_regs)
				join_term(form, forms,
					  tf_graph__register(graph, regs[i], node->instr));
		}
		if (uop->op == TF_OP_LOAD && node->previous->kind == TF_NODE_LOAD)
			join_term(form, forms, (struct tf_term){ node->previous, 0 });
	}
	if (!is_product)
		wrap(form, 0);
	apply(form, TF_EFFECT_SCALED, is_product ? 0 : TF_PART_ADVANCES);
	tf_form__for_each_part(form, part)
		part->factor = 0;
}

static void evaluate(struct tf_form *form, const struct tf_graph *graph,
		     const struct tf_form *const *forms, const struct tf_node *node)
{
	bool is_source = true;
	struct tf_form other;

	if (tf_node__merges(node))
		return merge(form, graph, forms, node);
	if (node->kind == TF_NODE_LOAD || node->kind >= TF_NODE_SUM)
		tf_form__of(form, forms, node->inputs[0]);
	else
		copy(form, &any_number);

	switch (node->kind) {
	case TF_NODE_ZERO ... TF_NODE_TASK:
		form->value = unreached.value;
		form->elsewhere = node->kind != TF_NODE_ZERO;
		return;
	case TF_NODE_SUM:
		tf_form__of(&other, forms, node->inputs[1]);
		scale(&other, node->scale);
		return add_form(form, &other, node->scale < 0);
	case TF_NODE_AND ... TF_NODE_SHR:
		return bitwise(form, forms, node);
	case TF_NODE_LOAD:
		is_source = load(form, node);
		break;
	case TF_NODE_NARROW:
		is_source = false;
		break;
	case TF_NODE_NUMBER:
		number(form, graph, forms, node);
		is_source = !form->nr_parts;
		break;
	case TF_NODE_RESULT:
		/* A loop may hand its cursor to a function, and go on with the result. */
		tf_form__of(&other, forms, tf_graph__argument(graph, 0, node->instr));
		tf_form__for_each_part(&other, part) {
			if (part->source->kind == TF_NODE_PHI && (part->flags & TF_PART_POINTER))
				put_part(form, *part);
		}
		apply(form, TF_EFFECT_PASSED, TF_PART_POINTER);
		break;
	default:
		break;
	}
	form->elsewhere = false;
	if (is_source)
		add_source(form, graph, node, graph->cfg->block_of[node->instr]);
}

/* Whether an input of @node has changed since the time that it was worked out. */
static bool is_stale(const struct tf_node *node, const u32 *times)
{
	tf_node__for_each_input(node, input) {
		if (input->node && times[2 * input->node->id + 1] >= times[2 * node->id])
			return true;
	}
	return !times[2 * node->id] || node->kind == TF_NODE_NUMBER || node->kind == TF_NODE_RESULT;
}

static const struct tf_form **start_forms(const struct tf_graph *graph)
{
	const struct tf_form **forms = tf_arena__take_array(graph->code->arena, graph->nr_nodes,
							    sizeof(*forms));

	for (u32 i = 0; i < graph->nr_nodes; i++)
		forms[i] = &unreached;
	return forms;
}

const struct tf_form *const *tf_graph__forms(const struct tf_graph *graph)
{
	struct tf_arena *arena = graph->code->arena;
	const struct tf_form **forms = start_forms(graph);
	/* For each node, when it was last worked out and when that changed it. */
	u32 *times = tf_arena__array(arena, graph->nr_nodes, 2 * sizeof(*times)), now = 0;
	const struct tf_node *node;

	for (int sweep = 0; sweep < TF_MAX_SWEEPS; sweep++) {
		bool changed = false;

		tf_graph__for_each_node(graph, node) {
			const struct tf_form *known = forms[node->id];
			struct tf_form form;

			if (!is_stale(node, times))
				continue;
			evaluate(&form, graph, forms, node);
			if (node->narrow)
				apply(&form, TF_EFFECT_SCALED, TF_PART_ADVANCES);
			times[2 * node->id] = ++now;
			if (form.nr_parts == known->nr_parts &&
			    !memcmp(&form, known, size_of(known)))
				continue;
			if (known == &unreached || form.nr_parts > known->nr_parts)
				known = forms[node->id] = tf_arena__take(arena, size_of(&form));
			copy((void *)known, &form);
			times[2 * node->id + 1] = now;
			/* Only a loop makes a value depend on a later one. */
			changed |= sweep || node->kind == TF_NODE_PHI;
		}
		if (!changed)
			return forms;
	}
	return start_forms(graph);
}

struct tf_origin tf_forms__origin(const struct tf_form *const *forms, struct tf_term term)
{
	struct tf_origin origin = {};
	struct tf_form form;

	tf_form__of(&form, forms, term);
	tf_form__for_each_part(&form, part) {
		if (part->argument == TF_NR_PASSED || form.elsewhere || part->factor != 1 ||
		    (part->flags & (TF_PART_POINTER | TF_PART_OPTIONAL)) != TF_PART_POINTER ||
		    part->added.offset != (s32)part->added.offset ||
		    part->added.stride > UINT32_MAX || (origin.loads && !part->loads))
			continue;
		if (origin.loads)
			return (struct tf_origin){};
		/* Of several, any may be the pointer; but one that is loaded is taken for it. */
		origin = (struct tf_origin){
			part->added.offset, part->added.stride,
			(part->loads ? 0 : origin.args) | 1 << part->argument, part->loads,
		};
	}
	return origin;
}
