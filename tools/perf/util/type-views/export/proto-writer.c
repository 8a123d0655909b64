// SPDX-License-Identifier: GPL-2.0
/* A field is a tag, and then a varint or a length and that many bytes. */
#include <zlib.h>

#include "pprof.h"

enum { WIRE_VARINT = 0, WIRE_LENGTH = 2 };

static void append(struct proto *proto, const void *bytes, size_t size)
{
	if (strbuf_add(&proto->bytes, bytes, size) < 0)
		tf_out_of_memory();
}

void proto__element(struct proto *proto, u64 number)
{
	u8 bytes[DIV_ROUND_UP(64, 7)];
	size_t size = 0;

	for (; number >= 0x80; number >>= 7)
		bytes[size++] = number | 0x80;
	bytes[size++] = number;
	append(proto, bytes, size);
}

/* 0 is the default, and is left out. */
void proto__add_numbers(struct proto *proto, const u64 *fields, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (!fields[i])
			continue;
		proto__element(proto, i << 3 | WIRE_VARINT);
		proto__element(proto, fields[i]);
	}
}

void proto__flush(struct proto *proto)
{
	gzfwrite(proto->bytes.buf, 1, proto->bytes.len, proto->pprof->file);
	strbuf_release(&proto->bytes);
}

void proto__nest(struct proto *outer, u32 field, struct proto *inner)
{
	struct proto top = { inner->pprof, STRBUF_INIT };

	proto__element(outer ?: &top, field << 3 | WIRE_LENGTH);
	proto__element(outer ?: &top, inner->bytes.len);
	append(outer ?: &top, inner->bytes.buf, inner->bytes.len);
	strbuf_release(&inner->bytes);
	proto__flush(&top);
}
