// SPDX-License-Identifier: GPL-2.0
/* Prints a source's edits as a unified diff. */
#include "definition.h"

#define CONTEXT		3U
#define is_plain(byte)	((byte) >= ' ' && (byte) <= '~' && (byte) != '"' && (byte) != '\\')

/* git reads any name in C's quotes.  patch(1) needs a tab after one with a space. */
static void print_name(const char *sign, char side, const char *name, FILE *out)
{
	const char *quote = "";

	for (const u8 *at = (const u8 *)name; *at; at++)
		quote = is_plain(*at) ? quote : "\"";
	fprintf(out, "%s %s%c/", sign, quote, side);
	for (const u8 *at = (const u8 *)name; *at; at++)
		fprintf(out, is_plain(*at) ? "%c" : "\\%03o", *at);
	fprintf(out, "%s%s\n", quote, strchr(name, ' ') ? "\t" : "");
}

/* Without @out, this only counts.  Return: how many lines the text has. */
static u32 print_lines(char sign, const char *text, size_t length, FILE *out)
{
	u32 count = 0;

	for (const char *end = text + length, *next; text < end; text = next, count++) {
		const char *line_end = memchr(text, '\n', end - text);

		next = line_end ? line_end + 1 : end;
		if (out)
			fprintf(out, "%c%.*s%s", sign, (int)(next - text), text,
				line_end ? "" : "\n\\ No newline at end of file\n");
	}
	return count;
}

/* Likewise.  Return: how many lines these become. */
static u32 print_hunk(const struct source_row *row, const struct source_row *end, FILE *out)
{
	u32 count = 0;

	for (; row < end; row++) {
		print_lines(row->is_removed ? '-' : ' ', row->text, row->length, out);
		count += !row->is_removed + print_lines('+', row->added ?: "", strlen(row->added ?: ""), out);
	}
	return count;
}

void source__fprintf_diff(const struct source *source, const char *name, FILE *out)
{
	const struct source_row *rows = source->rows;
	u32 growth = 0, nr_hunks = 0;

	for (u32 at = 0; at < source->nr_rows; at++) {
		/* patch(1) wants as much context before as after, and a line that stays is some. */
		u32 first = at - min(at, CONTEXT - !rows[at].is_removed), last = at, count;

		if (!rows[at].is_removed && !rows[at].added)
			continue;
		for (; at < source->nr_rows && at <= last + 2 * CONTEXT + 1; at++)
			last = rows[at].is_removed || rows[at].added ? at : last;
		at = min(last + CONTEXT, source->nr_rows - 1);

		if (!nr_hunks++) {
			print_name("---", 'a', name, out);
			print_name("+++", 'b', name, out);
		}
		count = print_hunk(rows + first, rows + at + 1, NULL);
		fprintf(out, "@@ -%u,%u +%u,%u @@\n", first + 1, at + 1 - first, first + 1 + growth, count);
		print_hunk(rows + first, rows + at + 1, out);
		growth += count - (at + 1 - first);
	}
}
