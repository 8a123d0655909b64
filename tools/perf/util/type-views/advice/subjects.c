// SPDX-License-Identifier: GPL-2.0
/*
 * Samples show only the access that missed the cache, and not those that then found
 * the line there.  So the engine lists what else each sampled function touches.
 */
#include <errno.h>
#include <linux/kernel.h>
#include <stdint.h>

#include "util/evlist.h"
#include "util/session.h"
#include "util/srcline.h"
#include "util/symbol.h"
#include "util/type-profile/progress.h"
#include "subjects.h"

struct indexer {
	struct subjects *subjects;
	struct site_span sites;
};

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

static int add_subject(struct subjects *subjects, const struct tf_type *type,
		       const struct sampled_type *sampled)
{
	struct subject **entry;

	if (look_up(subjects, type))
		return 0;
	entry = tf_arena__append(subjects->arena, subjects->all, subjects->count);
	if (!entry)
		return -ENOMEM;
	*entry = tf_arena__dup(subjects->arena, &(struct subject){ .type = type, .sampled = sampled },
			       sizeof(**entry));
	return *entry && tf_table__set(&subjects->by_identity, tf_type__identity(type),
				       (uintptr_t)*entry) ? 0 : -ENOMEM;
}

static int add_nested(struct subjects *subjects, const struct sampled_type *type)
{
	const struct type_site *site;

	sampled_type__for_each_site(type, site) {
		tf_answer__for_each_nesting(&site->answer, nesting) {
			if (nesting.type->kind == TF_KIND_STRUCT &&
			    !(nesting.type->flags & TF_TYPE_ANONYMOUS) &&
			    add_subject(subjects, nesting.type, type))
				return -ENOMEM;
		}
	}
	return 0;
}

double subjects__percent(const struct subjects *subjects __maybe_unused, const struct type_site *site)
{
	return type_site__percent(site, site->count.period);
}

static int count_site(struct type_site *site, void *context)
{
	if (!site->type)
		return 0;

	tf_answer__for_each_nesting(&site->answer, nesting) {
		struct subject *subject = look_up(context, nesting.type);

		if (subject) {
			subject->nr_samples += site->count.nr_samples;
			subject->percent += subjects__percent(context, site);
		}
	}
	return 0;
}

int subjects__init(struct subjects *subjects, const struct type_ranking *ranking, bool named)
{
	int err = 0;

	for (size_t i = 0; i < ranking->nr_types; i++)
		err = err ?: add_subject(subjects, ranking->types[i]->type, ranking->types[i]);
	for (size_t i = 0; i < ranking->nr_types; i++)
		err = err ?: add_nested(subjects, ranking->types[i]);
	if (err)
		return err;

	type_profile__visit_sites(count_site, subjects);
	for (size_t i = 0; i < subjects->count; i++) {
		struct subject *subject = subjects->all[i];

		subject->is_weighed = named || (subject->nr_samples >= ADVICE_LEAST_SAMPLES &&
						subject->percent >= ADVICE_LEAST_PERCENT);
	}
	return 0;
}

static int list_site(struct type_site *site, void *context)
{
	struct indexer *indexer = context;
	const struct type_site **entry;

	if (!site->sym || !site->flow || !site->dso->nr_typed)
		return 0;
	entry = tf_arena__append(indexer->subjects->arena, indexer->sites.sites,
				 indexer->sites.nr_sites);
	if (!entry)
		return -ENOMEM;
	*entry = site;
	return 0;
}

static int by_function(const void *left, const void *right)
{
	const struct type_site *const *a = left, *const *b = right;

	return compare_values((*b)->dso->count.period, (*a)->dso->count.period) ?:
	       compare_values((uintptr_t)(*a)->flow, (uintptr_t)(*b)->flow) ?:
	       compare_values((*a)->sym->start, (*b)->sym->start);
}

/* Passing a struct on is no use of its first member, and as bytes it may be the whole. */
static bool is_use_of(const struct tf_contact *contact, struct nesting nesting)
{
	if (contact->kind != TF_CONTACT_ARGUMENT)
		return contact->kind == TF_CONTACT_ACCESS && !contact->length;
	return contact->other && contact->other->size < nesting.type->size &&
	       (contact->answer.offset > nesting.base || contact->other->size > 1);
}

