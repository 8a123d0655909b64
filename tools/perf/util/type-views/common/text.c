// SPDX-License-Identifier: GPL-2.0
/* Text that lasts as long as a view's arena, and is safe to print whatever names went into it. */
#include <stdarg.h>

#include "view.h"

const char *view_text(struct tf_arena *arena, const char *format, ...)
{
	va_list args;
	char *text;
	int length;

	va_start(args, format);
	length = vsnprintf(NULL, 0, format, args);
	va_end(args);

	text = tf_arena__alloc(arena, max(length, 0) + 1);
	va_start(args, format);
	vsnprintf(text, length + 1, format, args);
	va_end(args);
	tf_make_printable(text);
	return text;
}

const char *function_title(struct tf_arena *arena, const char *symbol)
{
	const char *end = symbol + strlen(symbol);

	/* Parameters come last, but for qualifiers.  Go has its receiver in the middle. */
	while (end > symbol && (islower(end[-1]) || strchr(" &", end[-1])))
		end--;
	for (int depth = 0; end > symbol && (depth || end[-1] == ')');) {
		end--;
		depth += (*end == ')') - (*end == '(');
		if (!depth && end > symbol)
			return type_title(arena,
					  view_text(arena, "%.*s", (int)(end - symbol), symbol));
	}
	return type_title(arena, view_text(arena, "%s", symbol));
}
