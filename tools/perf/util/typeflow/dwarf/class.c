// SPDX-License-Identifier: GPL-2.0
/* What a C++ class has beside its members: a vtable, virtual bases and a way to be passed. */
#include "type.h"
#include "unit-index.h"

struct tf_class_info {
	const struct tf_type *vtable;
	const struct tf_type *primary;	/* see primary_base() */
	bool has_vptr;		/* at its start */
	bool knows_vtable;
	bool by_address;	/* see tf_type__passed_by_address() */
	bool knows_passing;
};

static struct tf_class_info *class_info_of(const struct tf_type *type, struct tf_die *die);

/* The base that shares the class's vptr, or NULL. */
static const struct tf_type *primary_base(const struct tf_type *type, bool *has_vptr)
{
	const struct tf_member *members;
	struct tf_die die;
	u32 count;

	members = tf_type__members(type, &count);
	for (u32 i = 0; i < count && !members[i].offset; i++) {
		const struct tf_type *base = NULL;
		const struct tf_class_info *info;

		if (members[i].flags & TF_MEMBER_BASE)
			base = tf_member__type(&members[i]);
		info = class_info_of(base, &die);
		if ((members[i].flags & TF_MEMBER_VPTR) || (info && info->has_vptr)) {
			*has_vptr = true;
			return base;
		}
	}
	return NULL;
}

/* Compilers write: DW_OP_dup, DW_OP_deref, a constant, DW_OP_minus, DW_OP_deref, DW_OP_plus. */
static s64 vtable_offset_of(const struct tf_die *base)
{
	struct tf_cursor code;
	u64 back = 0;
	u8 op;

	if (!tf_die__expression(base, DW_AT_data_member_location, &code) ||
	    tf_cursor__byte(&code) != DW_OP_dup || tf_cursor__byte(&code) != DW_OP_deref)
		return 0;

	op = tf_cursor__byte(&code);
	if (op >= DW_OP_lit0 && op <= DW_OP_lit31)
		back = op - DW_OP_lit0;
	else if (op == DW_OP_constu)
		back = tf_cursor__uleb(&code);
	else if (op == DW_OP_const1u || op == DW_OP_const2u)
		back = tf_cursor__unsigned(&code, op == DW_OP_const1u ? 1 : 2);
	return tf_cursor__byte(&code) == DW_OP_minus ? -back : 0;
}

/* Gives the class's @die too.  Return: NULL for anything but a C++ aggregate. */
static struct tf_class_info *class_info_of(const struct tf_type *type, struct tf_die *die)
{
	struct tf_dwarf_type *node;
	struct tf_fields fields;

	if (!tf_type__is_aggregate(type) || !(type->flags & TF_TYPE_CXX) ||
	    !tf_type__die(type, die))
		return NULL;

	node = tf_dwarf_type(type);
	if (!node->class_info) {
		node->class_info = tf_arena__alloc(type->node->types->arena,
						   sizeof(*node->class_info));
		node->class_info->primary = primary_base(type, &node->class_info->has_vptr);
		tf_die__for_each_field(&fields, die)
			node->class_info->has_vptr |= !!(fields.flags & TF_FIELD_VIRTUAL);
	}
	return node->class_info;
}

const struct tf_type *tf_dwarf__virtual_base(const struct tf_type *type, s64 offset)
{
	struct tf_fields fields;
	struct tf_die die;
	const struct tf_class_info *info = class_info_of(type, &die);

	if (!info || !info->has_vptr)
		return NULL;
	tf_die__for_each_field(&fields, &die) {
		if ((fields.flags & TF_FIELD_VIRTUAL) &&
		    (!offset || offset == vtable_offset_of(fields.die)))
			return tf_die__load_type(fields.die);
	}
	return tf_dwarf__virtual_base(info->primary, offset);
}

static bool is_destructor(const struct tf_die *method)
{
	const char *name = tf_die__string(method, DW_AT_name);

	return name && name[0] == '~';
}

/* Destructors have two slots, which no compiler states; clang says 0 for them. */
static bool slot_of(const struct tf_die *method, u64 *slot)
{
	struct tf_cursor code;

	if (tf_die__tag(method) != DW_TAG_subprogram || is_destructor(method) ||
	    !tf_die__expression(method, DW_AT_vtable_elem_location, &code) ||
	    tf_cursor__byte(&code) != DW_OP_constu)
		return false;
	*slot = tf_cursor__uleb(&code);
	return *slot < TF_MAX_VTABLE_SLOTS;
}

static void fill_slot(struct tf_member *slots, u64 slot, const struct tf_die *method)
{
	struct tf_dwarf *dwarf = method->ref.unit->dwarf;
	const struct tf_type *function = tf_type_desc__use(tf_type_desc__of_function(method));
	struct tf_type model = { .kind = TF_KIND_POINTER, .size = TF_WORD, .target = function };
	struct tf_member_type *cache = tf_arena__alloc(&dwarf->arena, sizeof(*cache));
	struct tf_type_node *pointer;

	/* Equal prototypes may mean different types, so the pointer is not shared. */
	pointer = tf_types__add(&dwarf->types, tf_type__identity(function) + 1, &model);
	*cache = (struct tf_member_type){ &pointer->type, TF_FOR_GOOD };
	slots[slot] = (struct tf_member){
		.name = tf_types__printable(&dwarf->types, tf_die__name(method) ?: "?"),
		.offset = slot * TF_WORD,
		.size = TF_WORD,
		.cache = cache,
	};
}

/* A destructor that the base does not have takes the first two slots that are free. */
static void place_destructor(struct tf_member *slots, u32 nr_slots, const struct tf_die *method)
{
	for (u32 i = 0; i + 1 < nr_slots; i++) {
		if (!slots[i].name || slots[i].name[0] == '~') {
			if (!slots[i + 1].name || slots[i + 1].name[0] == '~') {
				fill_slot(slots, i, method);
				fill_slot(slots, i + 1, method);
			}
			return;
		}
	}
}

