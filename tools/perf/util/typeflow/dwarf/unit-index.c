// SPDX-License-Identifier: GPL-2.0
/* Walks a unit once, and notes where its functions, variables and types are. */
#include "typeflow/elf/image.h"
#include "unit-index.h"

struct walk {
	struct tf_unit *unit;
	struct tf_unit_index *index;
	struct tf_arena *arena;
	long scope;		/* the index of the innermost name scope, or -1 */
	int depth;		/* of DIEs within DIEs */
	int functions;		/* how many of those are functions */
	bool shallow;		/* see tf_unit__shallow_index() */
	bool enters_functions;	/* their bodies are walked too */
	bool enters_inlined;	/* and those of inlined calls */
};

static void add_die(struct walk *walk, struct tf_die_list *list, const struct tf_die *die)
{
	tf_arena__push(walk->arena, list->dies, list->count, die->ref.at);
}

/*
 * A discarded variable is given address 0, or thread-local offset 0.  So is a
 * real one, first in thread-local or zero-based per-CPU data; its symbol tells.
 */
static bool is_kept(const struct tf_die *die, u64 address)
{
	struct tf_image *image = die->ref.unit->dwarf->image;
	const struct tf_symbol *symbol;
	const char *name;

	if (tf_image__region(image, address) == TF_REGION_NONE)
		return false;
	if (address && address != tf_image__tls_address(image, 0))
		return true;

	symbol = tf_image__symbol(image, address);
	name = tf_die__name(die);
	return symbol ? name && strstr(symbol->name, name) : address != 0;
}

static void add_static(struct walk *walk, const struct tf_die *die, const struct tf_location *place)
{
	struct tf_unit_index *index = walk->index;

	tf_arena__push(walk->arena, index->statics, index->nr_statics, (struct tf_static){
		.address = place->offset,
		.die = die->ref,
		.piece_offset = place->piece_offset,
		.piece_size = place->piece_size,
	});
}

/*
 * On arm64, compilers give thread-local variables no location.  Their symbols
 * place them, but only an external one's name is sure to be unique.
 */
static void note_unlocated(struct walk *walk, const struct tf_die *die)
{
	struct tf_image *image = walk->unit->dwarf->image;
	const struct tf_symbol *symbol;
	struct tf_die holder;

	if (tf_image__region(image, tf_image__tls_address(image, 0)) != TF_REGION_TLS)
		return;
	if (!walk->shallow)
		add_die(walk, &walk->index->declarations, die);
	if (!tf_die__inherit(&holder, die, DW_AT_external))
		return;

	symbol = tf_image__symbol_named(image, tf_die__symbol_name(die) ?: "");
	if (symbol && tf_image__region(image, symbol->address) == TF_REGION_TLS)
		add_static(walk, die, &(struct tf_location){ .offset = symbol->address });
}

static void note_located(struct walk *walk, const struct tf_die *die)
{
	struct tf_pieces pieces = { .unit = walk->unit };
	struct tf_location place;

	if (!tf_die__expression(die, DW_AT_location, &pieces.bytes))
		return;
	while (tf_pieces__next(&pieces, &place)) {
		if (place.root == TF_ROOT_IMAGE && place.index == TF_REG_NONE && !place.deref &&
		    !place.is_value && is_kept(die, place.offset))
			add_static(walk, die, &place);
		if (place.root == TF_ROOT_REGISTER && !walk->functions && !walk->shallow)
			add_die(walk, &walk->index->reserved, die);
	}
}

static void note_variable(struct walk *walk, const struct tf_die *die)
{
	if (tf_die__has(die, DW_AT_location))
		note_located(walk, die);
	else if (tf_die__has(die, DW_AT_declaration) && !walk->shallow)
		add_die(walk, &walk->index->declarations, die);
	else if (tf_die__tag(die) == DW_TAG_variable && !walk->functions &&
		 !tf_die__has(die, DW_AT_declaration) && !tf_die__has(die, DW_AT_const_value))
		note_unlocated(walk, die);
}

static void note_function(struct walk *walk, const struct tf_die *die)
{
	struct tf_unit_index *index = walk->index;
	u64 entry;

	if (!tf_die__has_code(die)) {
		if (!tf_die__has(die, DW_AT_inline) || tf_die__has(die, DW_AT_external))
			add_die(walk, &index->declarations, die);
		return;
	}

	/* Compilers list the part with the entry first, and cold parts after it. */
	entry = tf_extents__add(&index->extents, &index->nr_extents, walk->arena, die,
				index->nr_subprograms);
	if (!entry) {
		/* The linker has dropped its code, and may have given its name to an equal one. */
		if (!tf_die__has(die, DW_AT_specification) && !tf_die__has(die, DW_AT_linkage_name) &&
		    !tf_die__has(die, DW_AT_abstract_origin))
			add_die(walk, &index->declarations, die);
		return;
	}
	tf_arena__push(walk->arena, index->subprograms, index->nr_subprograms,
		       (struct tf_subprogram){ .die = die->ref, .entry = entry });
}

