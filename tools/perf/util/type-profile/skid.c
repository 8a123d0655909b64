// SPDX-License-Identifier: GPL-2.0
/*
 * Decides, for each event, which instruction its samples are about.  An
 * interrupt is taken when the slow instruction has finished, so a timer reports
 * the next one.  The engine does the stepping back.
 */
#include <linux/hw_breakpoint.h>

#include "util/env.h"
#include "analysis.h"

/* The ids of the events that perf decodes from a hardware trace start here. */
#define FIRST_SYNTHESIZED_ID 1000000000
/* Precise events have a few inexact samples too. */
#define TOLERATED_PERCENT	1

struct event_skid {
	enum type_skid skid;
	u64 nr_inexact;
	bool known;
	bool warned;
};

const struct type_analysis type_skid;

/* The recorded PMUs are listed as "type:name", each with its NUL. */
static bool is_probe_pmu(const struct perf_env *env, u32 type)
{
	const char *mapping = env ? env->pmu_mappings : NULL;

	for (int i = 0; mapping && i < env->nr_pmu_mappings; i++) {
		char *name;

		if (strtoul(mapping, &name, 10) == type)
			return !strcmp(name, ":kprobe") || !strcmp(name, ":uprobe");
		mapping += strlen(mapping) + 1;
	}
	return false;
}

const struct perf_event_attr *evsel__sampling_attr(const struct evsel *evsel)
{
	return &(evsel->core.attr.sample_period ? evsel : evsel__leader(evsel))->core.attr;
}

/* The kernel's own ids get that large too, but an event that was opened has more set. */
static bool is_from_trace(const struct evsel *evsel)
{
	return evsel->core.ids == 1 && evsel->core.id[0] >= FIRST_SYNTHESIZED_ID &&
	       !evsel->core.attr.disabled && !evsel->core.attr.inherit;
}

enum type_skid evsel__type_skid(struct evsel *evsel, struct perf_env *env)
{
	const struct perf_event_attr *attr = evsel__sampling_attr(evsel);

	switch (attr->type) {
	case PERF_TYPE_SOFTWARE:
		/* The kernel accepts precise_ip for a timer, and ignores it. */
		if (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
		    attr->config == PERF_COUNT_SW_TASK_CLOCK)
			return TYPE_SKID_ONE;
		return TYPE_SKID_NONE;
	case PERF_TYPE_BREAKPOINT:
		/* On x86 it is a trap; elsewhere the access has not happened yet. */
		if ((attr->bp_type & HW_BREAKPOINT_RW) && !strcmp(perf_env__arch(env), "x86"))
			return TYPE_SKID_TRAP;
		return TYPE_SKID_NONE;
	case PERF_TYPE_TRACEPOINT:
		return TYPE_SKID_NONE;
	default:
		/* Samples that are decoded from a trace are exact, and do not say so. */
		if (is_from_trace(evsel))
			return TYPE_SKID_NONE;
		/* precise_ip is only a request: arm64's PMUs ignore it, and ':p' allows skid. */
		return is_probe_pmu(env, attr->type) ? TYPE_SKID_NONE : TYPE_SKID_UNKNOWN;
	}
}

static void note_skid(struct type_sample *sample)
{
	struct event_skid *event = type_data(sample->event, &type_skid);

	if (!event->known)
		event->skid = evsel__type_skid(sample->event->evsel,
					       perf_session__env(sample->profile->session));
	event->known = true;
	if (sample->perf->misc & PERF_RECORD_MISC_EXACT_IP)
		return;

	sample->skidded = event->skid == TYPE_SKID_UNKNOWN;
	sample->late = event->skid != TYPE_SKID_NONE && !sample->skidded && type_conf.skid.on;
}

static void count_inexact(struct type_sample *sample)
{
	struct event_skid *event = type_data(sample->event, &type_skid);

	event->nr_inexact += sample->skidded;
}

/* Names the first event whose samples skid far, and says what to record instead. */
static char *take_warning(struct type_profile *profile)
{
	struct evsel *evsel, *first = NULL;
	unsigned int nr_events = 0;
	char others[64] = "", *text;
	double percent = 0;

	evlist__for_each_entry(profile->session->evlist, evsel) {
		struct sampled_event *sampled = type_profile__event(profile, evsel);
		struct event_skid *event = sampled ? type_data(sampled, &type_skid) : NULL;

		if (!event || event->warned ||
		    event->nr_inexact * 100 <= TOLERATED_PERCENT * sampled->totals.all.nr_samples)
			continue;

		event->warned = true;
		if (!nr_events++) {
			first = evsel;
			percent = 100.0 * event->nr_inexact / sampled->totals.all.nr_samples;
		}
	}
	if (nr_events > 1)
		scnprintf(others, sizeof(others), "That holds for %u of the events.\n", nr_events);
	if (!first || asprintf(&text,
		"The event '%s' is not precise: %.0f%% of its samples skid by an unknown\n"
		"number of instructions, so their data types may be those of other accesses.\n"
		"%sRecord with 'perf mem record', add ':pp' to the event on x86, or use cpu-clock.\n",
		printable(evsel__name(first)), percent, others) < 0)
		return NULL;
	return text;
}

static void config(const char *key, const char *value)
{
	if (!strcmp(key, "annotate.type_skid"))
		type_switch__config(&type_conf.skid, key, value);
}

const struct type_analysis type_skid = {
	.always = true,
	.data_size[PER_EVENT] = sizeof(struct event_skid),
	.config = config,
	.refine = note_skid,
	.count = count_inexact,
	.take_warning = take_warning,
};
