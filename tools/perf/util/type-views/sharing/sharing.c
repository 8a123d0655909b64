// SPDX-License-Identifier: GPL-2.0
/*
 * Finds false and true sharing.  Accesses are sorted into cache lines, and
 * within a line into cells, one for each piece of data.  Two cells are
 * contended if one accessor writes the first while another uses the second.
 *
 * This is done twice: for real lines where addresses are known, which is
 * certain, and for the lines of each type, which only shows what is possible.
 */
#include <errno.h>
#include <linux/kernel.h>
#include <stdint.h>
#include <string.h>

#include "util/hashmap.h"
#include "util/type-profile/addresses/address.h"
#include "util/type-views/common/members.h"
#include "sharing.h"
#include "stores.h"

/* Only the hottest are paired, which keeps the work linear in the samples. */
#define MOST_CELLS	32UL
#define MOST_USERS	32UL
/* Any two CPUs that run the same code "possibly" share, so below this part it is noise. */
#define NEGLIGIBLE_PART	500
/*
 * Threads that contend have their samples in a line by turns.  One that takes over freed
 * memory meets the last owner only once, and so in less than this part of its samples.
 */
#define MEETING_PART	24
#define LEAST_MEETINGS	3

/* An access, and where this pass puts it. */
struct placed_access {
	const struct data_access *access;
	struct address_space space;
	const struct sampled_type *type;	/* NULL for real lines */
	uintptr_t variable;
	u64 line;
	u64 position;
};

/* One accessor's loads from a cell, or its stores. */
struct user {
	struct time_span time;
	u64 nr_samples;
	double percent;
	u64 nr_meetings;
	u64 nr_hitm;
	u32 accessor;
	bool implied;
	bool untimed;
	bool writes;
	bool contends;
};

struct cell {
	const struct placed_access *place;
	const char *name;
	struct user *users;
	size_t nr_users;
	u64 nr_samples;
	u64 size;
	u32 bit;
	bool written;
};

struct finder {
	struct type_sharing *sharing;
	struct tf_arena *arena;
	struct tf_arena line_arena;
	struct hashmap findings;
	u64 nr_lines;
	u32 line_size;
	bool certain;
};

static const struct tf_answer *answer_of(const struct placed_access *place)
{
	return &place->access->site->answer;
}

static uintptr_t global_of(const struct placed_access *place)
{
	return (uintptr_t)place->access->site->global;
}

static int compare_lines(const struct placed_access *a, const struct placed_access *b)
{
	return address_space__compare(&a->space, &b->space) ?:
	       compare_values((uintptr_t)a->type, (uintptr_t)b->type) ?:
	       compare_values(a->variable, b->variable) ?: compare_values(a->line, b->line);
}

static int compare_cells(const struct placed_access *a, const struct placed_access *b)
{
	int order = compare_lines(a, b) ?: compare_values(a->position, b->position) ?:
		    compare_values((uintptr_t)answer_of(a)->path, (uintptr_t)answer_of(b)->path);

	if (order || !a->type)
		return order;
	return compare_values(global_of(a), global_of(b)) ?:
	       compare_values(a->access->located, b->access->located);
}

static int by_user(const void *left, const void *right)
{
	const struct placed_access *a = left, *b = right;

	return compare_cells(a, b) ?: compare_values(a->access->accessor, b->access->accessor) ?:
	       compare_values(type_site__is_store(a->access->site),
			      type_site__is_store(b->access->site)) ?:
	       compare_values(a->access->implied, b->access->implied);
}

static int by_hottest_user(const void *left, const void *right)
{
	const struct user *a = left, *b = right;

	return compare_values(b->nr_samples, a->nr_samples) ?:
	       compare_values(a->accessor, b->accessor);
}

