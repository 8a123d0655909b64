// SPDX-License-Identifier: GPL-2.0
/*
 * --data-type-pprof: a gzipped profile.proto.  A sample's stack goes on from the
 * code to the type and the member.  Their names hold no offset, and the sample
 * types follow from the events alone, so that the files of a fleet can be merged.
 */
#include <linux/time64.h>
#include <unistd.h>
#include <zlib.h>

#include "util/type-profile/callers/via.h"
#include "pprof.h"

enum { VALUE_TYPE_TYPE = 1, VALUE_TYPE_UNIT };
enum { SAMPLE_LOCATION_ID = 1, SAMPLE_VALUE, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_STR, LABEL_NUM, LABEL_NUM_UNIT };

enum { VALUE_PERIOD, VALUE_SAMPLES, VALUE_LATENCY, NR_VALUES };

/* Return: the string of its name.  Parca and Pyroscope cannot query one that has a colon in it. */
static u64 write_value_type(struct pprof *pprof, u32 field, struct sample_type type)
{
	static const char * const suffixes[NR_VALUES] = { "", "_samples", "_latency" };
	const char *event = measure__name(type.evsel, &pprof->arena);
	char *text = (char *)view_text(&pprof->arena, "%s%s", event, suffixes[type.value]);
	bool is_time = type.value == VALUE_PERIOD && evsel__is_clock(type.evsel);
	u64 name, unit = pprof__string(pprof, is_time ? "nanoseconds" : "count");

	strreplace(text, ':', '_');
	name = pprof__string(pprof, text);
	proto__message(pprof, NULL, field, [VALUE_TYPE_TYPE] = name, [VALUE_TYPE_UNIT] = unit);
	return name;
}

/* Return: the name of the one to show first. */
static u64 add_sample_types(struct pprof *pprof, struct evlist *evlist)
{
	struct evsel *evsel;
	u64 name, shown = 0;

	for (int value = 0; value < NR_VALUES; value++) {
		evlist__for_each_entry(evlist, evsel) {
			bool has_latency = evsel->core.attr.sample_type & PERF_SAMPLE_WEIGHT_TYPE;
			struct sample_type type = { evsel, value };

			if (evsel__is_dummy_event(evsel) || evsel != evsel__measure(evsel) ||
			    (value == VALUE_LATENCY && !has_latency))
				continue;
			tf_arena__push(&pprof->arena, pprof->types, pprof->nr_types, type);
			name = write_value_type(pprof, PROFILE_SAMPLE_TYPE, type);
			if (!shown && evsel == evlist__main_measure(evlist))
				shown = name;
		}
	}
	return shown;
}

static void write_header(struct pprof *pprof, struct perf_session *session)
{
	u64 duration = recording__duration(session);
	u64 end = recording__capture_time(session) * NSEC_PER_SEC;
	u64 shown = add_sample_types(pprof, session->evlist), period = 0;
	struct proto header = { pprof, STRBUF_INIT };

	if (pprof->nr_types) {
		const struct type_count *all = &type_profile__totals(pprof->types->evsel)->all;

		write_value_type(pprof, PROFILE_PERIOD_TYPE, *pprof->types);
		period = all->raw_period / (all->nr_samples ?: 1);
	}
	proto__numbers(&header, [PROFILE_TIME_NANOS] = end > duration ? end - duration : 0,
		       [PROFILE_DURATION_NANOS] = duration, [PROFILE_PERIOD] = period,
		       [PROFILE_DEFAULT_SAMPLE_TYPE] = shown);
	proto__flush(&header);
}

static void add_label(struct proto *sample, const char *key, const char *text)
{
	struct pprof *pprof = sample->pprof;
	u64 value = text ? pprof__string(pprof, text) : 0;

	if (value)
		proto__message(pprof, sample, SAMPLE_LABEL, [LABEL_KEY] = pprof__string(pprof, key),
			       [LABEL_STR] = value);
}

static void add_size(struct proto *sample, const char *key, u64 bytes)
{
	struct pprof *pprof = sample->pprof;

	if (bytes)
		proto__message(pprof, sample, SAMPLE_LABEL, [LABEL_KEY] = pprof__string(pprof, key),
			       [LABEL_NUM] = bytes,
			       [LABEL_NUM_UNIT] = pprof__string(pprof, "bytes"));
}

/* That a data structure waits does not say so of each instruction that accesses it. */
static void add_diagnosis(struct proto *sample, const struct diagnosis *diagnosis,
			  const struct type_pattern *pattern)
{
	const struct working_set *set = &diagnosis->working_set;
	bool is_stall = false;

	for (size_t i = 0; i < diagnosis->nr_stalls; i++)
		is_stall |= diagnosis->stalls[i].pattern == pattern;
	add_size(sample, set->at_least ? "working_set_at_least" : "working_set", set->bytes);
	if (diagnosis->verdict != STALL_UNKNOWN && is_stall == (diagnosis->verdict == STALL_WAITS))
		add_label(sample, "verdict", stall_verdict_names[diagnosis->verdict]);
}

/* A local's name would split a row for no gain. */
static const char *global_name(const struct type_site *site)
{
	u8 storage = site->answer.storage;

	return storage == TF_STORAGE_POINTER || storage == TF_STORAGE_STACK ?
	       NULL : site->answer.variable;
}

