/* SPDX-License-Identifier: GPL-2.0 */
/* Writes JSON that is valid whatever the strings hold. */
#ifndef __PERF_TYPE_VIEWS_EXPORT_JSON_WRITER_H
#define __PERF_TYPE_VIEWS_EXPORT_JSON_WRITER_H

#include <linux/types.h>
#include <stdbool.h>
#include <stdio.h>

#include "util/typeflow/base/arena.h"

struct type_profile;

/**
 * struct json_writer - where the text goes, and how far it has come
 * @out: the stream; its errors are the caller's to check
 * @profile: that it tells of
 * @arena: for what is about to be written
 * @in_html: the text stands in a script element, which a "<" could end
 * @needs_comma: a value has been written in this object or array
 * @out_of_memory: some string could not be written
 */
struct json_writer {
	FILE *out;
	struct type_profile *profile;
	struct tf_arena arena;
	bool in_html;
	bool needs_comma;
	bool out_of_memory;
};

/* @key is NULL inside an array, and at the top.  @bracket is one of "{[" or "}]". */
void json__open(struct json_writer *json, const char *key, char bracket);
void json__close(struct json_writer *json, char bracket);

/* NULL gives null.  Control characters and broken UTF-8 become '?'. */
void json__string(struct json_writer *json, const char *key, const char *text);
void json__number(struct json_writer *json, const char *key, u64 number);
/* To two places; it is not negative. */
void json__real(struct json_writer *json, const char *key, double number);
void json__bool(struct json_writer *json, const char *key, bool truth);

/* Empties the arena, and notes whether it had run out. */
void json__forget(struct json_writer *json);

/* An array of the lines of @text, which is cut up.  Here tabs are kept. */
void json__lines(struct json_writer *json, const char *key, char *text);

#endif /* __PERF_TYPE_VIEWS_EXPORT_JSON_WRITER_H */
