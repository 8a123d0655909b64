// SPDX-License-Identifier: GPL-2.0
/* A field is a tag, and then a varint or a length and that many bytes. */
#include <string.h>

#include "proto-writer.h"

#define LONGEST_VARINT	10

enum wire_type {
	WIRE_VARINT = 0,
	WIRE_LENGTH = 2,
};

static size_t encode_varint(u8 *bytes, u64 number)
{
	size_t size = 0;

	for (; number >= 0x80; number >>= 7)
		bytes[size++] = number | 0x80;
	bytes[size++] = number;
	return size;
}

static void append(struct proto_writer *proto, const void *bytes, size_t size)
{
	proto->out_of_memory |= strbuf_add(&proto->bytes, bytes, size) < 0;
}

void proto__element(struct proto_writer *proto, u64 number)
{
	u8 bytes[LONGEST_VARINT];

	append(proto, bytes, encode_varint(bytes, number));
}

void proto__number(struct proto_writer *proto, u32 field, u64 number)
{
	if (!number)
		return;
	proto__element(proto, field << 3 | WIRE_VARINT);
	proto__element(proto, number);
}

size_t proto__open(struct proto_writer *proto, u32 field)
{
	proto__element(proto, field << 3 | WIRE_LENGTH);
	return proto->bytes.len;
}

/* The length is known only now, so the contents move to make room for it. */
void proto__close(struct proto_writer *proto, size_t opened)
{
	size_t length = proto->bytes.len - opened;
	u8 prefix[LONGEST_VARINT];
	size_t size = encode_varint(prefix, length);

	append(proto, prefix, size);
	if (proto->out_of_memory)
		return;
	memmove(proto->bytes.buf + opened + size, proto->bytes.buf + opened, length);
	memcpy(proto->bytes.buf + opened, prefix, size);
}

void proto__string(struct proto_writer *proto, u32 field, const char *text)
{
	size_t opened = proto__open(proto, field);

	append(proto, text, strlen(text));
	proto__close(proto, opened);
}
