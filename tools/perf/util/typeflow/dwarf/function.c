// SPDX-License-Identifier: GPL-2.0
/* Reads a function's scopes, their variables, and where these are. */
#include "typeflow/arch/arch.h"
#include "unit-index.h"
#include "type.h"

/* A variable of a scope that is still open.  @declared is its abstract origin, or itself. */
struct pending {
	struct tf_die die;
	const u8 *declared;
};

/* A scope that is still open.  Its variables are the pending ones from @first on. */
struct open_scope {
	const struct tf_die *die;
	struct open_scope *outer;
	u32 index;
	u32 first;
	bool has_ranges;
};

/* A function while it is read. */
struct body {
	struct tf_dwarf *dwarf;
	struct tf_arena *arena;
	struct tf_frame_base frame;
	struct tf_range extent;		/* from its lowest to its highest address */
	struct tf_scope *scopes;
	struct tf_variable *variables;	/* of the scopes that are closed */
	struct tf_location *locations;
	struct pending *pending;	/* a stack of the open scopes' variables */
	u32 nr_scopes;
	u32 nr_variables;
	u32 nr_locations;
	u32 nr_pending;
	u32 pending_room;		/* how many there have been at most */
	u64 nr_entries;			/* of lists, read so far */
	u64 nr_dies;			/* scopes and variables, read so far */
	bool as_source;			/* see tf_function__read_source() */
	bool over_budget;
};

/* DWARF 2 cannot name the CFA, so gcc lists how to compute it at each address. */
static void read_frame_base(struct body *body, const struct tf_die *die, u64 entry)
{
	const struct tf_arch *arch = body->dwarf->arch;
	struct tf_location base;
	struct tf_locations locations;

	tf_locations__open(&locations, die, DW_AT_frame_base, NULL);
	while (tf_locations__next(&locations, &base)) {
		if (base.deref || base.index != TF_REG_NONE)
			continue;
		if (base.whole_scope)
			body->frame = (struct tf_frame_base){ base.offset, base.root, base.reg,
							      base.root != TF_ROOT_IMAGE };
		else if (base.start <= entry && entry < base.end && base.root == TF_ROOT_REGISTER &&
			 base.reg == arch->stack_pointer && base.offset == arch->entry_cfa)
			body->frame = (struct tf_frame_base){ 0, TF_ROOT_CFA, TF_REG_NONE, true };
	}
}

static bool spend_dies(struct body *body, u64 count)
{
	body->nr_dies += count;
	body->over_budget |= body->nr_dies > TF_MAX_VARIABLES;
	return !body->over_budget;
}

static bool spend_entries(struct body *body, u64 count)
{
	body->nr_entries += count;
	body->over_budget |= body->nr_entries > TF_MAX_LOCATIONS;
	return !body->over_budget;
}

/* What lies elsewhere belongs to a copy that the linker discarded. */
static bool is_within(const struct body *body, u64 start, u64 end)
{
	return start <= body->extent.end && end >= body->extent.start;
}

static int compare_ranges(const void *left, const void *right)
{
	const struct tf_range *a = left, *b = right;

	return compare_values(a->start, b->start) ?: compare_values(a->end, b->end);
}

static void read_ranges(struct body *body, const struct tf_die *die, struct tf_scope *scope)
{
	bool outermost = scope == body->scopes;
	struct tf_range *ranges = NULL;
	struct tf_list list;

	tf_list__open_ranges(&list, die);
	while (outermost ? tf_list__next_code(&list) : tf_list__next(&list)) {
		if (!spend_entries(body, 1))
			break;
		if (outermost || is_within(body, list.range.start, list.range.end))
			tf_arena__push(body->arena, ranges, scope->nr_ranges, list.range);
	}
	sort_array(ranges, scope->nr_ranges, compare_ranges);
	scope->ranges = ranges;
}

static struct tf_range extent_of(const struct tf_scope *scope)
{
	struct tf_range extent = { scope->nr_ranges ? scope->ranges[0].start : 0, 0 };

	for (u32 i = 0; i < scope->nr_ranges; i++)
		extent.end = max(extent.end, scope->ranges[i].end);
	return extent;
}

