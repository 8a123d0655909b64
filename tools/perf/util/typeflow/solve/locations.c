// SPDX-License-Identifier: GPL-2.0
/*
 * Turns the locations of variables into constraints about the values that
 * their registers hold, each over its whole range.
 */
#include "solver.h"

/* "The word at this address is a pointer": about whatever is loaded from there. */
struct cell {
	struct cell *next;
	s64 offset;
	struct tf_constraint_spec spec;
};

struct reader {
	struct tf_constraints *constraints;
	struct tf_graph *graph;
	const struct tf_code *code;
	struct cell **cells;		/* for each node that an address is based on */
	struct tf_term steady[TF_MAX_MACHINE_REGS];
	u32 knows_steady;
	u64 steps;
	bool frame_only;

	/* The location at hand. */
	const struct tf_location *location;
	const struct tf_variable *variable;
};

static bool is_in_dynamic_area(struct tf_term term)
{
	return tf_term__is(term, TF_NODE_FRAME) && term.offset <= -TF_DYNAMIC_AREA_SIZE / 2;
}

/* The address in the frame that @reg has for most of the function: past the prologue. */
static struct tf_term steady_frame_address(struct reader *reader, u8 reg)
{
	const struct tf_timeline *timeline = &reader->graph->registers[reg];
	struct tf_term *leader = &reader->steady[reg];
	bool realigned = false;
	s64 margin = 0;

	if (reader->knows_steady & (1U << reg))
		return *leader;

	reader->knows_steady |= 1U << reg;
	for (u32 i = 0; i < timeline->count; i++)
		realigned |= is_in_dynamic_area(timeline->holdings[i].term);

	for (u32 i = 0; i < reader->code->nr_instrs; i++) {
		const struct tf_instr *instr = &reader->code->instrs[i];
		struct tf_term term;
		bool uses = false;

		tf_instr__for_each_uop(instr, uop)
			uses |= uop->base == reg && uop->dst != reg &&
				!(uop->flags & TF_UOP_IMPLICIT);
		term = uses ? tf_graph__register(reader->graph, reg, i) : (struct tf_term){};
		/* A frame that is realigned has its variables in the aligned part. */
		if (!tf_term__is(term, TF_NODE_FRAME) || realigned != is_in_dynamic_area(term))
			continue;
		if (!margin)
			*leader = term;
		margin += tf_term__equal(term, *leader) ? 1 : -1;
	}
	return *leader;
}

/* The address of the piece of the variable that the location is about. */
static struct tf_value piece_at_hand(const struct reader *reader)
{
	return tf_value__object(tf_variable__type(reader->variable),
				reader->location->piece_offset, 0);
}

static struct tf_constraint_spec pointee_spec(const struct reader *reader, u32 first, u32 end)
{
	const struct tf_type *pointer = tf_type__pointer_at(tf_variable__type(reader->variable),
							    reader->location->piece_offset);

	return (struct tf_constraint_spec){
		.object = tf_value__object(pointer ? tf_type__target(pointer) : NULL, 0, 0),
		.name = tf_variable__name(reader->variable),
		.first = first,
		.end = end,
		.depth = reader->variable->scope,
	};
}

static void add_cell(struct reader *reader, struct tf_term address, struct tf_constraint_spec spec)
{
	struct cell *cell;

	if (!spec.object.type)
		return;
	cell = tf_arena__alloc(reader->code->arena, sizeof(*cell));
	*cell = (struct cell){ reader->cells[address.node->id], address.offset, spec };
	reader->cells[address.node->id] = cell;
}

/* This needs no type, except for an array without a size. */
static void add_frame_extent(struct reader *reader, s64 offset)
{
	u64 size = reader->location->piece_size ?: tf_variable__size(reader->variable);
	struct tf_frame *frame = &reader->constraints->frame;

	if (!size && tf_variable__type(reader->variable))
		size = tf_type__extent(reader->variable->type);
	else if (!size)
		return;
	tf_arena__push(reader->code->arena, frame->objects, frame->count,
		       (struct tf_frame_object){ .start = offset, .end = tf_add(offset, size) });
	frame->sorted = false;
}

