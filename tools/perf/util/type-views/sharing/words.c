// SPDX-License-Identifier: GPL-2.0
/* Sorts the sites by the data that they access, and finds whose that data can be. */
#include "util/type-views/common/tally.h"
#include "util/typeflow/api/callers.h"
#include "model.h"

#define WORD_SIZE		8
/* A list's head or a lock may start any struct.  What is larger is a base. */
#define LARGEST_GENERIC		32
/* To keep the work linear, a site's stores are looked for among this many accesses on each side. */
#define STORE_REACH		64
#define MOST_STORES		8
#define MOST_NESTED		256
#define SHOWS_PRIVACY		32

struct word_finder {
	struct type_profile *profile;
	struct tf_table words;
	struct tf_table own_data;	/* per-CPU and thread-local names and types */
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
	u32 count;
	const struct tf_member *members = tf_type__members(outer, &count);
	bool holds = !offset && tf_type__identity(outer) == tf_type__identity(inner);

	for (u32 i = 0; i < count && !holds; i++) {
		u64 within = offset - members[i].offset;
		const struct tf_type *type = member_aggregate(&members[i]);

		holds = within < members[i].size && type && type->size && (*budget)-- > 0 &&
			holds_within(type, within % type->size, inner, budget);
	}
	return holds;
}

bool tf_type__holds(const struct tf_type *outer, u64 offset, const struct tf_type *inner)
{
	return holds_within(outer, offset, inner, &(int){ MOST_NESTED });
}

