// SPDX-License-Identifier: GPL-2.0
/*
 * Fuzzes the readers of types and functions, and the analysis that rests on them.
 * The input is an ELF file, of which only the DWARF, the BTF and the code change.
 */
#include <elf.h>
#include <string.h>
#include <linux/kernel.h>

#include "fuzz.h"
#include "util/typeflow/api/explain.h"
#include "util/typeflow/api/typeflow.h"
#include "util/typeflow/base/arena.h"
#include "util/typeflow/base/log.h"
#include "util/typeflow/elf/internal.h"
#include "util/typeflow/types/debuginfo.h"

#define MAX_TYPES	256
#define MAX_FUNCTIONS	8
#define PROBES		48	/* addresses that are tried in each section */

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed);

static bool visited[MAX_TYPES];

/* Changes a few bytes of one section, and moves nothing else. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size __maybe_unused,
			       unsigned int seed)
{
	Elf64_Shdr section;
	Elf64_Ehdr file;

	if (size < sizeof(file))
		return size;
	memcpy(&file, data, sizeof(file));
	if (!file.e_shnum || file.e_shoff > size ||
	    file.e_shnum * sizeof(section) > size - file.e_shoff)
		return size;

	/* A section is picked about as often as it is large. */
	for (int tries = 0; tries < 1000; tries++) {
		size_t at, length = 1 << rand_r(&seed) % 8;

		memcpy(&section,
		       data + file.e_shoff + rand_r(&seed) % file.e_shnum * sizeof(section),
		       sizeof(section));
		at = rand_r(&seed) % 4096;
		if (section.sh_type != SHT_PROGBITS || at >= section.sh_size ||
		    section.sh_offset > size || section.sh_size > size - section.sh_offset)
			continue;
		at = rand_r(&seed) % section.sh_size;
		length = length < section.sh_size - at ? length : section.sh_size - at;
		LLVMFuzzerMutate(data + section.sh_offset + at, length, length);
		break;
	}
	return size;
}

static void check_text(const char *text)
{
	for (; text && *text; text++)
		REQUIRE((unsigned char)*text >= ' ' && *text != 0x7f);
}

static void check_type(const struct tf_type *type);

static void check_members(const struct tf_type *type)
{
	const char *before, *after;
	const struct tf_member *members;
	u32 count;

	members = tf_type__members(type, &count);
	for (u32 i = 0; i < count; i++) {
		const struct tf_member *member = &members[i];

		REQUIRE(!i || member[-1].offset <= member->offset);
		REQUIRE(!type->size || member->offset + member->size <= type->size);
		REQUIRE(tf_member__type(member) != type || type->kind == TF_KIND_FUNCTION);
		REQUIRE(tf_member__alignment(member));
		tf_member__defines_type(type, member);
		tf_member__spelling(member, &before, &after);
		check_text(before);
		check_text(after);
		check_text(member->name);
		check_type(tf_member__type(member));
	}
}

static void check_type(const struct tf_type *type)
{
	u32 count;

	if (!type || type->id >= MAX_TYPES || visited[type->id])
		return;
	visited[type->id] = true;

	check_text(tf_type__name(type));
	REQUIRE(tf_type__alignment(type));
	check_members(type);
	check_type(tf_type__target(type));
	check_type(tf_type__parameter(type));
	check_type(tf_type__vtable(type));
	tf_type__passed_by_address(type);
	check_type(tf_type__virtual_base(type, -24));
}

static void check_function(const struct tf_function *function)
{
	REQUIRE(function->nr_scopes && function->scopes[0].nr_ranges);
	check_type(function->signature.type);
	for (u32 i = 1; i < function->nr_scopes; i++) {
		REQUIRE(function->scopes[i].parent < i);
		check_type(tf_scope__result(&function->scopes[i]));
	}
	for (u32 i = 0; i < function->nr_variables; i++) {
		REQUIRE(function->variables[i].scope < function->nr_scopes);
		check_text(tf_variable__name(&function->variables[i]));
		check_type(tf_variable__type(&function->variables[i]));
		tf_variable__size(&function->variables[i]);
	}
	for (u32 i = 0; i < function->nr_locations; i++) {
		const struct tf_location *location = &function->locations[i];

		REQUIRE(location->variable < function->nr_variables);
		REQUIRE(location->start <= location->end);
		REQUIRE(!i || location[-1].start <= location->start);
	}
}