static const struct tf_scope *with_ranges(struct body *body, struct open_scope *open)
{
	struct tf_scope *scope = &body->scopes[open->index];
	const struct tf_scope *outer;

	if (open->has_ranges)
		return scope;

	open->has_ranges = true;
	if (tf_die__has_code(open->die)) {
		read_ranges(body, open->die, scope);
	} else if (!open->outer) {
		scope->ranges = tf_arena__dup(body->arena, &body->extent, sizeof(body->extent));
		scope->nr_ranges = 1;
	} else if (tf_die__tag(open->die) == DW_TAG_lexical_block) {
		/* gcc gives no addresses to a block that spans its parent. */
		outer = with_ranges(body, open->outer);
		scope->ranges = outer->ranges;
		scope->nr_ranges = outer->nr_ranges;
	}
	return scope;
}

static u64 entry_of(const struct tf_die *die, const struct tf_scope *scope)
{
	u64 entry = scope->nr_ranges ? scope->ranges[0].start : 0;

	if (tf_die__tag(die) != DW_TAG_inlined_subroutine)
		return 0;
	if (tf_die__address(die, DW_AT_entry_pc, &entry) || !entry)
		return entry;
	return entry + tf_die__number(die, DW_AT_entry_pc, 0);
}

static bool open_scope(struct body *body, struct open_scope *open)
{
	struct tf_scope *scope;

	if (!spend_dies(body, 1))
		return false;
	scope = tf_arena__append(body->arena, body->scopes, body->nr_scopes);
	scope->parent = open->outer ? open->outer->index : 0;
	scope->handle = tf_ref__handle(open->die->ref);
	if (!open->outer)
		body->extent = extent_of(with_ranges(body, open));
	else if (body->as_source)
		scope->entry = entry_of(open->die, with_ranges(body, open));
	return true;
}

static bool is_variable(const struct tf_die *die)
{
	return (tf_die__tag(die) == DW_TAG_variable && !tf_die__has(die, DW_AT_declaration)) ||
	       tf_die__tag(die) == DW_TAG_formal_parameter;
}

/* Puts a variable among those from @first on, in the order of declaration, unless it is there. */
static void add_pending(struct body *body, const struct tf_die *die, u32 first)
{
	struct pending variable = { *die, die->ref.at };
	u32 at = body->nr_pending;
	struct tf_die declared;

	if (!spend_dies(body, 1))
		return;
	/* For the order alone, the first origin will do, and that is known without reading it. */
	if (body->as_source) {
		tf_die__abstract(&declared, die);
		variable.declared = declared.ref.at;
	} else if (tf_die__has(die, DW_AT_abstract_origin)) {
		variable.declared = tf_die__ref(die, DW_AT_abstract_origin).at;
	}

	for (u32 low = first; low < at;) {
		u32 middle = low + (at - low) / 2;

		if (body->pending[middle].declared <= variable.declared)
			low = middle + 1;
		else
			at = middle;
	}
	if (at > first && body->pending[at - 1].declared == variable.declared &&
	    !tf_die__has(die, DW_AT_location))
		return;

	/* Thousands of variables in reverse order would take quadratic time. */
	if (!spend_dies(body, (body->nr_pending - at) / 64))
		return;
	if (body->nr_pending == body->pending_room)
		tf_arena__append(body->arena, body->pending, body->pending_room);
	if (at < body->nr_pending++)
		memmove(&body->pending[at + 1], &body->pending[at],
			(body->nr_pending - 1 - at) * sizeof(variable));
	body->pending[at] = variable;
}

/* A concrete scope may leave out the variables that were optimised away. */
static void add_abstract_variables(struct body *body, const struct tf_die *scope, u32 first)
{
	struct tf_die abstract, child;

	if (!tf_die__follow(&abstract, scope, DW_AT_abstract_origin))
		return;
	tf_die__for_each_child(&child, &abstract) {
		if (!spend_entries(body, 1))
			break;
		if (is_variable(&child) && !tf_die__has(&child, DW_AT_location))
			add_pending(body, &child, first);
	}
}

