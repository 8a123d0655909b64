// SPDX-License-Identifier: GPL-2.0
/* Takes one function through the engine's stages. */
#include <errno.h>

#include "analysis.h"
#include "arena.h"
#include "image.h"
#include "image-sort.h"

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
	struct tf_hints hints = { .graph = &without_slots };
	int err;

	err = tf_graph__build(&analysis->graph, &analysis->cfg, &slots);
	if (err)
		return err;

	without_slots = analysis->graph;
	tf_slots__find(&slots, &without_slots);
	if (!slots.count)
		return 0;

	tf_hints__from_locations(&hints, true);
	tf_slots__find_exposed(&slots, &hints.frame);
	return tf_graph__build(&analysis->graph, &analysis->cfg, &slots);
}

int tf_analysis__start(struct tf_analysis *analysis, const struct tf_workshop *workshop,
		       u64 address)
{
	struct tf_arena *arena = workshop->scratch;
	struct tf_dwarf *dwarf = workshop->dwarf;
	int err;

	*analysis = (struct tf_analysis){
		.code = {
			.arena = arena,
			.image = workshop->image,
			.dwarf = dwarf,
			.arch = tf_image__arch(workshop->image),
			.function = &analysis->function,
		},
		.paths = workshop->paths,
	};
	if (tf_dwarf__read_function(dwarf, address, arena, &analysis->function) !=
	    TF_CODE_DESCRIBED)
		return arena->exhausted ? -ENOMEM : -EINVAL;

	err = tf_code__decode(&analysis->code);
	if (!err)
		err = tf_cfg__build(&analysis->cfg, &analysis->code);
	if (!err)
		err = build_graph(analysis);
	return err ?: tf_uses__find(&analysis->uses, &analysis->graph);
}

int tf_analysis__solve(struct tf_analysis *analysis, const struct tf_lore *unit_lore)
{
	if (tf_solver__init(&analysis->solver, &analysis->graph, &analysis->uses, NULL))
		return -ENOMEM;

	analysis->solver.unit_lore = unit_lore;
	tf_solver__infer(&analysis->solver);
	tf_analysis__answer_all(analysis);
	return analysis->code.arena->exhausted ? -ENOMEM : 0;
}
