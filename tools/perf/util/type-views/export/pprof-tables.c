// SPDX-License-Identifier: GPL-2.0
/*
 * The strings, mappings, functions and locations of a profile.proto.  Addresses
 * are relative to their maps, so all processes that run one file share them.
 */
#include <linux/err.h>
#include <linux/kernel.h>
#include <string.h>

#include "util/dso.h"
#include "util/map.h"
#include "util/symbol.h"
#include "util/type-profile/files.h"
#include "util/type-profile/kcore.h"
#include "pprof-tables.h"
#include "recording.h"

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

struct entry_key {
	const void *bytes;
	size_t size;
};

static size_t key_hash(long pointer, void *context __maybe_unused)
{
	const struct entry_key *key = (const void *)pointer;

	return tf_hash__bytes(key->bytes, key->size);
}

static bool key_equal(long left, long right, void *context __maybe_unused)
{
	const struct entry_key *a = (const void *)left, *b = (const void *)right;

	return a->size == b->size && !memcmp(a->bytes, b->bytes, a->size);
}

/* Numbers the keys from 1.  Return: where to write the entry if it is new, else NULL. */
static struct proto_writer *intern(struct pprof_tables *tables, enum pprof_table_kind kind,
				   const void *bytes, size_t size, long *number)
{
	struct pprof_table *table = &tables->tables[kind];
	struct entry_key *copy, key = { bytes, size };

	if (hashmap__find(&table->numbers, &key, number))
		return NULL;

	*number = hashmap__size(&table->numbers) + 1;
	key.bytes = tf_arena__dup(&tables->arena, bytes, size);
	copy = tf_arena__dup(&tables->arena, &key, sizeof(key));
	if (!key.bytes || !copy || hashmap__add(&table->numbers, copy, *number))
		tables->arena.exhausted = true;
	return &table->proto;
}

u64 pprof_tables__string(struct pprof_tables *tables, const char *text)
{
	long number;
	struct proto_writer *proto = intern(tables, PPROF_STRINGS, text, strlen(text) + 1, &number);

	if (proto)
		proto__string(proto, PROFILE_STRING_TABLE, view_text(&tables->arena, "%s", text));
	return number - 1;
}

/* With no system_name, pprof leaves the name alone, template arguments and all. */
static u64 function_id(struct pprof_tables *tables, const char *name, const char *file)
{
	u64 key[] = { pprof_tables__string(tables, name), pprof_tables__string(tables, file) };
	long id;
	struct proto_writer *proto = intern(tables, PPROF_FUNCTIONS, key, sizeof(key), &id);

	if (proto) {
		size_t function = proto__open(proto, PROFILE_FUNCTION);

		proto__number(proto, FUNCTION_ID, id);
		proto__number(proto, FUNCTION_NAME, key[0]);
		proto__number(proto, FUNCTION_FILENAME, key[1]);
		proto__close(proto, function);
	}
	return id;
}

static struct typeflow *find_engine(struct pprof_tables *tables, struct map *map, u64 ip,
				    u64 *address)
{
	struct typeflow *flow = type_profile__engine(tables->profile, map, ip, address);

	tables->arena.exhausted |= IS_ERR(flow);
	return IS_ERR(flow) ? NULL : flow;
}

