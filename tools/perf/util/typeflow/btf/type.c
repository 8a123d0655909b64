// SPDX-License-Identifier: GPL-2.0
/* Turns BTF's entries into types, and spells their declarations. */
#include "internal.h"

#define HEIGHT_BUSY	(TF_MAX_TYPE_DEPTH + 1)
#define USUAL_LINE	64

static u64 name_key(u32 kind, const char *name, size_t length)
{
	return tf_hash__mix(tf_hash__bytes(name, length), kind);
}

u32 tf_btf__named(const struct tf_btf *btf, u32 kind, const char *name, size_t length)
{
	u32 id = tf_table__get(&btf->named, name_key(kind, name, length));

	if (!id && btf->kernel)
		return tf_btf__named(btf->kernel, kind, name, length);
	return id == TF_BTF_AMBIGUOUS ? 0 : id;
}

u32 tf_btf__of_symbol(const struct tf_btf *btf, u32 kind, const struct tf_symbol *symbol)
{
	u32 id = tf_btf__named(btf, kind, symbol->name, strcspn(symbol->name, "."));
	u64 tag = name_key(BTF_KIND_DECL_TAG, "bpf_kfunc", strlen("bpf_kfunc"));

	if (symbol->imported || !tf_image__has_namesakes(btf->image, symbol->name))
		return id;
	/* Since it began to tag kfuncs, pahole leaves out functions whose namesakes disagree. */
	return kind == BTF_KIND_FUNC && tf_table__get(&(btf->kernel ?: btf)->named, tag) ? id : 0;
}

u32 tf_btf__peel(const struct tf_btf *btf, u32 id)
{
	for (int steps = 0; steps < TF_MAX_TYPEDEFS; steps++) {
		const struct btf_type *entry = tf_btf__entry(btf, id);

		if (!btf_is_mod(entry) && !btf_is_typedef(entry))
			return id;
		id = entry->type;
	}
	return 0;
}

void tf_btf__index(struct tf_btf *btf)
{
	for (u32 id = btf->kernel ? btf__type_cnt(btf->kernel->handle) : 1;
	     id < btf__type_cnt(btf->handle); id++) {
		const struct btf_type *entry = tf_btf__entry(btf, id);
		const char *name = tf_btf__string(btf, entry->name_off);
		u64 key;
		u32 known;

		if (!entry->name_off)
			continue;
		key = name_key(btf_kind(entry), name, strlen(name));
		known = tf_table__get(&btf->named, key);
		/* Static functions and variables of two units may have one name, and two types. */
		if (!known ||
		    (known != TF_BTF_AMBIGUOUS && tf_btf__entry(btf, known)->type != entry->type))
			tf_table__set(&btf->named, key, known ? TF_BTF_AMBIGUOUS : id);
		if (btf_is_typedef(entry) && !tf_table__get(&btf->aliases, entry->type) &&
		    entry->type && !tf_btf__entry(btf, entry->type)->name_off)
			tf_table__set(&btf->aliases, entry->type, id);
	}
}

/* Its own name, or that of its typedef, or "". */
static const char *name_of(const struct tf_btf *btf, u32 id)
{
	u32 alias = btf->kernel ? tf_table__get(&btf->kernel->aliases, id) : 0;

	alias = alias ?: tf_table__get(&btf->aliases, id);
	return tf_btf__string(btf, tf_btf__entry(btf, alias ?: id)->name_off);
}

/* Whether a type nests within the budget, and so does not hold itself. */
static u32 height_of(struct tf_btf *btf, u32 id, u32 depth)
{
	const struct btf_type *entry = tf_btf__entry(btf, id = tf_btf__peel(btf, id));
	u32 height = btf_is_composite(entry) || btf_is_array(entry) ?
		     tf_table__get(&btf->heights, id) : 1;

	if (height || depth > TF_MAX_TYPE_DEPTH)
		return height ?: HEIGHT_BUSY;

	tf_table__set(&btf->heights, id, HEIGHT_BUSY);
	if (btf_is_array(entry))
		height = height_of(btf, btf_array(entry)->type, depth + 1);
	for (u32 i = 0; btf_is_composite(entry) && i < btf_vlen(entry) && height < HEIGHT_BUSY; i++)
		height = max(height, height_of(btf, btf_members(entry)[i].type, depth + 1));
	height = min_t(u32, height + 1, HEIGHT_BUSY);
	tf_table__set(&btf->heights, id, height);
	return height;
}

