/* SPDX-License-Identifier: GPL-2.0 */
/* Writes the wire format of protocol buffers into memory. */
#ifndef __PERF_TYPE_VIEWS_EXPORT_PROTO_WRITER_H
#define __PERF_TYPE_VIEWS_EXPORT_PROTO_WRITER_H

#include <linux/types.h>
#include <stdbool.h>

#include "util/strbuf.h"

/* It starts zeroed, and ends with strbuf_release(). */
struct proto_writer {
	struct strbuf bytes;
	bool out_of_memory;
};

/* A number that is 0 is left out, as that is the default. */
void proto__number(struct proto_writer *proto, u32 field, u64 number);
void proto__string(struct proto_writer *proto, u32 field, const char *text);

/* Around the fields of a message, or the elements of a packed list. */
size_t proto__open(struct proto_writer *proto, u32 field);
void proto__close(struct proto_writer *proto, size_t opened);
void proto__element(struct proto_writer *proto, u64 number);

#endif /* __PERF_TYPE_VIEWS_EXPORT_PROTO_WRITER_H */
