// SPDX-License-Identifier: GPL-2.0
/* The commas and the escapes of JSON.  Each object starts a line, so that diff and grep work. */
#include "export.h"

static void begin_value(struct json_writer *json, const char *key, bool own_line)
{
	if (json->needs_comma)
		fputs(own_line ? ",\n" : ", ", json->out);
	if (key)
		fprintf(json->out, "\"%s\": ", key);
	json->needs_comma = true;
}

void json__open(struct json_writer *json, const char *key, char bracket)
{
	begin_value(json, key, /*own_line=*/true);
	fputc(bracket, json->out);
	json->needs_comma = false;
}

void json__close(struct json_writer *json, char bracket)
{
	fputc(bracket, json->out);
	json->needs_comma = true;
}

bool json__next_object(struct json_writer *json, const char *key, size_t index, size_t count)
{
	index ? json__close(json, '}') : json__open(json, key, '[');
	index < count ? json__open(json, NULL, '{') : json__close(json, ']');
	return index < count;
}

/* Changes @text where it is not printable. */
static void write_escaped(const struct json_writer *json, char *text)
{
	tf_make_printable(text);
	for (; *text; text++) {
		if (*text == '<' && json->in_html)
			fputs("\\u003c", json->out);
		else if (*text == '"' || *text == '\\')
			fprintf(json->out, "\\%c", *text);
		else
			fputc(*text, json->out);
	}
}

void json__string(struct json_writer *json, const char *key, const char *text)
{
	begin_value(json, key, /*own_line=*/false);
	fputs(text ? "\"" : "null", json->out);
	if (text) {
		write_escaped(json, tf_arena__strdup(&json->arena, text));
		fputc('"', json->out);
	}
}

void json__strings(struct json_writer *json, const char *key, const char **texts, size_t count)
{
	json__open(json, key, '[');
	for (size_t i = 0; i < count; i++)
		json__string(json, NULL, texts[i]);
	json__close(json, ']');
}

void json__number(struct json_writer *json, const char *key, u64 number)
{
	begin_value(json, key, /*own_line=*/false);
	fprintf(json->out, "%" PRIu64, number);
}

void json__real(struct json_writer *json, const char *key, double number)
{
	u64 hundredths = number * 100 + 0.5;

	/* perf has set the locale, in which %f may print a comma. */
	begin_value(json, key, /*own_line=*/false);
	fprintf(json->out, "%" PRIu64 ".%02" PRIu64, hundredths / 100, hundredths % 100);
}

void json__bool(struct json_writer *json, const char *key, bool truth)
{
	begin_value(json, key, /*own_line=*/false);
	fputs(truth ? "true" : "false", json->out);
}

void json__lines(struct json_writer *json, const char *key, const char *lines)
{
	char *text = tf_arena__strdup(&json->arena, lines);

	json__open(json, key, '[');
	while (text && *text) {
		char *line = strsep(&text, "\n");

		begin_value(json, NULL, /*own_line=*/true);
		fputc('"', json->out);
		while (line) {
			write_escaped(json, strsep(&line, "\t"));
			fputs(line ? "\\t" : "\"", json->out);
		}
	}
	json__close(json, ']');
}
