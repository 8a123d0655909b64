// SPDX-License-Identifier: GPL-2.0
/*
 * The encoding of a profile.proto, and its strings, mappings, functions and locations.
 * Addresses are relative to their maps, so all processes that run one file share them.
 */
#include <zlib.h>

#include "pprof.h"

enum {
	MAPPING_ID = 1,
	MAPPING_MEMORY_START,
	MAPPING_MEMORY_LIMIT,
	MAPPING_FILE_OFFSET,
	MAPPING_FILENAME,
	MAPPING_BUILD_ID,
	MAPPING_HAS_FUNCTIONS,
	MAPPING_HAS_FILENAMES,
	MAPPING_HAS_LINE_NUMBERS,
	MAPPING_HAS_INLINE_FRAMES,
};

enum { LOCATION_ID = 1, LOCATION_MAPPING_ID, LOCATION_ADDRESS, LOCATION_LINE };
enum { LINE_FUNCTION_ID = 1, LINE_LINE };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILENAME = 4 };

/* A field is a tag, and then a varint or a length and that many bytes. */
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

/* Numbers the entries of each @field from 1.  Return: whether this one is new. */
static bool intern(struct pprof *pprof, u32 field, u64 key, u64 *number)
{
	key = tf_hash__mix(key, field);
	*number = tf_table__get(&pprof->numbers, key);
	if (*number)
		return false;
	*number = ++pprof->counts[field];
	tf_table__set(&pprof->numbers, key, *number);
	return true;
}

u64 pprof__string(struct pprof *pprof, const char *text)
{
	struct proto string = { pprof, STRBUF_INIT };
	u64 number;

	if (intern(pprof, PROFILE_STRING_TABLE, tf_hash__string(text), &number)) {
		if (strbuf_addstr(&string.bytes, view_text(&pprof->arena, "%s", text)))
			tf_out_of_memory();
		proto__nest(NULL, PROFILE_STRING_TABLE, &string);
	}
	return number - 1;
}

/* With no system_name, pprof leaves the name alone, template arguments and all. */
static u64 function_id(struct pprof *pprof, const char *name, const char *file)
{
	u64 id, name_id = pprof__string(pprof, name), file_id = pprof__string(pprof, file);

	if (intern(pprof, PROFILE_FUNCTION, name_id << 32 | file_id, &id))
		proto__message(pprof, NULL, PROFILE_FUNCTION, [FUNCTION_ID] = id,
			       [FUNCTION_NAME] = name_id, [FUNCTION_FILENAME] = file_id);
	return id;
}

u64 pprof__mapping(struct pprof *pprof, struct map *map, u64 ip)
{
	struct dso *dso = map__dso(kcore_modules__find(map, ip) ?: map);
	u64 id, address, name, build_id, start = map__map_ip(map, map__start(map));
	u64 key = tf_hash__mix(tf_hash__mix((uintptr_t)dso, start), map__size(map));
	struct typeflow *flow;
	bool has_lines;

	if (!intern(pprof, PROFILE_MAPPING, key, &id))
		return id;

	flow = type_profile__engine(pprof->profile, map, ip, &address);
	has_lines = flow && tf_image__dwarf(typeflow__image(flow));
	name = pprof__string(pprof, dso__export_name(dso));
	build_id = pprof__string(pprof, dso__build_id_text(dso, &pprof->arena) ?: "");
	proto__message(pprof, NULL, PROFILE_MAPPING, [MAPPING_ID] = id,
		       [MAPPING_MEMORY_START] = start,
		       [MAPPING_MEMORY_LIMIT] = start + map__size(map),
		       [MAPPING_FILE_OFFSET] = map__pgoff(map),
		       [MAPPING_FILENAME] = name, [MAPPING_BUILD_ID] = build_id,
		       [MAPPING_HAS_FUNCTIONS] = dso__has_symbols(map__dso(map)),
		       [MAPPING_HAS_FILENAMES] = has_lines, [MAPPING_HAS_LINE_NUMBERS] = has_lines,
		       [MAPPING_HAS_INLINE_FRAMES] = has_lines);
	return id;
}

static void add_lines(struct pprof *pprof, struct proto *location, const struct stack_frame *place)
{
	struct source_frame frames[MOST_SOURCE_FRAMES];
	u64 address = 0;
	struct typeflow *flow =
		type_profile__engine(pprof->profile, place->map, place->ip, &address);
	size_t count = source_lines__frames(flow, address, frames, &pprof->arena);

	for (size_t i = 0; i < count; i++) {
		const char *name = i + 1 < count ? frames[i].function : place->sym->name;
		u64 function = function_id(pprof, name, frames[i].file);

		proto__message(pprof, location, LOCATION_LINE, [LINE_FUNCTION_ID] = function,
			       [LINE_LINE] = frames[i].line);
	}
}

u64 pprof__code_location(struct pprof *pprof, const struct stack_frame *place)
{
	u64 id, mapping = place->map ? pprof__mapping(pprof, place->map, place->ip) : 0;
	struct proto location = { pprof, STRBUF_INIT };

	if (!intern(pprof, PROFILE_LOCATION, tf_hash__mix(tf_hash__mix(0, mapping), place->ip),
		    &id))
		return id;
	proto__numbers(&location, [LOCATION_ID] = id, [LOCATION_MAPPING_ID] = mapping,
		       [LOCATION_ADDRESS] = place->ip);
	if (place->map && place->sym)
		add_lines(pprof, &location, place);
	proto__nest(NULL, PROFILE_LOCATION, &location);
	return id;
}

u64 pprof__data_location(struct pprof *pprof, const char *name)
{
	u64 id, function = function_id(pprof, name, "");
	struct proto location = { pprof, STRBUF_INIT };

	if (!intern(pprof, PROFILE_LOCATION, tf_hash__string(name), &id))
		return id;
	proto__numbers(&location, [LOCATION_ID] = id);
	proto__message(pprof, &location, LOCATION_LINE, [LINE_FUNCTION_ID] = function);
	proto__nest(NULL, PROFILE_LOCATION, &location);
	return id;
}
