// SPDX-License-Identifier: GPL-2.0
/*
 * Decides, for each event, which instruction its samples are about.  An
 * interrupt is taken when the slow instruction has finished, so a timer reports
 * the next one.  The engine does the stepping back.
 */
#include <stdlib.h>
#include <string.h>
#include <linux/hw_breakpoint.h>
#include <linux/string.h>

#include "util/debug.h"
#include "util/env.h"
#include "util/evsel.h"
#include "skid.h"

/* The recorded PMUs are listed as "type:name", each with its NUL. */
static bool is_core_pmu(const struct perf_env *env, u32 type)
{
	const char *mapping = env ? env->pmu_mappings : NULL;

	for (int i = 0; mapping && i < env->nr_pmu_mappings; i++) {
		char *name;

		if (strtoul(mapping, &name, 10) == type)
			return strstarts(name, ":cpu") || strstarts(name, ":armv");
		mapping += strlen(mapping) + 1;
	}
	return false;
}

enum type_skid evsel__type_skid(struct evsel *evsel, struct perf_env *env)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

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
			return TYPE_SKID_ONE;
		return TYPE_SKID_NONE;
	case PERF_TYPE_HARDWARE:
	case PERF_TYPE_HW_CACHE:
	case PERF_TYPE_RAW:
		break;
	default:
		if (!is_core_pmu(env, attr->type))
			return TYPE_SKID_NONE;
	}
	return attr->precise_ip ? TYPE_SKID_NONE : TYPE_SKID_UNKNOWN;
}

void type_skid__warn(struct evsel *evsel)
{
	ui__warning("The event '%s' is not precise: its samples skid by an unknown number of\n"
		    "instructions, so their data types may be those of other accesses.\n"
		    "Record with 'perf mem record', add ':pp' to the event, or use cpu-clock.\n",
		    evsel__name(evsel));
}
