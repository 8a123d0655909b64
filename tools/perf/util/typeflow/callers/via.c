// SPDX-License-Identifier: GPL-2.0
/*
 * Walks back from a pointer to the member that it was loaded from.  Arrays of
 * pointers and the parts of containers are passed, up to the member that holds them.
 */
#include "typeflow/solve/gather.h"
#include "digest.h"

/* Values between a member and the pointer, in straight code. */
#define MAX_STEPS 256

struct walk {
	struct tf_analysis *analysis;
	int depth;
};

static const struct tf_via *follow(struct walk walk, const struct tf_node *node,
				   const struct tf_cand *cand);

const char *tf_via_kind__name(enum tf_via_kind kind)
{
	static const char * const names[] = {
		[TF_VIA_UNKNOWN]	= "(unknown)",
		[TF_VIA_ARGUMENT]	= "(argument)",
		[TF_VIA_RESULT]		= "(result of a call)",
		[TF_VIA_STACK]		= "(stack)",
		[TF_VIA_SEVERAL]	= "(several members)",
	};

	return names[kind];
}

static const struct tf_via *intern(struct tf_paths *paths, struct tf_via via)
{
	u64 key = tf_hash__mix(tf_hash__mix((uintptr_t)via.type, (uintptr_t)via.path),
			       tf_hash__string(via.variable) + via.kind * 8 + via.open * 4 +
			       via.through_nodes * 2 + via.direct);
	const struct tf_via *kept = tf_table__pointer(&paths->known, key);

	if (!kept) {
		kept = tf_arena__dup(paths->arena, &via, sizeof(via));
		tf_table__set(&paths->known, key, (uintptr_t)kept);
	}
	return kept;
}

static const struct tf_via *plain(struct walk walk, enum tf_via_kind kind, const char *variable)
{
	return intern(walk.analysis->paths, (struct tf_via){
		.kind = kind, .variable = variable, .open = kind == TF_VIA_ARGUMENT,
	});
}

bool tf_place__at_pointer(struct tf_place *place, struct tf_value object)
{
	struct tf_probe probe = { .size = 1 };

	/* A tree's first word holds only its empty comparator. */
	return tf_place__find(place, object, &probe) ||
	       (tf_place__find(place, tf_value__plus(object, 8), &probe) &&
		tf_type__own_depth(place->type, place->members, place->depth) < place->depth);
}

/* How many members name the container in which @place lies, if nothing else does. */
static u32 depth_of_container(const struct tf_place *place)
{
	u32 depth = 0;

	while (depth < place->depth) {
		const struct tf_member *member = place->members[depth++];

		if (member->name && !(member->flags & TF_MEMBER_BASE) &&
		    tf_type__is_container(tf_member__type(member)))
			break;
	}
	return depth;
}

static bool has_nodes(const struct tf_place *place)
{
	const struct tf_type *type = place->leaf;

	for (u32 i = 0; i < place->depth; i++) {
		if (tf_type__is_node(place->members[i]->owner))
			return true;
	}
	for (int i = 0; i < 2 && tf_type__is(type, TF_KIND_POINTER); i++)
		type = tf_type__target(type);
	return tf_type__is_aggregate(type) && tf_type__is_node(type);
}

const struct tf_via *tf_paths__via_member(struct tf_paths *paths, struct tf_place *place,
					  const struct tf_via *outer, const char *variable)
{
	u32 own = tf_type__own_depth(place->type, place->members, place->depth);
	struct tf_via via = { .kind = TF_VIA_MEMBER, .type = place->type };
	bool through_nodes = own < place->depth && has_nodes(place);

	if (!own && (outer->kind == TF_VIA_MEMBER || outer->kind == TF_VIA_VARIABLE ||
		     !place->depth)) {
		via = *outer;
	} else if (!own && outer->kind == TF_VIA_STACK && variable) {
		via = (struct tf_via){ .kind = TF_VIA_VARIABLE, .variable = variable };
	} else {
		/* Without an owner, the container itself is the best that there is. */
		via.open = !own && outer->open;
		place->depth = own ?: depth_of_container(place);
		for (u32 i = 0; i < place->depth; i++)
			via.offset += place->members[i]->offset;
		via.path = tf_paths__intern(paths, place);
	}
	via.through_nodes |= through_nodes;
	via.direct = false;
	return intern(paths, via);
}

static const struct tf_via *through(struct walk walk, struct tf_term address,
				    struct tf_choice *choice)
{
	struct tf_place *place = &choice->place;
	const struct tf_via *outer = NULL;

	if (!tf_type__own_depth(place->type, place->members, place->depth))
		outer = follow(walk, address.node, &choice->cand);
	return tf_paths__via_member(walk.analysis->paths, place, outer, choice->cand.variable);
}

static const struct tf_via *follow_load(struct walk walk, const struct tf_node *node)
{
	const struct tf_access *load = &walk.analysis->graph.accesses[node->link];
	struct tf_choice *choice = tf_arena__take(walk.analysis->code.arena, sizeof(*choice));
	bool typed = tf_solver__choose(&walk.analysis->solver, load, choice);

	/* A spilled pointer may be from anywhere. */
	if (tf_term__is(load->address, TF_NODE_FRAME) && !(typed && choice->place.depth))
		return plain(walk, TF_VIA_UNKNOWN, NULL);
	/* An index may choose between two members. */
	if (typed && choice->place.loose && choice->place.depth)
		return plain(walk, TF_VIA_SEVERAL, NULL);
	return typed ? through(walk, load->address, choice) : plain(walk, TF_VIA_UNKNOWN, NULL);
}

