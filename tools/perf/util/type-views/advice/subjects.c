// SPDX-License-Identifier: GPL-2.0
/* Finds the sampled types, and the structs within them, with the samples of each. */
#include "util/srcline.h"
#include "subjects.h"

const char *declaration_line(const struct tf_type *type, const struct tf_member *member,
			     struct tf_arena *arena)
{
	struct tf_source_place place = tf_type__source(type, member);
	const char *slash = srcline_full_filename ? NULL : strrchr(place.path, '/');

	if (!place.line)
		return member ? declaration_line(type, NULL, arena) : "";
	return view_text(arena, "%s:%u", slash ? slash + 1 : place.path, place.line);
}

static struct subject *look_up(const struct subjects *subjects, const struct tf_type *type)
{
	return tf_table__pointer(&subjects->by_identity, tf_type__identity(type));
}

struct subject *subjects__find(const struct subjects *subjects, const struct tf_type *type)
{
	struct subject *subject = look_up(subjects, type);

	return subject && subject->is_weighed ? subject : NULL;
}

static void add_subject(struct subjects *subjects, const struct tf_type *type,
			const struct sampled_type *sampled, bool named)
{
	struct subject *subject;

	if (look_up(subjects, type))
		return;
	subject = tf_arena__alloc(subjects->arena, sizeof(*subject));
	*subject = (struct subject){
		.type = type,
		.sampled = sampled,
		.is_named = named && type == sampled->type,
		.is_weighed = named,
	};
	tf_arena__push(subjects->arena, subjects->all, subjects->count, subject);
	tf_table__set(&subjects->by_identity, tf_type__identity(type), (uintptr_t)subject);
}

static void count_site(struct type_site *site, struct subjects *subjects)
{
	tf_answer__for_each_nesting(&site->answer, nesting) {
		struct subject *subject = site->type ? look_up(subjects, nesting.type) : NULL;

		if (!subject)
			continue;
		subject->nr_samples += site->count.nr_samples;
		subject->percent += type_site__percent(site, site->count.period);
		subject->is_weighed |= subject->nr_samples >= ADVICE_LEAST_SAMPLES &&
				       subject->percent >= ADVICE_LEAST_PERCENT;
	}
}

void subjects__init(struct subjects *subjects, const struct type_report *shown)
{
	struct sampled_type **types = shown->types;
	bool named = shown->name;
	const struct type_site *site;

	subjects->profile = shown->profile;
	for (size_t i = 0; i < shown->nr_types; i++)
		add_subject(subjects, types[i]->type, types[i], named);
	for (size_t i = 0; i < shown->nr_types; i++) {
		sampled_type__for_each_site(types[i], site) {
			tf_answer__for_each_nesting(&site->answer, nesting) {
				if (nesting.type->kind == TF_KIND_STRUCT &&
				    !(nesting.type->flags & TF_TYPE_ANONYMOUS))
					add_subject(subjects, nesting.type, types[i], named);
			}
		}
	}
	for_each_type_site(subjects->profile, any)
		count_site(any, subjects);
}
