// SPDX-License-Identifier: GPL-2.0
/* Takes one function through the engine's stages. */
#include <errno.h>

#include "typeflow/base/arena.h"
#include "typeflow/base/sort.h"
#include "typeflow/elf/image.h"
#include "analysis.h"

const struct tf_site *tf_results__site(const struct tf_results *results, u64 address)
{
	const struct tf_site *sites = results->sites;
	size_t started = tf_count_below(sites, results->nr_sites, sizeof(*sites), address + 1);

	return started ? &sites[started - 1] : NULL;
}

/*
 * Which accesses go to the frame is known only from a graph.  So a first one
 * follows the registers alone, and a second the spills that it shows as well.
 */
static int build_graph(struct tf_analysis *analysis)
{
	struct tf_slots slots = { .found_in = &analysis->graph };
	struct tf_graph without_slots;
	struct tf_constraints constraints = { .graph = &without_slots };
	int err;

	err = tf_graph__build(&analysis->graph, &analysis->cfg, &slots);
	if (err)
		return err;

	without_slots = analysis->graph;
	tf_slots__find(&slots, &without_slots);
	if (!slots.count)
		return 0;

	tf_constraints__from_locations(&constraints, true);
	tf_slots__find_exposed(&slots, &constraints.frame);
	return tf_graph__build(&analysis->graph, &analysis->cfg, &slots);
}

static void init(struct tf_analysis *analysis, const struct tf_context *context)
{
	*analysis = (struct tf_analysis){
		.code = {
			.arena = context->scratch,
			.image = context->image,
			.arch = tf_image__arch(context->image),
			.function = &analysis->function,
		},
		.paths = context->paths,
		.rules = &context->rules,
		.landings = context->landings,
		.via_finder = context->vias,
	};
}

static int lift(struct tf_analysis *analysis)
{
	int err = tf_code__decode(&analysis->code);

	if (err)
		return err;
	tf_cfg__build(&analysis->cfg, &analysis->code);
	err = build_graph(analysis);
	if (!err && analysis->code.info)
		tf_uses__find(&analysis->uses, &analysis->graph);
	return err;
}

int tf_analysis__start(struct tf_analysis *analysis, const struct tf_context *context,
		       u64 address)
{
	struct tf_debuginfo *info = context->info;

	init(analysis, context);
	analysis->code.info = info;
	if (info->ops->read_function(info, address, context->scratch, &analysis->function) !=
	    TF_CODE_DESCRIBED)
		return -EINVAL;
	return lift(analysis);
}

int tf_analysis__start_bare(struct tf_analysis *analysis, const struct tf_context *context,
			    u64 entry, const struct tf_range *ranges, u32 nr_ranges)
{
	struct tf_scope body = { .ranges = ranges, .nr_ranges = nr_ranges };

	init(analysis, context);
	analysis->function = (struct tf_function){
		.entry = entry,
		.scopes = tf_arena__dup(context->scratch, &body, sizeof(body)),
		.nr_scopes = 1,
	};
	return lift(analysis);
}

int tf_analysis__solve(struct tf_analysis *analysis)
{
	const struct tf_guesser *guesser = analysis->rules->guesser;
	const struct tf_access *first;
	struct tf_choice choice;

	analysis->vias = NULL;
	analysis->solver = (struct tf_solver){
		.rules = analysis->rules,
		.graph = &analysis->graph,
		.uses = analysis->uses,
	};
	tf_solver__solve(&analysis->solver);
	tf_analysis__list_sites(analysis);
	if (guesser) {
		guesser->answer(analysis);
	} else {
		tf_graph__for_each_instr(&analysis->graph, first)
			tf_analysis__answer_site(analysis, first, &choice);
	}
	tf_analysis__blame(analysis);
	return 0;
}
