// SPDX-License-Identifier: GPL-2.0
/*
 * Lists a function's operations.  Compilers expand a short memset(), memcpy() or memcmp()
 * into pieces, so adjacent accesses that come from one place in the source are joined again.
 */
#include "typeflow/ir/abi.h"
#include "typeflow/callers/digest.h"
#include "typeflow/solve/gather.h"
#include "watch.h"

/* How many accesses may lie between the load and the store of one copy. */
#define COPY_DISTANCE	16

/* What is done with a node. */
enum {
	RETURNED	= 1 << 0,
	STORED		= 1 << 1,
	MIXED		= 1 << 2,
};

struct lister {
	struct tf_byte_ops *list;
	struct tf_watch *watch;
	struct tf_arena *arena;
	struct tf_analysis analysis;
	struct tf_passed takes;
	const struct tf_type *returns;
	const struct tf_form *const *forms;
	u8 *fates;
	bool is_followed;
	bool returns_pointer;
};

/* An access that may be a part of a longer one. */
struct piece {
	const struct tf_access *access;
	u64 position;
	bool is_bulk;
};

/* The declared target of the parameter, member or result that a pointer is made from. */
static const struct tf_type *source_type(const struct lister *ls, const struct tf_node *node)
{
	const struct tf_fact *facts = ls->analysis.solver.facts;

	while (facts[node->id].through && facts[node->id].through->id < node->id)
		node = facts[node->id].through;
	if (node->kind == TF_NODE_ENTRY)
		return tf_passed__pointee(&ls->takes, node->reg);
	if (node->kind == TF_NODE_LOAD || node->kind == TF_NODE_RESULT)
		return facts[node->id].cand.object.type;
	return NULL;
}

/* About the first @length bytes of @type. */
static void report(struct lister *ls, const struct tf_type *type, enum tf_reliance_kind kind,
		   u64 length, const char *other)
{
	tf_watch__cover(ls->watch, type, (struct tf_reliance){
		0, length, ls->analysis.function.entry, other, .kind = kind,
	});
}

/* Reports what else is known of a pointer into a watched type. */
static void find_casts(struct lister *ls, struct tf_datum *datum, const struct tf_cands *cands,
		       const struct tf_node *node)
{
	struct tf_value object = datum->object, start = tf_value__object(object.type, 0, 0);
	const struct tf_type *source = source_type(ls, node);
	struct tf_probe probe = { .size = 1 };
	const struct tf_cand *cand;
	struct tf_place place;

	/* An allocator starts from bytes too, but it hands the pointer on. */
	if (tf_type__is_bytes(source) && !(object.type->flags & TF_TYPE_RUST) &&
	    !(ls->fates[node->id] & (RETURNED | STORED)) &&
	    tf_place__find(&place, object, &probe) && !place.in_bytes)
		report(ls, object.type, TF_RELIES_RAW, object.type->size, NULL);
	if (tf_type__is_aggregate(source) && source != object.type &&
	    tf_object__embeds(start, tf_value__object(source, 0, 0)))
		report(ls, object.type, TF_RELIES_HEADER, source->size, NULL);

	tf_cands__for_each(cands, cand) {
		const struct tf_symbol *symbol = !cand->global ? NULL :
			tf_image__symbol(ls->analysis.code.image, cand->global->address);

		if (symbol && symbol->exported)
			report(ls, object.type, TF_RELIES_EXPORT, object.type->size,
			       cand->variable ?: symbol->name);
		if (tf_cand__is_firm(cand) && tf_cand__has_members(cand) &&
		    tf_type__element(cand->object.type) != object.type &&
		    !tf_object__embeds(cand->object, object) &&
		    !tf_object__embeds(object, cand->object))
			datum->rival = cand->object.type;
	}
	/* A cast through which nothing is accessed, such as ERR_CAST(), is only for errors. */
	if (datum->rival && datum->rival == source &&
	    !tf_use__is_followed(&ls->analysis.uses.of_node[node->id]))
		datum->function = 0;
}