/* Return: whether the next variable, which @die describes, has any. */
static bool read_locations(struct body *body, const struct tf_die *die, struct open_scope *open)
{
	struct tf_location location;
	struct tf_range extent = {};
	struct tf_locations locations;
	bool located = false;

	tf_locations__open(&locations, die, DW_AT_location, &body->frame);
	while (tf_locations__next(&locations, &location) && spend_entries(body, 1)) {
		if (location.whole_scope) {
			if (!extent.end)
				extent = extent_of(with_ranges(body, open));
			location.start = extent.start;
			location.end = extent.end;
		}
		if (!is_within(body, location.start, location.end))
			continue;
		located = true;
		location.variable = body->nr_variables;
		if (body->as_source)
			break;
		tf_arena__push(body->arena, body->locations, body->nr_locations, location);
	}
	/* Entries that gave no location took time too. */
	spend_entries(body, locations.nr_entries / 4);
	return located;
}

static void close_scope(struct body *body, struct open_scope *open)
{
	for (u32 i = open->first; i < body->nr_pending && !body->over_budget; i++) {
		const struct tf_die *die = &body->pending[i].die;
		bool located = tf_die__has(die, DW_AT_location) && read_locations(body, die, open);
		struct tf_variable *variable;

		if (!located && !body->as_source)
			continue;
		variable = tf_arena__append(body->arena, body->variables, body->nr_variables);
		variable->scope = open->index;
		variable->parameter = tf_die__tag(die) == DW_TAG_formal_parameter;
		variable->located = located;
		variable->handle = tf_ref__handle(die->ref);
	}
	body->nr_pending = open->first;
}

/* Interpreters keep their state in global register variables. */
static void add_reserved(struct body *body, struct open_scope *open)
{
	struct tf_unit *unit = open->die->ref.unit;
	const struct tf_die_list *reserved = &unit->index->reserved;
	u32 first = body->nr_variables;
	struct tf_die die, type;

	for (size_t i = 0; i < reserved->count; i++) {
		if (tf_die__read(&die, unit, reserved->dies[i]) &&
		    tf_die__peel(&type, tf_die__type(&die), NULL) && tf_die__is_pointer(&type))
			add_pending(body, &die, open->first);
	}
	close_scope(body, open);
	while (first < body->nr_variables)
		body->variables[first++].reserved = true;
}

static const u8 *read_scope(struct body *body, const struct tf_die *die, struct open_scope *outer,
			    int depth);

/* Return: what follows @parent and its descendants, or NULL. */
static const u8 *read_children(struct body *body, const struct tf_die *parent,
			       struct open_scope *open, int depth)
{
	struct tf_die die;
	const u8 *next;

	body->over_budget |= depth > TF_MAX_SCOPE_DEPTH;
	for (bool more = tf_die__first_child(&die, parent); more;
	     more = tf_die__read(&die, die.ref.unit, next)) {
		if (body->over_budget)
			return NULL;

		switch (tf_die__tag(&die)) {
		case DW_TAG_lexical_block: case DW_TAG_inlined_subroutine:
		case DW_TAG_try_block: case DW_TAG_catch_block:
			next = read_scope(body, &die, open, depth + 1);
			break;
		case DW_TAG_GNU_formal_parameter_pack:
			next = read_children(body, &die, open, depth + 1);
			break;
		default:
			if (is_variable(&die) &&
			    (body->as_source || tf_die__has(&die, DW_AT_location)))
				add_pending(body, &die, open->first);
			next = tf_die__skip(&die);
		}
	}
	return die.end;
}

static const u8 *read_scope(struct body *body, const struct tf_die *die, struct open_scope *outer,
			    int depth)
{
	struct open_scope open = { die, outer, body->nr_scopes, body->nr_pending, false };
	const u8 *end;

	if (!open_scope(body, &open))
		return NULL;
	end = read_children(body, die, &open, depth);
	if (body->as_source)
		add_abstract_variables(body, die, open.first);
	close_scope(body, &open);
	if (!outer)
		add_reserved(body, &open);
	return end;
}

