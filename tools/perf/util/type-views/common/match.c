// SPDX-License-Identifier: GPL-2.0
/*
 * Matches the name that a user typed against the names of the sampled types, and
 * offers others if none matches.
 */
#include "view.h"

#define NR_OFFERS	5

static const char *skip_word(const char *text, const char *word)
{
	size_t length = strlen(word);

	return !strncmp(text, word, length) && text[length] == ' ' ? text + length + 1 : text;
}

/* C++ makes no difference between "struct" and "class" in a name. */
static const char *skip_keyword(const char *name, char *kind)
{
	static const struct {
		const char *word;
		char kind;
	} keywords[] = { { "struct", 's' }, { "class", 's' }, { "union", 'u' }, { "enum", 'e' } };

	name = skip_word(skip_word(name, "const"), "volatile");
	*kind = 0;
	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++) {
		const char *rest = skip_word(name, keywords[i].word);

		if (rest != name) {
			*kind = keywords[i].kind;
			return rest;
		}
	}
	return name;
}

/* What follows the next "::" that is outside all brackets, or NULL. */
static const char *next_scope(const char *name)
{
	for (int depth = 0; *name; name++) {
		depth += !!strchr("<([", *name) - !!strchr(">)]", *name);
		if (!depth && strstarts(name, "::"))
			return name + 2;
	}
	return NULL;
}

static bool is_name(const char *scoped, const char *wanted)
{
	const char *rest;

	if (!strstarts(scoped, wanted))
		return false;

	rest = scoped + strlen(wanted);
	return !*rest || (*rest == '<' && !next_scope(rest) && rest[strlen(rest) - 1] == '>');
}

static bool has_own_name(const struct tf_type *type, const char *name)
{
	char kind, wanted_kind;
	const char *scoped = skip_keyword(tf_type__name(type), &kind);

	name = skip_keyword(name, &wanted_kind);
	if (kind && wanted_kind && kind != wanted_kind)
		return false;
	if (strstarts(name, "::"))
		return is_name(scoped, name + 2);

	while (scoped && !is_name(scoped, name))
		scoped = next_scope(scoped);
	return scoped;
}

bool take_name(const char **names, char name[TYPE_LABEL_MAX])
{
	const char *start, *end;

	if (!*names)
		return false;
	end = start = *names + strspn(*names, " ");
	for (int depth = 0; *end && (depth || *end != ','); end++)
		depth += !!strchr("<([", *end) - !!strchr(">)]", *end);
	scnprintf(name, TYPE_LABEL_MAX, "%.*s", (int)(end - start), start);
	*names = *end ? end + 1 : NULL;
	return true;
}

bool tf_type__matches(const struct tf_type *type, const char *names)
{
	char name[TYPE_LABEL_MAX];
	bool found = !names;

	while (!found && take_name(&names, name))
		found = has_own_name(type, name) || tf_type__has_alias(type, name);
	return found;
}

/* Each file has typedefs of its own. */
bool sampled_type__matches(const struct sampled_type *type, const char *names)
{
	for (size_t i = 0; i < type->nr_parts; i++) {
		if (tf_type__matches(type->parts[i].type, names))
			return true;
	}
	return false;
}

/* The hottest types, each name once; only those whose names hold @part. */
static const char *list_offers(struct type_profile *profile, const char *part)
{
	const struct sampled_type *type;
	const char *list = "";
	int nr_offers = 0;

	list_for_each_entry(type, &profile->types, node) {
		const char *offer = view_text(&profile->arena, "'%s'", type->title);

		if (strcasestr(type->name, part) && !strstr(list, offer) &&
		    nr_offers++ < NR_OFFERS)
			list = view_text(&profile->arena, "%s%s %s", list, *list ? "," : "", offer);
	}
	return list;
}

/* They still count as @type if that is named too. */
static bool holds_elements(const struct sampled_type *type, const char *name)
{
	const struct type_site *site;

	sampled_type__for_each_site(type, site) {
		for (u32 i = 0; i < site->answer.path->depth; i++) {
			const struct tf_type *element =
				member_element(site->answer.path->members[i]);

			if (element && tf_type__matches(element, name))
				return true;
		}
	}
	return false;
}

static bool is_sampled(struct type_profile *profile, const char *name)
{
	const struct sampled_type *type;
	const struct sampled_dso *dso;
	const char *offers, *hottest;
	char kind;

	list_for_each_entry(type, &profile->types, node) {
		if (sampled_type__matches(type, name) || holds_elements(type, name))
			return true;
	}
	list_for_each_entry(dso, &profile->dsos, node) {
		/* Its types are not known yet. */
		if (dso->tracked)
			return true;
	}
	offers = list_offers(profile, skip_keyword(name, &kind));
	hottest = list_offers(profile, "");
	ui__error("No data type '%s' was sampled.%s%s\n", name,
		  *offers ? " Did you mean:" : *hottest ? " The most sampled are:" : "",
		  *offers ? offers : hottest);
	return false;
}

bool type_profile__has_match(struct type_profile *profile, const char *names)
{
	char name[TYPE_LABEL_MAX];
	bool found = true;

	while (found && take_name(&names, name))
		found = is_sampled(profile, name);
	return found;
}
