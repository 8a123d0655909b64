/* SPDX-License-Identifier: GPL-2.0 */
/* What the exports say of the recording as a whole. */
#ifndef __PERF_TYPE_VIEWS_EXPORT_RECORDING_H
#define __PERF_TYPE_VIEWS_EXPORT_RECORDING_H

#include <time.h>

#include "util/type-views/common/tally.h"
#include "json-writer.h"

/* When the file was last written, as in perf report --header; 0 for a pipe. */
time_t recording__capture_time(void);

/* Nanoseconds from the first sample to the last; 0 if they have no times. */
u64 recording__duration(void);

/* The index of the workload in the words of the recorded command, or 0 if none is seen. */
int recording__workload(void);

/* Its name; with "#2" and so on after it, if earlier events have that too. */
const char *evsel__unique_name(struct evsel *evsel, struct tf_arena *arena);

/* In hex, or NULL if it has none. */
const char *dso__build_id_text(struct dso *dso, struct tf_arena *arena);

/* The object "machine". */
void json__machine(struct json_writer *json);

#endif /* __PERF_TYPE_VIEWS_EXPORT_RECORDING_H */
