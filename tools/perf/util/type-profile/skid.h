/* SPDX-License-Identifier: GPL-2.0 */
/* Where an event's samples land, relative to the instruction that caused them. */
#ifndef __PERF_TYPE_PROFILE_SKID_H
#define __PERF_TYPE_PROFILE_SKID_H

struct evsel;
struct perf_env;
struct perf_event_attr;

/* For the samples that lack PERF_RECORD_MISC_EXACT_IP. */
enum type_skid {
	TYPE_SKID_NONE,		/* on the instruction itself */
	TYPE_SKID_ONE,		/* on the one that runs next */
	TYPE_SKID_TRAP,		/* the same, and only an access can cause it */
	TYPE_SKID_UNKNOWN,	/* some way further on */
};

/* Of the event that takes its samples: a member of a group may only be read when its leader does. */
const struct perf_event_attr *evsel__sampling_attr(const struct evsel *evsel);

enum type_skid evsel__type_skid(struct evsel *evsel, struct perf_env *env);

#endif /* __PERF_TYPE_PROFILE_SKID_H */
