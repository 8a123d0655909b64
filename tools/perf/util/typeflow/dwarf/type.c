// SPDX-License-Identifier: GPL-2.0
/*
 * Turns a type's DIE into a type.  Units that describe the same type get the
 * same one, but each keeps a description of its own, from which the members'
 * types are read: what "struct node *next" points to depends on the unit.
 */
#include "type.h"
#include "unit-index.h"

static struct tf_type_desc *desc_at(struct tf_ref type, int depth);

static u16 language_flags(const struct tf_unit *unit)
{
	if (unit->language == TF_LANGUAGE_CXX)
		return TF_TYPE_CXX;
	return unit->language == TF_LANGUAGE_RUST ? TF_TYPE_RUST : 0;
}

static struct tf_type_desc *new_desc(const struct tf_die *die, struct tf_type_node *node)
{
	struct tf_type_desc *desc = tf_arena__alloc(node->types->arena, sizeof(*desc));

	desc->node = node;
	desc->die = die->ref;
	if (node->type.kind != TF_KIND_POINTER && node->type.kind != TF_KIND_ARRAY) {
		desc->core = desc;
		if (!tf_dwarf_type(&node->type)->desc)
			tf_dwarf_type(&node->type)->desc = desc;
	}
	return desc;
}

/* A pointer or an array. */
static struct tf_type_desc *load_derived(const struct tf_die *die, int depth)
{
	struct tf_type_desc *inner = desc_at(tf_die__type(die), depth + 1), *desc;
	struct tf_types *types = &die->ref.unit->dwarf->types;
	struct tf_type_node *node = inner ? inner->node : NULL;
	u64 counts[TF_MAX_DECLARATORS];

	if (tf_die__is_pointer(die)) {
		u16 flags = tf_die__tag(die) == DW_TAG_pointer_type ? 0 : TF_TYPE_REFERENCE;

		node = tf_types__pointer(types, node ? &node->type : NULL, flags);
	} else {
		if (!node)
			return NULL;
		for (int i = tf_die__dimensions(die, counts); i--;)
			node = tf_types__array(types, &node->type,
					       counts[i] == TF_UNBOUNDED ? 0 : counts[i],
					       tf_die__has(die, TF_AT_GNU_VECTOR));
	}

	desc = new_desc(die, node);
	if (inner)
		desc->core = inner->core;
	return desc;
}

static struct tf_type_desc *load_function(const struct tf_die *die)
{
	struct tf_types *types = &die->ref.unit->dwarf->types;
	struct tf_type model = { .kind = TF_KIND_FUNCTION };
	u8 language = die->ref.unit->language;
	bool variadic;
	u64 identity;

	model.flags = language_flags(die->ref.unit);
	model.flags |= tf_ref__is_word(tf_die__type(die)) ? TF_TYPE_RETURNS_WORD : 0;
	if ((language != TF_LANGUAGE_C && language != TF_LANGUAGE_CXX) ||
	    tf_die__number(die, DW_AT_calling_convention, DW_CC_normal) != DW_CC_normal)
		model.flags |= TF_TYPE_FOREIGN;
	if (tf_die__tag(die) == DW_TAG_subprogram)
		return new_desc(die, tf_types__add(types, 0, &model));

	identity = tf_die__prototype_hash(die, &variadic) + (model.flags & TF_TYPE_FOREIGN);
	model.flags |= variadic ? TF_TYPE_VARIADIC : 0;
	return new_desc(die, tf_types__intern(types, identity, &model));
}

static void model_scalar(const struct tf_die *die, struct tf_type *model)
{
	struct tf_die encoded = *die;

	if (tf_die__tag(die) == DW_TAG_enumeration_type) {
		model->flags |= TF_TYPE_ENUM;
		if (tf_die__has(die, DW_AT_encoding) ||
		    !tf_die__peel(&encoded, tf_die__type(die), NULL))
			encoded = *die;
	}

	if (tf_die__is_float(&encoded))
		model->kind = TF_KIND_FLOAT;

	switch (tf_die__number(&encoded, DW_AT_encoding, 0)) {
	case DW_ATE_signed: case DW_ATE_signed_char:
		model->flags |= TF_TYPE_SIGNED;
		break;
	case DW_ATE_boolean:
		model->flags |= TF_TYPE_BOOL;
		break;
	default:
		break;
	}
}