/* Gives @datum the value of @term. */
static void trace(struct lister *ls, struct tf_datum *datum, struct tf_term term)
{
	struct tf_origin origin;

	ls->forms = ls->forms ?: tf_graph__forms(&ls->analysis.graph);
	if (!term.node)
		return;

	/* A length may be an int. */
	origin = tf_forms__origin(ls->forms, term.node->kind == TF_NODE_NARROW ?
				  tf_term__plus(term.node->inputs[0], term.offset) : term);
	datum->offset = term.offset;
	datum->stride = term.node->kind != TF_NODE_ZERO;
	if (term.node->kind == TF_NODE_SUM && tf_term__is(term.node->inputs[0], TF_NODE_ZERO))
		datum->stride = term.node->scale;
	if (origin.args && !origin.loads) {
		datum->places = origin.args & ((1 << TF_RESULT) - 1);
		datum->offset = origin.offset;
		datum->stride = origin.stride;
	}
	if ((ls->fates[term.node->id] & RETURNED) && !datum->places) {
		datum->places = 1 << TF_RESULT;
		datum->offset = term.offset;
		datum->stride = 0;
	}
}

/* With @instr TF_NOWHERE, a type that the pointer has anywhere counts. */
static struct tf_datum describe(struct lister *ls, struct tf_term term, u32 instr)
{
	struct tf_datum datum = { .function = ls->is_followed ? 0 : ls->analysis.function.entry,
				  .stride = 1 };
	struct tf_cands cands;
	struct tf_cand *cand;

	if (ls->is_followed)
		trace(ls, &datum, term);
	if (!tf_term__may_be_pointer(term))
		return datum;

	tf_solver__cands(&ls->analysis.solver, term, instr == TF_NOWHERE ? term.node->instr : instr,
			 &cands);
	datum.is_private = cands.region == TF_REGION_CONSTANT ||
			   (!cands.count && term.node->kind == TF_NODE_FRAME);
	tf_cands__for_each(&cands, cand) {
		const struct tf_type *type = tf_type__element(cand->object.type);
		bool is_watched;

		if (instr == TF_NOWHERE)
			cand->dominance = TF_DOM_DOMINATES;
		if (!tf_cand__is_firm(cand) || !tf_cand__has_members(cand) || !type->size)
			continue;
		tf_watch__compare_starts(ls->watch, type);
		is_watched = tf_watch__holds(ls->watch, type);
		if (datum.object.type && (is_watched == datum.is_watched ?
		    type->size <= datum.object.type->size : datum.is_watched))
			continue;
		datum.object = tf_value__object(type, cand->object.offset, cand->object.stride);
		if (type != cand->object.type || tf_object__steps_over(datum.object))
			datum.object.offset = tf_fold(cand->object.offset, type->size);
		datum.is_watched = is_watched;
	}
	if (datum.is_watched && instr != TF_NOWHERE && !ls->is_followed)
		find_casts(ls, &datum, &cands, term.node);
	return datum;
}

static bool matters(const struct lister *ls, const struct tf_datum *datum)
{
	return ls->is_followed ? datum->places : datum->is_watched;
}

