// SPDX-License-Identifier: GPL-2.0
/* The helpers of the DWARF layer's suites. */
#include <linux/kernel.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "util/typeflow/dwarf/reader.h"
#include "typeflow-debuginfo.h"
#include "util/typeflow/base/arena.h"

struct tf_debuginfo *fixture_info;
struct tf_function fixture_function;
struct tf_function fixture_source;

static int (*current_check)(void);
static struct tf_arena arena;
static char text[1024];

static int check_dwarf(void)
{
	int result;

	CHECK(recipe_image);
	fixture_info = tf_dwarf__new(recipe_image, &recipe_log);
	CHECK(fixture_info);

	fixture_function = (struct tf_function){};
	result = current_check();
	if (fixture_info)
		fixture_info->ops->delete(fixture_info);
	tf_arena__exit(&arena);
	return result;
}

int fixture__check(const char * const *recipes, int (*check)(void))
{
	current_check = check;
	return recipe__check("dwarf", recipes, check_dwarf);
}

enum tf_coverage fixture__read(const char *symbol)
{
	enum tf_coverage coverage = fixture_info->ops->read_function(fixture_info,
								     recipe__address(symbol),
								     &arena, &fixture_function);

	fixture_source = (struct tf_function){};
	if (coverage == TF_CODE_DESCRIBED)
		tf_function__read_source(&fixture_function, &arena, &fixture_source);
	return coverage;
}

static bool is_named(const char *name, const char *path)
{
	size_t length = strcspn(path, "*.");

	return name && !strncmp(name, path, length) && !name[length];
}

const struct tf_variable *fixture__variable(const char *name)
{
	static const struct tf_variable none = { .loaded = true };

	for (u32 i = 0; i < fixture_source.nr_variables; i++) {
		if (is_named(tf_variable__name(&fixture_source.variables[i]), name))
			return &fixture_source.variables[i];
	}
	return &none;
}

const struct tf_member *fixture__member(const struct tf_type *type, const char *name)
{
	static const struct tf_member none;
	const struct tf_member *members;
	u32 count;

	members = tf_type__members(type, &count);
	for (u32 i = 0; i < count; i++) {
		if (is_named(members[i].name, name))
			return &members[i];
	}
	return &none;
}

const struct tf_type *fixture__type(const char *path)
{
	const struct tf_type *type = tf_variable__type(fixture__variable(path));

	for (; *path; path++) {
		if (*path == '*')
			type = tf_type__target(type);
		else if (*path == '.')
			type = fixture__member(type, path + 1)->owner ?
			       tf_member__type(fixture__member(type, path + 1)) : NULL;
	}
	return type;
}

static void __printf(1, 2) add(const char *format, ...)
{
	size_t length = strlen(text);
	va_list args;

	va_start(args, format);
	vsnprintf(text + length, sizeof(text) - length, format, args);
	va_end(args);
}

const char *fixture__layout(const struct tf_type *type)
{
	const struct tf_member *members;
	u32 count;

	text[0] = '\0';
	members = tf_type__members(type, &count);
	for (u32 i = 0; i < count; i++) {
		add("%s%s@%llu/%llu", i ? " " : "",
		    members[i].flags & TF_MEMBER_VPTR ? "vptr" : members[i].name ?: "?",
		    (unsigned long long)members[i].offset, (unsigned long long)members[i].size);
		if (members[i].bit_size)
			add(":%u+%u", members[i].bit_offset, members[i].bit_size);
	}
	return text;
}

const char *fixture__location(const struct tf_location *location)
{
	static const char * const roots[] = {
		[TF_ROOT_REGISTER] = "r", [TF_ROOT_ENTRY] = "entry",
		[TF_ROOT_CFA] = "cfa", [TF_ROOT_IMAGE] = "image",
	};

	text[0] = '\0';
	if (location->piece_size)
		add("[%u+%u]", location->piece_offset, location->piece_size);
	add("%c%s%s", location->is_value ? '=' : '@', location->deref ? "*(" : "",
	    roots[location->root]);
	if (location->reg != TF_REG_NONE)
		add("%u", location->reg);
	if (location->index != TF_REG_NONE)
		add("+r%u*%d", location->index, location->scale);
	if (location->offset)
		add("%+lld", (long long)location->offset);
	if (location->deref)
		add(")");
	if (location->addend)
		add("%+d", location->addend);
	return text;
}
