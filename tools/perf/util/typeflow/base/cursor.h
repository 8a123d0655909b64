/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reads little-endian and LEB128 numbers from bytes that cannot be trusted.
 * A read past the end gives 0 and marks the cursor as failed, so that a caller
 * checks once, after a whole record.
 */
#ifndef __PERF_TYPEFLOW_BASE_CURSOR_H
#define __PERF_TYPEFLOW_BASE_CURSOR_H

#include <endian.h>
#include <linux/types.h>
#include <stdbool.h>
#include <string.h>

struct tf_cursor {
	const u8 *at;
	const u8 *end;
	bool failed;
};

/* @size is at most 8. */
static inline u64 tf_read_le(const void *bytes, size_t size)
{
	u64 value = 0;

	memcpy(&value, bytes, size);
	return le64toh(value);
}

static inline struct tf_cursor tf_cursor(const u8 *bytes, size_t size)
{
	return (struct tf_cursor){ .at = bytes, .end = bytes ? bytes + size : NULL };
}

static inline bool tf_cursor__more(const struct tf_cursor *cursor)
{
	return cursor->at != cursor->end;
}

static inline size_t tf_cursor__left(const struct tf_cursor *cursor)
{
	return cursor->end - cursor->at;
}

static inline bool tf_cursor__holds(const struct tf_cursor *cursor, const void *pointer)
{
	return (const u8 *)pointer >= cursor->at && (const u8 *)pointer < cursor->end;
}

static inline void tf_cursor__fail(struct tf_cursor *cursor)
{
	cursor->at = cursor->end;
	cursor->failed = true;
}

/* Return: the bytes that were passed over, or NULL. */
static inline const u8 *tf_cursor__skip(struct tf_cursor *cursor, u64 size)
{
	const u8 *bytes = cursor->at;

	if (!bytes || size > (u64)(cursor->end - bytes)) {
		tf_cursor__fail(cursor);
		return NULL;
	}
	cursor->at += size;
	return bytes;
}

/* What follows the first @offset bytes. */
static inline struct tf_cursor tf_cursor__from(struct tf_cursor cursor, u64 offset)
{
	tf_cursor__skip(&cursor, offset);
	return cursor;
}

/* Splits off the next @size bytes. */
static inline struct tf_cursor tf_cursor__take(struct tf_cursor *cursor, u64 size)
{
	struct tf_cursor part = tf_cursor(tf_cursor__skip(cursor, size), size);

	part.failed = cursor->failed;
	return part;
}

static inline u8 tf_cursor__byte(struct tf_cursor *cursor)
{
	if (tf_cursor__more(cursor))
		return *cursor->at++;
	cursor->failed = true;
	return 0;
}

/* These two read 1 to 8 bytes. */
static inline u64 tf_cursor__unsigned(struct tf_cursor *cursor, size_t size)
{
	bool has_word = tf_cursor__left(cursor) >= 8;
	const u8 *bytes = tf_cursor__skip(cursor, size);

	/* A copy of a constant size is one load, and any other is a call. */
	if (bytes && has_word && size)
		return tf_read_le(bytes, 8) & (~0ULL >> (64 - 8 * size));
	return bytes ? tf_read_le(bytes, size) : 0;
}

static inline s64 tf_cursor__signed(struct tf_cursor *cursor, size_t size)
{
	return (s64)(tf_cursor__unsigned(cursor, size) << (64 - 8 * size)) >> (64 - 8 * size);
}

static inline u64 tf_cursor__leb(struct tf_cursor *cursor, bool is_signed)
{
	u64 value = 0;

	for (int shift = 0; shift < 64 && tf_cursor__more(cursor); shift += 7) {
		u8 byte = *cursor->at++;

		value |= (u64)(byte & 0x7f) << shift;
		if (byte & 0x80)
			continue;
		if (is_signed && (byte & 0x40) && shift + 7 < 64)
			value |= ~0ULL << (shift + 7);
		return value;
	}
	tf_cursor__fail(cursor);
	return 0;
}

static inline u64 tf_cursor__uleb(struct tf_cursor *cursor)
{
	if (tf_cursor__more(cursor) && *cursor->at < 0x80)
		return *cursor->at++;
	return tf_cursor__leb(cursor, false);
}

static inline s64 tf_cursor__sleb(struct tf_cursor *cursor)
{
	return tf_cursor__leb(cursor, true);
}

/* Return: the string; an empty one on failure. */
static inline const char *tf_cursor__string(struct tf_cursor *cursor)
{
	size_t room = cursor->end - cursor->at;
	size_t length = room ? strnlen((const char *)cursor->at, room) : 0;

	return (const char *)tf_cursor__skip(cursor, length + 1) ?: "";
}

#endif /* __PERF_TYPEFLOW_BASE_CURSOR_H */
