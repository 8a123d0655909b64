/* SPDX-License-Identifier: GPL-2.0 */
/* The test of whether a type fits some accesses. */
#ifndef __PERF_TYPEFLOW_SOLVE_FIT_H
#define __PERF_TYPEFLOW_SOLVE_FIT_H

#include "solver.h"

struct tf_probe tf_solver__probe(const struct tf_solver *solver, const struct tf_access *access);

/* Whether no compiler would make the access @probe to the member at @place. */
bool tf_place__is_impossible(const struct tf_place *place, const struct tf_probe *probe);

/*
 * Whether @probe is a usual access at @object.  If so, this finds its @place, and its
 * @points: fewer than none if the value is not used as its type would be.
 */
bool tf_solver__fits(struct tf_solver *solver, struct tf_value object, struct tf_probe probe,
		     struct tf_place *place, int *points);

/* The points that @probe gets where it fits best. */
int tf_probe__most_points(const struct tf_probe *probe);

/*
 * How well it fits the accesses through @node that it is @object: 0 or more, or
 * TF_POINTS_MISFIT.  Accesses to members of @known, which may be no object, do not count.
 */
int tf_solver__fit_score(struct tf_solver *solver, const struct tf_node *node,
			 struct tf_value object, struct tf_value known);

/* The same for a declared pointer, which code may cast: accesses past a header do not count. */
int tf_solver__pointee_score(struct tf_solver *solver, const struct tf_node *node,
			     struct tf_value object);

/* How many larger types of the unit start with @type, which may thus be just their header. */
u32 tf_solver__count_subtypes(struct tf_solver *solver, const struct tf_type *type);

#endif /* __PERF_TYPEFLOW_SOLVE_FIT_H */
