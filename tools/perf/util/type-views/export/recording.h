/* SPDX-License-Identifier: GPL-2.0 */
/* What the exports say of the recording as a whole. */
#ifndef __PERF_TYPE_VIEWS_EXPORT_RECORDING_H
#define __PERF_TYPE_VIEWS_EXPORT_RECORDING_H

#include <time.h>

#include "util/type-views/common/tally.h"
#include "json-writer.h"

/* When the file was last written, as in perf report --header; 0 for a pipe. */
time_t recording__capture_time(struct perf_session *session);

/* Nanoseconds from the first sample to the last; 0 if they have no times. */
u64 recording__duration(struct perf_session *session);

/* The map of the executable that ran in the most sampled process, or NULL.  Put it after use. */
struct map *recording__program(struct type_profile *profile);

/* Its path, unless that is of a copy which this run has made. */
const char *dso__export_name(struct dso *dso);

/* In hex, or NULL if it has none. */
const char *dso__build_id_text(struct dso *dso, struct tf_arena *arena);

/* The keys "machine", "workload" and "duration_ns". */
void json__recording(struct json_writer *json, struct type_profile *profile);

#endif /* __PERF_TYPE_VIEWS_EXPORT_RECORDING_H */
