// SPDX-License-Identifier: GPL-2.0
/* Tells where, when and of what a recording was made. */
#include <linux/kernel.h>
#include <string.h>
#include <sys/stat.h>

#include "util/build-id.h"
#include "util/data.h"
#include "util/dso.h"
#include "util/env.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/machine.h"
#include "util/session.h"
#include "util/thread.h"
#include "recording.h"

/* The kernel keeps this much of a program's name. */
#define COMM_LENGTH	15
/* After "perf record". */
#define FIRST_ARGUMENT	2

time_t recording__capture_time(void)
{
	struct stat file;

	if (fstat(perf_data__fd(type_profile.session->data), &file) || !S_ISREG(file.st_mode))
		return 0;
	return file.st_mtime;
}

u64 recording__duration(void)
{
	u64 first = 0, last = 0;
	struct evsel *evsel;

	evlist__for_each_entry(type_profile.session->evlist, evsel) {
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
int recording__workload(void)
{
	struct perf_session *session = type_profile.session;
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

const char *evsel__unique_name(struct evsel *evsel, struct tf_arena *arena)
{
	const char *name = evsel__name(evsel);
	struct evsel *other;
	int nth = 1;

	evlist__for_each_entry(type_profile.session->evlist, other)
		nth += other->core.idx < evsel->core.idx && !strcmp(evsel__name(other), name);
	return nth > 1 ? view_text(arena, "%s#%d", name, nth) : name;
}

const char *dso__build_id_text(struct dso *dso, struct tf_arena *arena)
{
	const struct build_id *id = dso__bid(dso);
	char hex[2 * sizeof(id->data) + 1];

	for (size_t i = 0; i < id->size && i < sizeof(id->data); i++)
		sprintf(hex + 2 * i, "%02x", id->data[i]);
	return build_id__is_defined(id) ? tf_arena__strdup(arena, hex) : NULL;
}

static void write_capture_time(struct json_writer *json)
{
	char text[sizeof("-2147483648-12-31T23:59:59Z")];
	time_t time = recording__capture_time();
	struct tm utc;
	bool known = time && gmtime_r(&time, &utc) && strftime(text, sizeof(text), "%FT%TZ", &utc);

	json__string(json, "captured_on", known ? text : NULL);
}

void json__machine(struct json_writer *json)
{
	const struct perf_env *env = &type_profile.session->header.env;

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
	json__open(json, "cmdline", '[');
	for (int i = 0; env->cmdline_argv && i < env->nr_cmdline; i++)
		json__string(json, NULL, env->cmdline_argv[i]);
	json__close(json, ']');
	write_capture_time(json);
	json__number(json, "cacheline_size", type_profile__cacheline_size());
	json__close(json, '}');
}
