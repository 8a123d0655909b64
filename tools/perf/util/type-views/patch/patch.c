// SPDX-License-Identifier: GPL-2.0
/* --type-patch: one diff for all the types whose members the advice would move or align. */
#include <limits.h>
#include <unistd.h>

#include "util/debug.h"
#include "util/type-views/common/report.h"
#include "definition.h"
#include "patch.h"

/* The names in the diff start from the folder @top. */
struct patch {
	struct source **sources;
	u32 nr_sources;
	const char *top;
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

/* The top of the git tree that holds @path; or else the current folder, or the file's own. */
static const char *find_top(const char *path, struct tf_arena *arena)
{
	char *top = tf_arena__strdup(arena, path), here[PATH_MAX], probe[PATH_MAX], *slash;

	while ((slash = strrchr(top, '/'))) {
		slash[1] = '\0';
		scnprintf(probe, sizeof(probe), "%s.git", top);
		if (!access(probe, F_OK))
			return top;
		*slash = '\0';
	}
	if (!getcwd(here, sizeof(here) - 1) || !strstarts(path, strcat(here, "/")))
		scnprintf(here, sizeof(here), "%.*s", (int)(strrchr(path, '/') + 1 - path), path);
	return tf_arena__strdup(arena, here);
}

/* Return: NULL, or why it cannot be patched. */
static const char *add_type(struct patch *patch, const struct redesign *redesign)
{
	const struct tf_type *type = redesign->model->subject->type;
	struct tf_source_place place = tf_type__source(type, NULL);
	struct definition definition = { .redesign = redesign, .arena = patch->arena };
	const char *path = place.line ? source__find(place.path, patch->arena) : NULL, *fault;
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
	if (patch->top && !strstarts(path, patch->top))
		return view_text(patch->arena, "%s is outside %s", path, patch->top);

	definition.source = source;
	fault = definition__read(&definition) ?: definition__edit(&definition);
	if (!fault && !patch->top)
		patch->top = find_top(path, patch->arena);
	return fault;
}

static bool is_for_patch(const struct type_advice *advice, bool named)
{
	/* It does no harm to part members that may contend, if the struct does not grow. */
	bool is_free = advice->redesign->nr_contended && advice->redesign->advised.size == advice->redesign->original.size;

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
	struct tf_arena arena = {};
	const char *real = access(path, F_OK) ? NULL : source__find(path, &arena);
	struct token suffix = { .text = strrchr(real ?: "", '.') ?: "" };
	bool is_source;

	suffix.length = strlen(suffix.text);
	is_source = token__is(&suffix, ".c .h .cc .hh .cpp .hpp .cxx .hxx .C .H .inc .inl .tcc .rs");
	tf_arena__exit(&arena);
	return is_source;
}

int type_report__write_patch(FILE *out, void *context)
{
	struct type_report *report = context;
	const struct advice_report *advice = type_report__advice(report);
	struct patch patch = { .arena = &report->arena };

	for (size_t i = 0; i < advice->nr_types; i++) {
		const struct type_advice *type = advice->types[i];
		const char *fault;

		if (!is_for_patch(type, advice->named))
			continue;
		fault = add_type(&patch, type->redesign);
		if (fault)
			pr_err("The patch leaves out %s: %s.\n", type->name, fault);
		else if (!quiet)
			pr_err("%s\n", view_text(patch.arena, "The patch changes %s; use git apply in %s",
						 type->name, patch.top));
	}
	if (!patch.top)
		pr_err("The patch is empty: there is no reorder, shrink or pad that it can make.\n");

	for (u32 i = 0; patch.top && i < patch.nr_sources; i++) {
		if (strstarts(patch.sources[i]->path, patch.top))
			source__fprintf_diff(patch.sources[i], patch.sources[i]->path + strlen(patch.top), out);
	}
	return 0;
}