/* The struct that @type starts with, or NULL. */
static const struct tf_type *first_part(const struct tf_type *type)
{
	u32 count = 0;
	const struct tf_member *members = type->kind == TF_KIND_STRUCT ?
					  tf_type__members(type, &count) : NULL;
	const struct tf_type *first = count && !members->offset ? tf_member__type(members) : NULL;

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

		if (!base ||
		    (part->size <= LARGEST_GENERIC && sampled_type__lineage(base)->has_holders))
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

/* The bytes of a scalar are one word, and so are the arms of a small union. */
static void find_extent(const struct tf_answer *answer, struct sharing_word *word)
{
	const struct tf_type *type = answer->type;
	u64 offset = 0;

	word->offset = answer->offset;
	word->size = answer->size ?: 1;
	for (u32 i = 0; !is_one_word(type) && i < answer->path->depth; i++) {
		const struct tf_member *member = answer->path->members[i];

		if (member->bit_size)
			return;
		offset += member->offset;
		type = member_aggregate(member) ?: tf_member__type(member);
	}
	if (is_one_word(type) && answer->offset - offset < type->size) {
		word->size = max(type->size, answer->offset - offset + word->size);
		word->offset = offset;
	}
}

static struct sharing_word *findnew_word(struct word_finder *finder, const struct type_site *site)
{
	struct sharing_word *word, model = {
		.type = site->type,
		.family = site->type,
		.variable = tf_type__is_aggregate(site->answer.type) ? 0 : type_site__global(site),
		.id = finder->words.count,
	};
	u64 key;

	find_extent(&site->answer, &model);
	find_bases(finder, &model);
	model.order = model.variable ? site->answer.global_address : model.offset;
	key = tf_hash__mix(tf_hash__mix((uintptr_t)model.type, model.variable), model.offset);

	word = tf_table__pointer(&finder->words, key) ?:
	       tf_arena__dup(&finder->profile->arena, &model, sizeof(model));
	tf_table__set(&finder->words, key, (uintptr_t)word);
	word->size = max(word->size, model.size);
	return word;
}

static void add_site(struct word_finder *finder, const struct type_site *site)
{
	struct sharing_word *word = findnew_word(finder, site);
	const struct tf_answer *answer = &site->answer;

	type_site__sharing(site)->word = word;
	word->all.nr_samples += site->count.nr_samples;
	word->all.percent += type_site__percent(site, site->count.period);
	word->nr_stores += type_site__is_store(site) ? site->count.nr_samples : 0;

	if (answer->storage == TF_STORAGE_STACK ||
	    (answer->via && answer->via->kind == TF_VIA_STACK))
		sampled_type__lineage(word->family)->is_on_stack = true;
	if (answer->storage == TF_STORAGE_PERCPU || answer->storage == TF_STORAGE_TLS) {
		tf_table__set(&finder->own_data, tf_hash__string(answer->variable), true);
		tf_table__set(&finder->own_data, site->type->identity, true);
	}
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
	return (store->flags & TF_ANSWER_STORE) && store->type &&
	       store->object == sampled->object && store->distance != TF_UNKNOWN_DISTANCE &&
	       store->stride == sampled->stride && store->instruction != sampled->instruction &&
	       store->loop_depth == sampled->loop_depth && tf_answer__dominates(store, sampled);
}

static void add_store(struct word_finder *finder, const struct type_site *site,
		      const struct tf_answer *answer)
{
	struct site_sharing *sharing = type_site__sharing(site);
	struct unsampled_store store = { .site = *site };

	store.site.answer = *answer;
	store.site.count = (struct type_count){};
	store.site.type = type_profile__import(finder->profile, &store.site.answer);
	if (store.site.type != site->type || answer->global_address != site->answer.global_address)
		return;

	store.word = findnew_word(finder, &store.site);
	for (u32 i = 0; i < sharing->nr_stores; i++) {
		if (sharing->stores[i].word == store.word)
			return;
	}
	/* A store that has its share of samples needs no help. */
	if (4 * store.word->nr_stores < site->count.nr_samples)
		tf_arena__push(&finder->profile->arena, sharing->stores, sharing->nr_stores, store);
}

/*
 * A store waits in a buffer while the CPU goes on, so a timer seldom blames one.  But a
 * sample gives an object's address, and the code tells what else is done to that object.
 */
static void find_stores(struct word_finder *finder, const struct type_site *site)
{
	const struct tf_answer *answers;
	size_t count, at;

	if (site->count.nr_samples < SHARING_LEAST_PAIRS ||
	    site->answer.distance == TF_UNKNOWN_DISTANCE)
		return;

	typeflow__accesses(site->flow, site->answer.instruction, &answers, &count);
	at = tf_count_below(answers, count, sizeof(*answers), site->answer.instruction);
	for (size_t step = 0;
	     step < 2 * STORE_REACH && type_site__sharing(site)->nr_stores < MOST_STORES; step++) {
		size_t i = step % 2 ? at - 1 - step / 2 : at + step / 2;

		if (i < count && runs_with(&answers[i], &site->answer))
			add_store(finder, site, &answers[i]);
	}
}

static void count_sample(const struct logged_sample *sample, struct tf_table *instances)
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
		return;

	start = sample->address - sample->site->answer.distance;
	key = tf_hash__mix(sample->space ^ (uintptr_t)lineage, start);
	owner = tf_table__get(instances, key);
	start %= sample->site->type->profile->cacheline_size;
	lineage->start = !lineage->nr_located++ || lineage->start == start ? start : 0;
	accessor_set__add(&lineage->located_users, sample->accessor);
	lineage->nr_instances += !owner;
	lineage->is_shared |= owner && owner != own;
	tf_table__set(instances, key, own);
}

/* That no instance had two users means something only if instances were seen again and again. */
bool sharing_word__is_private(const struct sharing_word *word)
{
	const struct type_lineage *lineage = sampled_type__lineage(word->family);

	return !lineage->is_shared && lineage->located_users.count == lineage->users.count &&
	       lineage->nr_located >= SHOWS_PRIVACY + 2 * lineage->nr_instances;
}

void sharing_log__find_words(struct sharing_log *log, struct type_profile *profile)
{
	struct word_finder finder = { .profile = profile };
	struct tf_table instances = {};
	const struct sampled_type *type;
	const struct type_site *site;

	list_for_each_entry(type, &profile->types, node)
		note_holders(&finder, type->type);
	list_for_each_entry(type, &profile->types, node) {
		sampled_type__for_each_site(type, site)
			add_site(&finder, site);
	}
	for (u32 i = 0; sharing_log__is_parallel(log) && i < log->count; i++) {
		site = log->samples[i].site;
		if (!type_site__sharing(site)->nr_logged) {
			type_site__sharing(site)->is_own =
				site->answer.storage == TF_STORAGE_POINTER &&
				is_reached_from_own_data(&finder, site->answer.via);
			find_stores(&finder, site);
		}
		count_sample(&log->samples[i], &instances);
	}
	tf_table__exit(&instances);
	tf_table__exit(&finder.words);
	tf_table__exit(&finder.own_data);
}
