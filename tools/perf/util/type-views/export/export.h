/* SPDX-License-Identifier: GPL-2.0 */
/* The profile as a file: JSON for programs, a web page for people, pprof for fleets. */
#ifndef __PERF_TYPE_VIEWS_EXPORT_EXPORT_H
#define __PERF_TYPE_VIEWS_EXPORT_EXPORT_H

#include <time.h>

#include "util/type-views/common/allocating.h"
#include "util/type-views/diagnosis/diagnosis.h"

/* A smaller data structure gets no diagnosis of its own. */
#define EXPORT_LEAST_PERCENT 0.1

/* The advice must have been worked out.  All but the first are output_writer_t. */
void type_report__write_json(struct type_report *report, FILE *out, bool in_html);
int type_report__write_html(FILE *out, void *report);
int type_report__write_pprof(FILE *out, void *report);
/* It tells the user what it leaves out, and why. */
int type_report__write_patch(FILE *out, void *report);

/* Whether @path is a file of C, C++ or Rust, which a patch must not replace. */
bool type_patch__is_source(const char *path);

/* Keeps what pprof shows. */
extern const struct type_analysis type_stacks;

/* Where the text goes, and how far it has come. */
struct json_writer {
	FILE *out;			/* the stream; its errors are the caller's to check */
	struct type_profile *profile;	/* that it tells of */
	struct tf_arena arena;		/* for what is about to be written */
	bool in_html;	/* the text stands in a script element, which a "<" could end */
	bool needs_comma;		/* a value has been written in this object or array */
};

/* @key is NULL inside an array, and at the top.  @bracket is one of "{[" or "}]". */
void json__open(struct json_writer *json, const char *key, char bracket);
void json__close(struct json_writer *json, char bracket);

/* An array of @count objects, whose keys the body of the loop writes. */
#define json__for_each_object(json, key, i, count) \
	for (size_t i = 0; json__next_object(json, key, i, count); i++)
bool json__next_object(struct json_writer *json, const char *key, size_t index, size_t count);

/* NULL gives null.  Control characters and broken UTF-8 become '?'. */
void json__string(struct json_writer *json, const char *key, const char *text);
void json__strings(struct json_writer *json, const char *key, const char **texts, size_t count);
void json__number(struct json_writer *json, const char *key, u64 number);
/* To two places; it is not negative. */
void json__real(struct json_writer *json, const char *key, double number);
void json__bool(struct json_writer *json, const char *key, bool truth);

/* An array of the @lines of a text.  Here tabs are kept. */
void json__lines(struct json_writer *json, const char *key, const char *lines);

/* When the file was last written, as in perf report --header; 0 for a pipe. */
time_t recording__capture_time(struct perf_session *session);

/* Nanoseconds from the first sample to the last; 0 if they have no times. */
u64 recording__duration(struct perf_session *session);

/* The index of the workload in the recorded command line, or 0. */
int recording__first_argument(struct perf_session *session);

/* The map of the executable that ran in the most sampled process, or NULL.  Put it after use. */
struct map *recording__program(struct type_profile *profile);

/* Its path, unless that is of a copy which this run has made. */
const char *dso__export_name(struct dso *dso);

/* In hex, or NULL if it has none. */
const char *dso__build_id_text(struct dso *dso, struct tf_arena *arena);

/* The keys "machine", "workload" and "duration_ns". */
void json__recording(struct json_writer *json, struct type_profile *profile);

/* Parts of the JSON.  Each writes the keys that it is named after, unless it says otherwise. */

/* "type", "identity" and, if the name is long, "short_type". */
void json__type(struct json_writer *json, const struct tf_type *type);
void json__measure(struct json_writer *json, struct evsel *evsel);
/* "nr_samples" and "period". */
void json__count(struct json_writer *json, struct type_count count);
/* "function", "source" and so on. */
void json__line(struct json_writer *json, const struct source_line *line);
/* "nr_samples_load" and the other sums over @sites. */
void json__tally(struct json_writer *json, struct site_span sites);
/* "lines", "allocations", "pattern", "working_set" and all else that tells why they cost. */
void json__diagnosis(struct json_writer *json, struct site_span sites);
/* It reorders @sites. */
void json__sites(struct json_writer *json, struct site_span sites);
void json__sharing(struct json_writer *json, struct type_report *report);
/* Also "findings" and "containers". */
void json__advice(struct json_writer *json, struct type_report *report);

/* The parts of the page, which html.c has the assembler include. */
extern const char page_head[], page_script[];

#endif /* __PERF_TYPE_VIEWS_EXPORT_EXPORT_H */