static int by_hottest_cell(const void *left, const void *right)
{
	const struct cell *a = left, *b = right;

	return compare_values(b->nr_samples, a->nr_samples) ?: compare_cells(a->place, b->place);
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

static size_t hash_finding(long key, void *context __maybe_unused)
{
	const struct sharing_finding *finding = (void *)key;

	return str_hash(finding->sides[0].name) * 31 + str_hash(finding->sides[1].name);
}

static bool is_same_side(const struct sharing_side *a, const struct sharing_side *b)
{
	return a->site->type == b->site->type && !strcmp(a->name, b->name);
}

static bool is_same_finding(long left, long right, void *context __maybe_unused)
{
	const struct sharing_finding *a = (void *)left, *b = (void *)right;

	return a->is_false == b->is_false && a->certain == b->certain &&
	       is_same_side(&a->sides[0], &b->sides[0]) && is_same_side(&a->sides[1], &b->sides[1]);
}

static struct sharing_finding *find_or_add(struct finder *finder, const struct sharing_finding *key)
{
	struct type_sharing *sharing = finder->sharing;
	struct sharing_finding *finding, **entry;

	if (hashmap__find(&finder->findings, key, &finding))
		return finding;

	finding = tf_arena__dup(finder->arena, key, sizeof(*key));
	entry = tf_arena__append(finder->arena, sharing->findings, sharing->nr_findings);
	if (!finding || !entry)
		return NULL;
	for (int i = 0; i < 2; i++)
		finding->sides[i].name = view_text(finder->arena, "%s", key->sides[i].name);
	*entry = finding;
	return hashmap__add(&finder->findings, finding, finding) ? NULL : finding;
}

static void count_cell(struct sharing_finding *finding, struct sharing_side *side,
		       struct cell *cell)
{
	for (size_t i = 0; i < cell->nr_users; i++) {
		const struct user *user = &cell->users[i];

		if (!user->contends)
			continue;
		accessor_set__add(user->writes ? &side->writers : &side->readers, user->accessor);
		side->implied |= user->implied;
		if (!(finding->counted_cells & cell->bit) && !user->implied) {
			finding->percent += user->percent;
			side->nr_samples += user->nr_samples;
			finding->nr_hitm += user->nr_hitm;
		}
	}
	finding->counted_cells |= cell->bit;
}

static int record(struct finder *finder, struct cell *a, struct cell *b, bool is_false)
{
	bool swapped = (compare_values(answer_of(a->place)->offset, answer_of(b->place)->offset) ?:
			strcmp(a->name, b->name)) > 0;
	struct cell *cells[] = { swapped ? b : a, swapped ? a : b };
	struct sharing_finding *finding, key = {
		.line = a->place->line * finder->line_size,
		.distance = cells[1]->place->position - cells[0]->place->position,
		.is_false = is_false,
		.certain = finder->certain,
	};

	for (int i = 0; i < 2; i++) {
		key.sides[i].site = cells[i]->place->access->site;
		key.sides[i].name = cells[i]->name;
	}
	finding = find_or_add(finder, &key);
	if (!finding)
		return -ENOMEM;

	if (finding->last_line != finder->nr_lines) {
		finding->last_line = finder->nr_lines;
		finding->counted_cells = 0;
		finding->nr_lines++;
	}
	count_cell(finding, &finding->sides[0], cells[0]);
	count_cell(finding, &finding->sides[is_same_side(&key.sides[0], &key.sides[1]) ? 0 : 1],
		   cells[1]);
	return 0;
}

static bool take_turns(const struct user *a, const struct user *b)
{
	const struct user *rarer = a->nr_samples < b->nr_samples ? a : b;
	u64 nr_meetings = min(a->nr_meetings, b->nr_meetings);

	if (!time_span__may_overlap(a->time, b->time))
		return false;
	/* An unsampled store may be in another line, and so has met nobody in its own. */
	if (a->implied || b->implied)
		return a->time.first <= b->time.last && b->time.first <= a->time.last &&
		       rarer->nr_samples >= LEAST_MEETINGS;
	if (a->nr_hitm || b->nr_hitm || (a->untimed && b->untimed))
		return true;
	return nr_meetings >= LEAST_MEETINGS && nr_meetings * MEETING_PART >= rarer->nr_samples;
}

/* Marks the users of either cell that get in the way of a user of the other. */
static bool mark_contenders(struct cell *a, struct cell *b)
{
	bool found = false;

	for (size_t i = 0; i < a->nr_users; i++)
		a->users[i].contends = false;
	for (size_t j = 0; j < b->nr_users; j++)
		b->users[j].contends = false;

	for (size_t i = 0; i < a->nr_users; i++) {
		for (size_t j = 0; j < b->nr_users; j++) {
			struct user *one = &a->users[i], *other = &b->users[j];

			if (one->accessor == other->accessor || !(one->writes || other->writes) ||
			    !take_turns(one, other))
				continue;
			one->contends = true;
			other->contends = true;
			found = true;
		}
	}
	return found;
}

static bool has_all_accessors_of(const struct cell *a, const struct cell *b)
{
	for (size_t j = 0; j < b->nr_users; j++) {
		size_t i = 0;

		while (i < a->nr_users && a->users[i].accessor != b->users[j].accessor)
			i++;
		if (i == a->nr_users)
			return false;
	}
	return true;
}

static bool is_bit_field(const struct tf_path *path)
{
	return path->depth && path->members[path->depth - 1]->bit_size;
}

static bool are_distinct_data(const struct cell *a, const struct cell *b)
{
	const struct tf_path *a_path = answer_of(a->place)->path;
	const struct tf_path *b_path = answer_of(b->place)->path;

	if (a_path != b_path && is_bit_field(a_path) && is_bit_field(b_path))
		return true;
	return a->place->position + a->size <= b->place->position ||
	       b->place->position + b->size <= a->place->position;
}

/* Without addresses: could these two lie in one line of one object? */
static bool may_meet(const struct finder *finder, const struct cell *a, const struct cell *b)
{
	uintptr_t a_global = global_of(a->place), b_global = global_of(b->place);

	if ((a->place->access->located && b->place->access->located) ||
	    (a_global && b_global && a_global != b_global))
		return false;

	/* Element 0 stands for all, so nothing is known of a long array's neighbours. */
	return a == b || (path_array_size(answer_of(a->place)->path) <= finder->line_size &&
			  path_array_size(answer_of(b->place)->path) <= finder->line_size);
}

/* Threads that write into one array mostly do so in elements of their own. */
static bool may_be_neighbours(const struct finder *finder, const struct cell *cell)
{
	const struct type_site *site = cell->place->access->site;
	const struct tf_path *path = site->answer.path;
	u64 stride = site->answer.type->size;

	for (u32 i = 0; i < path->depth; i++) {
		const struct tf_type *type = tf_member__type(path->members[i]);

		if (type && type->kind == TF_KIND_ARRAY && tf_type__target(type))
			stride = tf_type__target(type)->size;
	}
	return !finder->certain && type_site__array_size(site) && stride < finder->line_size;
}

static int examine_pair(struct finder *finder, struct cell *a, struct cell *b)
{
	bool distinct = are_distinct_data(a, b);

	if ((!a->written && !b->written) || (!finder->certain && !may_meet(finder, a, b)))
		return 0;

	/* Moving apart what the same accessors all write would only make two contended lines. */
	if (distinct && a->written && b->written && has_all_accessors_of(a, b) &&
	    has_all_accessors_of(b, a))
		return 0;

	if (!mark_contenders(a, b))
		return 0;
	return record(finder, a, b, distinct || may_be_neighbours(finder, a));
}

static int add_to_cell(struct cell *cell, const struct placed_access *place, bool new_user,
		       struct tf_arena *arena)
{
	const struct data_access *access = place->access;
	struct user *user;

	if (new_user && !tf_arena__append(arena, cell->users, cell->nr_users))
		return -ENOMEM;

	user = &cell->users[cell->nr_users - 1];
	user->accessor = access->accessor;
	user->writes = type_site__is_store(access->site);
	user->implied = access->implied;
	user->untimed = !access->located || access->space.file || !access->time.last;
	user->nr_samples += access->nr_samples;
	user->nr_meetings += access->nr_meetings;
	user->percent += access->percent;
	user->nr_hitm += access->nr_hitm;
	time_span__extend(&user->time, access->time);

	/* A global's name says more than a pointer's. */
	if (!cell->place || global_of(place))
		cell->place = place;
	cell->nr_samples += access->nr_samples;
	cell->written |= user->writes;
	cell->size = max_t(u64, cell->size, (answer_of(place)->size ?: 1));
	return 0;
}

static int examine_line(struct finder *finder, const struct placed_access *places, size_t count)
{
	struct tf_arena *arena = &finder->line_arena;
	struct cell *cells = NULL;
	size_t nr_cells = 0;
	int err = 0;

	tf_arena__reset(arena);
	finder->nr_lines++;
	for (size_t i = 0; i < count; i++) {
		if ((!i || compare_cells(&places[i - 1], &places[i])) &&
		    !tf_arena__append(arena, cells, nr_cells))
			return -ENOMEM;
		if (add_to_cell(&cells[nr_cells - 1], &places[i],
				!i || by_user(&places[i - 1], &places[i]), arena))
			return -ENOMEM;
	}

	sort_array(cells, nr_cells, by_hottest_cell);
	for (size_t i = 0; i < nr_cells && i < MOST_CELLS; i++) {
		struct cell *cell = &cells[i];

		sort_array(cell->users, cell->nr_users, by_hottest_user);
		cell->nr_users = min_t(size_t, cell->nr_users, MOST_USERS);
		cell->bit = 1U << i;
		cell->name = type_site__data_name(cell->place->access->site, arena);
		for (size_t j = 0; j <= i; j++)
			err = err ?: examine_pair(finder, &cells[j], cell);
	}
	return arena->exhausted ? -ENOMEM : err;
}

static bool place_access(const struct finder *finder, const struct data_access *access,
			 struct placed_access *place)
{
	const struct tf_answer *answer = &access->site->answer;

	*place = (struct placed_access){ .access = access };
	if (finder->certain) {
		place->space = access->space;
		place->position = access->address;
	} else {
		place->space.owner = access->process;
		place->type = access->site->type;
		place->variable = tf_type__is_aggregate(answer->type) ? 0 : global_of(place);
		place->position = answer->offset;
	}
	place->line = place->position / finder->line_size;

	if (finder->certain)
		return access->located;
	/* Where there are addresses, they would have shown it. */
	if (access->implied || evsel__gives_addresses(access->site->evsel))
		return false;
	/* That two threads use some long through some pointers says nothing. */
	return tf_type__is_aggregate(answer->type) || place->variable;
}

static int examine_lines(struct finder *finder, const struct access_list *list,
			 struct placed_access *places)
{
	size_t count = 0, end;

	for (size_t i = 0; i < list->count; i++)
		count += place_access(finder, &list->accesses[i], &places[count]);
	sort_array(places, count, by_user);

	for (size_t first = 0; first < count; first = end) {
		bool shared = false;

		end = first;
		while (end < count && !compare_lines(&places[first], &places[end]))
			shared |= places[end++].access->accessor != places[first].access->accessor;
		if (shared && examine_line(finder, &places[first], end - first))
			return -ENOMEM;
	}
	return 0;
}

/* A line moves between accessors no more often than the rarer side uses it. */
static u64 severity(const struct sharing_finding *finding)
{
	u64 first = finding->sides[0].nr_samples, second = finding->sides[1].nr_samples;

	return first && second ? 2 * min(first, second) : first + second;
}

static int by_falling_severity(const void *left, const void *right)
{
	const struct sharing_finding *const *a = left, *const *b = right;

	return compare_values((*b)->certain, (*a)->certain) ?:
	       ((*a)->certain ? compare_values((*b)->percent, (*a)->percent) :
				compare_values(severity(*b), severity(*a))) ?:
	       strcmp((*a)->sides[0].name, (*b)->sides[0].name) ?:
	       strcmp((*a)->sides[1].name, (*b)->sides[1].name);
}

static int find_all(struct finder *finder, struct tf_arena *scratch)
{
	struct access_list list = {};
	const struct sampled_type *type;
	struct placed_access *places;
	u64 nr_samples = 0;

	if (access_list__add(&list, NULL, scratch) ||
	    access_list__add_unsampled_stores(&list, scratch, finder->arena))
		return -ENOMEM;
	list_for_each_entry(type, &type_profile.types, node)
		nr_samples += type->count.nr_samples;
	finder->sharing->least_samples = nr_samples / NEGLIGIBLE_PART;
	places = tf_arena__array(scratch, list.count, sizeof(*places));
	if (!places || examine_lines(finder, &list, places))
		return -ENOMEM;

	finder->certain = true;
	return examine_lines(finder, &list, places);
}

int type_sharing__init(struct type_sharing *sharing, struct tf_arena *arena)
{
	struct finder finder = {
		.sharing = sharing,
		.arena = arena,
		.line_size = type_profile__cacheline_size(),
	};
	struct tf_arena scratch = {};
	int err;

	*sharing = (struct type_sharing){};
	hashmap__init(&finder.findings, hash_finding, is_same_finding, NULL);
	err = find_all(&finder, &scratch);
	hashmap__clear(&finder.findings);
	tf_arena__exit(&finder.line_arena);
	tf_arena__exit(&scratch);
	if (err || arena->exhausted)
		return -ENOMEM;

	for (size_t i = 0; i < sharing->nr_findings; i++) {
		struct sharing_finding *finding = sharing->findings[i];

		finding->negligible = severity(finding) < sharing->least_samples &&
				      (!finding->certain || finding->percent * NEGLIGIBLE_PART < 100);
	}
	sort_array(sharing->findings, sharing->nr_findings, by_falling_severity);
	return 0;
}
