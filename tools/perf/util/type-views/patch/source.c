// SPDX-License-Identifier: GPL-2.0
/*
 * Reads source code as bytes, so that any encoding with ASCII in it, and any
 * line end, comes out as it went in.  Nothing is preprocessed.
 */
#include <stdlib.h>
#include <sys/stat.h>

#include "definition.h"

#define LARGEST_SOURCE	(1 << 28)
#define BYTE_ORDER_MARK	"\xef\xbb\xbf"

/* A tree that was built elsewhere is looked for in the current folder. */
const char *source__find(const char *path, struct tf_arena *arena)
{
	struct stat status;
	char *real;

	while (stat(path, &status) || !S_ISREG(status.st_mode) || status.st_size > LARGEST_SOURCE) {
		path = strchr(path, '/');
		if (!path++)
			return NULL;
	}
	real = realpath(path, NULL);
	path = real ? tf_arena__strdup(arena, real) : NULL;
	free(real);
	return path;
}

static bool is_in_word(char byte)
{
	return isalnum(byte) || byte == '_' || byte == '$' || (byte & 0x80);
}

/* The length of the backslash and the line end at @at, or 0. */
static int splice_at(const char *at)
{
	return strstarts(at, "\\\n") ? 2 : strstarts(at, "\\\r\n") ? 3 : 0;
}

/* What ends at @closer or with its line.  An apostrophe in disabled text opens nothing more. */
static const char *skip_until(const char *at, char closer)
{
	while (*at && *at != '\n' && *at != closer)
		at += splice_at(at) ?: 1 + (closer && *at == '\\' && at[1]);
	return at + (closer && *at == closer);
}

static const char *skip_past(const char *at, const char *closer)
{
	const char *found = strstr(at, closer);

	return found ? found + strlen(closer) : at + strlen(at);
}

static const char *skip_token(const char *at)
{
	const char *end = at;
	char closer[20];

	if (*at == '"' || *at == '\'')
		return skip_until(at + 1, *at);
	while (is_in_word(*end) || (isdigit(*at) && *end == '\'' && isalnum(end[1])))
		end++;
	if (end == at)
		return at + 1 + strstarts(at, "::");
	if (*end != '"' || end[-1] != 'R' || end - at > 3)
		return end;

	/* A raw string, R"x(...)x". */
	snprintf(closer, sizeof(closer), ")%.*s\"", (int)strcspn(end + 1, "("), end + 1);
	return skip_past(end, closer);
}

static void find_tokens(struct source *source, const char *at, struct tf_arena *arena)
{
	struct token *tokens = NULL, none = { .text = "" };
	struct source_row *row = source->rows;
	bool in_directive = false, starts_line = true;
	size_t count = 0;

	for (int i = 0; i < 2; i++)
		tf_arena__push(arena, tokens, count, none);
	for (const char *end; *at; at = end) {
		if (strstarts(at, "//")) {
			end = skip_until(at, '\0');
		} else if (strstarts(at, "/*")) {
			end = skip_past(at + 2, "*/");
		} else if (isspace(*at) || splice_at(at)) {
			end = at + (splice_at(at) ?: 1);
		} else {
			end = skip_token(at);
			in_directive |= starts_line && *at == '#';
			tf_arena__push(arena, tokens, count, (struct token){
				at, end - at, row - source->rows, in_directive, starts_line && in_directive
			});
			row->nr_tokens++;
			starts_line = false;
		}
		starts_line |= *at == '\n';
		in_directive &= *at != '\n';
		while (*end && end >= row->text + row->length)
			(row++)->runs_on = *at != '\n';
	}
	for (int i = 0; i < 2; i++)
		tf_arena__push(arena, tokens, count, none);
	source->tokens = tokens + 2;
	source->end = tokens + count - 2;
}

struct source *source__read(const char *path, struct tf_arena *arena)
{
	struct source *source = tf_arena__alloc(arena, sizeof(*source));
	FILE *file = fopen(path, "r");
	char *bytes = NULL, *text = NULL;
	size_t room;

	/* Text has no NUL, so this reads all of it. */
	if (file && getdelim(&bytes, &room, '\0', file) > 0 && feof(file))
		text = tf_arena__strdup(arena, bytes);
	if (file)
		fclose(file);
	free(bytes);
	if (!text)
		return NULL;

	source->path = path;
	for (const char *at = text, *end; *at; at = end) {
		end = skip_past(at, "\n");
		tf_arena__push(arena, source->rows, source->nr_rows, (struct source_row){ .text = at, .length = end - at });
	}
	tf_arena__push(arena, source->rows, source->nr_rows, (struct source_row){ .text = text + strlen(text) });
	source->nr_rows--;
	find_tokens(source, text + (strstarts(text, BYTE_ORDER_MARK) ? 3 : 0), arena);
	return source;
}

bool token__is(const struct token *token, const char *words)
{
	for (size_t length; *words; words += length + !!words[length]) {
		length = strcspn(words, " ");
		if (length == token->length && !memcmp(words, token->text, length))
			return true;
	}
	return false;
}

const struct token *token__close(const struct token *token)
{
	for (int depth = 0; token->length; token++) {
		depth += !!strchr("([{", *token->text) - !!strchr(")]}", *token->text);
		if (depth <= 0)
			break;
	}
	return token;
}