static u64 declared_alignment(const struct tf_die *die)
{
	u64 alignment = tf_die__number(die, DW_AT_alignment, 0);

	if (!alignment && tf_die__number(die, DW_AT_encoding, 0) == DW_ATE_complex_float)
		alignment = tf_die__own_size(die) / 2;
	if (!alignment && tf_die__tag(die) == DW_TAG_ptr_to_member_type)
		alignment = TF_WORD;
	return alignment & -alignment;
}

/* What tells anonymous types apart: a typedef, or else the line and the first name in it. */
static u64 hash_anonymous(const struct tf_die *die, struct tf_ref alias)
{
	struct tf_die name;

	if (tf_die__at(&name, alias))
		return tf_die__name_hash(&name);
	return tf_hash__mix(tf_die__number(die, DW_AT_decl_line, 0),
			    tf_die__first_child(&name, die) ? tf_hash__string(tf_die__name(&name)) : 0);
}

/* gcc writes "long unsigned int" and "_Bool" where clang has "unsigned long" and "bool". */
static u64 hash_words(const char *name)
{
	u64 hash = 0;

	for (size_t length; *name; name += length + !!name[length]) {
		length = strcspn(name, " ");
		if (strncmp(name, "int", length) && strncmp(name, "_Bool", length) &&
		    strncmp(name, "bool", length))
			hash += tf_hash__bytes(name, length);
	}
	return hash;
}

/* An aggregate, an enum or a scalar. */
static struct tf_type_desc *load_named(const struct tf_die *die, struct tf_ref alias)
{
	struct tf_type model = { .size = tf_die__own_size(die) };
	struct tf_types *types = &die->ref.unit->dwarf->types;
	u64 identity = tf_die__name_hash(die), hash = 0;
	u32 nr_known = types->count;
	struct tf_type_desc *desc;
	bool refused = false;

	if (!tf_die__is_aggregate(die)) {
		model_scalar(die, &model);
		hash = tf_hash__mix(model.size, model.flags);
		if (tf_die__tag(die) == DW_TAG_base_type)
			identity = hash_words(tf_die__name(die) ?: "");
	} else if (!tf_die__has(die, DW_AT_declaration)) {
		hash = tf_die__type_hash(die);
		refused = !hash;
		model.kind = tf_die__tag(die) == DW_TAG_union_type ? TF_KIND_UNION : TF_KIND_STRUCT;
		model.flags = language_flags(die->ref.unit);
	}
	if (!hash)
		model = (struct tf_type){ .kind = TF_KIND_OPAQUE };

	if (!identity && *tf_die__keyword(die)) {
		identity = hash_anonymous(die, alias);
		model.flags |= alias.at ? 0 : TF_TYPE_ANONYMOUS;
	}

	desc = new_desc(die, tf_types__intern(types, tf_hash__mix(identity, hash), &model));
	desc->alias = alias;
	if (die->ref.unit->self_contained && !hash && !refused)
		desc->deferred = tf_die__name_hash(die);
	if (desc->node->type.id >= nr_known) {
		desc->node->alignment = declared_alignment(die);
		if (refused)
			tf_log__warn(types->log, TF_WARN_LIMIT,
				     "%.200s holds itself, nests more than %d deep or has more than %d members; accesses to it get no type",
				     tf_type__name(&desc->node->type), TF_MAX_TYPE_DEPTH,
				     TF_MAX_MEMBERS);
	}
	return desc;
}

static struct tf_type_desc *load(const struct tf_die *die, struct tf_ref alias, int depth)
{
	const struct tf_type opaque = { .kind = TF_KIND_OPAQUE };

	if (tf_die__is_descriptor(die))
		return new_desc(die, tf_types__intern(&die->ref.unit->dwarf->types, 0, &opaque));

