// SPDX-License-Identifier: GPL-2.0
/* Stands in for the type profile where perf is built without libdw: no sample gets a site. */
#include <errno.h>
#include <linux/compiler.h>

#include "util/debug.h"
#include "kcore.h"
#include "keys.h"
#include "prescan.h"
#include "profile.h"
#include "site.h"
#include "stat.h"

struct type_conf type_conf;

bool perf_env__has_typeflow(struct perf_env *env __maybe_unused)
{
	return false;
}

bool map__has_type_tracker(struct map *map __maybe_unused, struct thread *thread __maybe_unused)
{
	return true;
}

int type_profile__add_sample(struct addr_location *al __maybe_unused,
			     struct perf_sample *sample __maybe_unused, bool hidden __maybe_unused)
{
	if (!type_conf.enabled)
		return 0;
	ui__error("Data types need DWARF support: this perf was built without libdw.\n");
	return -ENOTSUP;
}

void type_profile__warn(struct perf_session *session __maybe_unused)
{
}

int type_profile__finish(struct perf_session *session __maybe_unused)
{
	return 0;
}

void type_profile__exit(struct perf_session *session __maybe_unused)
{
}

struct type_key *type_keys__get(unsigned int index __maybe_unused)
{
	return NULL;
}

struct type_key *type_keys__use(const char *name __maybe_unused)
{
	return NULL;
}

struct sort_entry *type_key__sort_entry(struct type_key *key __maybe_unused, struct sort_entry *own)
{
	return own;
}

void hists__calc_type_col_len(struct hists *hists __maybe_unused,
			      struct hist_entry *he __maybe_unused)
{
}

void type_prescan__allow(struct perf_session *session __maybe_unused,
			 struct perf_tool *tool __maybe_unused)
{
}

int kcore_modules__save(struct maps *kmaps __maybe_unused)
{
	return 0;
}

void type_profile__fprintf_coverage(FILE *out __maybe_unused, struct evsel *evsel __maybe_unused)
{
}

int type_profile__scnprintf_coverage(char *buf __maybe_unused, size_t size __maybe_unused,
				     struct evsel *evsel __maybe_unused)
{
	return 0;
}

int type_profile__fprintf_stat(FILE *out __maybe_unused, struct evsel *evsel __maybe_unused)
{
	return 0;
}

void type_profile__count_sites(struct perf_session *session __maybe_unused)
{
}

void type_profile__count_mnemonics(struct perf_session *session __maybe_unused)
{
}