static void variable_is_at(struct reader *reader, struct tf_term address, u32 first, u32 end)
{
	const struct tf_location *location = reader->location;
	struct tf_constraint_spec spec = {
		.object = piece_at_hand(reader),
		.name = tf_variable__name(reader->variable),
		.first = first,
		.end = end,
	};

	if (tf_term__is(address, TF_NODE_FRAME)) {
		struct tf_frame_object *object = tf_frame__add(&reader->constraints->frame,
							       reader->graph->cfg, address.offset,
							       &spec);

		object->is_variable = true;
		if (location->whole_scope)
			object->scope = &reader->code->function->scopes[reader->variable->scope];
		if (location->piece_size) {
			object->start = address.offset;
			object->end = tf_add(address.offset, location->piece_size);
		}
		return;
	}
	/*
	 * After "n = p->count" the compiler may say that n is at p + 8, which tells
	 * little about p.  The same goes for the pieces of a struct that was copied.
	 */
	add_cell(reader, address, pointee_spec(reader, first, end));
	spec.weak = !tf_type__is_aggregate(tf_type__element(spec.object.type));
	if (!location->piece_size && (!spec.weak || !location->offset))
		tf_constraints__add(reader->constraints, address, &spec);
}

/* The location's expression comes to @term during instructions [@first, @end). */
static void apply(struct reader *reader, struct tf_term term, u32 first, u32 end)
{
	const struct tf_location *location = reader->location;
	const struct tf_variable *variable = reader->variable;
	struct tf_constraint_spec spec;

	if (!term.node)
		return;

	term = tf_term__plus(term, location->offset);
	if (reader->frame_only) {
		if (!location->deref && tf_term__is(term, TF_NODE_FRAME))
			add_frame_extent(reader, term.offset);
		return;
	}
	if (!tf_variable__type(variable))
		return;

	if (location->deref) {
		spec = pointee_spec(reader, first, end);
		if (!location->is_value)
			spec.object = piece_at_hand(reader);
		spec.object.offset -= location->addend;
		if (location->is_value || tf_type__is_aggregate(tf_type__element(spec.object.type)))
			add_cell(reader, term, spec);
	} else if (!location->is_value) {
		variable_is_at(reader, term, first, end);
	} else {
		spec = pointee_spec(reader, first, end);
		tf_constraints__add(reader->constraints, term, &spec);
		tf_constraints__label(reader->constraints, term, spec.name, variable->type);
	}
}

static void apply_indexed(struct reader *reader, struct tf_term base, u32 first, u32 end)
{
	const struct tf_location *location = reader->location;
	struct tf_term index;

	if (location->index == TF_REG_NONE)
		return apply(reader, base, first, end);
	if (location->index >= reader->code->arch->nr_regs)
		return;

	index = tf_graph__register(reader->graph, location->index, first);
	if (base.node && index.node)
		apply(reader,
		      tf_graph__sum(reader->graph, base, index, location->scale, TF_NOWHERE), first,
		      end);
}

static void apply_register(struct reader *reader, u32 first, u32 end)
{
	const struct tf_timeline *timeline = &reader->graph->registers[reader->location->reg];
	const struct tf_holding *last = &timeline->holdings[timeline->count - 1];
	bool always = reader->variable->reserved;
	const struct tf_holding *holding;

	for (holding = tf_graph__holding(reader->graph, reader->location->reg, first);
	     holding <= last && holding->from < end && ++reader->steps < TF_MAX_FLOW_CELLS;
	     holding++) {
		const struct tf_node *node = holding->term.node;

		if (!node)
			continue;
		/* One location for a whole scope does not mean that a local is set on entry. */
		if (reader->location->whole_scope && !reader->variable->parameter && !always &&
		    tf_term__is(holding->term, TF_NODE_ENTRY) && holding < last &&
		    holding[1].from < end)
			continue;
		/* The register is the variable's somewhere in the scope, but where is not known. */
		if (reader->code->untracked && node->kind != TF_NODE_ENTRY && !always)
			continue;
		apply_indexed(reader, holding->term, max_t(u32, first, holding->from),
			      holding < last ? min_t(u32, end, holding[1].from) : end);
	}
}