/* Ids differ from file to file, and pahole may leave several copies of one struct. */
static u64 identity_of(struct tf_btf *btf, u32 id, const struct btf_type *entry)
{
	u64 hash = tf_hash__mix(tf_hash__string(name_of(btf, id)), entry->size);

	for (u32 i = 0; btf_is_composite(entry) && i < btf_vlen(entry); i++) {
		const struct btf_member *member = &btf_members(entry)[i];
		u32 type = tf_btf__peel(btf, member->type);

		hash = tf_hash__mix(hash + tf_hash__string(tf_btf__string(btf, member->name_off)),
				    member->offset);
		hash += *name_of(btf, type) ? tf_hash__string(name_of(btf, type)) :
			entry->name_off ? 0 : type;
	}
	return btf_is_func_proto(entry) || (btf_is_any_enum(entry) && !*name_of(btf, id)) ?
	       tf_hash__mix(hash, id) : hash;
}

static bool describe(struct tf_btf *btf, u32 id, struct tf_type *model)
{
	const struct btf_type *entry = tf_btf__entry(btf, id);
	u16 anonymous = *name_of(btf, id) ? 0 : TF_TYPE_ANONYMOUS;

	*model = (struct tf_type){ .kind = TF_KIND_INTEGER, .size = entry->size };
	if (btf_is_int(entry)) {
		model->flags = (btf_int_encoding(entry) & BTF_INT_SIGNED ? TF_TYPE_SIGNED : 0) |
			       (btf_int_encoding(entry) & BTF_INT_BOOL ? TF_TYPE_BOOL : 0);
	} else if (btf_is_float(entry)) {
		model->kind = TF_KIND_FLOAT;
	} else if (btf_is_any_enum(entry)) {
		model->flags = TF_TYPE_ENUM | anonymous;
	} else if (btf_is_composite(entry)) {
		model->kind = btf_is_union(entry) ? TF_KIND_UNION : TF_KIND_STRUCT;
		model->flags = anonymous;
	} else if (btf_is_func_proto(entry)) {
		*model = (struct tf_type){ .kind = TF_KIND_FUNCTION };
		if (btf_vlen(entry) && !btf_params(entry)[btf_vlen(entry) - 1].type)
			model->flags = TF_TYPE_VARIADIC;
	} else {
		*model = (struct tf_type){ .kind = TF_KIND_OPAQUE };
		return btf_is_fwd(entry);
	}
	return true;
}

/* A declaration stands for the one definition of its name. */
static u32 complete(const struct tf_btf *btf, u32 id)
{
	const struct btf_type *entry = tf_btf__entry(btf, id);
	const char *name = tf_btf__string(btf, entry->name_off);

	if (!btf_is_fwd(entry))
		return id;
	return tf_btf__named(btf, btf_kflag(entry) ? BTF_KIND_UNION : BTF_KIND_STRUCT, name,
			     strlen(name)) ?: id;
}

static const struct tf_type *load(struct tf_btf *btf, u32 named, int depth)
{
	u32 id = complete(btf, tf_btf__peel(btf, named));
	const struct btf_type *entry = tf_btf__entry(btf, id);
	const struct tf_type *known = tf_table__pointer(&btf->loaded, id);
	struct tf_type_node *node = NULL;
	struct tf_type model;

	if (known || !id)
		return known;
	if (depth > TF_MAX_DECLARATORS || height_of(btf, id, 0) == HEIGHT_BUSY) {
		tf_log__warn(btf->types.log, TF_WARN_DAMAGED, "its BTF is damaged: %s",
			     "a type holds itself; reinstall the file, or install its debug package");
		return NULL;
	}

	if (btf_is_ptr(entry)) {
		node = tf_types__pointer(&btf->types, load(btf, entry->type, depth + 1), 0);
	} else if (btf_is_array(entry)) {
		node = tf_types__array(&btf->types, load(btf, btf_array(entry)->type, depth + 1),
				       btf_array(entry)->nelems, /*vector=*/false);
	} else if (describe(btf, id, &model)) {
		node = tf_types__intern(&btf->types, identity_of(btf, id, entry), &model);
		if (!tf_type__btf_id(&node->type))
			container_of(node, struct tf_btf_type, node)->id = id;
	}
	if (!node)
		return NULL;
	tf_table__set(&btf->loaded, id, (uintptr_t)&node->type);
	return &node->type;
}

