// SPDX-License-Identifier: GPL-2.0
/* Sorts the sites by the data that they access, and finds whose that data can be. */
#include <errno.h>
#include <linux/kernel.h>

#include "util/type-profile/types.h"
#include "util/type-views/common/events.h"
#include "util/type-views/common/members.h"
#include "model.h"

#define WORD_SIZE		8
/* A list's head or a lock may start any struct.  What is larger is the base of those that it starts. */
#define LARGEST_GENERIC		32
/* To keep the work linear, a site's stores are looked for among this many accesses on each side. */
#define STORE_REACH		64
#define MOST_STORES		8
#define SHOWS_PRIVACY		32

struct word_finder {
	struct type_profile *profile;
	struct tf_arena *arena;
	struct tf_table words;
	struct tf_table own_data;	/* the names and the types of per-CPU and thread-local data */
	bool is_threaded;
};

u64 type_site__array_size(const struct type_site *site)
{
	const struct tf_answer *answer = &site->answer;

	if (answer->storage == TF_STORAGE_GLOBAL && answer->global_size / 2 >= answer->type->size)
		return answer->global_size;
	return path_array_size(answer->path);
}

const char *type_site__data_name(const struct type_site *site, struct tf_arena *arena)
{
	const struct tf_answer *answer = &site->answer;
	const char *path = answer->path->text;

	if (answer->storage != TF_STORAGE_GLOBAL || !answer->variable)
		return *path ? path : site->type->name;

	return view_text(arena, "%s%s%s%s", answer->variable,
			 answer->global_size / 2 >= answer->type->size ? "[]" : "",
			 *path ? "." : "", path);
}

static bool holds_within(const struct tf_type *outer, u64 offset, const struct tf_type *inner,
			 int *budget)
{
	const struct tf_member *members;
	u32 count;

	if (!offset && tf_type__identity(outer) == tf_type__identity(inner))
		return true;
	members = tf_type__members(outer, &count);
	for (const struct tf_member *member = members; member != members + count; member++) {
		u64 within = offset - member->offset;
		const struct tf_type *type = within < member->size ? member_aggregate(member) : NULL;

		if (type && type->size && (*budget)-- > 0 &&
		    holds_within(type, within % type->size, inner, budget))
			return true;
	}
	return false;
}

bool tf_type__holds(const struct tf_type *outer, u64 offset, const struct tf_type *inner)
{
	int budget = 256;

	return holds_within(outer, offset, inner, &budget);
}

/* The struct that @type starts with, or NULL. */
static const struct tf_type *first_part(const struct tf_type *type)
{
	const struct tf_member *members = NULL;
	const struct tf_type *first;
	u32 count = 0;

	if (type->kind == TF_KIND_STRUCT)
		members = tf_type__members(type, &count);
	first = count && !members->offset ? tf_member__type(members) : NULL;
	return first && first->kind == TF_KIND_STRUCT && first->size < type->size ? first : NULL;
}

static void note_holders(const struct word_finder *finder, const struct tf_type *type)
{
	for (const struct tf_type *part; (part = first_part(type)); type = part) {
		struct sampled_type *known = type_profile__find_type(finder->profile, part);
		struct type_lineage *lineage = known ? sampled_type__lineage(known) : NULL;

		if (!lineage)
			continue;
		lineage->has_holders |= lineage->holder &&
					tf_type__identity(lineage->holder) != tf_type__identity(type);
		lineage->holder = type;
	}
}

static void find_bases(const struct word_finder *finder, struct sharing_word *word)
{
	for (const struct tf_type *part = word->type->type; (part = first_part(part));) {
		const struct sampled_type *base = type_profile__find_type(finder->profile, part);

		if (!base || (part->size <= LARGEST_GENERIC && sampled_type__lineage(base)->has_holders))
			continue;
		word->family = base;
		if (word->offset < part->size)
			word->type = base;
	}
}

static bool is_one_word(const struct tf_type *type)
{
	return type && type->size <= WORD_SIZE && type->kind != TF_KIND_STRUCT &&
	       type->kind != TF_KIND_ARRAY;
}

/*
 * The bytes of a scalar are one word, and so are the arms of a small union.
 * Return: the bit-field that is accessed, or NULL.
 */
static const struct tf_member *find_extent(const struct tf_answer *answer, struct sharing_word *word)
{
	const struct tf_type *type = answer->type;
	u64 offset = 0;

	word->offset = answer->offset;
	word->size = answer->size ?: 1;
	for (u32 i = 0; !is_one_word(type) && i < answer->path->depth; i++) {
		const struct tf_member *member = answer->path->members[i];

		if (member->bit_size)
			return member;
		offset += member->offset;
		type = member_aggregate(member) ?: tf_member__type(member);
	}
	if (is_one_word(type) && answer->offset - offset < type->size) {
		word->size = max(type->size, answer->offset - offset + word->size);
		word->offset = offset;
	}
	return NULL;
}

