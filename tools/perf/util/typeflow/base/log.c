// SPDX-License-Identifier: GPL-2.0
/* Formats warnings, drops repeated ones, and keeps outside text harmless to a terminal. */
#include <linux/kernel.h>
#include <stdarg.h>
#include <stdio.h>

#include "log.h"

/* The length of the printable character that starts @text, or 0. */
static int printable_length(const unsigned char *text)
{
	static const u32 lowest[] = { [2] = 0xa0, [3] = 0x800, [4] = 0x10000 };
	int length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
	u32 code = text[0] & (0x7f >> length);

	if (text[0] < 0xc0 || text[0] > 0xf4)
		return text[0] >= ' ' && text[0] < 0x7f;

	for (int i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	if (code < lowest[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
		return 0;
	return length;
}

void tf_make_printable(char *text)
{
	while (*text) {
		int length = printable_length((unsigned char *)text);

		if (length)
			text += length;
		else
			*text++ = '?';
	}
}

void tf_log__warn(struct tf_log *log, enum tf_warning cause, const char *format, ...)
{
	bool repeated = log->warned & (1U << cause);
	char message[2048];
	va_list args;
	int length;

	log->warned |= 1U << cause;
	if (!log->warn || (repeated && cause != TF_WARN_LIMIT))
		return;

	length = snprintf(message, sizeof(message), "%.1024s: ", log->file ?: "");
	va_start(args, format);
	vsnprintf(message + length, sizeof(message) - length, format, args);
	va_end(args);
	tf_make_printable(message);
	log->warn(log->context, message);
}
