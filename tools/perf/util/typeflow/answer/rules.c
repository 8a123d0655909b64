// SPDX-License-Identifier: GPL-2.0
/* The table of rules.  "make ablate" measures each, and design.md says what each does. */
#include <errno.h>
#include <linux/build_bug.h>
#include <linux/kernel.h>
#include <string.h>

#include "typeflow/guess/guess.h"
#include "rules.h"

static const struct tf_rule table[] = {
	{ "location", TF_STAGE_SEED, 0, .seed = tf_rule__location },
	{ "parameter", TF_STAGE_SEED, 0, .seed = tf_rule__parameter },
	{ "return", TF_STAGE_SEED, 0, .seed = tf_rule__return },
	{ "argument", TF_STAGE_SEED, 0, .seed = tf_rule__argument },

	{ "current-task", TF_STAGE_FORWARD, 0, .forward = tf_rule__current_task },
	{ "call-result", TF_STAGE_FORWARD, 0, .forward = tf_rule__call_result },
	{ "virtual-base", TF_STAGE_FORWARD, 0, .forward = tf_rule__virtual_base },
	{ "tagged-pointer", TF_STAGE_FORWARD, 0, .forward = tf_rule__tagged_pointer },

	{ "cpu-offset", TF_STAGE_LOAD, 0, .load = tf_rule__cpu_offset },
	{ "vtable", TF_STAGE_LOAD, 0, .load = tf_rule__vtable },
	{ "coroutine-promise", TF_STAGE_LOAD, 0, .load = tf_rule__coroutine_promise },
	{ "erased-element", TF_STAGE_LOAD, 0, .load = tf_rule__erased_element },

	{ "stored-in-member", TF_STAGE_BACK_ACCESS, TF_NEEDS_ADDRESS,
	  .access = tf_rule__stored_in_member },

	{ "indirect-argument", TF_STAGE_BACK_NODE, TF_NEEDS_CALLEE,
	  .node = tf_rule__indirect_argument },
	{ "merge-input", TF_STAGE_BACK_NODE, TF_NEEDS_MERGE, .node = tf_rule__merge_input },
	{ "sum-base", TF_STAGE_BACK_NODE, TF_NEEDS_SUM, .node = tf_rule__sum_base },

	{ "next-variable", TF_STAGE_ARRAY, 0, .array = tf_rule__next_variable },
	{ "nearby-array", TF_STAGE_ARRAY, 0, .array = tf_rule__nearby_array },

	{ "index-before-object", TF_STAGE_OUTSIDE, 0, .outside = tf_rule__index_before_object },
	{ "tiny-header", TF_STAGE_OUTSIDE, 0, .outside = tf_rule__tiny_header },

	{ "next-member-array", TF_STAGE_CANDIDATES, 0, .cands = tf_rule__next_member_array },
	{ "virtual-base-at-end", TF_STAGE_CANDIDATES, 0, .cands = tf_rule__virtual_base_at_end },
	{ "header-before-bytes", TF_STAGE_CANDIDATES, 0, .cands = tf_rule__header_before_bytes },

	{ "list-head", TF_STAGE_FILTER, 0, .filter = tf_rule__list_head },
	{ "cast-elsewhere", TF_STAGE_FILTER, 0, .filter = tf_rule__cast_elsewhere },
	{ "outside-object", TF_STAGE_FILTER, TF_NEEDS_UNIT, .filter = tf_rule__outside_object },
	{ "past-header", TF_STAGE_FILTER, 0, .filter = tf_rule__past_header },

	{ "template-storage", TF_STAGE_PLACE, 0, .place = tf_rule__template_storage },

	{ "poor-fit", TF_STAGE_PLACE_FILTER, 0, .filter = tf_rule__poor_fit },
	{ "vptr-store", TF_STAGE_PLACE_FILTER, 0, .filter = tf_rule__vptr_store },
	{ "unexplained-index", TF_STAGE_PLACE_FILTER, TF_NEEDS_FUNCTION,
	  .filter = tf_rule__unexplained_index },
	{ "struct-in-bytes", TF_STAGE_PLACE_FILTER, 0, .filter = tf_rule__struct_in_bytes },

	{ "corroborated", TF_STAGE_TIE, 0, .tie = tf_rule__corroborated },

	{ "arm-by-bits", TF_STAGE_EVIDENCE, 0, .evidence = tf_rule__arm_by_bits },
	{ "arm-by-candidate", TF_STAGE_EVIDENCE, 0, .evidence = tf_rule__arm_by_candidate },
	{ "arm-by-pointee", TF_STAGE_EVIDENCE, TF_NEEDS_VALUE,
	  .evidence = tf_rule__arm_by_pointee },
	{ "arm-by-use", TF_STAGE_EVIDENCE, TF_NEEDS_VALUE, .evidence = tf_rule__arm_by_use },
	{ "arm-by-variable", TF_STAGE_EVIDENCE, TF_NEEDS_VALUE,
	  .evidence = tf_rule__arm_by_variable },
	{ "arm-by-fit", TF_STAGE_EVIDENCE, TF_NEEDS_VALUE, .evidence = tf_rule__arm_by_fit },
	{ "arm-by-neighbours", TF_STAGE_EVIDENCE, 0, .evidence = tf_rule__arm_by_neighbours },
	{ "arm-by-prior", TF_STAGE_EVIDENCE, TF_NEEDS_UNIT, .evidence = tf_rule__arm_by_prior },

	{ "inlined-result", TF_STAGE_INLINED, TF_NEEDS_FUNCTION, .guess = tf_rule__inlined_result },

	{ "function-payload", TF_STAGE_GUESS, TF_NEEDS_FUNCTION,
	  .guess = tf_rule__function_payload },
	{ "unlocated-variable", TF_STAGE_GUESS, TF_NEEDS_FUNCTION,
	  .guess = tf_rule__unlocated_variable },
	{ "unit-payload", TF_STAGE_GUESS, TF_NEEDS_UNIT, .guess = tf_rule__unit_payload },
	{ "payload-shape", TF_STAGE_GUESS, TF_NEEDS_UNIT, .guess = tf_rule__payload_shape },
	{ "unit-argument", TF_STAGE_GUESS, TF_NEEDS_UNIT, .guess = tf_rule__unit_argument },
	{ "defined-container", TF_STAGE_GUESS, TF_NEEDS_UNIT, .guess = tf_rule__defined_container },
};

/* Set before any thread starts. */
static u64 disabled;

const char *tf_rule__name(unsigned int index)
{
	return index < ARRAY_SIZE(table) ? table[index].name : NULL;
}

int tf_rule__disable(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(table); i++) {
		if (!strcmp(table[i].name, name)) {
			disabled |= 1ULL << i;
			return 0;
		}
	}
	return -ENOENT;
}

void tf_rules__init(struct tf_rules *rules, u64 without)
{
	BUILD_BUG_ON(ARRAY_SIZE(table) > 64);

	*rules = (struct tf_rules){ .table = table };
	for (size_t i = 0; i < ARRAY_SIZE(table); i++) {
		if ((disabled | without) & 1ULL << i)
			continue;
		rules->of_stage[table[i].stage] |= 1ULL << i;
		rules->needs |= table[i].needs;
	}
}
