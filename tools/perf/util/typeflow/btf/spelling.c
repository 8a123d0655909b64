// SPDX-License-Identifier: GPL-2.0
/* What only the views ask of a type: how it is declared, and by which names it goes. */
#include "internal.h"

struct speller {
	struct tf_btf *btf;
	int steps;
	int depth;
};

static struct tf_spelling spell(struct speller *speller, u32 id);

static struct tf_spelling spell_function(struct speller *speller, const struct btf_type *entry)
{
	struct tf_types *types = &speller->btf->types;
	struct tf_spelling result = spell(speller, entry->type);
	const char *list = btf_vlen(entry) ? "" : "void";

	for (u32 i = 0; i < btf_vlen(entry) && speller->steps < TF_MAX_SPELLING_STEPS; i++) {
		u32 id = btf_params(entry)[i].type;
		struct tf_spelling p = id ? spell(speller, id) : (struct tf_spelling){ "...", "" };

		list = tf_types__concat(types, list, i ? ", " : "", p.before, p.after);
	}
	result.after = tf_types__concat(types, "(", list, ")", result.after);
	return result;
}

static struct tf_spelling spell_entry(struct speller *speller, u32 id)
{
	struct tf_btf *btf = speller->btf;
	const struct btf_type *entry = tf_btf__entry(btf, id);
	struct tf_spelling inner = { "", "" };
	char bound[sizeof("[4294967295]")] = "[]";

	switch (btf_kind(entry)) {
	case BTF_KIND_TYPEDEF:
		inner.before = tf_btf__printable(btf, entry->name_off);
		return inner;
	case BTF_KIND_CONST:
	case BTF_KIND_VOLATILE:
		return tf_spelling__qualify(&btf->types, spell(speller, entry->type),
					    btf_is_const(entry) ? "const" : "volatile",
					    btf_is_ptr(tf_btf__entry(btf, entry->type)));
	case BTF_KIND_RESTRICT:
	case BTF_KIND_TYPE_TAG:
		return spell(speller, entry->type);
	case BTF_KIND_PTR:
		return tf_spelling__point_to(&btf->types, spell(speller, entry->type), "*");
	case BTF_KIND_ARRAY:
		inner = spell(speller, btf_array(entry)->type);
		snprintf(bound, sizeof(bound), "[%u]", btf_array(entry)->nelems);
		inner.after = tf_types__concat(&btf->types, bound, inner.after);
		return inner;
	case BTF_KIND_FUNC_PROTO:
		return spell_function(speller, entry);
	default:
		inner.before = tf_type__name(tf_btf__type(btf, id));
		return inner;
	}
}

static struct tf_spelling spell(struct speller *speller, u32 id)
{
	struct tf_spelling result = { "...", "" };

	/* Only a cycle goes this deep, and each of its branches would too. */
	if (speller->depth++ == TF_MAX_DECLARATORS)
		speller->steps = TF_MAX_SPELLING_STEPS;
	if (++speller->steps <= TF_MAX_SPELLING_STEPS)
		result = spell_entry(speller, id);
	speller->depth--;
	return result;
}

void tf_btf__spelling(const struct tf_member *member, const char **before, const char **after)
{
	struct speller speller = { .btf = tf_type__btf(member->owner) };
	struct tf_spelling result = spell(&speller, tf_member__btf_id(member));

	*before = result.before;
	*after = result.after;
}

bool tf_btf__has_alias(const struct tf_type *type, const char *name)
{
	struct tf_btf *btf = tf_type__btf(type);

	return tf_btf__type(btf, tf_btf__named(btf, BTF_KIND_TYPEDEF, name, strlen(name))) == type;
}