static void note_typedef(struct walk *walk, const struct tf_die *die)
{
	struct tf_table *typedefs = &walk->index->typedefs;
	struct tf_die type;

	if (tf_die__follow(&type, die, DW_AT_type) && type.ref.unit == walk->unit &&
	    (tf_die__is_aggregate(&type) || tf_die__tag(&type) == DW_TAG_enumeration_type) &&
	    !tf_die__has(&type, DW_AT_name) && !tf_table__get(typedefs, tf_die__key(&type)))
		tf_table__set(typedefs, tf_die__key(&type), tf_die__key(die));
}

static const u8 *walk_children(struct walk *walk, const struct tf_die *parent);

static const u8 *walk_scope(struct walk *walk, const struct tf_die *die)
{
	struct tf_unit_index *index = walk->index;
	long outer = walk->scope, inner = index->nr_scopes;
	const u8 *end;

	if (walk->unit->language == TF_LANGUAGE_C || !die->abbrev->has_children)
		return walk_children(walk, die);

	tf_arena__append(walk->arena, index->scopes, index->nr_scopes);
	walk->scope = inner;
	end = walk_children(walk, die);
	walk->scope = outer;
	index->scopes[inner] = (struct tf_name_scope){
		.start = die->ref.at,
		.end = end ?: walk->unit->bytes.end,
		.parent = outer,
	};
	return end;
}

static const u8 *walk_function(struct walk *walk, const struct tf_die *die)
{
	const u8 *end;

	if (!walk->shallow)
		note_function(walk, die);
	if (!walk->enters_functions || tf_die__has(die, DW_AT_declaration))
		return tf_die__skip(die);

	walk->functions++;
	end = walk_scope(walk, die);
	walk->functions--;
	return end;
}

static const u8 *walk_aggregate(struct walk *walk, const struct tf_die *die)
{
	if (!tf_die__has(die, DW_AT_declaration) && !walk->functions &&
	    (!walk->shallow || tf_die__has(die, DW_AT_name) ||
	     tf_die__has(die, DW_AT_specification)))
		add_die(walk, &walk->index->definitions, die);

	/* In C, only clang describes a type within another. */
	if (walk->unit->language == TF_LANGUAGE_C && walk->unit->from_gcc)
		return tf_die__skip(die);
	return walk_scope(walk, die);
}

/* Return: what follows @die and its descendants. */
static const u8 *walk_die(struct walk *walk, const struct tf_die *die)
{
	switch (tf_die__tag(die)) {
	case DW_TAG_structure_type: case DW_TAG_class_type: case DW_TAG_union_type:
		return walk_aggregate(walk, die);
	case DW_TAG_subprogram:
		return walk_function(walk, die);
	case DW_TAG_namespace: case DW_TAG_module:
		return walk_scope(walk, die);
	case DW_TAG_inlined_subroutine:
		if (!walk->enters_inlined)
			break;
		fallthrough;
	case DW_TAG_lexical_block: case DW_TAG_try_block: case DW_TAG_catch_block:
		return walk_children(walk, die);
	case DW_TAG_enumeration_type:
		/* Rust gives these methods. */
		if (walk->unit->language == TF_LANGUAGE_RUST)
			return walk_scope(walk, die);
		break;
	case DW_TAG_variable: case DW_TAG_member:
		note_variable(walk, die);
		break;
	case DW_TAG_typedef:
		if (!walk->shallow && !walk->functions)
			note_typedef(walk, die);
		break;
	case DW_TAG_imported_unit:
		add_die(walk, &walk->index->imports, die);
		break;
	default:
		break;
	}
	return tf_die__skip(die);
}

/*
 * With gcc's -g1 there are functions, inlined calls and globals, but no types and
 * no parameters.  clang may describe callees even then, but gives no frame bases.
 * rustc's limited debug info, which its standard library has, lacks only variables.
 */
static bool shows_types(const struct tf_die *die)
{
	if (die->ref.unit->language == TF_LANGUAGE_RUST)
		return tf_die__tag(die) == DW_TAG_formal_parameter ||
		       tf_die__tag(die) == DW_TAG_variable || tf_die__tag(die) == DW_TAG_base_type;
	if (!die->ref.unit->from_gcc)
		return tf_die__has(die, DW_AT_frame_base) || tf_die__tag(die) == DW_TAG_variable;
	return tf_die__has(die, DW_AT_type) || tf_die__has(die, DW_AT_prototyped) ||
	       tf_die__tag(die) == DW_TAG_formal_parameter ||
	       tf_die__tag(die) == DW_TAG_imported_unit;
}

