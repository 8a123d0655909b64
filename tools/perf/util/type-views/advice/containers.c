// SPDX-License-Identifier: GPL-2.0
/* Finds the cost that no layout removes: of going from one node of a container to the next. */
#include <errno.h>
#include <linux/kernel.h>
#include <string.h>

#include "advice.h"

#define COSTLY_PERCENT	2.0

/* @behind is the share of all that a list's owner leads to, such as a table's buckets too. */
struct container {
	struct costly_container costly;
	double hottest;
	double behind;
};

struct containers {
	struct container *all;
	size_t count;
	struct tf_table by_owner;	/* index + 1 */
	const struct subjects *subjects;
};

static const char *owner_of(const struct type_site *site, struct tf_arena *arena)
{
	const struct tf_via *via = site->answer.via;

	if (via && via->type)
		return view_text(arena, "`%s` of %s", via->path->text, tf_type__name(via->type));
	return via && via->variable ? view_text(arena, "`%s`", via->variable) : NULL;
}

static int add_site(struct containers *containers, const struct type_site *site, const char *owner,
		    bool is_list)
{
	u64 key = tf_hash__string(owner), index = tf_table__get(&containers->by_owner, key);
	double percent = subjects__percent(containers->subjects, site);
	struct container *container = index ? &containers->all[index - 1] :
		tf_arena__append(containers->subjects->arena, containers->all, containers->count);

	if (!container || !tf_table__set(&containers->by_owner, key, container - containers->all + 1))
		return -ENOMEM;

	container->costly.owner = owner;
	container->costly.percent += percent;
	if (percent >= container->hottest) {
		container->hottest = percent;
		container->costly.node = site->type->name;
		container->costly.is_list = is_list;
	}
	return 0;
}

/* A list_head lies within the program's own struct, whose layout does matter. */
static bool is_in_generic_node(const struct type_site *site)
{
	const struct tf_answer *answer = &site->answer;

	return site->type && answer->via && answer->via->through_nodes &&
	       (answer->via->type || answer->via->variable) &&
	       !tf_type__own_depth(answer->type, answer->path->members, answer->path->depth);
}

static int add_generic_node(struct type_site *site, void *context)
{
	struct containers *containers = context;

	if (!is_in_generic_node(site))
		return 0;
	return add_site(containers, site, owner_of(site, containers->subjects->arena),
			/*is_list=*/false);
}

static bool changes_layout(const struct type_advice *advice)
{
	for (u32 i = 0; i < advice->nr_findings; i++) {
		if (advice->findings[i].kind != ADVICE_PREFETCH)
			return true;
	}
	return false;
}

/* A program's own list or tree shows in its code: each round loads a node from the one before. */
static bool goes_from_node_to_node(const struct subject_access *access)
{
	const struct tf_via *via = access->answer->via;
	u8 kind = access->contact->walk.kind;

	return kind == TF_WALK_LINKED || kind == TF_WALK_CHASED ||
	       (kind == TF_WALK_SCATTERED && via && via->type == access->answer->type);
}

static int add_own_nodes(struct containers *containers, const struct subject *subject)
{
	struct tf_arena *arena = containers->subjects->arena;
	int err = 0;

	for (size_t i = 0; !err && i < subject->nr_accesses; i++) {
		const struct subject_access *access = &subject->accesses[i];
		const struct tf_contact *contact = access->contact;

		if (!access->site || access->nesting.depth || !contact || !contact->first ||
		    !goes_from_node_to_node(access) || is_in_generic_node(access->site))
			continue;
		err = add_site(containers, access->site, owner_of(access->site, arena) ?:
			       view_text(arena, "that %s() walks", access->function->name),
			       /*is_list=*/true);
	}
	return err;
}

static int add_behind(struct type_site *site, void *context)
{
	struct containers *containers = context;
	const char *owner = owner_of(site, containers->subjects->arena);
	u64 index = owner ? tf_table__get(&containers->by_owner, tf_hash__string(owner)) : 0;

	if (index && containers->all[index - 1].costly.is_list)
		containers->all[index - 1].behind += subjects__percent(containers->subjects, site);
	return 0;
}

static int by_costliest(const void *left, const void *right)
{
	const struct costly_container *a = left, *b = right;

	return compare_values(b->percent, a->percent) ?: strcmp(a->owner, b->owner);
}

int advice_report__find_containers(struct advice_report *report, const struct subjects *subjects)
{
	struct containers containers = { .subjects = subjects };
	int err = type_profile__visit_sites(add_generic_node, &containers);

	for (size_t i = 0; !err && i < subjects->count; i++) {
		if (!changes_layout(report->types[i]))
			err = add_own_nodes(&containers, subjects->all[i]);
	}
	err = err ?: type_profile__visit_sites(add_behind, &containers);
	for (size_t i = 0; !err && i < containers.count; i++) {
		struct costly_container *entry;

		if (containers.all[i].costly.percent < COSTLY_PERCENT)
			continue;
		entry = tf_arena__append(subjects->arena, report->containers, report->nr_containers);
		if (!entry)
			break;
		*entry = containers.all[i].costly;
		entry->percent = max(entry->percent, containers.all[i].behind);
	}
	sort_array(report->containers, report->nr_containers, by_costliest);
	tf_table__exit(&containers.by_owner);
	return err;
}
