// SPDX-License-Identifier: GPL-2.0
/* Each function here tests one stall for the evidence that a remedy needs, and words the change. */
#include "util/type-profile/callers/via.h"
#include "util/type-views/common/allocating.h"
#include "subjects.h"

/* In instructions: a call or an inner loop; a round that a CPU does not look past; a miss. */
#define UNSEEN_WORK		50
#define LONG_ROUND		40
#define MISS_WORK		400
#define MOST_ROUNDS_AHEAD	16U
/* Several times what a TLB reaches with small pages. */
#define MANY_PAGES_BYTES	(32 << 20)
/* Huge pages end a sixth of the waiting, and can take 1 ns a byte more to fault in. */
#define LEAST_WAIT_NS_PER_BYTE	6
#define SMALL_NODE_BYTES	256

static u32 work_of(struct tf_work work)
{
	return work.instructions + UNSEEN_WORK * (work.calls + work.loops);
}

#define is_indirect(pattern) ((pattern)->kind == TF_PATTERN_INDIRECT)
#define is_short(stall) type_pattern__is_short_stream((stall)->pattern)
#define last_of(path) ((path)->members[(path)->depth - 1])
#define line_size(stall) ((stall)->site->dso->profile->cacheline_size)

/* A short stream waits for its first element, so what counts is how that is found. */
static const struct tf_pattern *pattern_of(const struct stall *stall)
{
	return is_short(stall) ? &stall->pattern->start : &stall->pattern->own;
}

static bool is_independent(const struct tf_pattern *pattern)
{
	return pattern->loop && (is_indirect(pattern) || pattern->kind == TF_PATTERN_RANDOM);
}

/* A path around the short stream itself is no round that waits. */
static u32 round_work(const struct stall *stall)
{
	const struct tf_pattern *pattern = pattern_of(stall);

	return work_of(pattern->round) +
	       (is_short(stall) && !pattern->round.loops ? UNSEEN_WORK : 0);
}

static bool overlaps(const struct stall *stall)
{
	return is_independent(pattern_of(stall)) && !tf_pattern__is_short(pattern_of(stall)) &&
	       round_work(stall) < LONG_ROUND;
}

/* A cursor that goes through strchr() moves alike, but has no nodes. */
static bool is_linked(const struct stall *stall)
{
	return stall->pattern->own.kind == TF_PATTERN_CHASE && stall->pattern->own.linked &&
	       tf_type__is_aggregate(stall->site->answer.type);
}

/* As in memcpy() or strcmp(), whose own loops say nothing of the type. */
static bool is_in_helper(const struct stall *stall)
{
	return type_site__sampled(stall->site)->type != stall->site->type;
}

/* A pointer is mostly compared with NULL, and a member that keeps changing is no key. */
static bool compares_key(const struct change *change, const struct stall *stall)
{
	const struct tf_path *path = stall->site->answer.path;
	const struct tf_type *key = path->depth ? tf_member__type(last_of(path)) : NULL;
	const struct type_site *site;

	if (!stall->operation->compares || is_in_helper(stall) || !key ||
	    key->kind != TF_KIND_INTEGER)
		return false;
	site_span__for_each(change->structure->diagnosis.sites, site) {
		if (site->answer.path == path && type_site__is_store(site) &&
		    20 * site->count.nr_samples > stall->site->count.nr_samples)
			return false;
	}
	return true;
}

static bool is_scan(const struct stall *stall)
{
	return !is_in_helper(stall) &&
	       type_pattern__scans(stall->pattern, stall->site->answer.type->size);
}

#define waiting_line(change) type_site__line((change)->stall->site, (change)->arena)

/* Sets the line to change.  Return: "f.c:12 in f()". */
static const char *change_code(struct change *change, struct typeflow *flow, u64 address)
{
	const struct tf_symbol *symbol = tf_image__symbol(typeflow__image(flow), address);
	const char *raw = symbol ? symbol->name : NULL;
	char *name = raw ? dso__demangle_sym(NULL, /*kmodule=*/0, raw) : NULL;
	struct source_line line = source_line__at(flow, address, name ?: raw, change->arena);

	free(name);
	change->flow = flow;
	change->source = line.place;
	return view_text(change->arena, "%s in %s()",
			 *line.place ? line.place : view_text(change->arena, "%#" PRIx64, address),
			 line.function);
}

