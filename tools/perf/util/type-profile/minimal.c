// SPDX-License-Identifier: GPL-2.0
/* Stands in for the type profile where perf is built without libdw: no sample gets a site. */
#include <errno.h>
#include <linux/compiler.h>

#include "util/debug.h"
#include "util/type-views/common/match.h"
#include "util/type-views/listing/list.h"
#include "code.h"
#include "kernel/kcore.h"
#include "kernel/snapshot.h"
#include "preload.h"
#include "prescan.h"
#include "profile.h"
#include "progress.h"
#include "site.h"
#include "stat.h"

struct type_profile type_profile = {
	.dsos = LIST_HEAD_INIT(type_profile.dsos),
};

bool perf_env__has_typeflow(struct perf_env *env __maybe_unused)
{
	return false;
}

bool map__has_type_tracker(struct map *map __maybe_unused, struct thread *thread __maybe_unused)
{
	return true;
}

int type_profile__add_sample(struct addr_location *al __maybe_unused,
			     struct evsel *evsel __maybe_unused,
			     struct perf_sample *sample __maybe_unused)
{
	if (!type_profile.enabled)
		return 0;
	ui__error("Data types need DWARF support: this perf was built without libdw.\n");
	return -ENOTSUP;
}

int type_profile__add_hidden_sample(struct addr_location *al, struct evsel *evsel,
				    struct perf_sample *sample)
{
	return type_profile__add_sample(al, evsel, sample);
}

void type_profile__warn(struct evlist *evlist __maybe_unused)
{
}

void type_profile__finish(struct perf_session *session __maybe_unused)
{
}

void type_profile__exit(void)
{
}

u32 type_profile__cacheline_size(void)
{
	return 1;
}

void type_preload__start(const char *vmlinux __maybe_unused)
{
}

void type_preload__wait(void)
{
}

void type_prescan__allow(struct perf_session *session __maybe_unused)
{
}

void type_prescan__join_rounds(struct perf_tool *tool __maybe_unused)
{
}

int kcore_modules__save(struct maps *kmaps __maybe_unused)
{
	return 0;
}

void kernel_snapshot__cache(const char *folder __maybe_unused)
{
}

void type_progress__disable(void)
{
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

void type_profile__count_sites(void)
{
}

void type_profile__count_mnemonics(void)
{
}

bool type_profile__has_match(const char *name __maybe_unused)
{
	return true;
}

int evsel__print_types(struct evsel *evsel __maybe_unused, const char *name __maybe_unused,
		       float min_percent __maybe_unused)
{
	return 0;
}

int map_symbol__scnprintf_type(struct map_symbol *ms __maybe_unused, s64 offset __maybe_unused,
			       char *buf __maybe_unused, size_t size __maybe_unused)
{
	return 0;
}

void map_symbol__warn_of_types(struct map_symbol *ms __maybe_unused)
{
}

int type_profile__explain(const char *place __maybe_unused)
{
	return -ENOTSUP;
}