/* A stable radix sort: of two locations that start together, DWARF lists the later one last. */
static void sort_locations(struct body *body)
{
	u32 count = body->nr_locations, *order, *other;
	u64 span = body->extent.end - body->extent.start, lowest = ~0ULL;
	struct tf_location *sorted;

	order = tf_arena__take_array(body->arena, count, 2 * sizeof(*order));
	sorted = tf_arena__take_array(body->arena, count, sizeof(*sorted));
	other = order + count;
	for (u32 i = 0; i < count; i++) {
		order[i] = i;
		lowest = min(lowest, body->locations[i].start);
	}
	if (lowest < body->extent.start)
		span = body->extent.end - lowest;

	for (int shift = 0; count > 1 && shift < 64 && span >> shift; shift += 8) {
		u32 starts[257] = {}, *swapped = order;

		for (u32 i = 0; i < count; i++)
			starts[(u8)((body->locations[i].start - lowest) >> shift) + 1]++;
		for (int digit = 0; digit < 256; digit++)
			starts[digit + 1] += starts[digit];
		for (u32 i = 0; i < count; i++) {
			u8 digit = (body->locations[order[i]].start - lowest) >> shift;

			other[starts[digit]++] = order[i];
		}
		order = other;
		other = swapped;
	}

	for (u32 i = 0; i < count; i++)
		sorted[i] = body->locations[order[i]];
	body->locations = sorted;
}

/* Return: false if it is refused. */
static bool read_body(struct body *body, struct tf_subprogram *subprogram,
		      struct tf_function *function)
{
	struct tf_die die;
	bool complete;

	if (!tf_die__at(&die, subprogram->die))
		return false;

	body->extent = (struct tf_range){ subprogram->entry, subprogram->entry + subprogram->size };
	read_frame_base(body, &die, subprogram->entry);
	complete = read_scope(body, &die, NULL, 0);
	sort_locations(body);

	if (body->over_budget)
		tf_log__warn(body->dwarf->log, TF_WARN_LIMIT,
			     "%.200s has more than %d variables, %d locations or %d nested scopes; its accesses may get no type",
			     tf_die__name(&die) ?: "a function", TF_MAX_VARIABLES, TF_MAX_LOCATIONS,
			     TF_MAX_SCOPE_DEPTH);
	if (!complete || body->over_budget)
		return false;

	*function = (struct tf_function){
		.entry = subprogram->entry,
		.scopes = body->scopes,
		.variables = body->variables,
		.locations = body->locations,
		.nr_scopes = body->nr_scopes,
		.nr_variables = body->nr_variables,
		.nr_locations = body->nr_locations,
		.info = &body->dwarf->info,
		.routine = subprogram,
	};
	return true;
}

enum tf_coverage tf_dwarf__read_function(struct tf_debuginfo *info, u64 address,
					 struct tf_arena *arena, struct tf_function *function)
{
	struct tf_dwarf *dwarf = tf_dwarf__of(info);
	struct body body = { .dwarf = dwarf, .arena = arena };
	const struct tf_signature *signature;
	struct tf_subprogram *subprogram;
	enum tf_coverage coverage = tf_dwarf__find_subprogram(dwarf, address, &subprogram);

	*function = (struct tf_function){};
	if (coverage != TF_CODE_DESCRIBED)
		return coverage;
	if (subprogram->refused)
		return TF_CODE_REFUSED;

	/* From now on, types are followed as this unit describes them. */
	dwarf->current = subprogram->die.unit;
	dwarf->types.generation++;
	tf_unit__touch(subprogram->die.unit);
	signature = tf_subprogram__signature(subprogram);
	subprogram->refused = !signature || !read_body(&body, subprogram, function);
	if (subprogram->refused)
		return TF_CODE_REFUSED;

	function->signature = *signature;
	function->folded = tf_subprogram__is_folded(subprogram);
	return TF_CODE_DESCRIBED;
}

void tf_dwarf__read_source(const struct tf_function *function, struct tf_arena *arena,
			   struct tf_function *source)
{
	struct body body = {
		.dwarf = tf_dwarf__of(function->info),
		.arena = arena,
		.as_source = true,
	};

	read_body(&body, function->routine, source);
}
