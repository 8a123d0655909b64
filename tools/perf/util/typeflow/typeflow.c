// SPDX-License-Identifier: GPL-2.0
/* The engine's interface: from an address to what is kept of its function. */
#include <errno.h>
#include <stdlib.h>

#include "batch.h"
#include "image.h"
#include "log.h"
#include "store.h"

struct typeflow {
	struct tf_image *image;
	struct tf_dwarf *dwarf;
	struct tf_store store;
	struct tf_prepared prepared;
};

struct typeflow *typeflow__new(struct tf_image *image, struct tf_log *log)
{
	struct typeflow *flow = calloc(1, sizeof(*flow));

	if (!flow) {
		tf_image__delete(image);
		return NULL;
	}
	flow->image = image;
	flow->dwarf = tf_dwarf__new(image, log);
	tf_store__init(&flow->store, image, flow->dwarf, log);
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
	tf_store__exit(&flow->store);
	if (flow->dwarf)
		tf_dwarf__delete(flow->dwarf);
	tf_image__delete(flow->image);
	free(flow);
}

struct tf_image *typeflow__image(struct typeflow *flow)
{
	return flow->image;
}

static int status(const struct typeflow *flow)
{
	return flow->store.log->out_of_memory ? -ENOMEM : 0;
}

static int look_up(struct typeflow *flow, struct tf_query query, struct tf_answer *answer)
{
	const struct tf_answer *prepared = tf_prepared__find(&flow->prepared, query);

	if (prepared)
		*answer = *prepared;
	else
		tf_store__look_up(&flow->store, query, answer);
	return status(flow);
}

int typeflow__lookup(struct typeflow *flow, u64 address, struct tf_answer *answer)
{
	return look_up(flow, (struct tf_query){ address, false }, answer);
}

int typeflow__lookup_before(struct typeflow *flow, u64 address, struct tf_answer *answer)
{
	return look_up(flow, (struct tf_query){ address, true }, answer);
}

int typeflow__prepare(struct typeflow *flow, const struct tf_batch *batch)
{
	if (flow->dwarf)
		tf_prepared__add(&flow->prepared, &flow->store, batch);
	return status(flow);
}

int typeflow__accesses(struct typeflow *flow, u64 address, const struct tf_answer **answers,
		       size_t *count)
{
	struct tf_answer why;
	struct tf_record *record = tf_store__find(&flow->store, address, &why);

	if (record && record->results.nr_topics)
		tf_store__consult_unit(&flow->store, record);
	*answers = record ? record->results.answers : NULL;
	*count = record ? record->results.nr_answers : 0;
	return status(flow);
}

int typeflow__handoffs(struct typeflow *flow, u64 address, struct tf_arena *arena,
		       struct tf_answer **answers, size_t *count)
{
	struct tf_answer why;
	struct tf_record *record = tf_store__find(&flow->store, address, &why);

	*answers = NULL;
	*count = 0;
	return record ? tf_store__handoffs(&flow->store, record, arena, answers, count) :
			status(flow);
}

int typeflow__explain(struct typeflow *flow, u64 address, FILE *out)
{
	struct tf_answer why;
	struct tf_record *record = tf_store__find(&flow->store, address, &why);

	if (record)
		return tf_store__explain(&flow->store, record, address, out);

	fprintf(out, "%s: %s\n", tf_class__name(why.class),
		why.reason ? tf_reason__name(why.reason) : "DWARF describes no function here");
	return status(flow);
}

const char *tf_class__name(enum tf_class class)
{
	static const char * const names[TF_NR_CLASSES] = {
		[TF_CLASS_UNKNOWN]		= "(unknown)",
		[TF_CLASS_NO_ACCESS]		= "(no memory access)",
		[TF_CLASS_STACK_OPERATION]	= "(stack operation)",
		[TF_CLASS_STACK_CANARY]		= "(stack canary)",
		[TF_CLASS_CONSTANT]		= "(constant)",
		[TF_CLASS_GOT]			= "(GOT)",
		[TF_CLASS_JUMP_TABLE]		= "(jump table)",
		[TF_CLASS_PATCHED_CODE]		= "(patched code)",
		[TF_CLASS_INTERRUPTS_OFF]	= "(interrupts off)",
		[TF_CLASS_IDLE]			= "(idle)",
		[TF_CLASS_ASSEMBLY]		= "(assembly)",
		[TF_CLASS_NO_DEBUG_INFO]	= "(no debug info)",
	};

	return names[class];
}

const char *tf_evidence__name(enum tf_evidence evidence)
{
	static const char * const names[TF_NR_EVIDENCE] = {
		[TF_EVIDENCE_LOCATION]	= "a variable's location",
		[TF_EVIDENCE_GLOBAL]	= "a global's address",
		[TF_EVIDENCE_FORWARD]	= "forward flow",
		[TF_EVIDENCE_BACKWARD]	= "backward flow",
		[TF_EVIDENCE_SHAPE]	= "the only type in scope that fits",
		[TF_EVIDENCE_UNIT]	= "other uses in the compile unit",
	};

	return names[evidence];
}

const char *tf_reason__name(enum tf_reason reason)
{
	static const char * const names[TF_NR_REASONS] = {
		[TF_REASON_NONE]		= "none",
		[TF_REASON_NO_VARIABLE]		= "nothing describes the pointer",
		[TF_REASON_UNTYPED_MEMBER]	= "pointer loaded from a void* or an integer",
		[TF_REASON_UNION]		= "pointer loaded from an unknown arm of a union",
		[TF_REASON_UNTYPED_RESULT]	= "pointer returned without a type",
		[TF_REASON_COMPUTED]		= "pointer computed in a way that is not followed",
		[TF_REASON_CONFLICT]		= "paths disagree about the pointer",
		[TF_REASON_MISFIT]		= "access does not fit the pointer's type",
		[TF_REASON_NO_GLOBAL]		= "no variable at the address",
		[TF_REASON_REFUSED]		= "code damaged, too large or not as in the file",
	};

	return names[reason];
}