	switch (tf_die__tag(die)) {
	case DW_TAG_pointer_type: case DW_TAG_reference_type: case DW_TAG_rvalue_reference_type:
	case DW_TAG_array_type:
		return load_derived(die, depth);
	case DW_TAG_subroutine_type:
		return load_function(die);
	case DW_TAG_structure_type: case DW_TAG_class_type: case DW_TAG_union_type:
	case DW_TAG_base_type: case DW_TAG_enumeration_type: case DW_TAG_ptr_to_member_type:
		return load_named(die, alias);
	case DW_TAG_unspecified_type:
		return tf_die__own_size(die) ? load_named(die, alias) : NULL;
	default:
		return NULL;
	}
}

static struct tf_type_desc *desc_at(struct tf_ref type, int depth)
{
	struct tf_type_desc *desc;
	struct tf_ref passed, alias = {};
	struct tf_die die;
	bool borrowed;

	if (!type.at)
		return NULL;
	desc = tf_table__pointer(&type.unit->type_descs, (uintptr_t)type.at);
	if (desc || !tf_die__peel(&die, type, &passed))
		return desc;
	if (depth == TF_MAX_DECLARATORS) {
		tf_dwarf__damaged(type.unit->dwarf, "a pointer or an array leads back to itself");
		return NULL;
	}

	/* With type units or dwz, the typedef may be in another unit than the type. */
	tf_die__complete(&die);
	borrowed = *tf_die__keyword(&die) && !tf_die__name(&die);
	if (borrowed) {
		/* The first typedef that its own unit has for it. */
		alias.unit = die.ref.unit;
		alias.at = tf_table__pointer(&tf_unit__index(alias.unit)->typedefs,
					     tf_die__key(&die));
		borrowed = !alias.at && passed.at;
	}

	if (die.ref.at == type.at || borrowed)
		desc = load(&die, borrowed ? passed : alias, depth);
	else
		desc = desc_at(die.ref, depth);
	if (desc)
		tf_table__set(&type.unit->type_descs, (uintptr_t)type.at, (uintptr_t)desc);
	return desc;
}

struct tf_type_desc *tf_type_desc__at(struct tf_ref type)
{
	return desc_at(type, 0);
}

struct tf_type_desc *tf_type_desc__of_function(const struct tf_die *subprogram)
{
	return load_function(subprogram);
}

/* The definition that the current function sees of a struct that is only @declared, or NULL. */
static struct tf_type_desc *visible_definition(const struct tf_type_desc *declared)
{
	struct tf_dwarf *dwarf = declared->die.unit->dwarf;
	struct tf_unit *unit = dwarf->current;
	u64 name = declared->deferred;
	struct tf_die die;

	if (unit == declared->die.unit)
		return NULL;
	if ((unit && tf_unit__find(unit, tf_type_name(name), &die)) ||
	    (!(unit && unit->self_contained) && tf_file_index__definition(dwarf, name, &die)))
		return tf_type_desc__at(die.ref);
	return NULL;
}

/* The same pointers and arrays as in @type, around another @core. */
static const struct tf_type *replace_core(const struct tf_type *type, const struct tf_type *core)
{
	struct tf_types *types = type->node->types;

	if (type->kind != TF_KIND_POINTER && type->kind != TF_KIND_ARRAY)
		return core;
	core = replace_core(type->target, core);
	if (type->kind == TF_KIND_POINTER)
		return &tf_types__pointer(types, core, type->flags)->type;
	return &tf_types__array(types, core, type->count, false)->type;
}

/* The current unit's own description of the same aggregate, if it has one; or else @desc. */
static struct tf_type_desc *nearest_desc(struct tf_type_desc *desc)
{
	struct tf_unit *current = desc->die.unit->dwarf->current;
	struct tf_type_desc *own;
	struct tf_die die;
	u64 name;

	if (!current || desc->die.unit == current || !tf_die__at(&die, desc->die))
		return desc;

	name = tf_die__name_hash(&die);
	own = name && tf_unit__find(current, tf_type_name(name), &die) ? tf_type_desc__at(die.ref) :
									 NULL;
	return own && own->node == desc->node ? own : desc;
}