static void read_range(struct reader *reader, u64 start, u64 stop)
{
	const struct tf_location *location = reader->location;
	const struct tf_code *code = reader->code;
	u32 first = tf_code__from(code, start), end = tf_code__from(code, stop);
	struct tf_term root = {};

	if (start == stop) {
		const struct tf_block *block;

		if (first == code->nr_instrs || code->instrs[first].address != start)
			return;
		/* At a label, an empty range may belong to either side of it. */
		block = tf_cfg__block(reader->graph->cfg, first);
		if (block->first == first && block->nr_preds != 1)
			return;
		end++;
	}
	if (first >= end)
		return;

	if (location->root == TF_ROOT_REGISTER)
		return apply_register(reader, first, end);
	if (location->root == TF_ROOT_ENTRY)
		root.node = reader->graph->entry[location->reg];
	else
		root = tf_graph__fixed(reader->graph, location->root == TF_ROOT_CFA ?
				       TF_NODE_FRAME : TF_NODE_IMAGE, 0);
	apply_indexed(reader, root, first, end);
}

static void read_location(struct reader *reader)
{
	const struct tf_location *location = reader->location;
	const struct tf_code *code = reader->code;
	const struct tf_scope *scope = &code->function->scopes[reader->variable->scope];
	bool has_register = location->root == TF_ROOT_REGISTER || location->root == TF_ROOT_ENTRY;
	struct tf_term steady = {};

	if (has_register && location->reg >= code->arch->nr_regs)
		return;
	if (!location->whole_scope)
		return read_range(reader, location->start, location->end);

	if (location->root == TF_ROOT_CFA)
		steady = tf_graph__fixed(reader->graph, TF_NODE_FRAME, 0);
	else if (location->root == TF_ROOT_REGISTER && (!location->is_value || location->deref) &&
		 (location->reg == code->arch->stack_pointer ||
		  location->reg == code->arch->frame_pointer || !reader->variable->parameter))
		steady = steady_frame_address(reader, location->reg);

	if (steady.node)
		return apply(reader, steady, tf_code__from(code, location->start),
			     tf_code__from(code, location->end));
	for (u32 i = 0; i < scope->nr_ranges && ++reader->steps < TF_MAX_FLOW_CELLS; i++)
		read_range(reader, scope->ranges[i].start, scope->ranges[i].end);
}

/*
 * On another path the word may hold something else, as a union or a parser's stack does.
 * A spill slot does so at any other time.
 */
static bool holds_at(const struct tf_cfg *cfg, const struct tf_constraint_spec *spec,
		     const struct tf_access *access)
{
	u32 instr = access->instr, from = instr + (access->uop->op == TF_OP_STORE);

	if (tf_term__is(access->address, TF_NODE_FRAME))
		return spec->first <= from && from < spec->end;
	return spec->first >= cfg->code->nr_instrs || (spec->first <= instr && instr < spec->end) ||
	       tf_cfg__dominates(cfg, spec->first, instr) ||
	       tf_cfg__dominates(cfg, instr, spec->first);
}

static void apply_cells(struct reader *reader)
{
	const struct tf_access *access;

	tf_graph__for_each_access(reader->graph, access) {
		if (access->uop->size != 8 || !access->value.node)
			continue;
		for (struct cell *cell = reader->cells[access->address.node->id];
		     cell && ++reader->steps < TF_MAX_FLOW_CELLS; cell = cell->next) {
			if (cell->offset == access->address.offset &&
			    holds_at(reader->graph->cfg, &cell->spec, access))
				tf_constraints__add(reader->constraints, access->value,
						    &cell->spec);
		}
	}
}

void tf_constraints__from_locations(struct tf_constraints *constraints, bool frame_only)
{
	const struct tf_code *code = constraints->graph->code;
	const struct tf_function *function = code->function;
	struct reader reader = {
		.constraints = constraints,
		.graph = constraints->graph,
		.code = code,
		.frame_only = frame_only,
	};

	if (!frame_only)
		reader.cells = tf_arena__array(code->arena, constraints->graph->nr_nodes,
					       sizeof(*reader.cells));
	for (u32 i = 0; i < function->nr_locations; i++) {
		reader.location = &function->locations[i];
		reader.variable = &function->variables[reader.location->variable];
		if (!frame_only || !reader.location->is_value)
			read_location(&reader);
	}
	if (reader.cells)
		apply_cells(&reader);
	constraints->cut_short |= reader.steps >= TF_MAX_FLOW_CELLS;
}
