// SPDX-License-Identifier: GPL-2.0
/*
 * --type-patch: the text of a source is edited by scripts/python/type-patch.py.
 *
 * The script reads records with tabs between their fields, up to an empty line.  It prints
 * the diff; and among that errors after "!", remarks after "=", and after "?" the index of
 * a type and a name, to learn whether that is a typedef of it.
 */
#include <signal.h>
#include <subcmd/run-command.h>

#include "util/type-views/advice/layout/redesign.h"
#include "export.h"

extern const char type_patch_script[];

/* The path is from tools/perf, where the compiler runs. */
#define SCRIPT ".incbin \"scripts/python/type-patch.py\"\n"
asm(".pushsection .rodata\ntype_patch_script:\n" SCRIPT ".byte 0\n.popsection");

bool type_patch__is_source(const char *path)
{
	char real[PATH_MAX], suffix[8];

	scnprintf(suffix, sizeof(suffix), "%s ", strrchr(realpath(path, real) ?: "", '.') ?: "?");
	return strstr(".c .h .cc .hh .cpp .hpp .cxx .hxx .C .H .inc .inl .tcc .rs ", suffix);
}

static bool is_for_patch(const struct type_advice *advice, bool named)
{
	const struct struct_model *model = advice->model;

	for (u32 i = 0; i < advice->nr_findings; i++) {
		enum advice_kind kind = advice->findings[i].kind;

		/* It does no harm to part members that may contend, if the struct does not grow. */
		if ((kind == ADVICE_PAD || kind == ADVICE_REORDER || kind == ADVICE_SHRINK) &&
		    (named || !advice->findings[i].doubt ||
		     (model->is_padded && model->advised.size == model->original.size)))
			return true;
	}
	return false;
}

static void send_group(const struct struct_model *model, u32 index, FILE *to)
{
	const struct arrangement *advised = &model->advised;
	const struct member_group *group = &model->groups[index];

	fprintf(to, "group\t%u\t%" PRIu64 "\t%" PRIu64 "\t%d\t%d\t%s\t%s\n", index, group->offset,
		advised->offsets[index], advised->edits[index].is_moved,
		advised->edits[index].starts_line, model__name(model, group, /*last=*/false),
		advised->edits[index].has_gap ? model__gap(model, index) : "");
	for (u32 i = group->first; i < group->first + group->count; i++) {
		const struct tf_member *member = model->packing.members[i];
		const struct tf_member *named = member_first_named(member);
		const char *before, *after;

		tf_member__spelling(member, &before, &after);
		fprintf(to, "member\t%d\t%d\t%s\t%s\t%s\t%s\n",
			(int)tf_type__source(named->owner, named).line - 1, (int)member->bit_size,
			named->name ?: "", member->name ?: "", before, after);
	}
}

/* Return: NULL, or why it cannot be patched. */
static const char *send_type(const struct type_advice *advice, size_t index, FILE *to)
{
	const struct struct_model *model = advice->model;
	const struct subject *subject = model->subject;
	struct tf_source_place place = tf_type__source(model->type, NULL);

	if (!model->is_changed)
		return "the change is not to the order or the alignment of its members";
	if ((model->type->flags & TF_TYPE_RUST) || place.is_in_other_language)
		return "it is not written in C or C++";
	if (!place.line)
		return "debug info does not say where it is defined";
	if (strchr(tf_type__name(model->type), '<'))
		return "it is a template, and its other instances were not searched";

	fprintf(to, "type\t%zu\t%u\t%d\t%d\t%u\t%s\t%s\t%s\n", index, place.line - 1,
		!!(model->type->flags & TF_TYPE_CXX),
		!!dso__kernel(subject->sampled->parts->dso->dso), model->line_size, advice->name,
		tf_type__bare_name(model->type), view_text(model->arena, "%s", place.path));
	for (u32 i = 0; i < subject->nr_reliances; i++) {
		if (subject->reliances[i].what.kind == TF_RELIES_SOURCE)
			fprintf(to, "unit\t%s\n", subject->reliances[i].what.other);
	}
	for (u32 i = model->first_movable; i < model->nr_groups; i++)
		send_group(model, model->advised.order[i], to);
	return NULL;
}

static void converse(const struct advice_report *advice, FILE *to, FILE *from, FILE *out)
{
	char *line = NULL, name[256];
	size_t room, i;

	for (i = 0; i < advice->nr_types; i++) {
		const struct type_advice *type = advice->types[i];
		const char *fault = NULL;

		if (is_for_patch(type, advice->named))
			fault = send_type(type, i, to);
		if (fault)
			pr_err("The patch leaves out %s: %s.\n", type->name, fault);
	}
	fputc('\n', to);
	while (!fflush(to) && getline(&line, &room, from) > 0) {
		if (sscanf(line, "?%zu %255s", &i, name) == 2 && i < advice->nr_types)
			fprintf(to, "%d\n",
				tf_type__has_alias(advice->types[i]->model->type, name));
		else if (*line == '!' || (*line == '=' && !quiet))
			pr_err("%s", line + 1);
		else if (*line != '=')
			fputs(line, out);
	}
	free(line);
}

int type_report__write_patch(FILE *out, void *report)
{
	struct child_process python = {
		.argv = (const char *[]){ "python3", "-IXutf8", "-c", type_patch_script, NULL },
		.in = -1,
		.out = -1,
	};
	const struct advice_report *advice = type_report__advice(report);
	sighandler_t old_handler;
	FILE *to, *from;

	if (start_command(&python))
		return -ECHILD;
	old_handler = signal(SIGPIPE, SIG_IGN);
	to = fdopen(python.in, "w");
	from = fdopen(python.out, "r");
	if (to && from)
		converse(advice, to, from, out);
	to ? fclose(to) : close(python.in);
	from ? fclose(from) : close(python.out);
	signal(SIGPIPE, old_handler);
	if (!finish_command(&python))
		return 0;
	pr_err("--type-patch needs python3 (3.7 or later), which is missing or has failed.\n");
	return -ECANCELED;
}