const struct tf_type *tf_type_desc__use(struct tf_type_desc *desc)
{
	struct tf_type_desc *defined;
	struct tf_dwarf_type *core;

	if (!desc)
		return NULL;

	defined = desc->core && desc->core->deferred ? visible_definition(desc->core) : NULL;
	if (defined)
		return replace_core(&desc->node->type, tf_type_desc__use(defined));

	core = desc->core ? tf_dwarf_type(&desc->core->node->type) : NULL;
	if (core && core->generation != core->node.types->generation) {
		core->generation = core->node.types->generation;
		core->desc = desc->core;

		if (tf_type__is_aggregate(&core->node.type)) {
			core->desc = nearest_desc(core->desc);
			/* C and C++ may share a struct. */
			core->node.type.flags &= ~(TF_TYPE_CXX | TF_TYPE_RUST);
			core->node.type.flags |= language_flags(core->desc->die.unit);
		}
	}
	return &desc->node->type;
}

bool tf_type__die(const struct tf_type *type, struct tf_die *die)
{
	const struct tf_type_desc *desc = type ? tf_dwarf_type(type)->desc : NULL;

	return desc && tf_die__at(die, desc->die);
}

const char *tf_die__keyword(const struct tf_die *die)
{
	switch (tf_die__tag(die)) {
	case DW_TAG_structure_type:
		return "struct ";
	case DW_TAG_class_type:
		return "class ";
	case DW_TAG_union_type:
		return "union ";
	case DW_TAG_enumeration_type:
		return "enum ";
	default:
		return "";
	}
}

/* The function that is passed a pointer to @type, as an OpenMP region is its shared data. */
static const char *taker_of(const struct tf_die *type)
{
	const struct tf_unit_index *index = tf_unit__index(type->ref.unit);
	struct tf_die function, die;
	struct tf_fields fields;

	for (size_t i = 0; i < index->nr_subprograms; i++) {
		if (tf_die__at(&function, index->subprograms[i].die) &&
		    tf_fields__first(&fields, &function) &&
		    tf_die__peel(&die, tf_die__type(fields.die), NULL) &&
		    tf_die__peel(&die, tf_die__type(&die), NULL) && die.ref.at == type->ref.at)
			return tf_die__symbol_name(&function);
	}
	return NULL;
}

const char *tf_dwarf__type_name(const struct tf_type *type)
{
	struct tf_die die, alias;
	const char *file;
	char line[24];

	if (!tf_type__die(type, &die))
		return "?";
	if (tf_die__is_descriptor(&die))
		return "array descriptor";
	if (tf_die__name(&die))
		return tf_die__qualified_name(&die, tf_die__keyword(&die));
	if (!*tf_die__keyword(&die))
		return tf_die__tag(&die) == DW_TAG_ptr_to_member_type ? "pointer to member" : "?";
	if (tf_die__at(&alias, tf_dwarf_type(type)->desc->alias))
		return tf_die__qualified_name(&alias, "");

	if (!tf_die__has(&die, DW_AT_decl_line) && taker_of(&die))
		return tf_types__concat(type->node->types, tf_die__keyword(&die), "(anonymous in ",
					taker_of(&die), ")");

	file = tf_die__file(&die);
	snprintf(line, sizeof(line), ":%u)",
		 (unsigned int)tf_die__number(&die, DW_AT_decl_line, 0));
	return tf_types__concat(type->node->types, tf_die__keyword(&die), "(anonymous ",
				strchr(file, '/') ? strrchr(file, '/') + 1 : file, line);
}

const struct tf_type *tf_dwarf__result(const struct tf_type *function)
{
	struct tf_die die;

	return tf_type__die(function, &die) ? tf_die__load_type(&die) : NULL;
}

const struct tf_type *tf_dwarf__struct_named(struct tf_debuginfo *info,
					     const struct tf_function *user, const char *name)
{
	struct tf_dwarf *dwarf = tf_dwarf__of(info);
	const struct tf_subprogram *subprogram = tf_function__subprogram(user);
	u64 hash = tf_name_hash(name);
	const struct tf_type *type;
	struct tf_die die;

	if (!tf_function__find(user, tf_type_name(hash), &die) &&
	    ((subprogram && subprogram->die.unit->self_contained) ||
	     !tf_file_index__definition(dwarf, hash, &die)))
		return NULL;

	type = tf_type_desc__use(tf_type_desc__at(die.ref));
	return tf_type__is_aggregate(type) ? type : NULL;
}