/* What a function returns for a container, such as find(), is in that container. */
static const struct tf_via *follow_call(struct walk walk, const struct tf_node *node)
{
	u8 reg = walk.analysis->code.arch->abi.args[0];
	struct tf_term first = tf_graph__register(&walk.analysis->graph, reg, node->instr);
	struct tf_choice *choice = tf_arena__take(walk.analysis->code.arena, sizeof(*choice));

	if (first.node &&
	    tf_type__is_container(tf_solver__argument_type(&walk.analysis->solver, node, reg)) &&
	    tf_solver__best_cand(&walk.analysis->solver, first, node->instr, &choice->cand) &&
	    tf_place__at_pointer(&choice->place, choice->cand.object))
		return through(walk, first, choice);
	return plain(walk, TF_VIA_RESULT, NULL);
}

static const struct tf_member *last_member(const struct tf_via *via)
{
	return via->path ? via->path->members[via->path->depth - 1] : NULL;
}

static bool is_own_link(const struct tf_via *via)
{
	return last_member(via) && tf_member__is_link(last_member(via));
}

/* A loop over a list is about the member that it started from, and not about "next". */
static const struct tf_via *follow_merge(struct walk walk, const struct tf_node *node)
{
	const struct tf_via *joined = NULL, *via;

	tf_node__for_each_input(node, input) {
		if (!input->node || input->node->id >= node->id ||
		    input->node->kind == TF_NODE_ZERO)
			continue;
		via = follow(walk, input->node, NULL);
		if (!joined || is_own_link(joined) ||
		    (via->through_nodes && via->path == joined->path))
			joined = via;
		else if (!is_own_link(via) &&
			 (via->kind != joined->kind || via->path != joined->path ||
			  via->variable != joined->variable))
			return plain(walk, TF_VIA_SEVERAL, NULL);
	}
	return joined ?: plain(walk, TF_VIA_UNKNOWN, NULL);
}

static const struct tf_via *follow_node(struct walk walk, const struct tf_node *node)
{
	const struct tf_fact *fact = &walk.analysis->solver.facts[node->id];

	if (fact->through)
		return follow(walk, fact->through, NULL);

	switch (node->kind) {
	case TF_NODE_FRAME:
		return plain(walk, TF_VIA_STACK, NULL);
	case TF_NODE_ENTRY:
		return plain(walk, TF_VIA_ARGUMENT, NULL);
	case TF_NODE_LOAD:
		return follow_load(walk, node);
	case TF_NODE_RESULT:
		return follow_call(walk, node);
	case TF_NODE_SELECT:
	case TF_NODE_PHI:
		return follow_merge(walk, node);
	case TF_NODE_SUM:
		/* No type tells the pointer from the index, but a scale or a width may. */
		if (node->scale != 1 || node->inputs[1].node->narrow)
			return follow(walk, node->inputs[0].node, NULL);
		if (node->inputs[0].node->narrow)
			return follow(walk, node->inputs[1].node, NULL);
		fallthrough;
	default:
		return plain(walk, TF_VIA_UNKNOWN, NULL);
	}
}

static const struct tf_via *follow(struct walk walk, const struct tf_node *node,
				   const struct tf_cand *cand)
{
	const struct tf_via **known = &walk.analysis->vias[node->id];

	if (cand && cand->storage == TF_STORAGE_STACK)
		return plain(walk, TF_VIA_STACK, NULL);
	if (cand && cand->storage != TF_STORAGE_POINTER && cand->variable)
		return plain(walk, TF_VIA_VARIABLE, cand->variable);
	if (++walk.depth > MAX_STEPS)
		return plain(walk, TF_VIA_UNKNOWN, NULL);
	return *known = *known ?: follow_node(walk, node);
}

static bool points_to(const struct tf_member *member, const struct tf_type *object)
{
	const struct tf_type *type = member ? tf_member__type(member) : NULL;
	const struct tf_member *members;
	u32 count;

	/* A list's head leads to more than one. */
	for (members = tf_type__members(object, &count); count--; members++) {
		if (tf_member__is_link(members))
			return false;
	}
	if (tf_type__is(type, TF_KIND_POINTER))
		return tf_type__target(type) == object;
	return tf_type__is_aggregate(type) && type->size <= 2 * sizeof(u64) &&
	       tf_type__parameter(type) == object;
}

static const struct tf_via *find(struct tf_analysis *analysis, struct tf_term pointer,
				 const struct tf_cand *cand)
{
	struct walk walk = { .analysis = analysis };
	struct tf_via via;

	if (!analysis->vias)
		analysis->vias = tf_arena__array(analysis->code.arena, analysis->graph.nr_nodes,
						 sizeof(*analysis->vias));
	via = *follow(walk, pointer.node, cand);
	via.direct = cand && !cand->object.stride && !tf_term__is(pointer, TF_NODE_SUM) &&
		     via.path && points_to(last_member(&via), cand->object.type);
	return intern(analysis->paths, via);
}

static bool import(struct tf_cache *cache, const struct tf_via **other)
{
	struct tf_via via = **other;

	*other = tf_cache__import(cache, &via.type, &via.path, &via.variable) ?
		 intern(&cache->paths, via) : NULL;
	return *other;
}

void typeflow__want_vias(struct typeflow *flow)
{
	static const struct tf_via_finder finder = { find, import };

	flow->cache.context.vias = &finder;
}
