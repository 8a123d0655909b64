// SPDX-License-Identifier: GPL-2.0
/* --type-advice: runs the stages, judges whether the new order is worth it, and says why. */
#include <errno.h>
#include <inttypes.h>

#include "advice.h"

#define USES_SHOWN	5
#define FEW_SAMPLES	30
/* A smaller part of the lines per use is within the noise of the samples. */
#define LEAST_GAIN	0.1

struct advice {
	struct struct_model model;
	struct arrangement present;
	struct arrangement best;
};

static bool is_gain(const struct advice *advice)
{
	const struct arrangement *present = &advice->present, *best = &advice->best;
	double saved = present->lines > 0 ? 1 - best->lines / present->lines : 0;

	if (present->nr_contended)
		return true;
	if (best->size > present->size)
		return saved >= LEAST_GAIN + (double)(best->size - present->size) / best->size;
	return saved >= LEAST_GAIN || (best->size < present->size && saved >= 0);
}

static void print_figures(const struct advice *advice, FILE *out)
{
	const struct arrangement *present = &advice->present, *best = &advice->best;
	const struct struct_model *model = &advice->model;
	double weight = 0;

	for (u32 i = 0; i < model->nr_uses; i++)
		weight += model->uses[i].weight;
	if (model->nr_uses) {
		fprintf(out, "  cache lines touched per use: %.1f before, %.1f after\n",
			present->lines, best->lines);
	}
	for (u32 i = 0; i < model->nr_uses && i < USES_SHOWN && model->uses[i].weight >= 1; i++) {
		fprintf(out, "    %5.1f%%  %s: %u before, %u after\n",
			100 * model->uses[i].weight / weight,
			view_text(model->arena, "%s", model->uses[i].function),
			present->use_lines[i], best->use_lines[i]);
	}
	if (present->nr_contended) {
		fprintf(out, "  lines that threads contend for: %u before, 0 after%s\n",
			present->nr_contended,
			model->separation_certain ? "" : " (if they use the same object)");
	}
	fprintf(out, "  size: %" PRIu64 " bytes before, %" PRIu64 " bytes after\n",
		present->size, best->size);
}

/* DWARF does not say "packed", and a struct without a gap looks the same either way. */
static bool may_be_packed(const struct packing *packing)
{
	u64 bits = 0;

	for (u32 i = 0; i < packing->nr_members; i++) {
		if (packing->rules[i].packed)
			return false;
		bits += member_bits(packing->members[i]);
	}
	return packing->alignment > 1 && bytes_for_bits(bits) == packing->type->size;
}

static void print_warnings(const struct advice *advice, FILE *out)
{
	const struct struct_model *model = &advice->model;
	bool realigned = false, marked = false;

	for (u32 i = model->first_movable; i < model->end_movable; i++) {
		realigned |= advice->best.starts_line[i];
		marked |= !model->blocks[i].size;
	}

	fputs("  Warning: perf cannot know of an ABI, or of casts, that fix the order.\n", out);
	if (realigned && model->packing.alignment < model->line_size)
		fprintf(out, "  Instances must now be allocated with an alignment of %u.\n",
			model->line_size);
	else if (model->packing.alignment < model->line_size)
		fputs("  The figures are for instances that start on a cache line.\n", out);
	if (may_be_packed(&model->packing))
		fputs("  If the original is packed, add that again: DWARF does not tell.\n", out);
	if (marked)
		fputs("  Its members of size 0 may mark ranges, which this breaks.\n", out);
	if (model->type->type->flags & TF_TYPE_CXX)
		fputs("  These are the data members alone; constructors follow their order.\n",
		      out);
	if (model->type->count.nr_samples < FEW_SAMPLES)
		fputs("  This rests on few samples.\n", out);
}

static void print_no_gain(const struct advice *advice, FILE *out)
{
	fputs("  There is nothing to gain from another order", out);
	if (advice->model.nr_uses)
		fprintf(out, ": %.1f cache lines touched per use,", advice->present.lines);
	else
		fputc(':', out);
	fprintf(out, " size %" PRIu64 " bytes.\n\n", advice->present.size);
}

int type_advice__fprintf(const struct use_index *index, const struct sampled_type *type,
			 bool always, FILE *out, struct tf_arena *arena)
{
	struct advice advice;
	struct struct_model *model = &advice.model;
	const char *obstacle;

	if (!always && type->type->kind != TF_KIND_STRUCT)
		return 0;
	if (struct_model__init(model, type, &obstacle, arena))
		return -ENOMEM;
	if (!obstacle && (struct_model__find_uses(model, index) ||
			  struct_model__find_groups(model) ||
			  struct_model__arrange(model, &advice.present, &advice.best)))
		return -ENOMEM;

	fprintf(out, "%s\n", sampled_type__title(type, "Advice for", arena));
	if (obstacle) {
		fprintf(out, "  No order is suggested: %s.\n\n", obstacle);
		return 0;
	}
	if (!is_gain(&advice)) {
		print_no_gain(&advice, out);
		return 0;
	}

	print_figures(&advice, out);
	print_warnings(&advice, out);
	fputc('\n', out);
	if (struct_model__declare(model, &advice.best, out))
		return -ENOMEM;
	fputc('\n', out);
	return 1;
}
