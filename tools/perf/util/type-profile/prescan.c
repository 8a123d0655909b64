// SPDX-License-Identifier: GPL-2.0
/*
 * The engine is much faster if it knows all its questions at once.  So scan the
 * recording for the sampled addresses of each process, and submit those of a
 * map when its first sample is processed: only then is it known what is mapped
 * there.  Of a pipe or a compressed file, only the samples are known that wait to be
 * put in order.  The engine is also told how many samples each address has, from which it
 * learns the way that led into a join.  All of this may be incomplete or wrong.
 */
#include <poll.h>
#include <sys/stat.h>

#include "util/data.h"
#include "util/intlist.h"
#include "util/machine.h"
#include "util/maps.h"
#include "util/symbol_conf.h"
#include "util/thread.h"
#include "util/tool.h"
#include "analysis.h"

/* Bounds the memory; a kernel has half a million instructions that access memory. */
#define MAX_SAMPLED_IPS	(1 << 22)
#define MAX_WAITING_BYTES	(64 << 20)
/* A pipe that is silent for so long comes from a recording that is still being made. */
#define SILENCE_MS	10
/* In place of a pid. */
#define KERNEL_SPACE	(1ULL << 32)

struct sampled_ip {
	u64 ip;
	bool late;
	bool submitted;
};

/* What will be sampled in one process, or in the kernel. */
struct space {
	struct sampled_ip *samples;
	size_t count;
	bool sorted;
};

/* @seen counts the samples by hash_of().  @skid is that of @evsel, the last sample's. */
struct type_prescan {
	struct perf_session *session;
	struct tf_table spaces;
	struct tf_table seen;
	struct tf_arena arena;
	struct evsel *evsel;
	enum type_skid skid;
	u64 scanned_flush;
	bool scanned;
	bool takes_all;
};

/* Return: false for a guest's sample and its like. */
static bool space_key(u8 cpumode, u32 pid, u64 *key)
{
	*key = cpumode == PERF_RECORD_MISC_KERNEL ? KERNEL_SPACE : pid;
	return cpumode == PERF_RECORD_MISC_KERNEL || cpumode == PERF_RECORD_MISC_USER;
}

static void add_sample(struct type_prescan *prescan, u64 key, u64 ip, bool late)
{
	struct space *space = tf_table__pointer(&prescan->spaces, key);

	if (!space) {
		space = tf_arena__alloc(&prescan->arena, sizeof(*space));
		tf_table__set(&prescan->spaces, key, (uintptr_t)space);
	}
	tf_arena__push(&prescan->arena, space->samples, space->count,
		       (struct sampled_ip){ ip, late, false });
	space->sorted = false;
}

static u64 hash_of(u64 space, u64 ip, bool late)
{
	return tf_hash__mix(tf_hash__mix(late, space), ip);
}

static bool is_filtered(struct intlist *wanted, u32 id)
{
	return wanted && !intlist__has_entry(wanted, id);
}

/* Only the first fields are wanted, which lie at fixed places.  Return: whether to go on. */
static bool scan_sample(struct type_prescan *prescan, union perf_event *event)
{
	struct evsel *evsel = event->header.type != PERF_RECORD_SAMPLE ? NULL :
			      evlist__event2evsel(prescan->session->evlist, event);
	u64 recorded = evsel ? evsel->core.attr.sample_type : 0, key, hash, count;
	const __u64 *field = event->sample.array + !!(recorded & PERF_SAMPLE_IDENTIFIER);
	const u32 *ids = (const u32 *)&field[1];
	bool late;

	if (!(recorded & PERF_SAMPLE_IP) || !(recorded & PERF_SAMPLE_TID) ||
	    (void *)(field + 2) > (void *)event + event->header.size ||
	    !space_key(event->header.misc & PERF_RECORD_MISC_CPUMODE_MASK, ids[0], &key) ||
	    is_filtered(symbol_conf.pid_list, ids[0]) || is_filtered(symbol_conf.tid_list, ids[1]))
		return true;

	if (evsel != prescan->evsel) {
		prescan->evsel = evsel;
		prescan->skid = evsel__type_skid(evsel, &prescan->session->header.env);
	}
	if (prescan->skid == TYPE_SKID_TRAP)
		return true;

	late = prescan->skid == TYPE_SKID_ONE && type_conf.skid.on &&
	       !(event->header.misc & PERF_RECORD_MISC_EXACT_IP);
	hash = hash_of(key, field[0], late);
	count = tf_table__get(&prescan->seen, hash);
	tf_table__set(&prescan->seen, hash, count + 1);
	if (!count)
		add_sample(prescan, key, field[0], late);
	return prescan->seen.count < MAX_SAMPLED_IPS;
}

