// SPDX-License-Identifier: GPL-2.0
/*
 * Decides, for each event, which instruction its samples are about.  An
 * interrupt is taken when the slow instruction has finished, so a timer reports
 * the next one.  The engine does the stepping back.
 */
#include <stdlib.h>
#include <string.h>
#include <linux/hw_breakpoint.h>
#include <linux/kernel.h>

#include "util/debug.h"
#include "util/env.h"
#include "util/evsel.h"
#include "util/type-profile/printable.h"
#include "skid.h"

/* The ids of the events that perf decodes from a hardware trace start here. */
#define FIRST_SYNTHESIZED_ID 1000000000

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

enum type_skid evsel__type_skid(struct evsel *evsel, struct perf_env *env)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

	/* Samples that are decoded from a trace are exact, and do not say so. */
	if (evsel->core.ids && evsel->core.id[0] >= FIRST_SYNTHESIZED_ID)
		return TYPE_SKID_NONE;

	/* A member that does not sample is read whenever its leader does. */
	if (!attr->sample_period)
		attr = &evsel__leader(evsel)->core.attr;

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
		/* precise_ip is only a request: arm64's PMUs ignore it, and ':p' allows skid. */
		return is_probe_pmu(env, attr->type) ? TYPE_SKID_NONE : TYPE_SKID_UNKNOWN;
	}
}

void skid_warning__show(const struct skid_warning *warning)
{
	char others[64] = "";

	if (warning->nr_events > 1)
		scnprintf(others, sizeof(others), "That holds for %u of the events.\n",
			  warning->nr_events);
	ui__warning("The event '%s' is not precise: %.0f%% of its samples skid by an unknown\n"
		    "number of instructions, so their data types may be those of other accesses.\n"
		    "%sRecord with 'perf mem record', add ':pp' to the event on x86, or use cpu-clock.\n",
		    printable(evsel__name(warning->evsel)), warning->percent, others);
}