static u32 fill_slots(const struct tf_type *inherited, const struct tf_die *die,
		      struct tf_member **result)
{
	u32 nr_slots = inherited ? inherited->size / TF_WORD : 0, count;
	const struct tf_member *old = tf_type__members(inherited, &count);
	struct tf_die method, destructor = {};
	struct tf_member *slots;
	u64 slot;

	tf_die__for_each_child(&method, die) {
		if (slot_of(&method, &slot))
			nr_slots = max_t(u32, nr_slots, slot + 1);
		else if (tf_die__flag(&method, DW_AT_virtuality) && is_destructor(&method))
			destructor = method;
	}
	nr_slots += 2;
	slots = tf_arena__array(&die->ref.unit->dwarf->arena, nr_slots, sizeof(*slots));
	*result = slots;
	for (u32 i = 0; i < count; i++)
		slots[old[i].offset / TF_WORD] = old[i];
	tf_die__for_each_child(&method, die) {
		if (slot_of(&method, &slot))
			fill_slot(slots, slot, &method);
	}
	if (destructor.abbrev)
		place_destructor(slots, nr_slots, &destructor);

	count = 0;
	for (u32 i = 0; i < nr_slots; i++) {
		if (slots[i].name)
			slots[count++] = slots[i];
	}
	return count;
}

static const struct tf_type *make_vtable(const struct tf_type *type, const struct tf_die *die)
{
	struct tf_type model = { .kind = TF_KIND_STRUCT, .flags = TF_TYPE_VTABLE };
	struct tf_types *types = type->node->types;
	struct tf_type_node *node;
	struct tf_member *slots;
	bool has_vptr;
	u32 count = fill_slots(tf_dwarf__vtable(primary_base(type, &has_vptr)), die, &slots);

	model.size = count ? slots[count - 1].offset + TF_WORD : 0;
	node = tf_types__add(types, tf_hash__mix(tf_type__identity(type), TF_TYPE_VTABLE), &model);
	node->name = tf_die__qualified_name(die, "vtable for ");
	tf_dwarf_type(&node->type)->vtable_of = type;
	node->members = slots;
	node->nr_members = count;
	for (u32 i = 0; i < count; i++)
		slots[i].owner = &node->type;
	return &node->type;
}

const struct tf_type *tf_dwarf__vtable(const struct tf_type *type)
{
	struct tf_die die;
	struct tf_class_info *info = class_info_of(type, &die);

	if (!info || !info->has_vptr)
		return NULL;
	if (!info->knows_vtable) {
		info->knows_vtable = true;
		info->vtable = make_vtable(type, &die);
	}
	return info->vtable;
}

/* Whether @method takes "this" and a reference to the class, and is named like the class. */
static bool copies_or_moves(const struct tf_die *method, const struct tf_die *class)
{
	const char *name = tf_die__string(method, DW_AT_name), *class_name = tf_die__name(class);
	struct tf_fields fields;
	struct tf_die type;

	if (!name || !class_name || strlen(name) != strcspn(class_name, "<") ||
	    strncmp(name, class_name, strlen(name)))
		return false;

	return tf_fields__first(&fields, method) && tf_fields__next(&fields) &&
	       tf_die__peel(&type, tf_die__type(fields.die), NULL) && tf_die__is_pointer(&type) &&
	       tf_die__tag(&type) != DW_TAG_pointer_type &&
	       tf_die__peel(&type, tf_die__type(&type), NULL) &&
	       tf_die__name_hash(&type) == tf_die__name_hash(class);
}

/* gcc does not say how a class is passed.  It depends on what the programmer wrote. */
static bool has_own_copy_or_destructor(const struct tf_die *die)
{
	struct tf_die method;

	tf_die__for_each_child(&method, die) {
		if (tf_die__tag(&method) == DW_TAG_subprogram &&
		    !tf_die__flag(&method, DW_AT_artificial) &&
		    !tf_die__flag(&method, DW_AT_deleted) &&
		    tf_die__number(&method, DW_AT_defaulted, 0) != DW_DEFAULTED_in_class &&
		    (is_destructor(&method) || copies_or_moves(&method, die)))
			return true;
	}
	return false;
}

static bool holds_one_passed_by_address(const struct tf_type *type)
{
	tf_type__for_each_member(type, member) {
		const struct tf_type *part = tf_member__type(member);

		while (part && part->kind == TF_KIND_ARRAY)
			part = tf_type__target(part);
		if (tf_dwarf__passed_by_address(part))
			return true;
	}
	return false;
}

bool tf_dwarf__passed_by_address(const struct tf_type *type)
{
	struct tf_die die;
	struct tf_class_info *info = class_info_of(type, &die);

	if (!info || info->knows_passing)
		return info && info->by_address;

	info->knows_passing = true;
	if (tf_die__has(&die, DW_AT_calling_convention))
		info->by_address = tf_die__number(&die, DW_AT_calling_convention, 0) ==
				    DW_CC_pass_by_reference;
	else
		info->by_address = info->has_vptr || has_own_copy_or_destructor(&die) ||
				    holds_one_passed_by_address(type);
	return info->by_address;
}

const struct tf_type *tf_dwarf__parameter(const struct tf_type *type)
{
	struct tf_die die, child;

	if (!tf_type__is_aggregate(type) || !tf_type__die(type, &die))
		return NULL;

	tf_die__for_each_child(&child, &die) {
		if (tf_die__tag(&child) == DW_TAG_template_type_parameter)
			return tf_die__load_type(&child);
	}
	return NULL;
}