/* Likewise.  Return: " (f.h:12)", or "". */
static const char *change_declaration(struct change *change, const struct tf_type *type,
				      const struct tf_member *member)
{
	change->type = type;
	change->source = declaration_line(member ? member->owner : type, member, change->arena);
	return *change->source ? view_text(change->arena, " (%s)", change->source) : "";
}

/* Likewise.  Return: " (allocated at f.c:12)", or "". */
static const char *change_allocation(struct change *change)
{
	struct source_lines lines;

	site_span__allocating_lines(change->structure->diagnosis.sites, &lines, change->arena);
	if (!lines.count)
		return "";
	change->source = lines.lines->place;
	return view_text(change->arena, " (allocated at %s)",
			 source_lines__text(&lines, 2, change->arena));
}

static bool offer(struct change *change, double gain, const char *text)
{
	change->gain = gain;
	change->text = text;
	return true;
}

#define offer(change, gain, ...) offer(change, gain, view_text((change)->arena, __VA_ARGS__))

static bool keeps_to_one_array(struct typeflow *flow, const struct tf_answer *access)
{
	struct tf_query query = { access->instruction, false };
	struct tf_pattern_trace trace;

	typeflow__pattern(flow, query, access, /*of_start=*/false, &trace);
	if (trace.pattern.kind == TF_PATTERN_STREAM)
		typeflow__pattern(flow, query, access, /*of_start=*/true, &trace);
	return trace.pattern.kind <= TF_PATTERN_STREAM || trace.pattern.kind == TF_PATTERN_ARGUMENT;
}

/* A loop that stores into the array that it reads is working off a queue.  Return: that store. */
static const struct tf_answer *find_enqueue(const struct tf_pattern *pattern)
{
	const struct tf_answer *answers, *load = NULL;
	size_t count;

	if (!pattern->stream_load)
		return NULL;
	typeflow__accesses(pattern->flow, pattern->stream_load, &answers, &count);
	for (size_t i = 0; i < count; i++)
		load = answers[i].instruction == pattern->stream_load ? &answers[i] : load;
	if (!load || !load->via || (!load->via->type && !load->via->variable))
		return NULL;
	for (const struct tf_answer *store = answers; store != answers + count; store++) {
		if ((store->flags & TF_ANSWER_STORE) && store->via == load->via &&
		    store->type == load->type && store->stride &&
		    store->loop_depth >= load->loop_depth &&
		    keeps_to_one_array(pattern->flow, load) &&
		    keeps_to_one_array(pattern->flow, store))
			return store;
	}
	return NULL;
}

static bool prefetch_in_loop(struct change *change, const struct tf_pattern *pattern,
			     const char *what)
{
	u32 ahead = min(MISS_WORK / round_work(change->stall) + 3, MOST_ROUNDS_AHEAD);
	/* The line of a short stream is in the inner loop, which is not meant. */
	bool is_outer = is_short(change->stall) &&
			pattern->instruction == change->stall->pattern->own.instruction;
	const char *queue, *loop =
		change_code(change, pattern->flow, is_outer ? pattern->loop : pattern->instruction);
	const struct tf_answer *store = find_enqueue(pattern);

	if (!store)
		return offer(change, pattern->trips ? 0.5 : 0.25,
			     "in the %sloop at %s, prefetch %s, %u iterations early%s",
			     is_outer ? "outer " : "", loop, what,
			     pattern->trips ? min(ahead, pattern->trips / 2) : ahead,
			     pattern->trips ? "" : " (if it runs for many more than that)");

	/* What is far ahead in a short queue has not been put there yet. */
	queue = tf_via__name(store->via, change->arena);
	return offer(change, 0.5,
		"at %s, where an entry is added to %s, prefetch %s for it (if that queue grows long: %u entries ahead, in the loop that reads it)",
		change_code(change, pattern->flow, store->instruction), queue, what, ahead);
}

static bool fetch_early(struct change *change)
{
	const struct stall *stall = change->stall;
	const struct tf_pattern *pattern = pattern_of(stall);
	const char *what;

	if (!(stall->site->answer.flags & TF_ANSWER_LOAD) ||
	    stall__why_no_prefetch(stall, change->arena))
		return false;
	what = view_text(change->arena, "the %s%s that %s will read",
			 is_short(stall) ? "first " : "", stall->site->type->title,
			 waiting_line(change));

	if (is_indirect(pattern) && pattern->loop)
		return prefetch_in_loop(change, pattern, what);
	/* A CPU reaches a list's next node by itself, but not the child that is yet to be chosen. */
	return is_linked(stall) &&
	       work_of(pattern->round) >= (pattern->branches ? LONG_ROUND : MISS_WORK / 2) &&
	       offer(change, 0.35,
		     "at the top of the loop at %s, prefetch %s: one of them is %s next",
		     change_code(change, pattern->flow, pattern->instruction),
		     pattern->branches ? "the node's children" : "the nodes that follow", what);
}

