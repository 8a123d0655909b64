// SPDX-License-Identifier: GPL-2.0
/* Numbers the rules of all families, and switches them off by name. */
#include "typeflow/api/typeflow.h"
#include "typeflow/solve/rules.h"

/* Set before any thread starts. */
static u64 disabled;

void tf_rules__init(struct tf_rules *rules, u64 without)
{
	unsigned int index = 0;

	*rules = (struct tf_rules){};
	for (const struct tf_rule * const *family = tf_families, *rule; *family; family++) {
		for (rule = *family; rule->name; rule++, index++) {
			BUG_ON(index == TF_MAX_RULES);
			rules->table[index] = rule;
			rules->of_stage[rule->stage] |= ~(disabled | without) & 1ULL << index;
		}
		rules->guesser = rules->guesser ?: rule->guesser;
	}
}

const char *typeflow__rule_name(unsigned int index)
{
	struct tf_rules rules;

	tf_rules__init(&rules, 0);
	return index < TF_MAX_RULES && rules.table[index] ? rules.table[index]->name : NULL;
}

int typeflow__disable_rule(const char *name)
{
	for (unsigned int i = 0; typeflow__rule_name(i); i++) {
		if (!strcmp(typeflow__rule_name(i), name)) {
			disabled |= 1ULL << i;
			return 0;
		}
	}
	return -ENOENT;
}
