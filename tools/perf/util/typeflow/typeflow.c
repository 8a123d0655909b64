// SPDX-License-Identifier: GPL-2.0
/* The engine's interface: from an address to what is kept of its function. */
#include <errno.h>
#include <stdlib.h>

#include "image.h"
#include "log.h"
#include "store.h"

struct typeflow {
	struct tf_image *image;
	struct tf_dwarf *dwarf;
	struct tf_store store;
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

static void answer_class(struct tf_answer *answer, u64 instruction, enum tf_class class)
{
	*answer = (struct tf_answer){
		.instruction = instruction,
		.class = class,
		.reason = class == TF_CLASS_UNKNOWN ? TF_REASON_REFUSED : TF_REASON_NONE,
	};
}

/* The analysed function at @address; or NULL, and @why not. */
static struct tf_record *find_record(struct typeflow *flow, u64 address, struct tf_answer *why)
{
	enum tf_coverage coverage = TF_CODE_UNDESCRIBED;
	struct tf_record *record = NULL;
	u64 entry;

	if (flow->dwarf)
		coverage = tf_dwarf__find_function(flow->dwarf, address, &entry);
	if (coverage == TF_CODE_DESCRIBED)
		record = tf_store__analysed(&flow->store, entry);

	answer_class(why, address, coverage == TF_CODE_ASSEMBLY ? TF_CLASS_ASSEMBLY :
				   coverage == TF_CODE_UNDESCRIBED ? TF_CLASS_NO_DEBUG_INFO :
								     TF_CLASS_UNKNOWN);
	return record && record->results.nr_sites ? record : NULL;
}

static int status(const struct typeflow *flow)
{
	return flow->store.log->out_of_memory ? -ENOMEM : 0;
}

static void answer_site(struct typeflow *flow, struct tf_record *record,
			const struct tf_site *site, struct tf_answer *answer)
{
	if (site->answer == TF_NOWHERE) {
		answer_class(answer, site->address, site->class);
		return;
	}
	if (tf_answer__wants_lore(&record->results.answers[site->answer]))
		tf_store__consult_unit(&flow->store, record);
	*answer = record->results.answers[site->answer];
}

int typeflow__lookup(struct typeflow *flow, u64 address, struct tf_answer *answer)
{
	struct tf_record *record = find_record(flow, address, answer);
	const struct tf_site *site = record ? tf_results__site(&record->results, address) : NULL;

	/* A kernel patches lock prefixes out, and a branch may skip one: both start a byte in. */
	if (site && (address - site->address <= 1 || site->class == TF_CLASS_PATCHED_CODE))
		answer_site(flow, record, site, answer);
	return status(flow);
}

int typeflow__lookup_before(struct typeflow *flow, u64 address, struct tf_answer *answer)
{
	struct tf_record *record = find_record(flow, address, answer);
	const struct tf_site *site = record ? tf_results__site(&record->results, address) : NULL;

	if (!site)
		return status(flow);

	if (site->address != address)
		answer_class(answer, address, site->class_within);
	else if (site->before == TF_NOWHERE)
		answer_class(answer, address, site->class_before);
	else
		answer_site(flow, record, &record->results.sites[site->before], answer);
	if (site->address == address && site->before_guessed)
		answer->flags |= TF_ANSWER_SKID_GUESSED;
	return status(flow);
}

int typeflow__prepare(struct typeflow *flow, const struct tf_batch *batch)
{
	struct tf_answer why;

	tf_sort_by_address(batch->queries, batch->count, sizeof(*batch->queries));
	for (size_t i = 0; i < batch->count && !status(flow); i++) {
		find_record(flow, batch->queries[i].address, &why);
		if (batch->progress)
			batch->progress(1);
	}
	return status(flow);
}

int typeflow__accesses(struct typeflow *flow, u64 address, const struct tf_answer **answers,
		       size_t *count)
{
	struct tf_answer why;
	struct tf_record *record = find_record(flow, address, &why);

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
	struct tf_record *record = find_record(flow, address, &why);

	*answers = NULL;
	*count = 0;
	return record ? tf_store__handoffs(&flow->store, record, arena, answers, count) :
			status(flow);
}

int typeflow__explain(struct typeflow *flow, u64 address, FILE *out)
{
	struct tf_answer why;
	struct tf_record *record = find_record(flow, address, &why);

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