static struct sharing_word *findnew_word(struct word_finder *finder, const struct type_site *site)
{
	struct sharing_word *word, model = {
		.type = site->type,
		.family = site->type,
		.variable = tf_type__is_aggregate(site->answer.type) ? NULL : site->global,
		.id = finder->words.count,
	};
	const struct tf_member *bit_field = find_extent(&site->answer, &model);
	u64 key;

	find_bases(finder, &model);
	key = tf_hash__mix(tf_hash__mix((uintptr_t)model.type, (uintptr_t)model.variable), model.offset);
	key = tf_hash__mix(key, bit_field ? 1 + member_first_bit(bit_field) : 0);

	word = tf_table__pointer(&finder->words, key) ?: tf_arena__dup(finder->arena, &model,
									 sizeof(model));
	if (!word || !tf_table__set(&finder->words, key, (uintptr_t)word))
		return NULL;
	word->size = max(word->size, model.size);
	return word;
}

static int add_site(struct word_finder *finder, const struct type_site *site)
{
	struct sharing_word *word = findnew_word(finder, site);
	const struct tf_answer *answer = &site->answer;

	if (!word)
		return -ENOMEM;
	type_site__sharing(site)->word = word;
	word->all.nr_samples += site->count.nr_samples;
	word->all.percent += type_site__percent(site, site->count.period);
	word->nr_stores += type_site__is_store(site) ? site->count.nr_samples : 0;

	if (answer->storage == TF_STORAGE_STACK || (answer->via && answer->via->kind == TF_VIA_STACK))
		sampled_type__lineage(word->family)->is_on_stack = true;
	if (answer->storage != TF_STORAGE_PERCPU && answer->storage != TF_STORAGE_TLS)
		return 0;
	return tf_table__set(&finder->own_data, tf_hash__string(answer->variable), true) &&
	       tf_table__set(&finder->own_data, site->type->identity, true) ? 0 : -ENOMEM;
}

/* As the running task is, through the kernel's per-CPU pointer to it. */
static bool is_reached_from_own_data(const struct word_finder *finder, const struct tf_via *via)
{
	if (via && via->kind == TF_VIA_MEMBER)
		return tf_table__get(&finder->own_data, tf_type__identity(via->type));
	if (via && via->kind == TF_VIA_VARIABLE)
		return tf_table__get(&finder->own_data, tf_hash__string(via->variable));
	return via && via->kind == TF_VIA_STACK;
}

static bool runs_with(const struct tf_answer *store, const struct tf_answer *sampled)
{
	return (store->flags & TF_ANSWER_STORE) && store->type && store->object == sampled->object &&
	       store->distance != TF_UNKNOWN_DISTANCE && store->stride == sampled->stride &&
	       store->instruction != sampled->instruction &&
	       store->loop_depth == sampled->loop_depth && tf_answer__dominates(store, sampled);
}

static int add_store(struct word_finder *finder, const struct type_site *site,
		     const struct tf_answer *answer, struct unsampled_stores *found)
{
	struct unsampled_store *entry, store = { .site = *site };

	store.site.answer = *answer;
	store.site.count = (struct type_count){};
	if (type_profile__import(finder->profile, &store.site.answer, &store.site.type))
		return -ENOMEM;
	if (store.site.type != site->type || answer->global_address != site->answer.global_address)
		return 0;

	store.word = findnew_word(finder, &store.site);
	if (!store.word)
		return -ENOMEM;
	/* A store that has its share of samples needs no help. */
	if (4 * store.word->nr_stores >= site->count.nr_samples)
		return 0;
	for (u32 i = 0; i < found->count; i++) {
		if (found->stores[i].word == store.word)
			return 0;
	}
	entry = tf_arena__append(finder->arena, found->stores, found->count);
	if (entry)
		*entry = store;
	return entry ? 0 : -ENOMEM;
}

/*
 * A store waits in a buffer while the CPU goes on, so a timer seldom blames one.  But a
 * sample gives an object's address, and the code tells what else is done to that object.
 */
