/* SPDX-License-Identifier: GPL-2.0 */
/* Tells the engine in advance which instructions a recording has sampled. */
#ifndef __PERF_TYPE_PROFILE_PRESCAN_H
#define __PERF_TYPE_PROFILE_PRESCAN_H

struct addr_location;
struct perf_sample;
struct perf_session;
struct perf_tool;
struct type_profile;

/*
 * For a command that will process all of @session, with no filter of its own.
 * Those of symbol_conf are taken care of.  If it shows nothing before the end, it
 * gives its @tool, and more of a stream's samples are left waiting.
 */
void type_prescan__allow(struct perf_session *session, struct perf_tool *tool);

/**
 * type_prescan__prepare - have the engine work on all that will be sampled in a map
 * @profile: that of the session
 * @al: a sample's place, which the engine is about to be asked about
 * @sample: the sample
 *
 * Return: 1 if the engine has been told of this sample, now or before; 0; or -ENOMEM.
 */
int type_prescan__prepare(struct type_profile *profile, struct addr_location *al,
			  const struct perf_sample *sample);

void type_prescan__exit(struct type_profile *profile);

#endif /* __PERF_TYPE_PROFILE_PRESCAN_H */
