// SPDX-License-Identifier: GPL-2.0
/* Adds a qualifier or a pointer to a declaration. */
#include <linux/string.h>

#include "spelling.h"

static const char *space_after(const char *text)
{
	size_t length = strlen(text);

	return length && strchr("*&(", text[length - 1]) ? "" : " ";
}

/* gcc qualifies both an array and its elements. */
struct tf_spelling tf_spelling__qualify(struct tf_types *types, struct tf_spelling inner,
					const char *word, bool is_pointer)
{
	const char *last = strrchr(inner.before, '*');

	if (is_pointer) {
		if (!last || !strstr(last, word))
			inner.before = tf_types__concat(types, inner.before, space_after(inner.before),
							word);
	} else if (!strstarts(inner.before, word) || inner.before[strlen(word)] != ' ') {
		inner.before = tf_types__concat(types, word, " ", inner.before);
	}
	return inner;
}

struct tf_spelling tf_spelling__point_to(struct tf_types *types, struct tf_spelling inner,
					 const char *sign)
{
	bool bracketed = inner.after[0] == '[' || inner.after[0] == '(';

	return (struct tf_spelling){
		tf_types__concat(types, inner.before, space_after(inner.before), bracketed ? "(" : "",
				 sign),
		bracketed ? tf_types__concat(types, ")", inner.after) : inner.after,
	};
}
