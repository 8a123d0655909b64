// SPDX-License-Identifier: GPL-2.0
/* Tells where, when and of what a recording was made. */
#include <sys/mman.h>
#include <sys/stat.h>

#include "util/build-id.h"
#include "util/data.h"
#include "util/env.h"
#include "util/machine.h"
#include "util/maps.h"
#include "util/thread.h"
#include "util/vdso.h"
#include "export.h"

/* The kernel keeps this much of a program's name. */
#define COMM_LENGTH	15
/* After "perf record". */
#define FIRST_ARGUMENT	2

time_t recording__capture_time(struct perf_session *session)
{
	struct stat file;

	if (fstat(perf_data__fd(session->data), &file) || !S_ISREG(file.st_mode))
		return 0;
	return file.st_mtime;
}

u64 recording__duration(struct perf_session *session)
{
	u64 first = 0, last = 0;
	struct evsel *evsel;

	evlist__for_each_entry(session->evlist, evsel) {
		const struct type_totals *totals = type_profile__totals(evsel);

		if (totals->last_time) {
			first = min(first ?: totals->first_time, totals->first_time);
			last = max(last, totals->last_time);
		}
	}
	return last - first;
}

static int runs_program(struct thread *thread, void *path)
{
	const char *slash = strrchr(path, '/'), *comm = thread__comm_str(thread);

	return comm && !strncmp(comm, slash ? slash + 1 : path, COMM_LENGTH);
}

/* Without "--", only perf record knows where its options end; but the workload names a thread. */
int recording__first_argument(struct perf_session *session)
{
	const struct perf_env *env = &session->header.env;
	const char **words = env->cmdline_argv;

	for (int i = FIRST_ARGUMENT; words && i < env->nr_cmdline; i++) {
		if (!strcmp(words[i - 1], "--"))
			return i;
		if (strcmp(words[i - 1], "-o") &&
		    machine__for_each_thread(&session->machines.host, runs_program,
					     (void *)words[i]))
			return i;
	}
	return 0;
}

struct program_search {
	struct thread *thread;
	struct map *map;
	int rank;
};

/* A thread may have renamed itself.  Then the program is what is not named as a library is. */
static int find_program(struct map *map, void *context)
{
	const char *path = dso__long_name(map__dso(map));
	struct program_search *search = context;
	int rank = runs_program(search->thread, (void *)path) ? 2 : !strstr(path, ".so");

	if (*path == '/' && path[1] != '/' && (map__prot(map) & PROT_EXEC) && rank > search->rank) {
		map__put(search->map);
		search->map = map__get(map);
		search->rank = rank;
	}
	return 0;
}

struct map *recording__program(struct type_profile *profile)
{
	struct program_search search = {};
	u64 most = 0;

	for_each_type_site(profile, site) {
		/* A kernel thread has no maps. */
		if (site->thread && site->count.nr_samples > most &&
		    !maps__empty(thread__maps(site->thread))) {
			search.thread = site->thread;
			most = site->count.nr_samples;
		}
	}
	if (search.thread)
		maps__for_each_map(thread__maps(search.thread), find_program, &search);
	return search.map;
}

const char *dso__export_name(struct dso *dso)
{
	return dso__is_vdso(dso) ? dso__short_name(dso) : dso__long_name(dso);
}

const char *dso__build_id_text(struct dso *dso, struct tf_arena *arena)
{
	char hex[SBUILD_ID_SIZE];

	build_id__snprintf(dso__bid(dso), hex, sizeof(hex));
	return build_id__is_defined(dso__bid(dso)) ? tf_arena__strdup(arena, hex) : NULL;
}

static void write_capture_time(struct json_writer *json, time_t time)
{
	char text[sizeof("-2147483648-12-31T23:59:59Z")];
	struct tm utc;
	bool known = time && gmtime_r(&time, &utc) && strftime(text, sizeof(text), "%FT%TZ", &utc);

	json__string(json, "captured_on", known ? text : NULL);
}

/* Some versions of perf keep no arguments, but the maps still tell the program. */
static void write_workload(struct json_writer *json, struct type_profile *profile)
{
	const struct perf_env *env = &profile->session->header.env;
	int first = recording__first_argument(profile->session);
	struct map *program = first ? NULL : recording__program(profile);
	const char *path = program ? dso__long_name(map__dso(program)) : NULL;

	if (first)
		json__strings(json, "workload", env->cmdline_argv + first, env->nr_cmdline - first);
	else
		json__strings(json, "workload", &path, !!program);
	map__put(program);
}

void json__recording(struct json_writer *json, struct type_profile *profile)
{
	const struct perf_env *env = &profile->session->header.env;

	json__open(json, "machine", '{');
	json__string(json, "hostname", env->hostname);
	json__string(json, "os_release", env->os_release);
	json__string(json, "perf_version", env->version);
	json__string(json, "arch", env->arch);
	json__number(json, "nrcpus_online", env->nr_cpus_online);
	json__number(json, "nrcpus_avail", env->nr_cpus_avail);
	json__string(json, "cpudesc", env->cpu_desc);
	json__string(json, "cpuid", env->cpuid);
	json__number(json, "total_memory_kb", env->total_mem);
	json__strings(json, "cmdline", env->cmdline_argv, env->cmdline_argv ? env->nr_cmdline : 0);
	write_capture_time(json, recording__capture_time(profile->session));
	json__number(json, "cacheline_size", profile->cacheline_size);
	json__close(json, '}');
	write_workload(json, profile);
	json__number(json, "duration_ns", recording__duration(profile->session));
}
