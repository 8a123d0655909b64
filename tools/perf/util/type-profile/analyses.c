// SPDX-License-Identifier: GPL-2.0
/* The table of what is learnt from a sample, in the order in which it is learnt. */
#include "analysis.h"

extern const struct type_analysis type_skid;
extern const struct type_analysis type_sites;
extern const struct type_analysis type_operands;
extern const struct type_analysis type_steps;
extern const struct type_analysis type_callers;
extern const struct type_analysis type_vias;
extern const struct type_analysis type_addresses;
extern const struct type_analysis type_instances;
extern const struct type_analysis type_patterns;
extern const struct type_analysis type_site_patterns;
extern const struct type_analysis type_bytes;
extern const struct type_analysis type_allocations;
extern const struct type_analysis type_data_sources;
extern const struct type_analysis type_footprints;
extern const struct type_analysis type_contention;
extern const struct type_analysis type_stacks;

const struct type_analysis *const type_analyses[TYPE_MAX_ANALYSES + 1] = {
	&type_skid,
	&type_sites,
	&type_operands,
	&type_steps,
	&type_callers,
	&type_vias,
	&type_addresses,
	&type_instances,
	&type_patterns,
	&type_site_patterns,
	&type_bytes,
	&type_allocations,
	&type_data_sources,
	&type_footprints,
	&type_contention,
	&type_stacks,
};