/* An instance on the stack is in the cache whatever its layout. */
static void add_access(struct subjects *subjects, struct subject_access access)
{
	if (access.answer->storage == TF_STORAGE_STACK)
		return;

	tf_answer__for_each_nesting(access.answer, nesting) {
		struct subject *subject = subjects__find(subjects, nesting.type);
		struct subject_access *entry;

		if (!subject || (!access.site && !is_use_of(access.contact, nesting)))
			continue;
		access.nesting = nesting;
		entry = tf_arena__append(subjects->arena, subject->accesses, subject->nr_accesses);
		if (entry)
			*entry = access;
	}
}

static const struct tf_contact *contact_at(const struct tf_contacts *list, u64 address)
{
	size_t at = tf_count_below(list->contacts, list->count, sizeof(*list->contacts), address);

	for (; at < list->count && list->contacts[at].answer.instruction == address; at++) {
		if (list->contacts[at].kind != TF_CONTACT_CAST)
			return &list->contacts[at];
	}
	return NULL;
}

static int add_function(struct indexer *indexer, const struct type_site **sites, size_t count)
{
	struct subjects *subjects = indexer->subjects;
	struct tf_arena *arena = subjects->arena;
	struct sampled_function *function = tf_arena__alloc(arena, sizeof(*function)), **entry;
	u64 *sampled = tf_arena__array(arena, count, sizeof(*sampled));
	struct tf_contacts *list;

	entry = tf_arena__append(arena, subjects->functions, subjects->nr_functions);
	if (arena->exhausted)
		return -ENOMEM;

	for (size_t i = 0; i < count; i++) {
		sampled[i] = sites[i]->answer.instruction;
		function->nr_samples += sites[i]->count.nr_samples;
	}
	*entry = function;
	function->name = function_title(arena, sites[0]->sym->name);
	function->sym = sites[0]->sym;
	function->flow = sites[0]->flow;
	list = &function->contacts;
	*list = (struct tf_contacts){
		.entry = *sampled, .sampled = sampled, .nr_sampled = count, .arena = arena,
	};
	if (typeflow__contacts(function->flow, list))
		return -ENOMEM;

	for (const struct tf_contact *contact = list->contacts;
	     contact != list->contacts + list->count; contact++) {
		if (contact->likely)
			add_access(subjects, (struct subject_access){
				.function = function, .answer = &contact->answer, .contact = contact,
			});
	}
	for (size_t i = 0; i < count; i++) {
		if (sites[i]->type)
			add_access(subjects, (struct subject_access){
				.function = function,
				.answer = &sites[i]->answer,
				.contact = contact_at(list, sampled[i]),
				.site = sites[i],
				.percent = subjects__percent(subjects, sites[i]),
			});
	}
	type_progress__step(list->count);
	return 0;
}

static int by_use(const void *left, const void *right)
{
	const struct subject_access *a = left, *b = right;

	return compare_values(a->function->contacts.entry, b->function->contacts.entry) ?:
	       compare_values((uintptr_t)a->function, (uintptr_t)b->function) ?:
	       compare_values(a->answer->object, b->answer->object) ?:
	       compare_values(a->nesting.base, b->nesting.base) ?:
	       compare_values(a->answer->instruction, b->answer->instruction);
}

int subjects__find_accesses(struct subjects *subjects)
{
	struct indexer indexer = { .subjects = subjects };
	int err = type_profile__visit_sites(list_site, &indexer);
	const struct type_site **sites = indexer.sites.sites;

	sort_array(sites, indexer.sites.nr_sites, by_function);
	for (size_t first = 0, end; !err && first < indexer.sites.nr_sites; first = end) {
		end = first + 1;
		while (end < indexer.sites.nr_sites && !by_function(&sites[first], &sites[end]))
			end++;
		err = add_function(&indexer, &sites[first], end - first);
	}
	if (err || subjects->arena->exhausted)
		return -ENOMEM;

	for (size_t i = 0; i < subjects->count; i++)
		sort_array(subjects->all[i]->accesses, subjects->all[i]->nr_accesses, by_use);
	return 0;
}