const char *stall__why_no_prefetch(const struct stall *stall, struct tf_arena *arena)
{
	const struct tf_pattern *pattern = pattern_of(stall);

	if (stall->operation->prefetches)
		return "its function prefetches already";
	if (overlaps(stall))
		return "the loop's rounds can be so short that the CPU overlaps their misses by itself";
	if (is_independent(pattern) && tf_pattern__is_short(pattern))
		return view_text(arena, "a loop of about %u round%s is too short to prefetch in",
				 pattern->trips, plural(pattern->trips));
	return NULL;
}

/* The member of another type that points straight at the object that is first touched, or NULL. */
static const struct tf_member *pointer_to(const struct stall *stall)
{
	const struct tf_answer *answer = &stall->site->answer;
	const struct tf_via *via = answer->via;
	const struct tf_member *member;
	const struct tf_type *type;

	if (!via || !via->type || !via->direct || !via->path->depth ||
	    !stall->pattern->first_touch ||
	    tf_type__identity(via->type) == stall->site->type->identity)
		return NULL;
	member = last_of(via->path);
	type = tf_member__type(member);
	if (!type || type->kind != TF_KIND_POINTER)
		return member;
	type = tf_type__target(type);
	return type && tf_type__identity(type) == stall->site->type->identity ? member : NULL;
}

static bool cache_key(struct change *change)
{
	const struct stall *stall = change->stall;
	const struct tf_answer *answer = &stall->site->answer;
	const struct tf_member *pointer = pointer_to(stall);

	if (!pointer || !compares_key(change, stall) || !pattern_of(stall)->loop ||
	    (answer->flags & TF_ANSWER_FLOATING))
		return false;
	return offer(change, 0.55,
		"keep a copy of `%s` next to `%s`%s, and compare that at %s before going to the %s",
		answer->path->text, answer->via->path->text,
		change_declaration(change, answer->via->type, pointer), waiting_line(change),
		stall->site->type->title);
}

/* Objects that other members lead to as well are not their owner's alone. */
static bool has_one_owner(const struct change *change)
{
	const struct type_site *site, *waiting = change->stall->site;
	u64 others = 0;

	site_span__for_each(change->structure->diagnosis.sites, site) {
		if (site->answer.via && site->answer.via->type &&
		    type_site__cmp_vias(site, waiting))
			others += site->count.period;
	}
	return 10 * others < change->structure->diagnosis.count.period;
}

static bool embed(struct change *change)
{
	const struct stall *stall = change->stall;
	const struct tf_answer *answer = &stall->site->answer;
	const struct tf_member *pointer = pointer_to(stall);
	bool is_array = is_short(stall) || !tf_type__is_aggregate(answer->type);
	const char *name = stall->site->type->title, *place;
	u32 count = 0;
	const struct tf_member *members =
		tf_type__is_aggregate(answer->type) ? tf_type__members(answer->type, &count) : NULL;

	/* With a flexible array, it is larger than it seems. */
	if (count && !members[count - 1].size && !is_array)
		return false;
	if (!pointer || overlaps(stall) || is_linked(stall) ||
	    pattern_of(stall)->kind < TF_PATTERN_STREAM ||
	    answer->type->size > line_size(stall) ||
	    (answer->stride && !is_short(stall) && !is_in_helper(stall)) ||
	    (!is_array && !has_one_owner(change)) || is_scan(stall))
		return false;
	place = change_declaration(change, answer->via->type, pointer);
	if (is_array)
		return offer(change, 0.35,
			"if the %s behind `%s`%s are few and not shared, keep them in the struct itself, and on the heap only when they do not fit",
			name, answer->via->path->text, place);
	return offer(change, 0.5,
		"if each has a %s of its own, make `%s`%s that struct (%d bytes) and not a pointer to it",
		name, answer->via->path->text, place, (int)answer->type->size);
}