static void add_labels(struct proto *sample, const struct type_site *site)
{
	char via[TYPE_LABEL_MAX];

	add_label(sample, "type", site->name);
	if (measure__total(site->evsel).period != type_profile__totals(site->evsel)->all.period)
		add_label(sample, "event", evsel__name(site->evsel));
	if (site->answer.flags & (TF_ANSWER_LOAD | TF_ANSWER_STORE))
		add_label(sample, "access", type_site__is_store(site) ? "store" : "load");
	if (!site->type)
		return;

	add_label(sample, "member", site->answer.path->text);
	/* Without the offset, which another build may have moved. */
	if (site->answer.via && site->answer.via->type)
		scnprintf(via, sizeof(via), "%s.%s", tf_type__name(site->answer.via->type),
			  site->answer.via->path->text);
	else
		type_site__scnprintf_via(site, via, sizeof(via));
	add_label(sample, "typevia", via);
	add_label(sample, "variable", global_name(site));
	if (site->answer.doubts & 1 << TF_DOUBT_OVERLAP)
		add_label(sample, "guessed", "member");
	for (int doubt = 0; doubt < TF_NR_DOUBTS; doubt++)
		add_label(sample, "doubt",
			  site->answer.doubts >> doubt & 1 ? tf_doubts[doubt].key : NULL);
}

static void add_values(struct proto *sample, struct evsel *evsel, const struct type_count *count)
{
	const u64 values[NR_VALUES] = { count->raw_period, count->nr_samples, count->weight };
	struct proto list = { sample->pprof, STRBUF_INIT };

	for (size_t i = 0; i < sample->pprof->nr_types; i++) {
		struct sample_type type = sample->pprof->types[i];

		proto__element(&list, type.evsel == evsel__measure(evsel) ? values[type.value] : 0);
	}
	proto__nest(sample, SAMPLE_VALUE, &list);
}

static const char *member_frame(const struct type_site *site, struct tf_arena *arena)
{
	if (*site->answer.path->text)
		return view_text(arena, "%s.%s", site->name, site->answer.path->text);
	return view_text(arena, "%s (%s)", site->name, global_name(site) ?: "no field");
}

static void write_samples(struct pprof *pprof, const struct type_site *site)
{
	const struct type_site *sampled = type_site__sampled(site);
	const struct diagnosis *diagnosis = tf_table__pointer(&pprof->diagnoses, (uintptr_t)site);
	struct stack_frame leaf = { NULL, sampled->map, sampled->sym, sampled->ip, NULL };
	u64 type = pprof__data_location(pprof, site->name);
	const char *name = site->type ? member_frame(site, &pprof->arena) : NULL;
	u64 member = name ? pprof__data_location(pprof, name) : 0;

	for (const struct type_stack *stack = type_site__stacks(site); stack; stack = stack->next) {
		struct proto sample = { pprof, STRBUF_INIT }, locations = sample;

		if (member)
			proto__element(&locations, member);
		proto__element(&locations, type);
		leaf.caller = stack->callers;
		for (const struct stack_frame *frame = &leaf; frame; frame = frame->caller)
			proto__element(&locations, pprof__code_location(pprof, frame));
		proto__nest(&sample, SAMPLE_LOCATION_ID, &locations);
		add_values(&sample, site->evsel, &stack->count);
		add_labels(&sample, site);
		add_label(&sample, "typepattern", site->type ? stack->kind : NULL);
		if (site->type && stack->pattern)
			add_size(&sample, "stride", labs(stack->pattern->own.stride));
		if (diagnosis)
			add_diagnosis(&sample, diagnosis, stack->pattern);
		add_label(&sample, "typealloc", stack->allocated);
		proto__nest(NULL, PROFILE_SAMPLE, &sample);
	}
}

static void write_profile(struct pprof *pprof, struct type_report *report)
{
	struct data_structures list = type_report__data_structures(report, EXPORT_LEAST_PERCENT);
	struct map *program = recording__program(report->profile);
	const struct type_site *site;

	/* The format wants this string first, and takes the first mapping for the main program. */
	pprof__string(pprof, "");
	if (program)
		pprof__mapping(pprof, program, map__map_ip(program, map__start(program)));
	map__put(program);

	write_header(pprof, report->profile->session);
	for (size_t i = 0; i < list.count; i++) {
		site_span__for_each(list.all[i].diagnosis.sites, site)
			tf_table__set(&pprof->diagnoses, (uintptr_t)site,
				      (uintptr_t)&list.all[i].diagnosis);
	}
	for (size_t i = 0; i < report->nr_types; i++) {
		sampled_type__for_each_site(report->types[i], site)
			write_samples(pprof, site);
	}
	/* These make the totals those of the report, where each class is a row like a type's. */
	for_each_type_site(report->profile, untyped) {
		u64 period =
			type_profile__totals(untyped->evsel)->outcomes[untyped->outcome].period;

		if (!untyped->type && !report->name &&
		    evsel__percent(untyped->evsel, period) >= report->min_percent)
			write_samples(pprof, untyped);
	}
}

int type_report__write_pprof(FILE *out, void *context)
{
	struct type_report *report = context;
	int err, fd = dup(fileno(out));
	struct pprof *pprof = &(struct pprof){ report->profile, .file = gzdopen(fd, "wb") };

	if (!pprof->file) {
		err = -errno;
		close(fd);
		return err;
	}
	write_profile(pprof, report);
	gzerror(pprof->file, &err);
	err = gzclose(pprof->file) != Z_OK || err ? -(errno ?: EIO) : 0;
	tf_table__exit(&pprof->numbers);
	tf_table__exit(&pprof->diagnoses);
	tf_arena__exit(&pprof->arena);
	return err;
}