static void add_call(struct lister *ls, u32 instr, struct tf_node *result)
{
	struct tf_analysis *analysis = &ls->analysis;
	const struct tf_code *code = &analysis->code;
	const struct tf_abi *abi = &code->arch->abi;
	struct tf_byte_op call = { .name = result ? "" : "syscall" };
	const struct tf_signature *callee = NULL;
	const struct tf_symbol *symbol = NULL;
	struct tf_signature indirect;
	struct tf_passed passed = {};
	const struct tf_type *type;
	bool does_matter = false;

	for (int i = 0; i < TF_RESULT; i++)
		call.data[i] = describe(ls, tf_graph__argument(&analysis->graph, i, instr), instr);
	call.data[TF_RESULT] = describe(ls, (struct tf_term){ result, 0 }, TF_NOWHERE);
	if (result && code->instrs[instr].flow != TF_FLOW_CALL &&
	    tf_type__is_aggregate(ls->returns)) {
		call.data[TF_RESULT].object = tf_value__object(ls->returns, 0, 0);
		call.data[TF_RESULT].is_watched = tf_watch__holds(ls->watch, ls->returns);
	}

	for (int i = 0; i < TF_NR_PLACES; i++)
		does_matter |= matters(ls, &call.data[i]);
	if (!does_matter)
		return;

	if (result && tf_term__is(result->inputs[0], TF_NODE_IMAGE)) {
		call.target = result->inputs[0].offset;
		symbol = tf_image__symbol(code->image, call.target);
	}
	call.name = symbol ? symbol->name : call.name;
	call.is_imported = symbol && symbol->imported;
	callee = result ? tf_solver__callee(&analysis->solver, result, &indirect) : NULL;
	/* What is in the registers when an error is thrown means nothing. */
	if (call.is_imported && !(callee && callee->type) &&
	    code->instrs[instr].flow == TF_FLOW_CALL &&
	    tf_cfg__block(&analysis->cfg, instr)->end == instr + 1 &&
	    !tf_cfg__block(&analysis->cfg, instr)->nr_succs)
		return;
	if (callee && !analysis->uses.foreign_calls)
		tf_abi__assign(code->arch, callee, &passed);
	for (int i = 0; i < TF_RESULT; i++) {
		u8 reg = abi->args[i];

		type = passed.parameter[reg] ? tf_member__type(passed.parameter[reg]) : NULL;
		trace(ls, &call.data[i], tf_graph__argument(&analysis->graph, i, instr));
		call.data[i].taken_as = tf_passed__pointee(&passed, reg);
		call.data[i].is_opaque = tf_type__is(type, TF_KIND_POINTER) &&
					 !tf_type__target(type);
		call.data[i].is_size = tf_type__is(type, TF_KIND_INTEGER) &&
				       type->size == sizeof(u64);
		if ((passed.regs & 1U << reg) || !callee || !callee->type ||
		    analysis->uses.foreign_calls || (callee->type->flags & TF_TYPE_VARIADIC))
			continue;
		/* What is left in another register means nothing, unless this is a clone. */
		call.data[i].is_disguised = true;
		call.data[i].is_watched &= !callee->intact;
		call.data[i].places = callee->intact ? 0 : call.data[i].places;
		call.data[i].stride |= callee->intact;
	}
	call.data[TF_RESULT].is_disguised = true;
	if (callee && callee->type)
		call.data[TF_RESULT].taken_as =
			tf_abi__returned_pointee(abi, callee, abi->results[0]);
	call.routine = tf_routine__find(call.name, tf_image__is_kernel(code->image));
	/* memcpy() and its like return their first argument. */
	if (call.routine && call.routine->kind == TF_RELIES_FILL && !call.data[0].places &&
	    !call.data[0].object.type &&
	    (call.data[TF_RESULT].places || call.data[TF_RESULT].is_watched))
		call.data[0] = call.data[TF_RESULT];
	tf_arena__push(ls->arena, ls->list->all, ls->list->count, call);
}

static bool is_store(const struct tf_access *access)
{
	return access->uop->op == TF_OP_STORE;
}

/* The store of what a load has loaded, or the reverse; vector registers are not followed. */
static const struct tf_access *find_partner(const struct tf_graph *graph,
					    const struct tf_access *access)
{
	const struct tf_access *other = access;

	for (int i = 0; i < COPY_DISTANCE; i++) {
		other += is_store(access) ? -1 : 1;
		if (other < graph->accesses || other >= graph->accesses + graph->nr_accesses)
			break;
		if (is_store(other) == is_store(access) || other->uop->size != access->uop->size)
			continue;
		if (access->value.node ? tf_term__equal(access->value, other->value) :
		    !other->value.node && access->address.node != other->address.node &&
		    (access->uop->size > sizeof(u64) || access->instr == other->instr) &&
		    graph->cfg->block_of[other->instr] == graph->cfg->block_of[access->instr])
			return other;
	}
	return NULL;
}