u64 pprof_tables__mapping(struct pprof_tables *tables, struct map *map, u64 ip)
{
	struct dso *dso = map__dso(kcore_modules__find(map, ip) ?: map);
	u64 address, start = map__map_ip(map, map__start(map));
	u64 key[] = { (uintptr_t)dso, start, map__size(map) };
	long id;
	struct proto_writer *proto = intern(tables, PPROF_MAPPINGS, key, sizeof(key), &id);
	struct typeflow *flow;
	size_t mapping;
	bool has_lines;

	if (!proto)
		return id;

	flow = find_engine(tables, map, ip, &address);
	has_lines = flow && tf_image__dwarf(typeflow__image(flow));

	mapping = proto__open(proto, PROFILE_MAPPING);
	proto__number(proto, MAPPING_ID, id);
	proto__number(proto, MAPPING_MEMORY_START, start);
	proto__number(proto, MAPPING_MEMORY_LIMIT, start + map__size(map));
	proto__number(proto, MAPPING_FILE_OFFSET, map__pgoff(map));
	proto__number(proto, MAPPING_FILENAME, pprof_tables__string(tables, dso__export_name(dso)));
	proto__number(proto, MAPPING_BUILD_ID,
		      pprof_tables__string(tables, dso__build_id_text(dso, &tables->arena) ?: ""));
	proto__number(proto, MAPPING_HAS_FUNCTIONS, dso__has_symbols(map__dso(map)));
	proto__number(proto, MAPPING_HAS_FILENAMES, has_lines);
	proto__number(proto, MAPPING_HAS_LINE_NUMBERS, has_lines);
	proto__number(proto, MAPPING_HAS_INLINE_FRAMES, has_lines);
	proto__close(proto, mapping);
	return id;
}

static void write_line(struct proto_writer *proto, u64 function, int number)
{
	size_t line = proto__open(proto, LOCATION_LINE);

	proto__number(proto, LINE_FUNCTION_ID, function);
	proto__number(proto, LINE_LINE, number);
	proto__close(proto, line);
}

static void write_lines(struct pprof_tables *tables, struct proto_writer *proto,
			const struct stack_frame *place)
{
	struct source_frame frames[MOST_SOURCE_FRAMES];
	u64 address = 0;
	struct typeflow *flow = find_engine(tables, place->map, place->ip, &address);
	size_t count = source_lines__frames(flow, address, frames, &tables->arena);

	for (size_t i = 0; i < count; i++) {
		const char *name = frames[i].function ?: place->sym->name;

		write_line(proto, function_id(tables, name, frames[i].file), frames[i].line);
	}
}

u64 pprof_tables__code_location(struct pprof_tables *tables, const struct stack_frame *place)
{
	u64 mapping = place->map ? pprof_tables__mapping(tables, place->map, place->ip) : 0;
	u64 key[] = { mapping, place->ip };
	long id;
	struct proto_writer *proto = intern(tables, PPROF_LOCATIONS, key, sizeof(key), &id);

	if (proto) {
		size_t location = proto__open(proto, PROFILE_LOCATION);

		proto__number(proto, LOCATION_ID, id);
		proto__number(proto, LOCATION_MAPPING_ID, mapping);
		proto__number(proto, LOCATION_ADDRESS, place->ip);
		if (place->map && place->sym)
			write_lines(tables, proto, place);
		proto__close(proto, location);
	}
	return id;
}

u64 pprof_tables__data_location(struct pprof_tables *tables, const char *name)
{
	u64 function = function_id(tables, name, "");
	long id;
	struct proto_writer *proto = intern(tables, PPROF_LOCATIONS, &function, sizeof(function),
					    &id);

	if (proto) {
		size_t location = proto__open(proto, PROFILE_LOCATION);

		proto__number(proto, LOCATION_ID, id);
		write_line(proto, function, 0);
		proto__close(proto, location);
	}
	return id;
}

void pprof_tables__init(struct pprof_tables *tables, struct type_profile *profile)
{
	*tables = (struct pprof_tables){ .profile = profile };
	for (int i = 0; i < PPROF_NR_TABLES; i++)
		hashmap__init(&tables->tables[i].numbers, key_hash, key_equal, NULL);
	/* The format wants this one first. */
	pprof_tables__string(tables, "");
}

void pprof_tables__exit(struct pprof_tables *tables)
{
	for (int i = 0; i < PPROF_NR_TABLES; i++) {
		hashmap__clear(&tables->tables[i].numbers);
		strbuf_release(&tables->tables[i].proto.bytes);
	}
	tf_arena__exit(&tables->arena);
}