/* Such a walk stays on a page for a while, and could become a stream. */
static bool walks_in_order(const struct stall *stall)
{
	return 2 * (u64)llabs(type_site__footprint(stall->site)->drift) >=
	       stall->site->count.nr_samples;
}

static bool pool(struct change *change)
{
	const struct stall *stall = change->stall;
	const struct working_set *set = &change->structure->diagnosis.working_set;

	if (!is_linked(stall) || !walks_in_order(stall) ||
	    stall->site->answer.type->size > SMALL_NODE_BYTES ||
	    !set->line_bytes || 3 * set->line_bytes > set->bytes)
		return false;
	return offer(change, 0.4,
		"other data lies between these nodes%s: take them from large blocks that hold nothing else",
		change_allocation(change));
}

/* Whether @path leads through a library's container, or into one of its nodes, and no further. */
static bool is_generic(const struct tf_type *type, const struct tf_path *path)
{
	return !tf_type__own_depth(type, path->members, path->depth);
}

static bool flatten(struct change *change)
{
	const struct diagnosis *diagnosis = &change->structure->diagnosis;
	const struct tf_pattern *pattern = &change->stall->pattern->own;
	const struct tf_answer *answer = &change->stall->site->answer;
	const struct tf_via *via = answer->via;
	const char *loop;

	if (via && via->through_nodes && (answer->type->flags & (TF_TYPE_CXX | TF_TYPE_RUST)) &&
	    is_generic(answer->type, answer->path)) {
		if (via->type ? is_generic(via->type, via->path) : !via->variable)
			return false;
		return offer(change, 0.45,
			"%s%s has a node for each element: use a container that keeps them side by side (open addressing, a B-tree or a vector)",
			tf_via__name(via, change->arena),
			via->type ? change_declaration(change, via->type, last_of(via->path)) : "");
	}
	if (!is_linked(change->stall) || pattern->branches || !answer->path->depth ||
	    work_of(pattern->round) >= MISS_WORK / 2)
		return false;

	loop = change_code(change, pattern->flow, pattern->loop ?: pattern->instruction);
	for (size_t i = 0; i < diagnosis->nr_stalls; i++) {
		const struct stall *stall = &diagnosis->stalls[i];

		if (stall->pattern->own.loop == pattern->loop && compares_key(change, stall))
			return offer(change, 0.3,
				"the loop around %s searches a chain node by node: give its hash table more buckets or, if it is a plain list, index it by `%s`",
				loop, stall->site->answer.path->text);
	}
	return offer(change, 0.18,
		"the loop around %s finds each node from the one before: if it searches, make the chain shorter (more buckets, or an index); else keep the nodes in an array",
		loop);
}

/* Nodes get huge pages only along with all the heap, whose other pages may just cost. */
static bool repays_whole_heap(const struct diagnosis *diagnosis)
{
	const struct type_totals *totals = type_profile__totals((*diagnosis->sites.sites)->evsel);
	double part = diagnosis->waiting_percent / 100;

	return part > 2.0 / 3 ||
	       (part > 0.25 && part * (totals->last_time - totals->first_time) >
			       LEAST_WAIT_NS_PER_BYTE * diagnosis->working_set.bytes);
}

static bool huge_pages(struct change *change)
{
	const struct stall *stall = change->stall;
	const struct tf_pattern *pattern = pattern_of(stall);

	/* The kernel maps its own memory with them already. */
	if (stall->working_set.bytes < MANY_PAGES_BYTES || dso__kernel(stall->site->dso->dso) ||
	    walks_in_order(stall) ||
	    !(pattern->kind == TF_PATTERN_CHASE || pattern->kind == TF_PATTERN_RANDOM ||
	      (is_indirect(pattern) && !overlaps(stall))))
		return false;
	if (stall->site->answer.stride && !is_short(stall) && !is_in_helper(stall) &&
	    !is_linked(stall))
		return offer(change, 0.15,
			"unless it has huge pages already, call madvise(MADV_HUGEPAGE) on the array of %s%s before it is filled",
			data_structure__name(change->structure, change->arena),
			change_allocation(change));
	return tf_type__is_aggregate(stall->site->answer.type) &&
	       repays_whole_heap(&change->structure->diagnosis) &&
	       offer(change, 0.15,
		     "unless the heap has huge pages already, run with GLIBC_TUNABLES=glibc.malloc.hugetlb=1, or have the allocator call madvise(MADV_HUGEPAGE)");
}

