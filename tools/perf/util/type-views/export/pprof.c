// SPDX-License-Identifier: GPL-2.0
/*
 * --data-type-pprof: a gzipped profile.proto.  A sample's stack goes on from the
 * code to the type and the member.  Their names hold no offset, and the sample
 * types follow from the events alone, so that the files of a fleet can be merged.
 */
#include <errno.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/time64.h>
#include <unistd.h>
#ifdef HAVE_ZLIB_SUPPORT
#include <zlib.h>
#endif

#include "util/debug.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/map.h"
#include "util/session.h"
#include "util/type-profile/callers/via.h"
#include "util/type-profile/label.h"
#include "export.h"
#include "pprof-tables.h"
#include "recording.h"

enum { VALUE_TYPE_TYPE = 1, VALUE_TYPE_UNIT };
enum { SAMPLE_LOCATION_ID = 1, SAMPLE_VALUE, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_STR };

enum measure {
	MEASURE_PERIOD,
	MEASURE_SAMPLES,
	MEASURE_LATENCY,
	NR_MEASURES
};

struct sample_type {
	struct evsel *evsel;
	enum measure measure;
	u64 name;
	u64 unit;
};

struct pprof {
	struct pprof_tables tables;
	struct proto_writer proto;	/* all that is in no table */
	struct sample_type *sample_types;
	size_t nr_sample_types;
};

static u64 string(struct pprof *pprof, const char *text)
{
	return pprof_tables__string(&pprof->tables, text);
}

/* Parca and Pyroscope cannot query a sample type that has a colon in it. */
static const char *event_name(struct evsel *evsel, struct tf_arena *arena)
{
	char *name = tf_arena__strdup(arena, evsel__unique_name(evsel, arena));

	if (name)
		strreplace(name, ':', '_');
	return name ?: "";
}

static void add_sample_type(struct pprof *pprof, struct evsel *evsel, enum measure measure)
{
	static const char * const suffixes[] = {
		[MEASURE_PERIOD] = "", [MEASURE_SAMPLES] = "_samples",
		[MEASURE_LATENCY] = "_latency",
	};
	struct tf_arena *arena = &pprof->tables.arena;
	const char *name = view_text(arena, "%s%s", event_name(evsel, arena), suffixes[measure]);
	bool is_time = measure == MEASURE_PERIOD && evsel__is_clock(evsel);
	u64 unit = string(pprof, is_time ? "nanoseconds" : "count");
	struct sample_type *type;

	if (evsel__is_dummy_event(evsel) ||
	    (measure == MEASURE_LATENCY && !(evsel->core.attr.sample_type & PERF_SAMPLE_WEIGHT_TYPE)))
		return;

	type = tf_arena__append(arena, pprof->sample_types, pprof->nr_sample_types);
	if (type)
		*type = (struct sample_type){ evsel, measure, string(pprof, name), unit };
}

static void write_value_type(struct proto_writer *proto, u32 field, const struct sample_type *type)
{
	size_t value_type = proto__open(proto, field);

	proto__number(proto, VALUE_TYPE_TYPE, type->name);
	proto__number(proto, VALUE_TYPE_UNIT, type->unit);
	proto__close(proto, value_type);
}

static void write_header(struct pprof *pprof, struct perf_session *session)
{
	u64 duration = recording__duration(session);
	u64 end = recording__capture_time(session) * NSEC_PER_SEC;
	struct proto_writer *proto = &pprof->proto;
	const struct sample_type *first;
	const struct type_count *all;
	struct evsel *evsel;

	for (enum measure measure = 0; measure < NR_MEASURES; measure++) {
		evlist__for_each_entry(session->evlist, evsel)
			add_sample_type(pprof, evsel, measure);
	}
	for (size_t i = 0; i < pprof->nr_sample_types; i++)
		write_value_type(proto, PROFILE_SAMPLE_TYPE, &pprof->sample_types[i]);

	proto__number(proto, PROFILE_TIME_NANOS, end > duration ? end - duration : 0);
	proto__number(proto, PROFILE_DURATION_NANOS, duration);
	if (!pprof->nr_sample_types)
		return;

	first = pprof->sample_types;
	all = &type_profile__totals(first->evsel)->all;
	write_value_type(proto, PROFILE_PERIOD_TYPE, first);
	proto__number(proto, PROFILE_PERIOD, all->raw_period / (all->nr_samples ?: 1));
	proto__number(proto, PROFILE_DEFAULT_SAMPLE_TYPE, first->name);
}

static void write_label(struct pprof *pprof, const char *key, const char *text)
{
	size_t label;

	if (!text || !*text)
		return;
	label = proto__open(&pprof->proto, SAMPLE_LABEL);
	proto__number(&pprof->proto, LABEL_KEY, string(pprof, key));
	proto__number(&pprof->proto, LABEL_STR, string(pprof, text));
	proto__close(&pprof->proto, label);
}

/* A local's name would split a row for no gain. */
static const char *global_name(const struct type_site *site)
{
	u8 storage = site->answer.storage;

	return storage == TF_STORAGE_POINTER || storage == TF_STORAGE_STACK ?
	       NULL : site->answer.variable;
}

static void write_labels(struct pprof *pprof, const struct type_site *site)
{
	char via[TYPE_LABEL_MAX];

	write_label(pprof, "type", site->name);
	if (site->answer.flags & (TF_ANSWER_LOAD | TF_ANSWER_STORE))
		write_label(pprof, "access", type_site__is_store(site) ? "store" : "load");
	if (!site->type)
		return;

	write_label(pprof, "member", site->answer.path->text);
	/* Without the offset, which another build may have moved. */
	if (site->answer.via && site->answer.via->type)
		scnprintf(via, sizeof(via), "%s.%s", tf_type__name(site->answer.via->type),
			  site->answer.via->path->text);
	else
		type_site__scnprintf_via(site, via, sizeof(via));
	write_label(pprof, "typevia", via);
	write_label(pprof, "variable", global_name(site));
	if (site->answer.doubts & 1 << TF_DOUBT_OVERLAP)
		write_label(pprof, "guessed", "member");
}

