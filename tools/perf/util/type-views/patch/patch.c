// SPDX-License-Identifier: GPL-2.0
/* --type-patch: one diff for all the types whose members the advice would move or align. */
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/debug.h"
#include "util/type-views/common/report.h"
#include "definition.h"
#include "patch.h"

struct patch {
	struct source **sources;
	u32 nr_sources;
	struct tf_arena *arena;
};

static struct source *open_source(struct patch *patch, const char *path)
{
	struct source *source;

	for (u32 i = 0; i < patch->nr_sources; i++) {
		if (!strcmp(patch->sources[i]->path, path))
			return patch->sources[i];
	}
	source = source__read(path, patch->arena);
	return source ? tf_arena__push(patch->arena, patch->sources, patch->nr_sources, source) : NULL;
}

/* Where the names in the diff start: the top of a git tree, or the current folder, or else @common. */
static size_t find_top(const char *path, size_t common)
{
	char here[PATH_MAX], probe[PATH_MAX];

	for (size_t end = common; end; end--) {
		scnprintf(probe, sizeof(probe), "%.*s.git", (int)end, path);
		if (path[end - 1] == '/' && !access(probe, F_OK))
			return end;
	}
	if (getcwd(here, sizeof(here) - 1) && strstarts(path, strcat(here, "/")) && strlen(here) <= common)
		return strlen(here);
	return common;
}

/* A header's path may start from the compiler's folder, which is above some unit's source. */
static const char *find_header(const struct subject *subject, const char *path, struct tf_arena *arena)
{
	char joined[PATH_MAX];

	for (u32 i = 0; *path != '/' && i < subject->nr_reliances; i++) {
		const char *unit = subject->reliances[i].what.other;

		for (int end = strlen(unit); subject->reliances[i].what.kind == TF_RELIES_SOURCE && end--;) {
			scnprintf(joined, sizeof(joined), "%.*s/%s", end, unit, path);
			if (unit[end] == '/' && !access(joined, F_OK))
				return source__find(joined, arena);
		}
	}
	return source__find(path, arena);
}

/* Return: NULL, or why it cannot be patched. */
static const char *add_type(struct patch *patch, const struct redesign *redesign)
{
	const struct tf_type *type = redesign->model->subject->type;
	struct tf_source_place place = tf_type__source(type, NULL);
	struct definition definition = { .redesign = redesign, .arena = patch->arena };
	const char *path = place.line ? find_header(redesign->model->subject, place.path, patch->arena) : NULL;
	struct source *source = path ? open_source(patch, path) : NULL;

	if (!redesign->is_changed)
		return "the change is not to the order or the alignment of its members";
	if ((type->flags & TF_TYPE_RUST) || place.is_in_other_language)
		return "it is not written in C or C++";
	if (!place.line)
		return "debug info does not say where it is defined";
	if (strchr(tf_type__name(type), '<'))
		return "it is a template, and its other instances were not searched";
	if (!source)
		return view_text(patch->arena, "%s cannot be read as text; run perf at the top of the source tree",
				 place.path);

	definition.source = source;
	return definition__read(&definition) ?: definition__edit(&definition);
}

static bool is_for_patch(const struct type_advice *advice, bool named)
{
	/* It does no harm to part members that may contend, if the struct does not grow. */
	bool is_free = advice->redesign->is_padded && advice->redesign->advised.size == advice->redesign->original.size;

	for (u32 i = 0; i < advice->nr_findings; i++) {
		enum advice_kind kind = advice->findings[i].kind;

		if ((kind == ADVICE_PAD || kind == ADVICE_REORDER || kind == ADVICE_SHRINK) &&
		    (named || !advice->findings[i].doubt || is_free))
			return true;
	}
	return false;
}

bool type_patch__is_source(const char *path)
{
	char real[PATH_MAX];
	const char *suffix = strrchr(realpath(path, real) ?: "", '.') ?: "";

	return token__is(&(struct token){ .text = suffix, .length = strlen(suffix) },
			 ".c .h .cc .hh .cpp .hpp .cxx .hxx .C .H .inc .inl .tcc .rs");
}

int type_report__write_patch(FILE *out, void *context)
{
	struct type_report *report = context;
	const struct advice_report *advice = type_report__advice(report);
	struct patch patch = { .arena = &report->arena };
	const char *changed = "", *first = NULL;
	size_t top = 0;

	for (size_t i = 0; i < advice->nr_types; i++) {
		const struct type_advice *type = advice->types[i];
		const char *fault;

		if (!is_for_patch(type, advice->named))
			continue;
		fault = add_type(&patch, type->redesign);
		if (fault)
			pr_err("The patch leaves out %s: %s.\n", type->name, fault);
		else
			changed = view_text(patch.arena, "%s%s%s", changed, *changed ? ", " : "", type->name);
	}
	for (u32 i = 0; i < patch.nr_sources; i++) {
		const char *path = patch.sources[i]->path;

		if (!patch.sources[i]->is_edited)
			continue;
		top = first ? top : strlen(first = path);
		while (first[top - 1] != '/' || strncmp(first, path, top))
			top--;
	}
	top = first ? find_top(first, top) : 0;
	for (u32 i = 0; i < patch.nr_sources; i++) {
		if (patch.sources[i]->is_edited)
			source__fprintf_diff(patch.sources[i], patch.sources[i]->path + top, out);
	}
	if (!first)
		pr_err("The patch is empty: there is no reorder, shrink or pad that it can make.\n");
	else if (!quiet)
		pr_err("The patch changes %s; use git apply in %s\n", changed, view_text(patch.arena, "%.*s", (int)top, first));
	return 0;
}
