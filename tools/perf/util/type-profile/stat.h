/* SPDX-License-Identifier: GPL-2.0 */
/* How much of a profile has types, and why the rest has none. */
#ifndef __PERF_TYPE_PROFILE_STAT_H
#define __PERF_TYPE_PROFILE_STAT_H

#include <linux/types.h>
#include <stddef.h>
#include <stdio.h>

struct evsel;
struct perf_session;
struct stat_table;

/*
 * Each of these three is about one event, or about its group if that is shown
 * as one, and prints nothing for an event with no sites.
 */

/* Header lines, each starting with '#': the share that has a type, and the skid correction. */
void type_profile__fprintf_coverage(FILE *out, struct evsel *evsel);
/* The same in a few words, to go at the end of a title. */
int type_profile__scnprintf_coverage(char *buf, size_t size, struct evsel *evsel);
/* The tables of --type-stat that are weighted by samples.  Return: 0 or -ENOMEM. */
int type_profile__fprintf_stat(FILE *out, struct evsel *evsel);

/* One row of those tables, if it has samples. */
void stat_table__add(struct stat_table *table, u64 nr_samples, const char *name);

/* Adds the sites to ann_data_stat, which counts instructions. */
void type_profile__count_sites(struct perf_session *session);
/* Adds them to ann_insn_stat, which takes the disassembler for their mnemonics. */
void type_profile__count_mnemonics(struct perf_session *session);

#endif /* __PERF_TYPE_PROFILE_STAT_H */
