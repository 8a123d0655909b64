// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the structs that container_of() may lead to.  A list_head is in thousands, so
 * of those only the ones count that the prototypes around a function mention.
 */
#include "typeflow/types/nesting.h"
#include "internal.h"

#define MAX_LEVELS	3
#define NEIGHBOURS	12

struct holder {
	struct holder *next;
	u32 id;
};

struct finder {
	struct tf_btf *btf;
	struct tf_arena *arena;
	const struct tf_type **found;
	size_t count;
	struct tf_table seen;
};

static u32 aggregate_in(const struct tf_btf *btf, u32 id)
{
	const struct btf_type *entry = tf_btf__entry(btf, id = tf_btf__peel(btf, id));

	if (btf_is_array(entry))
		entry = tf_btf__entry(btf, id = tf_btf__peel(btf, btf_array(entry)->type));
	return btf_is_composite(entry) ? id : 0;
}

static void list_holders(struct tf_btf *btf)
{
	for (u32 id = 1; id < btf__type_cnt(btf->handle); id++) {
		const struct btf_type *entry = tf_btf__entry(btf, id);

		for (u32 i = 0; btf_is_composite(entry) && i < btf_vlen(entry); i++) {
			u32 inner = aggregate_in(btf, btf_members(entry)[i].type);
			struct holder *next = tf_table__pointer(&btf->holders, inner), *holder;

			if (!inner || (next && next->id == id))
				continue;
			holder = tf_arena__take(&btf->arena, sizeof(*holder));
			*holder = (struct holder){ next, id };
			tf_table__set(&btf->holders, inner, (uintptr_t)holder);
		}
	}
	/* The table must not be empty, or this would be done again. */
	tf_table__set(&btf->holders, 0, true);
}

static bool is_new(struct finder *finder, u64 key)
{
	if (tf_table__get(&finder->seen, key))
		return false;
	tf_table__set(&finder->seen, key, true);
	return true;
}

static void add_found(struct finder *finder, const struct tf_type *type)
{
	if (tf_type__is_aggregate(type) && !(type->flags & TF_TYPE_ANONYMOUS))
		tf_arena__push(finder->arena, finder->found, finder->count, type);
}

static void find_all(struct finder *finder, u32 inner, int level)
{
	for (const struct holder *holder = tf_table__pointer(&finder->btf->holders, inner);
	     holder && finder->count <= TF_MAX_CONTAINERS && level < TF_MAX_TYPE_DEPTH;
	     holder = holder->next) {
		const struct tf_type *type = tf_btf__type(finder->btf, holder->id);

		if (!type || !is_new(finder, tf_type__identity(type)))
			continue;
		add_found(finder, type);
		if (level < MAX_LEVELS || (type->flags & TF_TYPE_ANONYMOUS))
			find_all(finder, holder->id, level + 1);
	}
}

/* Looks at what @type points to or holds, up to @hops pointers away. */
static void find_near(struct finder *finder, const struct tf_type *type,
		      const struct tf_type *inner, int hops)
{
	const struct tf_member *members;
	struct tf_embedded places;
	u32 count;

	while (type && (type->kind == TF_KIND_ARRAY || type->kind == TF_KIND_POINTER)) {
		hops -= type->kind == TF_KIND_POINTER;
		type = type->target;
	}
	if (hops < 0 || !tf_type__is_aggregate(type) || finder->count > TF_MAX_CONTAINERS ||
	    !is_new(finder, tf_type__identity(type) + 1 + hops))
		return;

	if (type != inner && is_new(finder, tf_type__identity(type))) {
		tf_type__find_embedded(type, inner, &places);
		if (places.count)
			add_found(finder, type);
	}
	members = tf_type__members(type, &count);
	for (u32 i = 0; hops && i < count; i++)
		find_near(finder, tf_member__type(&members[i]), inner, hops);
}

static void find_in_prototype(struct finder *finder, u64 entry, const struct tf_type *inner)
{
	struct tf_debuginfo *info = &finder->btf->info;
	const struct tf_signature *signature = info->ops->callee(info, NULL, entry);

	if (!signature || !signature->type)
		return;
	find_near(finder, tf_type__target(signature->type), inner, 1);
	tf_type__for_each_member(signature->type, member)
		find_near(finder, tf_member__type(member), inner, 1);
}

size_t tf_btf__containers(struct tf_debuginfo *info, const struct tf_function *function,
			  const struct tf_type *inner, bool first __maybe_unused,
			  struct tf_arena *arena, const struct tf_type ***types)
{
	struct finder finder = { .btf = tf_btf__of(info), .arena = arena };
	const u64 *entries;
	size_t count, own;

	if (!finder.btf->holders.count)
		list_holders(finder.btf);
	if (tf_type__is_aggregate(inner))
		find_all(&finder, tf_type__btf_id(inner), 0);

	if (finder.count > TF_MAX_CONTAINERS) {
		tf_table__exit(&finder.seen);
		finder = (struct finder){ .btf = finder.btf, .arena = arena };
		count = info->ops->siblings(info, function, arena, &entries);
		own = tf_count_below(entries, count, sizeof(*entries), function->entry);
		count = min(count, own + NEIGHBOURS);
		for (size_t i = own - min_t(size_t, own, NEIGHBOURS); i < count; i++)
			find_in_prototype(&finder, entries[i], inner);
	}
	tf_table__exit(&finder.seen);
	*types = finder.found;
	return finder.count;
}

/* BTF knows of no units, so any struct may be meant. */
size_t tf_btf__structs(struct tf_debuginfo *info, const struct tf_function *function __maybe_unused,
		       u64 min_size, struct tf_arena *arena, const struct tf_type ***types)
{
	struct finder finder = { .btf = tf_btf__of(info), .arena = arena };

	for (u32 id = 1; id < btf__type_cnt(finder.btf->handle); id++) {
		const struct btf_type *entry = tf_btf__entry(finder.btf, id);

		if (btf_is_struct(entry) && entry->size >= min_size)
			add_found(&finder, tf_btf__type(finder.btf, id));
	}
	*types = finder.found;
	return finder.count;
}
