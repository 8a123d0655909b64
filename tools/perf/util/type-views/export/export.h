/* SPDX-License-Identifier: GPL-2.0 */
/* The profile as a file: JSON for programs, a web page for people, pprof for fleets. */
#ifndef __PERF_TYPE_VIEWS_EXPORT_EXPORT_H
#define __PERF_TYPE_VIEWS_EXPORT_EXPORT_H

#include "util/type-views/advice/findings.h"
#include "util/type-views/common/members.h"
#include "json-writer.h"

/* What the views and the exports show.  @name and @min_percent have chosen the @ranking. */
struct type_export {
	const char *name;
	float min_percent;
	struct type_ranking ranking;
	struct type_sharing sharing;
	struct advice_report advice;
};

/* Each is an output_writer_t, whose context is a struct type_export. */
int type_export__write_json(FILE *out, void *context);
int type_export__write_html(FILE *out, void *context);
int type_export__write_pprof(FILE *out, void *context);

/* In findings.c: what the JSON and the page both hold. */

/* The keys "findings", "containers" and "advice". */
void json__advice(struct json_writer *json, const struct advice_report *report,
		  struct tf_arena *arena);
/* The key "reached_through", for the samples of @span, which this reorders. */
void json__owners(struct json_writer *json, struct site_span span, struct tf_arena *arena);
/* The key "instances", if samples of @type have addresses. */
void json__instances(struct json_writer *json, const struct sampled_type *type,
		     struct tf_arena *arena);

/* The parts of the page, which html.c has the assembler include. */
extern const char page_head[], page_script[];

#endif /* __PERF_TYPE_VIEWS_EXPORT_EXPORT_H */
