// SPDX-License-Identifier: GPL-2.0
/* The engine's interface: from an address to what is kept of its function. */
#include <errno.h>
#include <stdlib.h>

#include "typeflow/base/log.h"
#include "typeflow/cache/engine.h"
#include "typeflow/dwarf/reader.h"
#include "typeflow/elf/image.h"
#include "typeflow/rules/rules.h"
#include "typeflow.h"

struct typeflow *typeflow__new(struct tf_image *image, struct tf_log *log)
{
	return typeflow__new_with(image, log, /*preferred=*/NULL, /*kernel=*/NULL);
}

struct typeflow *typeflow__new_with(struct tf_image *image, struct tf_log *log,
				    const struct tf_reader *preferred, struct typeflow *kernel)
{
	struct typeflow *flow = calloc(1, sizeof(*flow));

	if (!flow) {
		tf_image__delete(image);
		return NULL;
	}
	flow->image = image;
	flow->formats = (struct tf_formats){ .image = image, .log = log };
	flow->reader = tf_reader__choose(image, preferred);
	flow->info = tf_formats__open(&flow->formats, flow->reader, kernel ? &kernel->formats : NULL);
	tf_cache__init(&flow->cache, image, flow->info, log);
	flow->cache.flow = flow;
	if (log->out_of_memory) {
		typeflow__delete(flow);
		return NULL;
	}
	return flow;
}

void typeflow__delete(struct typeflow *flow)
{
	if (!flow)
		return;

	tf_prepared__exit(&flow->prepared);
	tf_cache__exit(&flow->cache);
	tf_formats__exit(&flow->formats);
	tf_image__delete(flow->image);
	free(flow);
}

struct tf_image *typeflow__image(struct typeflow *flow)
{
	return flow->image;
}

const struct tf_reader *typeflow__reader(const struct typeflow *flow)
{
	return flow->info ? flow->reader : NULL;
}

static int look_up(struct typeflow *flow, struct tf_query query, struct tf_answer *answer)
{
	const struct tf_answer *prepared = tf_prepared__find(&flow->prepared, query);

	if (prepared)
		*answer = *prepared;
	else
		tf_cache__look_up(&flow->cache, query, answer);
	return tf_cache__status(&flow->cache);
}

int typeflow__lookup(struct typeflow *flow, u64 address, struct tf_answer *answer)
{
	return look_up(flow, (struct tf_query){ address, false }, answer);
}

int typeflow__lookup_before(struct typeflow *flow, u64 address, struct tf_answer *answer)
{
	return look_up(flow, (struct tf_query){ address, true }, answer);
}

int typeflow__lookup_trap(struct typeflow *flow, u64 address, struct tf_answer *answer)
{
	tf_cache__look_up_trap(&flow->cache, address, answer);
	return tf_cache__status(&flow->cache);
}

int typeflow__other_operand(struct typeflow *flow, const struct tf_answer *known,
			    struct tf_answer *answer)
{
	*answer = (struct tf_answer){
		.instruction = known->instruction,
		.class = TF_CLASS_STACK_OPERATION,
		.flags = known->flags & TF_ANSWER_STORE ? TF_ANSWER_LOAD : TF_ANSWER_STORE,
	};
	if (known->flags & TF_ANSWER_ALSO_STACK)
		return 0;
	return tf_cache__other_operand(&flow->cache, known, answer);
}

int typeflow__expect(struct typeflow *flow, u64 address, u64 nr_samples)
{
	struct tf_table *landings = &flow->cache.landings;

	return tf_table__set(landings, address, tf_table__get(landings, address) + nr_samples) ? 0 : -ENOMEM;
}

int typeflow__prepare(struct typeflow *flow, struct tf_batch *batch)
{
	if (flow->info)
		tf_prepared__add(&flow->prepared, &flow->cache, batch);
	return tf_cache__status(&flow->cache);
}

int typeflow__accesses(struct typeflow *flow, u64 address, const struct tf_answer **answers,
		       size_t *count)
{
	struct tf_answer why;
	struct tf_record *record = tf_cache__find(&flow->cache, address, &why);

	if (record)
		tf_cache__settle(&flow->cache, record, NULL);
	*answers = record ? record->results.answers : NULL;
	*count = record ? record->results.nr_answers : 0;
	return tf_cache__status(&flow->cache);
}

bool typeflow__next_function(struct typeflow *flow, u64 *entry)
{
	const struct tf_symbol *symbol;
	u64 own;

	while (flow->info && (symbol = tf_image__next_symbol(flow->image, *entry))) {
		*entry = symbol->address;
		if (symbol->function &&
		    flow->info->ops->find_function(flow->info, *entry, &own) == TF_CODE_DESCRIBED &&
		    own == *entry)
			return true;
	}
	return false;
}

int typeflow__dies(struct typeflow *flow, u64 address, Dwarf_Die *unit, Dwarf_Die *function)
{
	struct tf_debuginfo *dwarf = tf_formats__open(&flow->formats, &tf_reader_dwarf, NULL);

	if (dwarf)
		tf_dwarf__dies(dwarf, address, unit, function);
	return tf_cache__status(&flow->cache);
}

const char *typeflow__rule_name(unsigned int index)
{
	return tf_rule__name(index);
}

int typeflow__disable_rule(const char *name)
{
	return tf_rule__disable(name);
}
