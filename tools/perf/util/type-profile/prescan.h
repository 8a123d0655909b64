/* SPDX-License-Identifier: GPL-2.0 */
/* Tells the engine in advance which instructions a recording has sampled. */
#ifndef __PERF_TYPE_PROFILE_PRESCAN_H
#define __PERF_TYPE_PROFILE_PRESCAN_H

#include <stdbool.h>

struct addr_location;
struct perf_sample;
struct perf_session;
struct perf_tool;

/*
 * For a command that will process all of @session, with no filter of its own.
 * Those of symbol_conf are taken care of.
 */
void type_prescan__allow(struct perf_session *session);

/* For a @tool that shows nothing before the end: lets more of a stream's samples wait. */
void type_prescan__join_rounds(struct perf_tool *tool);

/**
 * type_prescan__prepare - have the engine work on all that will be sampled in a map
 * @al: a sample's place, which the engine is about to be asked about
 * @sample: the sample
 *
 * Return: 1 if the engine has been told of this sample, now or before; 0; or -ENOMEM.
 */
int type_prescan__prepare(struct addr_location *al, const struct perf_sample *sample);

/* How many threads may work at once. */
unsigned int type_prescan__threads(void);

void type_prescan__exit(void);

#endif /* __PERF_TYPE_PROFILE_PRESCAN_H */