static int find_stores(struct word_finder *finder, const struct type_site *site)
{
	struct unsampled_stores *found = tf_arena__alloc(finder->arena, sizeof(*found));
	const struct tf_answer *answers;
	size_t count, at;

	if (!found || typeflow__accesses(site->flow, site->answer.instruction, &answers, &count))
		return -ENOMEM;
	type_site__sharing(site)->stores = found;

	at = tf_count_below(answers, count, sizeof(*answers), site->answer.instruction);
	for (size_t step = 0; step < 2 * STORE_REACH && found->count < MOST_STORES; step++) {
		size_t i = step % 2 ? at - 1 - step / 2 : at + step / 2;

		if (i < count && runs_with(&answers[i], &site->answer) &&
		    add_store(finder, site, &answers[i], found))
			return -ENOMEM;
	}
	return 0;
}

static int finish_site(struct word_finder *finder, const struct type_site *site)
{
	type_site__sharing(site)->is_own = site->answer.storage == TF_STORAGE_POINTER &&
					   is_reached_from_own_data(finder, site->answer.via);
	if (!finder->is_threaded || site->count.nr_samples < SHARING_LEAST_PAIRS ||
	    site->answer.distance == TF_UNKNOWN_DISTANCE)
		return 0;
	return find_stores(finder, site);
}

/* Files are loaded at page boundaries, so a global's line in its file is one of memory. */
static void locate_global(struct logged_sample *sample)
{
	const struct type_site *site = sample->site, *global = site->global;

	if (sample->address || !global || !global->answer.global_size || type_site__array_size(site) ||
	    tf_image__region(typeflow__image(global->flow), global->answer.global_address) ==
	    TF_REGION_IMPORT)
		return;
	sample->address = global->answer.global_address + site->answer.offset;
	sample->space = tf_hash__mix((uintptr_t)global->dso, sample->process);
}

static int count_sample(const struct logged_sample *sample, struct tf_table *instances)
{
	struct site_sharing *site = type_site__sharing(sample->site);
	struct type_lineage *lineage = sampled_type__lineage(site->word->family);
	u64 start, key, owner, own = sample->accessor + 1ULL;

	if (sample->process != SHARING_KERNEL && tf_type__is_aggregate(sample->site->answer.type)) {
		lineage->nr_switches += lineage->nr_logged++ && lineage->process != sample->process;
		lineage->process = sample->process;
	}
	site->word->nr_logged++;
	site->word->process = sample->process;
	site->word->nr_hitm += sample->hitm;
	site->word->nr_located += !!sample->address;
	site->nr_logged++;
	lineage->in_shared_map |= sample->in_shared_map;
	accessor_set__add(&lineage->users, sample->accessor);
	if (!sample->address || sample->site->answer.distance == TF_UNKNOWN_DISTANCE)
		return 0;

	start = sample->address - sample->site->answer.distance;
	key = tf_hash__mix(sample->space ^ (uintptr_t)lineage, start);
	owner = tf_table__get(instances, key);
	start %= sample->site->type->profile->cacheline_size;
	lineage->start = !lineage->nr_located++ || lineage->start == start ? start : 0;
	accessor_set__add(&lineage->located_users, sample->accessor);
	lineage->nr_instances += !owner;
	lineage->is_shared |= owner && owner != own;
	return tf_table__set(instances, key, own) ? 0 : -ENOMEM;
}

/* That no instance had two users means something only if instances were seen again and again. */
bool sharing_word__is_private(const struct sharing_word *word)
{
	const struct type_lineage *lineage = sampled_type__lineage(word->family);

	return !lineage->is_shared && lineage->located_users.count == lineage->users.count &&
	       lineage->nr_located >= SHOWS_PRIVACY + 2 * lineage->nr_instances;
}

static int visit_sites(struct word_finder *finder,
		       int (*visit)(struct word_finder *, const struct type_site *))
{
	const struct sampled_type *type;
	const struct type_site *site;

	list_for_each_entry(type, &finder->profile->types, node) {
		sampled_type__for_each_site(type, site) {
			if (visit(finder, site))
				return -ENOMEM;
		}
	}
	return 0;
}

int sharing_log__find_words(struct sharing_log *log, struct type_profile *profile)
{
	struct word_finder finder = {
		.profile = profile,
		.arena = &profile->arena,
		.is_threaded = sharing_log__is_parallel(log),
	};
	struct tf_table instances = {};
	struct sampled_type *type;
	int err;

	list_for_each_entry(type, &profile->types, node)
		note_holders(&finder, type->type);
	err = visit_sites(&finder, add_site) ?: visit_sites(&finder, finish_site);

	for (u32 i = 0; !err && finder.is_threaded && i < log->count; i++) {
		locate_global(&log->samples[i]);
		err = count_sample(&log->samples[i], &instances);
	}
	tf_table__exit(&instances);
	tf_table__exit(&finder.words);
	tf_table__exit(&finder.own_data);
	return err;
}
