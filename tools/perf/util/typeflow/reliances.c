// SPDX-License-Identifier: GPL-2.0
/* Shares the search for reliances among threads, a unit at a time, and merges what they find. */
#include "typeflow/dwarf/reader.h"
#include "typeflow/dwarf/users.h"
#include "typeflow/reliance/watch.h"

/* Where units are few, each is cut into slices, so that every thread gets this many. */
#define TASKS_PER_THREAD 8

/* What the threads share. */
struct search {
	struct tf_reliances *given;	/* by the caller */
	struct tf_cache *own;		/* the caller's engine */
	struct tf_type_clue *clues;	/* for each type */
	size_t nr_units;		/* 0 for a format that has none */
	size_t nr_slices;		/* of each unit */
	size_t next_task;		/* atomic: the first slice that nobody has taken */
	bool is_stopped;		/* atomic: by the user */
	struct tf_watch *watches;	/* one for each thread */
	unsigned int nr_watches;	/* atomic: how many are taken */
};

static void do_task(struct search *search, struct tf_watch *watch, size_t task)
{
	struct tf_users users = {
		.clues = search->clues,
		.nr_clues = watch->nr_watched,
		.leads_to = tf_watch__leads_to,
		.context = watch,
	};
	struct tf_debuginfo *info = watch->cache->context.info;
	const struct tf_symbol *symbol;
	size_t slice = task % search->nr_slices;
	struct tf_arena arena = {};

	if (search->nr_units)
		tf_dwarf__find_users(info, task / search->nr_slices, &users, &arena);
	for (u64 at = 0, entry; !search->nr_units &&
	     (symbol = tf_image__next_symbol(watch->cache->context.image, at));
	     at = symbol->address) {
		if (symbol->function &&
		    info->ops->find_function(info, symbol->address, &entry) == TF_CODE_DESCRIBED)
			tf_arena__push(&arena, users.entries, users.nr_entries, entry);
	}
	for (u32 i = 0; i < watch->nr_watched && (users.path || users.is_unreadable); i++)
		tf_watch__add(watch, (struct tf_reliance){
			.other = users.is_unreadable ? NULL : users.path,
			.type = i,
			.kind = users.is_unreadable ? TF_RELIES_UNREAD : TF_RELIES_SOURCE,
		});

	for (size_t i = users.nr_entries * slice / search->nr_slices;
	     i < users.nr_entries * (slice + 1) / search->nr_slices &&
	     !READ_ONCE(search->is_stopped); i++) {
		tf_watch__search_function(watch, users.entries[i]);
		if (watch->cache == search->own && !search->given->progress(1))
			WRITE_ONCE(search->is_stopped, true);
	}
	tf_arena__exit(&arena);
}

static void work(struct tf_cache *cache, void *context)
{
	struct search *search = context;
	struct tf_watch *watch =
		&search->watches[__atomic_fetch_add(&search->nr_watches, 1, __ATOMIC_RELAXED)];
	size_t task;

	watch->cache = cache;
	watch->hulls = tf_arena__array(&cache->kept, watch->nr_watched, sizeof(*watch->hulls));
	while (!READ_ONCE(search->is_stopped) &&
	       (task = __atomic_fetch_add(&search->next_task, 1, __ATOMIC_RELAXED)) <
		       (search->nr_units ?: 1) * search->nr_slices)
		do_task(search, watch, task);
}

const char *tf_type__bare_name(const struct tf_type *type)
{
	const char *name = tf_type__name(type), *bare = name;

	for (int nesting = 0; *name; name++) {
		nesting += (*name == '<' || *name == '(') - (*name == '>' || *name == ')');
		if (!nesting && (*name == ' ' || *name == ':'))
			bare = name + 1;
	}
	return bare;
}

static void describe(const struct tf_type *type, struct tf_watched *watched,
		     struct tf_type_clue *clue, struct tf_arena *arena)
{
	const char *bare = type->flags & TF_TYPE_ANONYMOUS ? "" : tf_type__bare_name(type);
	char *name = tf_arena__strdup(arena, bare);

	watched->identity = tf_type__identity(type);
	watched->name = tf_type__name(type);
	watched->members = tf_type__members(type, &watched->nr_members);
	name[strcspn(name, "<")] = '\0';
	clue->name = name;
	for (u32 i = 0; i < ARRAY_SIZE(clue->members); i++)
		clue->members[i] = watched->nr_members > 1 ? watched->members[i].name ?: "" : "";
}

static int by_type(const void *left, const void *right)
{
	const struct tf_reliance *a = left, *b = right;

	return compare_values(a->type, b->type) ?: compare_values(a->kind, b->kind) ?:
	       compare_values(a->start, b->start) ?: compare_values(a->end, b->end) ?:
	       strcmp(a->other, b->other);
}

bool typeflow__find_reliances(struct typeflow *flow, struct tf_reliances *given)
{
	struct tf_arena *arena = given->arena;
	struct tf_watched *watched = tf_arena__array(arena, given->nr_types, sizeof(*watched));
	struct tf_watch *all = tf_arena__array(arena, given->nr_threads, sizeof(*all));
	struct search search = {
		.given = given,
		.own = &flow->cache,
		.clues = tf_arena__array(arena, given->nr_types, sizeof(*search.clues)),
		.nr_units = flow->reader == &tf_reader_dwarf ?
			    tf_dwarf__count_units(flow->info) : 0,
		.watches = all,
	};

	for (u32 i = 0; i < given->nr_types; i++)
		describe(given->types[i], &watched[i], &search.clues[i], given->arena);
	for (u32 i = 0; i < given->nr_threads; i++)
		all[i] = (struct tf_watch){
			.watched = watched,
			.nr_watched = given->nr_types,
			.position = search.nr_units ? tf_dwarf__source_position : NULL,
		};

	search.nr_slices = DIV_ROUND_UP(given->nr_threads * TASKS_PER_THREAD, search.nr_units ?: 1);
	tf_cache__share_work(&flow->cache, given->nr_threads, work, NULL, &search);
	for (struct tf_watch *watch = all + 1; watch < all + search.nr_watches; watch++) {
		for (size_t i = 0; i < watch->count; i++)
			tf_watch__add(all, watch->found[i]);
		tf_watch__exit(watch);
	}

	sort_array(all->found, all->count, by_type);
	for (size_t i = 0; i < all->count; i++)
		all->found[i].other = tf_arena__strdup(arena, all->found[i].other);
	given->found = tf_arena__dup(arena, all->found, all->count * sizeof(*all->found));
	given->count = all->count;
	tf_watch__exit(all);
	return !search.is_stopped;
}
