// SPDX-License-Identifier: GPL-2.0
/*
 * A long name loses the template arguments that nobody writes, and then the most deeply
 * nested ones.  Where two names would become one, the argument in which they differ stays.
 */
#include "label.h"
#include "analysis.h"

#define TITLE_WIDTH	70
#define STEP		10
#define DEEPEST_SHOWN	4

/* @plain has no default arguments.  @kept are places in it that must stay, or NULL. */
struct title {
	struct sampled_type *type;
	const char *plain;
	const char *text;
	const char *kept[2];
};

static const char *argument_end(const char *text)
{
	for (int depth = 0; *text && (depth || !strchr(",>", *text)); text++)
		depth += !!strchr("<([", *text) - !!strchr(">)]", *text);
	return text;
}

static const char *skip_default(const char *text)
{
	static const char * const defaults[] = {
		", std::allocator<", ", std::char_traits<", ", std::less<", ", std::hash<",
		", std::equal_to<", ", std::default_delete<", ", alloc::alloc::Global",
	};

	for (size_t i = 0; *text == ',' && i < ARRAY_SIZE(defaults); i++) {
		if (strstarts(text, defaults[i]))
			return argument_end(text + 1);
	}
	if (strstarts(text, "__cxx11::"))
		return text + strlen("__cxx11::");
	return text + strstarts(text, " >");
}

static const char *without_defaults(struct tf_arena *arena, const char *name)
{
	static const char string[] = "basic_string<char>";
	char *plain = tf_arena__strdup(arena, name), *end = plain;

	while (*name) {
		if (skip_default(name) != name) {
			name = skip_default(name);
			continue;
		}
		*end++ = *name++;
		if (end - plain >= (long)strlen(string) &&
		    !memcmp(end - strlen(string), string, strlen(string)))
			end = mempcpy(end - strlen(string), "string", strlen("string"));
	}
	*end = '\0';
	return plain;
}

static bool holds(const char *start, const char *end, const char *place)
{
	return place && start <= place && place <= end;
}

/* Puts "..." for the arguments deeper than @most, or in the first @lavish bytes than 1 more. */
static size_t elide(char *buf, const struct title *title, int most, size_t lavish)
{
	const char *text = title->plain;
	size_t length = 0;

	for (int depth = 0; *text && length + sizeof("...") + 1 < TYPE_LABEL_MAX;) {
		char last = buf[length++] = *text++;
		const char *end;

		depth += (last == '<') - (last == '>');
		if (depth <= most + (length < lavish) || !strchr("<,", last))
			continue;
		end = argument_end(text);
		if (holds(text, end, title->kept[0]) || holds(text, end, title->kept[1]))
			continue;
		if (length > strlen("...") && !strncmp(buf + length - strlen("...,"), "...,", 4))
			length--;
		else
			length += sprintf(buf + length, last == ',' ? " ..." : "...");
		text = end;
	}
	buf[length] = '\0';
	return length;
}

static const char *shorten(const struct title *title, struct tf_arena *arena)
{
	bool is_rivalled = title->kept[0] || title->kept[1];
	char buf[TYPE_LABEL_MAX], cut[4 * TITLE_WIDTH];

	for (int most = DEEPEST_SHOWN, lavish = 0;
	     elide(buf, title, most, lavish) > TITLE_WIDTH && (most || lavish);) {
		most -= !lavish;
		lavish = (lavish ?: TITLE_WIDTH) - STEP;
	}
	scnprintf_shortened(cut, is_rivalled ? sizeof(cut) : TITLE_WIDTH + 1, buf);
	return tf_arena__strdup(arena, cut);
}

const char *type_title(struct tf_arena *arena, const char *name)
{
	if (strlen(name) <= TITLE_WIDTH)
		return name;
	return shorten(&(struct title){ .plain = without_defaults(arena, name) }, arena);
}

static int by_text(const void *left, const void *right)
{
	const struct title *a = left, *b = right;

	return strcmp(a->text, b->text) ?: strcmp(a->plain, b->plain) ?:
	       strcmp(a->type->name, b->type->name);
}

static bool collide(const struct title *a, const struct title *b)
{
	return !strcmp(a->text, b->text) && strcmp(a->type->name, b->type->name);
}

static void keep_difference(struct title *a, struct title *b)
{
	size_t same = 0;

	while (a->plain[same] && a->plain[same] == b->plain[same])
		same++;
	a->kept[1] = a->plain + same;
	b->kept[0] = b->plain + same;
}

void sampled_types__find_titles(struct type_profile *profile)
{
	struct tf_arena *arena = &profile->arena;
	struct title *titles = NULL, *title;
	struct sampled_type *type;
	size_t count = 0;

	list_for_each_entry(type, &profile->types, node) {
		if (strlen(type->name) <= TITLE_WIDTH)
			continue;
		title = tf_arena__append(arena, titles, count);
		*title = (struct title){ type, .plain = without_defaults(arena, type->name) };
		title->text = shorten(title, arena);
	}
	if (count)
		qsort(titles, count, sizeof(*titles), by_text);

	for (size_t i = 1; i < count; i++) {
		if (collide(&titles[i - 1], &titles[i]))
			keep_difference(&titles[i - 1], &titles[i]);
	}
	for (size_t i = 0; i < count; i++)
		titles[i].type->title = shorten(&titles[i], arena);
}