const struct tf_type *tf_btf__type(struct tf_btf *btf, u32 id)
{
	return load(btf, id, 0);
}

const struct tf_type *tf_btf__untyped(struct tf_btf *btf, u64 size)
{
	struct tf_type model = { .kind = TF_KIND_INTEGER, .size = size };

	return &tf_types__intern(&btf->types, size, &model)->type;
}

static const char *type_name(const struct tf_type *type)
{
	struct tf_btf *btf = tf_type__btf(type);
	const struct btf_type *entry = tf_btf__entry(btf, tf_type__btf_id(type));
	const char *name = name_of(btf, tf_type__btf_id(type)), *keyword = "";
	char bits[sizeof("untyped18446744073709551615")];

	if (!tf_type__btf_id(type)) {
		snprintf(bits, sizeof(bits), "untyped%" PRIu64, (uint64_t)type->size * 8);
		name = bits;
	} else if (btf_is_any_enum(entry)) {
		keyword = "enum ";
	} else if (btf_is_composite(entry) || btf_is_fwd(entry)) {
		keyword = btf_is_union(entry) || (btf_is_fwd(entry) && btf_kflag(entry)) ? "union " :
											   "struct ";
	}
	return tf_types__concat(&btf->types, *name && !entry->name_off ? "" : keyword,
				*name ? name : "(anonymous)");
}

static bool fill_member(struct tf_btf *btf, const struct btf_type *owner, struct tf_member *member)
{
	const struct btf_member *entry = &btf_members(owner)[member->index];
	const struct tf_type *type = tf_btf__type(btf, entry->type);
	u64 bit = btf_member_bit_offset(owner, member->index);

	if (!type || bit / 8 > owner->size)
		return false;
	if (entry->name_off)
		member->name = tf_btf__printable(btf, entry->name_off);
	member->offset = bit / 8;
	member->size = type->size;
	if (btf_member_bitfield_size(owner, member->index))
		tf_member__place_bits(member, bit, btf_member_bitfield_size(owner, member->index));
	member->size = min_t(u64, member->size, owner->size - member->offset);
	return true;
}

static struct tf_member *read_members(const struct tf_type *type, u32 *count)
{
	struct tf_btf *btf = tf_type__btf(type);
	const struct btf_type *entry = tf_btf__entry(btf, tf_type__btf_id(type));
	struct tf_member *members = tf_arena__array(&btf->arena, btf_vlen(entry), sizeof(*members));

	*count = 0;
	for (u32 i = 0; i < btf_vlen(entry); i++) {
		struct tf_member *member = &members[*count];

		*member = (struct tf_member){ .index = i };
		if (btf_is_composite(entry)) {
			*count += fill_member(btf, entry, member);
		} else if (btf_params(entry)[i].type) {
			member->name = tf_btf__printable(btf, btf_params(entry)[i].name_off);
			++*count;
		}
	}
	return members;
}

static u32 member_id(const struct tf_member *member)
{
	const struct btf_type *owner = tf_btf__entry(tf_type__btf(member->owner),
						     tf_type__btf_id(member->owner));

	return btf_is_composite(owner) ? btf_members(owner)[member->index].type :
					 btf_params(owner)[member->index].type;
}

static const struct tf_type *member_type(const struct tf_member *member)
{
	return tf_btf__type(tf_type__btf(member->owner), member_id(member));
}

static const struct tf_type *result_type(const struct tf_type *function)
{
	struct tf_btf *btf = tf_type__btf(function);

	return tf_btf__type(btf, tf_btf__entry(btf, tf_type__btf_id(function))->type);
}

