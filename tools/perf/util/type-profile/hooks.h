/* SPDX-License-Identifier: GPL-2.0 */
/* Where perf's commands call the type profile.  Without libdw, no sample gets a site. */
#ifndef __PERF_TYPE_PROFILE_HOOKS_H
#define __PERF_TYPE_PROFILE_HOOKS_H

#include <errno.h>
#include <stdio.h>

#include "util/debug.h"
#include "config.h"

#define TYPE_MAX_KEYS 16

struct addr_location;
struct evsel;
struct map;
struct maps;
struct perf_env;
struct perf_sample;
struct perf_session;
struct perf_tool;
struct thread;

#ifdef HAVE_LIBDW_SUPPORT

/* Whether the engine knows the architecture of the recorded machine. */
bool perf_env__has_typeflow(struct perf_env *env);

/* Whether annotate-data.c answers for this code, and not the engine: powerpc and i386. */
bool map__has_type_tracker(struct map *map, struct thread *thread);

/* Call this before kcore's maps replace those of @kmaps.  Return: 0. */
int kcore_modules__save(struct maps *kmaps);

/*
 * For a command that will process all of @session, with no filter of its own.
 * Those of symbol_conf are taken care of.  If it shows nothing before the end, it
 * gives its @tool, and more of a stream's samples are left waiting.
 */
void type_prescan__allow(struct perf_session *session, struct perf_tool *tool);

/**
 * type_profile__add_sample - find out what a sample accesses, and count it
 * @al: the resolved sample.  Its type_site is set, unless the profile is off or
 *	the code is of an architecture that annotate-data.c tracks.
 * @sample: the sample
 * @hidden: the report has its row but hides it, so it is not counted
 *
 * Return: 0, or a negative error after a message.
 */
int type_profile__add_sample(struct addr_location *al, struct perf_sample *sample, bool hidden);

/* Gives the warnings that are due.  perf top, which has no last sample, calls it as it goes. */
void type_profile__warn(struct perf_session *session);

/* After the last sample. */
void type_profile__finish(struct perf_session *session);

/* Gives the last warnings, and frees the profile if there is one. */
void type_profile__exit(struct perf_session *session);

/* These three are about one event, or about its group if that is shown as one. */

/* Header lines, each starting with '#': the share that has a type, and the skid correction. */
void type_profile__fprintf_coverage(FILE *out, struct evsel *evsel);
/* The same in a few words, to go at the end of a title. */
int type_profile__scnprintf_coverage(char *buf, size_t size, struct evsel *evsel);
/* The tables of --type-stat that are weighted by samples. */
void type_profile__fprintf_stat(FILE *out, struct evsel *evsel);

/* Adds the sites to ann_data_stat, which counts instructions. */
void type_profile__count_sites(struct perf_session *session);
/* Adds them to ann_insn_stat, which takes the disassembler for their mnemonics. */
void type_profile__count_mnemonics(struct perf_session *session);

#else /* HAVE_LIBDW_SUPPORT */

#define perf_env__has_typeflow(...)				false
#define map__has_type_tracker(map, thread)			((void)(map), (void)(thread), true)
#define kcore_modules__save(...)				0
#define type_prescan__allow(...)				((void)0)
#define type_profile__warn(...)					((void)0)
#define type_profile__finish(...)				((void)0)
#define type_profile__exit(...)					((void)0)
#define type_profile__fprintf_coverage(out, evsel)		((void)(out), (void)(evsel))
#define type_profile__scnprintf_coverage(...)			0
#define type_profile__fprintf_stat(...)				((void)0)
#define type_profile__count_sites(...)				((void)0)
#define type_profile__count_mnemonics(...)			((void)0)
#define type_profile__add_sample(...)								\
	(!type_conf.enabled ? 0 :								\
	 (ui__error("Data types need DWARF support: this perf was built without libdw.\n"),	\
	  -ENOTSUP))

#endif /* HAVE_LIBDW_SUPPORT */

#endif /* __PERF_TYPE_PROFILE_HOOKS_H */