static bool is_compared(const struct lister *ls, const struct tf_access *access)
{
	const struct tf_instr *instr = &ls->analysis.code.instrs[access->instr];
	const struct tf_uop *last = &instr->uops[instr->nr_uops - 1];

	return !is_store(access) && ((last->op == TF_OP_COMPARE && last->index != TF_REG_NONE) ||
		(access->value.node && (ls->fates[access->value.node->id] & MIXED)));
}

/* @length bytes from @start on, of which @access is the first. */
static void add_bytes(struct lister *ls, const struct tf_access *access, struct tf_term start,
		      u64 length, bool repeats)
{
	static const struct tf_routine routines[][2] = {
		{ { TF_RELIES_ACCESS, 0, -1, 2, 0 }, { TF_RELIES_ACCESS, 0, 1, 2, 0 } },
		{ { TF_RELIES_WRITER, 0, -1, 2, 0 }, { TF_RELIES_WRITER, 0, 1, 2, 0 } },
		{ { TF_RELIES_FILL, 0, -1, 2, 0 }, { TF_RELIES_FILL, 0, 1, 2, 0 } },
	}, atomic = { TF_RELIES_ATOMIC, 0, -1, 2, 0 }, compare = { TF_RELIES_COMPARE, 0, -1, 2, 0 };
	const struct tf_access *partner = find_partner(&ls->analysis.graph, access);
	struct tf_byte_op op = {
		.routine = access->uop->flags & TF_UOP_ATOMIC ? &atomic :
			   is_compared(ls, access) ? &compare :
			   &routines[repeats ? 2 : is_store(access)][!!partner],
		.data = { describe(ls, start, access->instr), [2].offset = length },
	};

	if (!matters(ls, op.data))
		return;
	if (partner)
		op.data[1] = describe(ls, partner->address, partner->instr);
	tf_arena__push(ls->arena, ls->list->all, ls->list->count, op);
}

/*
 * A string instruction moves its pointers by its count.  gcc may store the first word by
 * itself, round the next one's address down, and repeat (start + length - rounded) / 8 times.
 * The source of a copy then moves on by as much.
 */
static u64 string_length(const struct lister *ls, const struct tf_access *access,
			 struct tf_term *start)
{
	struct tf_term count = {}, target = access->address;

	tf_instr__for_each_uop(&ls->analysis.code.instrs[access->instr], uop) {
		if (uop->op == TF_OP_SET && uop->index < TF_MAX_MACHINE_REGS)
			count = tf_graph__register(&ls->analysis.graph, uop->index, access->instr);
	}
	if (tf_term__is(count, TF_NODE_ZERO))
		return (u64)count.offset * access->uop->size;
	if (!is_store(access) && tf_term__is(*start, TF_NODE_SUM) && start->node->scale == -1 &&
	    access + 1 < ls->analysis.graph.accesses + ls->analysis.graph.nr_accesses)
		target = access[1].address;
	if (!tf_term__is(target, TF_NODE_AND) || !tf_term__is(count, TF_NODE_SHR))
		return 0;
	target = tf_term__plus(target.node->inputs[0], -(s64)access->uop->size);
	*start = is_store(access) ?
			 target :
			 tf_term__plus(start->node->inputs[0], start->offset + target.offset);
	return tf_subtract(count.node->inputs[0].offset, target.offset);
}

/* As in a struct iovec. */
static void add_pair(struct lister *ls, const struct tf_access *store)
{
	static const struct tf_routine pair = { TF_RELIES_RAW, 0, -1, 1, TF_ROUTINE_PAIRS },
				       iovec = { TF_RELIES_RAW, 0, -1, 1, 0 };
	const struct tf_graph *graph = &ls->analysis.graph;
	struct tf_byte_op op = { .routine = &pair,
				 .data = { describe(ls, store->value, store->instr) } };
	u32 at = store - graph->accesses;
	struct tf_value place;

	if (!matters(ls, op.data))
		return;
	place = describe(ls, store->address, store->instr).object;
	if (place.type &&
	    tf_type__is_aggregate(tf_type__target(tf_type__pointer_at(place.type, place.offset))))
		return;
	if (place.type && !strcmp(tf_type__name(place.type), "struct iovec"))
		op.routine = &iovec;
	for (u32 i = at - min_t(u32, at, COPY_DISTANCE);
	     i < min(at + COPY_DISTANCE, graph->nr_accesses); i++) {
		if (is_store(&graph->accesses[i]) &&
		    tf_term__equal(graph->accesses[i].address,
				   tf_term__plus(store->address, sizeof(u64))))
			trace(ls, &op.data[1], graph->accesses[i].value);
	}
	tf_arena__push(ls->arena, ls->list->all, ls->list->count, op);
}

