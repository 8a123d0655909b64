/* SPDX-License-Identifier: GPL-2.0 */
/* The profile as a file: JSON for programs, a web page for people. */
#ifndef __PERF_TYPE_VIEWS_EXPORT_EXPORT_H
#define __PERF_TYPE_VIEWS_EXPORT_EXPORT_H

#include "util/type-views/common/tally.h"
#include "json-writer.h"

/* page.html and page.js, which html.c takes in when it is compiled. */
extern const char type_page_html[], type_page_js[];

/* Each is an output_writer_t, whose context is a struct type_ranking. */
int type_ranking__write_json(FILE *out, void *ranking);
int type_ranking__write_html(FILE *out, void *ranking);

/* The "machine" and the "events" that both hold. */
void json__recording(struct json_writer *json);

#endif /* __PERF_TYPE_VIEWS_EXPORT_EXPORT_H */