static bool is_mapped_whole(struct perf_session *session)
{
	return session->one_mmap && !session->header.needs_swap && !session->auxtrace &&
	       !perf_header__has_feat(&session->header, HEADER_COMPRESSED) &&
	       session->header.data_offset >= session->one_mmap_offset;
}

/* What is wrong with the file is left for the session to find and to say. */
static void scan_file(struct type_prescan *prescan)
{
	struct perf_session *session = prescan->session;
	u64 at = session->header.data_offset, end = at + session->header.data_size;
	struct stat file;

	if (at % sizeof(u64) || fstat(perf_data__fd(session->data), &file))
		return;

	end = min_t(u64, end, file.st_size);
	while (at + sizeof(struct perf_event_header) <= end) {
		union perf_event *event = session->one_mmap_addr + (at - session->one_mmap_offset);
		u16 size = event->header.size;

		at += size;
		if (!size || size % sizeof(u64) || at > end ||
		    event->header.type == PERF_RECORD_AUXTRACE || !scan_sample(prescan, event))
			break;
	}
}

static void scan(struct type_prescan *prescan)
{
	struct perf_session *session = prescan->session;
	struct ordered_events *queue = &session->ordered_events;
	struct ordered_event *waiting;

	if (is_mapped_whole(session)) {
		if (!prescan->scanned)
			scan_file(prescan);
	} else if (!prescan->scanned || prescan->scanned_flush != queue->next_flush) {
		list_for_each_entry(waiting, &queue->events, list) {
			if (!scan_sample(prescan, waiting->event))
				break;
		}
	}
	prescan->scanned = true;
	prescan->scanned_flush = queue->next_flush;
}

static size_t space__count_below(struct space *space, u64 ip)
{
	if (!space->sorted)
		tf_sort_by_address(space->samples, space->count, sizeof(*space->samples));
	space->sorted = true;
	return tf_count_below(space->samples, space->count, sizeof(*space->samples), ip);
}

static void preload_if_sampled(struct perf_session *session, const struct perf_record_mmap *event)
{
	struct type_prescan *prescan = session->type_profile->prescan;
	struct machine *machine = &session->machines.host;
	struct thread *thread;
	struct space *space;
	struct map *map;
	struct dso *dso;
	bool is_new;
	u64 key;

	if (!prescan || !is_mapped_whole(session) ||
	    !space_key(event->header.misc & PERF_RECORD_MISC_CPUMODE_MASK, event->pid, &key))
		return;
	scan(prescan);
	space = tf_table__pointer(&prescan->spaces, key);
	if (!space || space__count_below(space, event->start) ==
		      space__count_below(space, event->start + event->len))
		return;

	thread = key == KERNEL_SPACE ? NULL : machine__find_thread(machine, event->pid, event->tid);
	map = maps__find(thread ? thread__maps(thread) : machine__kernel_maps(machine),
			 event->start);
	dso = map ? map__dso(map) : NULL;
	type_profile__keep(session->type_profile, 1, &is_new, (uintptr_t)dso);
	if (dso && is_new)
		type_preload__start(session->type_profile, dso);
	map__put(map);
	thread__put(thread);
}

/* Both kinds of record start alike. */
static int process_mmap(const struct perf_tool *tool __maybe_unused, union perf_event *event,
			struct perf_sample *sample, struct machine *machine)
{
	int err = machine__process_event(machine, event, sample);

	if (!err && machine__is_host(machine))
		preload_if_sampled(container_of(machine, struct perf_session, machines.host),
				   &event->mmap);
	return err;
}

/* A function that is sampled in many rounds would be analysed in each. */
static int finish_round(const struct perf_tool *tool, union perf_event *event,
			struct ordered_events *queue)
{
	struct perf_session *session = container_of(queue, struct perf_session, ordered_events);
	struct pollfd input = { .fd = perf_data__fd(session->data), .events = POLLIN };

