/* SPDX-License-Identifier: GPL-2.0 */
/* Which rules there are, and which are on. */
#ifndef __PERF_TYPEFLOW_RULES_RULES_H
#define __PERF_TYPEFLOW_RULES_RULES_H

#include "typeflow/solve/rules.h"

/* NULL ends them. */
extern const struct tf_family * const tf_families[];

/* See typeflow__rule_name() and typeflow__disable_rule(). */
const char *tf_rule__name(unsigned int index);
int tf_rule__disable(const char *name);

/* All that are not disabled, less those with a bit in @without. */
void tf_rules__init(struct tf_rules *rules, u64 without);

#endif /* __PERF_TYPEFLOW_RULES_RULES_H */
