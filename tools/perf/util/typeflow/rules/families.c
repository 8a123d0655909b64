// SPDX-License-Identifier: GPL-2.0
/* The families of rules.  Within a stage, their order is that of the rules. */
#include "typeflow/solve/rules.h"

extern const struct tf_rule tf_variable_rules[];
extern const struct tf_rule tf_call_rules[];
extern const struct tf_rule tf_backward_rules[];
extern const struct tf_rule tf_index_rules[];
extern const struct tf_rule tf_cast_rules[];
extern const struct tf_rule tf_cxx_rules[];
extern const struct tf_rule tf_arm_rules[];
extern const struct tf_rule tf_doubt_rules[];
extern const struct tf_rule tf_summary_rules[];
extern const struct tf_rule tf_proposal_rules[];

const struct tf_rule * const tf_families[] = {
	tf_variable_rules,
	tf_call_rules,
	tf_backward_rules,
	tf_index_rules,
	tf_cast_rules,
	tf_cxx_rules,
	tf_arm_rules,
	tf_doubt_rules,
	tf_summary_rules,
	tf_proposal_rules,
	NULL
};