static void check_containers(struct tf_debuginfo *info, const struct tf_function *function,
			     struct tf_arena *arena)
{
	const struct tf_type *inner = NULL, **types;

	if (function->nr_variables)
		inner = tf_type__target(tf_variable__type(function->variables));
	for (size_t i = info->ops->containers(info, function, inner, false, arena, &types); i--;)
		check_type(types[i]);
}

/* Return: how many functions were found, whose @entries are filled in. */
static size_t check_reader(struct tf_image *image, struct tf_debuginfo *info, u64 *entries)
{
	struct tf_function function = {}, source;
	struct tf_arena arena = {};
	size_t count = 0;

	for (size_t i = 0; i < image->nr_layout; i++) {
		const struct tf_section *section = image->layout[i];

		/* Not the dynamic loader's tables, of which DWARF says nothing. */
		if (section->type != SHT_PROGBITS && section->type != SHT_NOBITS)
			continue;

		for (u64 n = 0; n < PROBES && n * 16 < section->size; n++) {
			u64 address = section->address + n * 16, entry;
			const struct tf_global *global =
				info->ops->global(info, &function, address);

			check_type(global ? global->type : NULL);
			info->ops->callee(info, &function, address);
			if (info->ops->find_function(info, address, &entry) !=
				    TF_CODE_DESCRIBED ||
			    entry == function.entry || count == MAX_FUNCTIONS)
				continue;
			entries[count++] = entry;
			if (info->ops->read_function(info, address, &arena, &function) !=
			    TF_CODE_DESCRIBED)
				continue;
			check_function(&function);
			tf_function__read_source(&function, &arena, &source);
			if (source.nr_scopes)
				check_function(&source);
			check_containers(info, &function, &arena);
		}
	}
	check_type(info->ops->struct_named(info, &function, "net::Stats"));
	tf_arena__exit(&arena);
	return count;
}

static void check_answers(struct typeflow *flow, u64 entry, FILE *sink)
{
	const struct tf_answer *answers;
	struct tf_query queries[] = { { entry + 4, false }, { entry + 12, true } };
	struct tf_batch batch = {
		.queries = queries, .count = ARRAY_SIZE(queries), .nr_threads = 1,
	};
	struct tf_answer before;
	size_t count;

	typeflow__prepare(flow, &batch);
	typeflow__accesses(flow, entry, &answers, &count);
	for (size_t i = 0; i < count; i++) {
		const struct tf_answer *answer = &answers[i];

		REQUIRE(answer->class < TF_NR_CLASSES && answer->reason < TF_NR_REASONS);
		REQUIRE((answer->class == TF_CLASS_TYPED) == (answer->type != NULL));
		REQUIRE(!answer->type || (answer->path && answer->type->kind != TF_KIND_ARRAY));
		check_text(answer->type ? answer->path->text : NULL);
		check_text(answer->variable);
	}
	if (count) {
		typeflow__lookup_before(flow, answers[count / 2].instruction, &before);
		typeflow__explain(flow, answers[count - 1].instruction, sink);
	}
}

static struct tf_debuginfo *open_reader(struct tf_image *image, struct tf_log *log)
{
	const struct tf_reader *reader = tf_reader__choose(image, NULL);

	return reader ? reader->open(image, /*kernel=*/NULL, log) : NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct tf_log log = {};
	struct tf_image *image = open_input(data, size, &log);
	struct tf_debuginfo *info = image ? open_reader(image, &log) : NULL;
	u64 entries[MAX_FUNCTIONS];
	struct typeflow *flow;
	static FILE *sink;
	size_t count;

	if (!info) {
		tf_image__delete(image);
		return 0;
	}
	memset(visited, 0, sizeof(visited));
	count = check_reader(image, info, entries);
	info->ops->delete(info);

	sink = sink ?: fopen("/dev/null", "w");
	flow = typeflow__new(image, &log, NULL, NULL);
	REQUIRE(flow && sink);
	for (size_t i = 0; i < count; i++)
		check_answers(flow, entries[i], sink);
	typeflow__delete(flow);
	return 0;
}