/* The DIEs that walk_die() does not just pass. */
static u64 tags_of_interest(const struct walk *walk)
{
	u64 tags = TF_TAG(structure_type) | TF_TAG(class_type) | TF_TAG(union_type) |
		   TF_TAG(namespace) | TF_TAG(module) | TF_TAG(variable) | TF_TAG(imported_unit);

	if (walk->enters_functions)
		tags |= TF_TAG(subprogram) | TF_TAG(lexical_block) | TF_TAG(try_block) |
			TF_TAG(catch_block);
	if (walk->enters_inlined)
		tags |= TF_TAG(inlined_subroutine);
	if (!walk->shallow && !walk->functions)
		tags |= TF_TAG(typedef) | TF_TAG(member);
	if (walk->unit->language == TF_LANGUAGE_RUST)
		tags |= TF_TAG(enumeration_type);
	return tags;
}

static const u8 *walk_children(struct walk *walk, const struct tf_die *parent)
{
	struct tf_unit_index *index = walk->index;
	struct tf_unit *unit = walk->unit;
	u64 tags = tags_of_interest(walk);
	const u8 *next = parent->end;
	struct tf_die die;

	if (walk->depth >= TF_MAX_SCOPE_DEPTH || !parent->abbrev->has_children)
		return tf_die__skip(parent);

	walk->depth++;
	while (tf_die__read(&die, unit,
			    index->has_types ? tf_unit__seek(unit, next, tags) : next)) {
		index->has_types = index->has_types || shows_types(&die);
		next = walk_die(walk, &die);
	}
	walk->depth--;
	return die.end;
}

static void walk_unit(struct walk *walk)
{
	struct tf_die root;
	const char *name;
	bool lto;

	tf_unit__touch(walk->unit);
	if (!tf_die__read(&root, walk->unit, walk->unit->root))
		return;

	/* gcc's LTO has its types elsewhere, and shares a function's statics among units. */
	name = tf_die__string(&root, DW_AT_name);
	lto = name && !strcmp(name, "<artificial>");
	walk->index->has_types = lto || walk->shallow;
	walk->enters_functions = lto || !walk->shallow;
	/* gcc otherwise describes an inlined function's statics once, with the function. */
	walk->enters_inlined = lto || !walk->unit->from_gcc;
	walk->scope = -1;
	walk->index->damaged = !walk_children(walk, &root);
}

void tf_unit__shallow_index(struct tf_unit *unit, struct tf_arena *arena,
			    struct tf_unit_index *shallow)
{
	struct walk walk = { .unit = unit, .index = shallow, .arena = arena, .shallow = true };

	*shallow = (struct tf_unit_index){};
	walk_unit(&walk);
}

static int compare_statics(const void *left, const void *right)
{
	const struct tf_static *a = left, *b = right;

	return compare_values(a->address, b->address) ?: compare_values(b->order, a->order);
}

/* A search goes backwards, and so meets the earliest of equal ones first. */
void tf_statics__sort(struct tf_static *statics, size_t count)
{
	for (size_t i = 0; i < count; i++)
		statics[i].order = i;
	sort_array(statics, count, compare_statics);
}

/* An array that has grown holds more memory than it needs. */
#define keep_array(dwarf, array, count) \
	((array) = tf_arena__dup(&(dwarf)->arena, array, (count) * sizeof(*(array))))

struct tf_unit_index *tf_unit__index(struct tf_unit *unit)
{
	struct tf_dwarf *dwarf = unit->dwarf;
	struct tf_arena scratch = {};
	struct walk walk = { .unit = unit, .arena = &scratch };
	struct tf_unit_index *index;

	if (unit->index)
		return unit->index;
	index = tf_arena__alloc(&dwarf->arena, sizeof(*index));
	walk.index = index;
	walk_unit(&walk);
	tf_extents__sort(index->extents, index->nr_extents);
	tf_statics__sort(index->statics, index->nr_statics);

	keep_array(dwarf, index->scopes, index->nr_scopes);
	keep_array(dwarf, index->subprograms, index->nr_subprograms);
	keep_array(dwarf, index->extents, index->nr_extents);
	keep_array(dwarf, index->statics, index->nr_statics);
	keep_array(dwarf, index->definitions.dies, index->definitions.count);
	keep_array(dwarf, index->declarations.dies, index->declarations.count);
	keep_array(dwarf, index->reserved.dies, index->reserved.count);
	keep_array(dwarf, index->imports.dies, index->imports.count);
	tf_arena__exit(&scratch);

	unit->index = index;
	return index;
}

void tf_unit_index__exit(struct tf_unit_index *index)
{
	tf_table__exit(&index->typedefs);
	tf_table__exit(&index->definitions.by_name);
	tf_table__exit(&index->declarations.by_name);
	tf_table__exit(&index->declared_at);
}