/* BTF has no attributes, but a gap before a member, or at the end for the first, shows one. */
static u64 member_alignment(const struct tf_member *member)
{
	u64 alignment = tf_type__alignment(tf_member__type(member)), next = member->offset;
	u32 count;
	const struct tf_member *first = tf_type__members(member->owner, &count);
	const struct tf_member *before = member == first ? &first[count - 1] : member - 1;

	if (member->owner->kind != TF_KIND_STRUCT || member->bit_size || before->bit_size)
		return 0;
	if (member == first) {
		next = member->owner->size;
		alignment = max_t(u64, alignment, sizeof(u64));
	}
	if (roundup(before->offset + before->size, alignment) >= next)
		return 0;
	while (alignment < (next & -next) &&
	       (alignment < USUAL_LINE || roundup(before->offset + before->size, alignment) < next))
		alignment *= 2;
	return alignment;
}

static struct tf_spelling spell(struct tf_btf *btf, u32 id, int depth, int *steps)
{
	const struct btf_type *entry = tf_btf__entry(btf, id);
	char bound[sizeof("[4294967295]")];
	struct tf_spelling inner;
	const char *list;

	/* Only a cycle goes this deep, and each of its branches would too. */
	if (depth++ == TF_MAX_DECLARATORS)
		*steps = TF_MAX_SPELLING_STEPS;
	if (++*steps > TF_MAX_SPELLING_STEPS)
		return (struct tf_spelling){ "...", "" };

	switch (btf_kind(entry)) {
	case BTF_KIND_TYPEDEF:
		return (struct tf_spelling){ tf_btf__printable(btf, entry->name_off), "" };
	case BTF_KIND_CONST:
	case BTF_KIND_VOLATILE:
		return tf_spelling__qualify(&btf->types, spell(btf, entry->type, depth, steps),
					    btf_is_const(entry) ? "const" : "volatile",
					    btf_is_ptr(tf_btf__entry(btf, entry->type)));
	case BTF_KIND_RESTRICT:
	case BTF_KIND_TYPE_TAG:
		return spell(btf, entry->type, depth, steps);
	case BTF_KIND_PTR:
		inner = spell(btf, entry->type, depth, steps);
		return tf_spelling__point_to(&btf->types, inner, "*");
	case BTF_KIND_ARRAY:
		inner = spell(btf, btf_array(entry)->type, depth, steps);
		snprintf(bound, sizeof(bound), "[%u]", btf_array(entry)->nelems);
		inner.after = tf_types__concat(&btf->types, bound, inner.after);
		return inner;
	case BTF_KIND_FUNC_PROTO:
		inner = spell(btf, entry->type, depth, steps);
		list = btf_vlen(entry) ? "" : "void";
		for (u32 i = 0; i < btf_vlen(entry) && *steps < TF_MAX_SPELLING_STEPS; i++) {
			struct tf_spelling p = { "...", "" };

			if (btf_params(entry)[i].type)
				p = spell(btf, btf_params(entry)[i].type, depth, steps);
			list = tf_types__concat(&btf->types, list, i ? ", " : "", p.before,
						p.after);
		}
		inner.after = tf_types__concat(&btf->types, "(", list, ")", inner.after);
		return inner;
	default:
		return (struct tf_spelling){ tf_type__name(tf_btf__type(btf, id)), "" };
	}
}

static void spell_member(const struct tf_member *member, const char **before, const char **after)
{
	int steps = 0;
	struct tf_spelling text = spell(tf_type__btf(member->owner), member_id(member), 0, &steps);

	*before = text.before;
	*after = text.after;
}

static bool has_alias(const struct tf_type *type, const char *name)
{
	struct tf_btf *btf = tf_type__btf(type);

	return tf_btf__type(btf, tf_btf__named(btf, BTF_KIND_TYPEDEF, name, strlen(name))) == type;
}

const struct tf_type_ops tf_btf_type_ops = {
	.node_size = sizeof(struct tf_btf_type),
	.name = type_name,
	.members = read_members,
	.member_type = member_type,
	.result = result_type,
	.member_alignment = member_alignment,
	.spelling = spell_member,
	.has_alias = has_alias,
};