enum width { NOT_64_BITS, WIDE, UNSEEN, NARROW, NR_WIDTHS };

/* Of the values that samples have loaded from @member. */
static enum width width_of(const struct change *change, const struct tf_member *member)
{
	const struct tf_type *type = tf_member__type(member);
	u64 nr_values = 0, magnitude = 0;
	const struct type_site *site;

	if (!type || type->kind != TF_KIND_INTEGER || type->size != 8 || member->bit_size)
		return NOT_64_BITS;
	site_span__for_each(change->structure->diagnosis.sites, site) {
		if (!site->answer.path->depth || site->answer.path->members[0] != member)
			continue;
		nr_values += type_site__footprint(site)->nr_values;
		magnitude |= type_site__footprint(site)->magnitude;
	}
	return !nr_values ? UNSEEN : magnitude > INT32_MAX ? WIDE : NARROW;
}

static bool narrow(struct change *change)
{
	const struct tf_type *type = change->stall->site->answer.type;
	u32 count = 0, counts[NR_WIDTHS] = {}, nr_narrowed;
	const struct tf_member *members =
		type->kind == TF_KIND_STRUCT ? tf_type__members(type, &count) : NULL;
	const char *names[NR_WIDTHS] = { "", "", "", "" };

	if (!count || !is_scan(change->stall))
		return false;
	for (u32 i = 0; i < count; i++) {
		enum width width = width_of(change, &members[i]);

		counts[width]++;
		names[width] =
			view_text(change->arena, "%s`%s`%s, ", names[width], members[i].name ?: "",
				  width == UNSEEN ? " (no value was sampled)" : "");
	}
	/* A member that no sample shows is taken to be like those that were seen. */
	nr_narrowed = counts[NARROW] + (counts[WIDE] ? 0 : counts[UNSEEN]);
	return 4 * nr_narrowed * sizeof(u32) >= type->size &&
	       offer(change, 0.25,
		     "use 32 bits for %s%sif their values always fit%s: about %u bytes, not %u",
		     names[NARROW], counts[WIDE] ? "" : names[UNSEEN],
		     change_declaration(change, type, NULL), (u32)type->size - 4 * nr_narrowed,
		     (u32)type->size);
}

/* A scan fetches every line of a small struct, in whichever order. */
static bool reorder(struct change *change)
{
	const struct stall *stall = change->stall;

	change->gain = 0.3;
	return is_scan(stall) ? stall->site->answer.type->size > line_size(stall) :
				!stall->pattern->first_touch;
}

static bool shrink_or_split(struct change *change)
{
	change->gain = 0.45;
	return is_scan(change->stall);
}

bool change__init(struct change *change, enum advice_kind kind)
{
	static bool (*const remedies[ADVICE_NR_KINDS])(struct change *) = {
		[ADVICE_REORDER] = reorder, [ADVICE_SHRINK] = shrink_or_split,
		[ADVICE_SPLIT] = shrink_or_split, [ADVICE_PREFETCH] = fetch_early,
		[ADVICE_POOL] = pool, [ADVICE_EMBED] = embed, [ADVICE_CACHE_KEY] = cache_key,
		[ADVICE_HUGE_PAGES] = huge_pages, [ADVICE_NARROW] = narrow,
		[ADVICE_CONTAINER] = flatten,
	};

	change->text = change->source = "";
	return remedies[kind] && remedies[kind](change);
}

bool change__init_per_thread(struct change *change, const struct sharing_finding *contention)
{
	const struct type_site *site, *store = contention->sides[0].store;
	u64 all = 0, adds = 0;

	if (contention->is_false || !contention->certain || !store)
		return false;
	sampled_type__for_each_site(store->type, site) {
		const struct tf_operation *operation = type_site__footprint(site)->operation;

		if (site->answer.path != store->answer.path ||
		    (!store->answer.path->depth && type_site__cmp_vias(site, store)))
			continue;
		all += site->count.nr_samples;
		adds += operation && operation->adds ? site->count.nr_samples : 0;
	}
	return 20 * adds > 19 * all &&
	       offer(change, 0.9,
		     "give each %s a `%s` of its own, in a cache line of its own, for %s to add to; sum them where it is read",
		     dso__kernel(store->dso->dso) ? "CPU" : "thread", contention->sides[0].name,
		     change_code(change, store->flow, store->answer.instruction));
}
