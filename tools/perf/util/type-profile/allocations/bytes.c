// SPDX-License-Identifier: GPL-2.0
/*
 * Takes page faults and slab tracepoints for amounts of memory.  A fault in an allocator
 * belongs to the object that crosses into the page, so faults sample a heap by bytes.
 */
#include <linux/sizes.h>

#ifdef HAVE_LIBTRACEEVENT
#include <event-parse.h>
#endif

#include "util/hist.h"
#include "util/maps.h"
#include "util/sort.h"
#include "util/thread.h"
#include "allocations.h"

#define COLUMN_WIDTH 10

bool evsel__is_page_fault(const struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

	return attr->type == PERF_TYPE_SOFTWARE && attr->sample_period &&
	       (attr->config == PERF_COUNT_SW_PAGE_FAULTS ||
		attr->config == PERF_COUNT_SW_PAGE_FAULTS_MIN ||
		attr->config == PERF_COUNT_SW_PAGE_FAULTS_MAJ);
}

static struct tep_format_field *field_of(struct evsel *evsel, const char *name)
{
	return evsel->core.attr.type == PERF_TYPE_TRACEPOINT ? evsel__field(evsel, name) : NULL;
}

bool evsel__traces_allocations(struct evsel *evsel)
{
	return field_of(evsel, "bytes_alloc");
}

u64 perf_sample__field(struct perf_sample *sample __maybe_unused, const char *name __maybe_unused)
{
#ifdef HAVE_LIBTRACEEVENT
	struct tep_format_field *field = field_of(sample->evsel, name);

	if (field && (u32)field->offset + field->size <= sample->raw_size)
		return format_field__intval(field, sample, sample->evsel->needs_swap);
#endif
	return 0;
}

u64 evsel__bytes_per_period(struct evsel *evsel)
{
	const struct sampled_event *event = type_profile__event(evsel__type_profile(evsel), evsel);

	return event ? *(u64 *)type_data(event, &type_bytes) : 0;
}

static int add_bounds(struct map *map, void *bits)
{
	*(u64 *)bits |= map__start(map) | map__end(map);
	return 0;
}

/* A recording does not have it, but a process's maps start and end at pages. */
static u64 thread__page_size(struct thread *thread)
{
	u64 bits = SZ_64K;

	maps__for_each_map(thread__maps(thread), add_bounds, &bits);
	return bits == SZ_64K ? SZ_4K : max_t(u64, bits & -bits, SZ_4K);
}

static void weigh(struct type_sample *sample)
{
	u64 *unit = type_data(sample->event, &type_bytes);
	struct perf_sample *perf = sample->perf;

	if (evsel__is_page_fault(perf->evsel)) {
		if (*unit != SZ_4K)
			*unit = thread__page_size(sample->al->thread);
	} else if (!type_conf.streaming && evsel__traces_allocations(perf->evsel)) {
		*unit = 1;
		perf->period *= perf_sample__field(perf, "bytes_alloc");
		sample->count.period = perf->period;
		sample->count.raw_period = perf->period;
	}
}

int scnprintf_bytes(char *buf, size_t size, u64 bytes)
{
	static const char * const units[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB" };
	double value = bytes;
	int unit = 0;

	for (; value >= 1000; value /= 1024)
		unit++;
	return scnprintf(buf, size, "%.*f %s", unit > 0, value, units[unit]);
}

static int column__entry(struct perf_hpp_fmt *fmt __maybe_unused, struct perf_hpp *hpp,
			 struct hist_entry *he)
{
	u64 unit = evsel__bytes_per_period(hists_to_evsel(he->hists));
	char text[32] = "-";

	if (unit)
		scnprintf_bytes(text, sizeof(text), he->stat.period * unit);
	return scnprintf(hpp->buf, hpp->size, "%*s", COLUMN_WIDTH, text);
}

static int column__header(struct perf_hpp_fmt *fmt, struct perf_hpp *hpp,
			  struct hists *hists __maybe_unused, int line __maybe_unused,
			  int *span __maybe_unused)
{
	return scnprintf(hpp->buf, hpp->size, "%*s", COLUMN_WIDTH, fmt->name);
}

static int column__width(struct perf_hpp_fmt *fmt __maybe_unused,
			 struct perf_hpp *hpp __maybe_unused, struct hists *hists __maybe_unused)
{
	return COLUMN_WIDTH;
}

/* It goes before the sort keys, unless the user has named the fields. */
static void add_column(struct type_profile *profile)
{
	static struct perf_hpp_fmt column = {
		.name = "Memory",
		.header = column__header,
		.width = column__width,
		.entry = column__entry,
		.list = LIST_HEAD_INIT(column.list),
		.sort_list = LIST_HEAD_INIT(column.sort_list),
	};
	bool has_bytes = false;
	struct perf_hpp_fmt *fmt;
	struct evsel *evsel;

	evlist__for_each_entry(profile->session->evlist, evsel)
		has_bytes |= evsel__bytes_per_period(evsel) > 0;
	if (!has_bytes || sort__mode != SORT_MODE__NORMAL || is_strict_order(field_order) ||
	    symbol_conf.report_hierarchy)
		return;

	perf_hpp_list__for_each_format(&perf_hpp_list, fmt) {
		if (perf_hpp__is_sort_entry(fmt) && list_empty(&column.list))
			list_add_tail(&column.list, &fmt->list);
	}
}

static void describe(const struct sampled_event *event, FILE *out)
{
	u64 unit = evsel__bytes_per_period(event->evsel);
	char total[32], page[32];

	scnprintf_bytes(total, sizeof(total), event->totals.all.raw_period * unit);
	scnprintf_bytes(page, sizeof(page), unit);
	if (unit == 1)
		fprintf(out,
			"# Samples are weighed by the bytes that they allocate: %s, freed or not\n",
			total);
	else if (unit)
		fprintf(out, "# Memory that was first touched: %s, at %s a fault; a huge page counts as no more\n",
			total, page);
}

const struct type_analysis type_bytes = {
	.data_size[PER_EVENT] = sizeof(u64),
	.refine = weigh,
	.finish = add_column,
	.describe = describe,
};