	if (!is_mapped_whole(session) && !session->auxtrace &&
	    queue->cur_alloc_size < MAX_WAITING_BYTES && poll(&input, 1, SILENCE_MS) > 0)
		return 0;
	return perf_event__process_finished_round(tool, event, queue);
}

static struct type_prescan *prescan_of(struct type_profile *profile)
{
	struct type_prescan blank = { .session = profile->session };

	if (!profile->prescan && profile->session->data)
		profile->prescan = tf_arena__dup(&profile->arena, &blank, sizeof(blank));
	return profile->prescan;
}

void type_prescan__allow(struct perf_session *session, struct perf_tool *tool)
{
	/* A filter by DSO is no obstacle: a map is submitted at its first unfiltered sample. */
	if (!type_conf.enabled || symbol_conf.sym_list || symbol_conf.addr_list ||
	    symbol_conf.comm_list || !prescan_of(perf_session__type_profile(session)))
		return;

	session->type_profile->prescan->takes_all = true;
	if (tool && !dump_trace && tool->finished_round == perf_event__process_finished_round)
		tool->finished_round = finish_round;
	if (tool && tool->mmap2 == perf_event__process_mmap2 && !symbol_conf.dso_list &&
	    !type_conf__read() && type_conf__threads() > 1)
		tool->mmap = tool->mmap2 = process_mmap;
}

static bool show_progress(size_t done)
{
	type_progress__step(done);
	return !session_done();
}

/* One of kcore's maps holds many modules: only that of @al is meant. */
static void space__submit(struct space *space, u64 key, struct type_profile *profile,
			 struct addr_location *al)
{
	struct type_prescan *prescan = profile->prescan;
	struct map *module = kcore_modules__find(al->map, al->addr);
	size_t first = space__count_below(space, map__start(module ?: al->map));
	size_t end = space__count_below(space, map__end(module ?: al->map));
	struct tf_batch batch = { .nr_threads = type_conf__threads(), .progress = show_progress };
	u64 address;
	struct typeflow *flow = type_profile__engine(profile, al->map, al->addr, &address);

	if (!flow || first >= end)
		return;

	batch.queries = tf_allocated(malloc((end - first) * sizeof(*batch.queries)));
	for (struct sampled_ip *next = &space->samples[first]; next < &space->samples[end];
	     next++) {
		u64 ip = map__map_ip(al->map, next->ip);

		if (!next->submitted &&
		    type_profile__engine(profile, al->map, ip, &address) == flow) {
			batch.queries[batch.count++] = (struct tf_query){ address, next->late };
			if (next->late)
				typeflow__expect(flow, address,
						 tf_table__get(&prescan->seen,
							       hash_of(key, next->ip, true)));
		}
		next->submitted = true;
	}
	if (prescan->takes_all) {
		type_progress__expect(batch.count);
		typeflow__prepare(flow, &batch);
		pr_debug2("Data types: %zu instructions of %s are prescanned; threads: %u\n",
			  batch.count, printable(dso__short_name(map__dso(module ?: al->map))),
			  batch.threads_used);
	}
	free(batch.queries);
}

bool type_prescan__prepare(const struct type_sample *taken)
{
	struct type_prescan *prescan = prescan_of(taken->profile);
	const struct perf_sample *sample = taken->perf;
	struct space *space;
	size_t index;
	u64 key;

	if (!prescan || !taken->al->map || !space_key(sample->cpumode, sample->pid, &key))
		return false;

	scan(prescan);
	space = tf_table__pointer(&prescan->spaces, key);
	if (!space)
		return false;

	index = space__count_below(space, sample->ip);
	if (index == space->count || space->samples[index].ip != sample->ip)
		return false;
	if (!space->samples[index].submitted)
		space__submit(space, key, taken->profile, taken->al);
	return prescan->takes_all;
}

void type_prescan__exit(struct type_profile *profile)
{
	struct type_prescan *prescan = profile->prescan;

	if (!prescan)
		return;
	type_preload__exit(profile);
	tf_table__exit(&prescan->spaces);
	tf_table__exit(&prescan->seen);
	tf_arena__exit(&prescan->arena);
	profile->prescan = NULL;
}