static int compare_runs(const struct piece *a, const struct piece *b)
{
	return compare_values(a->access->address.node->id, b->access->address.node->id) ?:
		       is_store(a->access) - is_store(b->access) ?:
		       compare_values(a->position, b->position);
}

static int by_run(const void *left, const void *right)
{
	const struct piece *a = left, *b = right;

	return compare_runs(a, b)							    ?:
		       compare_values(a->access->address.offset, b->access->address.offset) ?:
		       compare_values(a->access, b->access);
}

/* The end of the run from @first, which goes on across holes.  @reach is where it ends. */
static struct piece *end_of_run(struct piece *first, struct piece *end, s64 *reach, bool *is_bulk)
{
	struct piece *piece = first;

	*reach = first->access->address.offset;
	for (*is_bulk = false; piece < end && !compare_runs(first, piece); piece++) {
		const struct tf_access *access = piece->access;

		if (tf_subtract(access->address.offset, *reach) >=
		    min_t(s64, access->uop->size ?: 1, sizeof(u64)))
			break;
		*reach = max(*reach, tf_add(access->address.offset, access->uop->size));
		*is_bulk |= piece->is_bulk;
	}
	return piece;
}

/* Line tables are slow to read, so this first looks for pieces that could be joined at all. */
static void add_pieces(struct lister *ls, struct piece *pieces, size_t count)
{
	const struct tf_analysis *analysis = &ls->analysis;
	struct piece *piece, *next, *end = pieces + count;
	bool is_bulk;
	s64 reach;

	sort_array(pieces, count, by_run);
	for (piece = pieces; ls->watch->position && piece < end; piece = next) {
		next = end_of_run(piece, end, &reach, &is_bulk);
		for (is_bulk &= next[-1].access->address.offset > piece->access->address.offset;
		     is_bulk && piece < next; piece++)
			piece->position = ls->watch->position(&analysis->function,
					analysis->code.instrs[piece->access->instr].address);
	}
	sort_array(pieces, count, by_run);
	for (piece = pieces; piece < end; piece = next) {
		next = end_of_run(piece, end, &reach, &is_bulk);
		if (!is_bulk) {
			next = piece + 1;
			reach = tf_add(piece->access->address.offset, piece->access->uop->size);
		}
		add_bytes(ls, piece->access, piece->access->address,
			  tf_subtract(reach, piece->access->address.offset), /*repeats=*/false);
	}
}

static void add_accesses(struct lister *ls)
{
	const struct tf_graph *graph = &ls->analysis.graph;
	struct piece *pieces = tf_arena__array(graph->code->arena, graph->nr_accesses,
					       sizeof(*pieces));
	const struct tf_access *access;
	size_t count = 0;

	tf_graph__for_each_access(graph, access) {
		struct tf_term start = access->address;
		struct tf_datum datum;
		u64 length;

		if (access->uop->flags & (TF_UOP_PREFETCH | TF_UOP_IMPLICIT))
			continue;
		if (is_store(access) && tf_term__may_be_pointer(access->value))
			add_pair(ls, access);
		if (graph->code->instrs[access->instr].flags & TF_INSN_REPEATS) {
			length = string_length(ls, access, &start);
			add_bytes(ls, access, start, length, /*repeats=*/true);
			continue;
		}
		datum = describe(ls, start, access->instr);
		if (matters(ls, &datum))
			pieces[count++] = (struct piece){
				.access = access,
				.is_bulk = ((access->uop->flags & TF_UOP_VECTOR) &&
					    access->uop->size > sizeof(u64)) ||
					   (is_store(access) &&
					    tf_term__is(access->value, TF_NODE_ZERO)) ||
					   find_partner(graph, access) || is_compared(ls, access)
			};
	}
	add_pieces(ls, pieces, count);
}

