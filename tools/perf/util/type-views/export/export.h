/* SPDX-License-Identifier: GPL-2.0 */
/* The profile as a file: JSON for programs, a web page for people, pprof for fleets. */
#ifndef __PERF_TYPE_VIEWS_EXPORT_EXPORT_H
#define __PERF_TYPE_VIEWS_EXPORT_EXPORT_H

#include "util/type-views/common/report.h"
#include "util/type-views/common/source-lines.h"
#include "util/type-views/common/tally.h"
#include "json-writer.h"

/* Return: 0, or a negative error.  The last two are output_writer_t. */
int type_report__write_json(struct type_report *report, FILE *out, bool in_html);
int type_report__write_html(FILE *out, void *report);
int type_report__write_pprof(FILE *out, void *report);

/* Has the profile keep what pprof shows. */
void type_pprof__keep_stacks(void);

/* Parts of the JSON.  Each writes the keys that it is named after, unless it says otherwise. */

/* "type", "identity" and, if the name is long, "short_type". */
void json__type(struct json_writer *json, const struct tf_type *type);
void json__measure(struct json_writer *json, struct evsel *evsel);
/* "nr_samples" and "period". */
void json__count(struct json_writer *json, struct type_count count);
/* "nr_samples_load" and the other sums over @sites. */
void json__tally(struct json_writer *json, struct site_span sites);
void json__sites(struct json_writer *json, struct site_span sites);
/* "function" and, where they are known, "source", "file" and "helper". */
void json__source_line(struct json_writer *json, const struct source_line *line);
void json__source_lines(struct json_writer *json, const char *key, struct site_span sites);

/* This reorders @sites. */
void json__reached_through(struct json_writer *json, struct site_span sites);
void json__owners(struct json_writer *json, struct type_report *report);

/* These return as above.  The second also writes "findings" and "containers". */
int json__sharing(struct json_writer *json, struct type_report *report);
int json__advice(struct json_writer *json, struct type_report *report);

/* The parts of the page, which html.c has the assembler include. */
extern const char page_head[], page_script[];

#endif /* __PERF_TYPE_VIEWS_EXPORT_EXPORT_H */