static void write_values(struct pprof *pprof, const struct evsel *evsel,
			 const struct type_count *count)
{
	const u64 measures[] = {
		[MEASURE_PERIOD] = count->raw_period,
		[MEASURE_SAMPLES] = count->nr_samples,
		[MEASURE_LATENCY] = count->weight,
	};
	size_t values = proto__open(&pprof->proto, SAMPLE_VALUE);

	for (size_t i = 0; i < pprof->nr_sample_types; i++) {
		const struct sample_type *type = &pprof->sample_types[i];

		proto__element(&pprof->proto, type->evsel == evsel ? measures[type->measure] : 0);
	}
	proto__close(&pprof->proto, values);
}

static const char *member_frame(const struct type_site *site, struct tf_arena *arena)
{
	if (*site->answer.path->text)
		return view_text(arena, "%s.%s", site->name, site->answer.path->text);
	return view_text(arena, "%s (%s)", site->name, global_name(site) ?: "no field");
}

static void write_samples(struct pprof *pprof, const struct type_site *site)
{
	struct pprof_tables *tables = &pprof->tables;
	struct proto_writer *proto = &pprof->proto;
	const struct type_site *sampled = type_site__sampled(site);
	struct stack_frame leaf = { NULL, sampled->map, sampled->sym, sampled->ip };
	u64 member = 0, type = pprof_tables__data_location(tables, site->name);

	if (site->type)
		member = pprof_tables__data_location(tables, member_frame(site, &tables->arena));

	for (const struct type_stack *stack = site->stacks; stack; stack = stack->next) {
		size_t sample = proto__open(proto, PROFILE_SAMPLE);
		size_t locations = proto__open(proto, SAMPLE_LOCATION_ID);

		if (member)
			proto__element(proto, member);
		proto__element(proto, type);
		leaf.caller = stack->callers;
		for (const struct stack_frame *frame = &leaf; frame; frame = frame->caller)
			proto__element(proto, pprof_tables__code_location(tables, frame));
		proto__close(proto, locations);

		write_values(pprof, site->evsel, &stack->count);
		write_labels(pprof, site);
		proto__close(proto, sample);
	}
}

/* They make the totals those of the report, where each class is a row like a type's. */
static void write_untyped(struct pprof *pprof, const struct sampled_dso *dso, float min_percent)
{
	for (const struct type_site *site = dso->untyped; site; site = site->next) {
		const struct type_totals *totals = type_profile__totals(site->evsel);

		if (percent_of(totals->outcomes[site->outcome].period, totals->all.period) >=
		    min_percent)
			write_samples(pprof, site);
	}
}

#ifdef HAVE_ZLIB_SUPPORT
/* The fields of a message may come in any order, so its parts are simply joined. */
static int write_gzip(FILE *out, const struct proto_writer **parts, size_t count)
{
	int err = 0, fd = dup(fileno(out));
	gzFile file = fd < 0 ? NULL : gzdopen(fd, "wb");

	if (!file) {
		err = -errno;
		close(fd);
		return err;
	}
	for (size_t i = 0; !err && i < count; i++) {
		const struct strbuf *bytes = &parts[i]->bytes;

		if (parts[i]->out_of_memory)
			err = -ENOMEM;
		else if (gzfwrite(bytes->buf, 1, bytes->len, file) != bytes->len)
			err = -errno;
	}
	return gzclose(file) == Z_OK ? err : err ?: -errno;
}
#else
static int write_gzip(FILE *out __maybe_unused, const struct proto_writer **parts __maybe_unused,
		      size_t count __maybe_unused)
{
	pr_err("perf was built without zlib, which a pprof profile needs.\n");
	return -EOPNOTSUPP;
}
#endif

void type_pprof__keep_stacks(void)
{
	type_analysis__want(&type_vias);
	type_analysis__want(&type_stacks);
}

int type_report__write_pprof(FILE *out, void *context)
{
	const struct type_report *report = context;
	struct map *program = recording__program(report->profile);
	struct pprof pprof = {};
	const struct proto_writer *parts[1 + PPROF_NR_TABLES] = { &pprof.proto };
	const struct sampled_dso *dso;
	const struct type_site *site;
	int err;

	pprof_tables__init(&pprof.tables, report->profile);
	/* The format takes the first mapping for the main program. */
	if (program)
		pprof_tables__mapping(&pprof.tables, program, map__map_ip(program, map__start(program)));
	map__put(program);
	write_header(&pprof, report->profile->session);
	for (size_t i = 0; i < report->ranking.nr_types; i++) {
		sampled_type__for_each_site(report->ranking.types[i], site)
			write_samples(&pprof, site);
	}
	list_for_each_entry(dso, &report->profile->dsos, node) {
		if (!report->name)
			write_untyped(&pprof, dso, report->min_percent);
	}

	for (int i = 0; i < PPROF_NR_TABLES; i++)
		parts[1 + i] = &pprof.tables.tables[i].proto;
	err = pprof.tables.arena.exhausted ? -ENOMEM : write_gzip(out, parts, ARRAY_SIZE(parts));

	strbuf_release(&pprof.proto.bytes);
	pprof_tables__exit(&pprof.tables);
	return err;
}