/* Also has the solver work out the type of each pointer that goes anywhere. */
static void seal_fate(struct lister *ls, struct tf_term term, u8 fate)
{
	if (!tf_term__may_be_pointer(term))
		return;
	tf_uses__need(&ls->analysis.uses, term.node);
	if (term.node->kind >= TF_NODE_ENTRY)
		ls->fates[term.node->id] |= fate;
}

static void find_fates(struct lister *ls)
{
	const struct tf_graph *graph = &ls->analysis.graph;
	const struct tf_code *code = graph->code;
	const struct tf_access *access;

	tf_graph__for_each_access(graph, access) {
		if (is_store(access))
			seal_fate(ls, access->value,
				  tf_term__is(access->address, TF_NODE_FRAME) ? 0 : STORED);
	}
	for (u32 i = 0; i < code->nr_instrs; i++) {
		struct tf_term result = tf_graph__register(graph, code->arch->abi.results[0], i);

		if (code->instrs[i].flow == TF_FLOW_RETURN && ls->returns_pointer && !result.offset)
			seal_fate(ls, result, RETURNED);
	}
	for (struct tf_node *node = graph->last_node; node; node = node->previous) {
		if (tf_graph__is_call(graph, node) &&
		    code->instrs[node->instr].flow != TF_FLOW_CALL)
			ls->fates[node->id] |= ls->returns_pointer ? RETURNED : 0;
		tf_node__for_each_input(node, input) {
			if (input->node && node->kind == TF_NODE_XOR &&
			    node->inputs[1].node->kind != TF_NODE_ZERO)
				ls->fates[input->node->id] |= MIXED;
			else if (tf_node__merges(node) && !input->offset && ls->fates[node->id])
				seal_fate(ls, *input, ls->fates[node->id]);
		}
	}
}

/* "syscall" or "svc #0", which the lifters give as a mere loss of registers. */
static bool is_system_call(const struct tf_code *code, const struct tf_instr *instr)
{
	size_t available;
	const u8 *bytes = instr->nr_uops == 1 && instr->uops->op == TF_OP_CLOBBER ?
			  tf_image__bytes(code->image, instr->address, &available) : NULL;

	return bytes && (instr->length == 2 || instr->length == 4) &&
	       !memcmp(bytes, instr->length == 2 ? "\x0f\x05" : "\x01\x00\x00\xd4", instr->length);
}

static void list_all(struct lister *ls)
{
	struct tf_analysis *analysis = &ls->analysis;
	const struct tf_type *result = tf_type__target(analysis->function.signature.type);

	ls->returns_pointer = tf_type__is(result, TF_KIND_POINTER);
	ls->returns = ls->returns_pointer ? tf_type__target(result) : NULL;
	ls->fates = tf_arena__array(analysis->code.arena, analysis->graph.nr_nodes, sizeof(u8));
	tf_abi__assign(analysis->code.arch, &analysis->function.signature, &ls->takes);
	find_fates(ls);
	tf_analysis__solve_with_arguments(analysis);

	add_accesses(ls);
	tf_graph__for_each_call(&analysis->graph, node)
		add_call(ls, node->instr, node);
	for (u32 i = 0; i < analysis->code.nr_instrs; i++) {
		if (is_system_call(&analysis->code, &analysis->code.instrs[i]))
			add_call(ls, i, NULL);
	}
}

void tf_byte_ops__list(struct tf_byte_ops *list, struct tf_watch *watch, u64 entry,
		       bool is_followed, struct tf_arena *arena)
{
	struct lister ls = { list, watch, arena, .is_followed = is_followed };

	list->is_unread = tf_analysis__start(&ls.analysis, &watch->cache->context, entry);
	if (!list->is_unread)
		list_all(&ls);
	tf_arena__reset(watch->cache->context.scratch);
}
