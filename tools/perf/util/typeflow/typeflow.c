// SPDX-License-Identifier: GPL-2.0
/* The engine's interface: analyses each function when it is first asked about, and keeps the answers. */
#include <errno.h>
#include <linux/kernel.h>
#include <stdlib.h>

#include "analysis.h"
#include "arena.h"
#include "image.h"
#include "log.h"
#include "path.h"

struct typeflow {
	struct tf_image *image;
	struct tf_dwarf *dwarf;
	struct tf_log *log;
	struct tf_arena kept;
	struct tf_arena scratch;
	struct tf_paths paths;
	struct hashmap functions;	/* entry to struct tf_results */
	struct hashmap units;		/* unit to struct tf_lore */
};

static size_t hash_address(long address, void *context __maybe_unused)
{
	return address;
}

static bool same_address(long a, long b, void *context __maybe_unused)
{
	return a == b;
}

struct typeflow *typeflow__new(struct tf_image *image, struct tf_log *log)
{
	struct typeflow *flow = calloc(1, sizeof(*flow));

	if (!flow) {
		tf_image__delete(image);
		return NULL;
	}
	flow->image = image;
	flow->log = log;
	flow->dwarf = tf_dwarf__new(image, log);
	tf_paths__init(&flow->paths, &flow->kept);
	hashmap__init(&flow->functions, hash_address, same_address, NULL);
	hashmap__init(&flow->units, hash_address, same_address, NULL);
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

	hashmap__clear(&flow->units);
	hashmap__clear(&flow->functions);
	tf_paths__exit(&flow->paths);
	tf_arena__exit(&flow->scratch);
	tf_arena__exit(&flow->kept);
	if (flow->dwarf)
		tf_dwarf__delete(flow->dwarf);
	tf_image__delete(flow->image);
	free(flow);
}

struct tf_image *typeflow__image(struct typeflow *flow)
{
	return flow->image;
}

static int analyse(struct typeflow *flow, u64 address, const struct tf_lore *unit_lore,
		   struct tf_analysis *analysis)
{
	int err = tf_analysis__run(analysis, flow->image, flow->dwarf, address, unit_lore,
				   &flow->scratch);

	if (err == -E2BIG)
		tf_log__warn(flow->log, TF_WARN_LIMIT,
			     "function %s is too large to analyse, so its samples get no type",
			     analysis->function.signature.name ?: "without a name");
	return flow->log->out_of_memory ? -ENOMEM : err;
}

/* A function that was refused keeps empty results, so that it is not tried again. */
static struct tf_results *results_of(struct typeflow *flow, u64 entry, u64 address)
{
	struct tf_analysis analysis;
	struct tf_results *results;
	int err;

	if (hashmap__find(&flow->functions, (long)entry, &results))
		return results;

	results = tf_arena__alloc(&flow->kept, sizeof(*results));
	if (!results)
		return NULL;

	err = analyse(flow, address, NULL, &analysis) ?:
	      tf_analysis__results(&analysis, &flow->paths, results);
	tf_arena__reset(&flow->scratch);
	if (err == -ENOMEM || flow->log->out_of_memory ||
	    hashmap__add(&flow->functions, (long)entry, results))
		return NULL;
	return results;
}

/* What all the functions in the unit of @results teach; NULL if memory ran out. */
static const struct tf_lore *unit_lore_of(struct typeflow *flow, const struct tf_results *results)
{
	struct tf_function any = { .unit = results->unit };
	struct tf_arena list = {};
	struct tf_lore *lore;
	const u64 *entries;
	size_t count;

	if (hashmap__find(&flow->units, results->unit, &lore))
		return lore;

	lore = tf_arena__alloc(&flow->kept, sizeof(*lore));
	count = tf_dwarf__siblings(flow->dwarf, &any, &list, &entries);
	for (size_t i = 0; i < count && lore; i++) {
		const struct tf_results *sibling = results_of(flow, entries[i], entries[i]);

		if (sibling)
			tf_lore__add_all(lore, &flow->kept, &sibling->lore);
		else
			lore = NULL;
	}
	if (list.exhausted || flow->kept.exhausted ||
	    (lore && hashmap__add(&flow->units, results->unit, lore)))
		lore = NULL;
	tf_arena__exit(&list);
	return lore;
}

/*
 * The rest of the unit is costly to analyse, so that waits until someone asks
 * for an answer that may gain by it.  No other answer changes.
 */
static int consult_unit(struct typeflow *flow, struct tf_results *results)
{
	const struct tf_lore *lore;
	struct tf_analysis analysis;
	int err;

	if (results->knows_unit)
		return 0;

	results->knows_unit = true;
	lore = unit_lore_of(flow, results);
	err = lore ? analyse(flow, results->sites[0].address, lore, &analysis) : -ENOMEM;
	if (!err)
		err = tf_analysis__improve(&analysis, &flow->paths, results);
	tf_arena__reset(&flow->scratch);
	flow->log->out_of_memory |= err == -ENOMEM;
	return err == -ENOMEM ? err : 0;
}

/* Without results, @answer says why. */
static int find_results(struct typeflow *flow, u64 address, struct tf_answer *answer,
			struct tf_results **results)
{
	enum tf_coverage coverage = TF_CODE_UNDESCRIBED;
	u64 entry;

	*answer = (struct tf_answer){
		.instruction = address,
		.class = TF_CLASS_UNKNOWN,
		.reason = TF_REASON_REFUSED,
	};
	*results = NULL;
	if (flow->dwarf)
		coverage = tf_dwarf__find_function(flow->dwarf, address, &entry);

	if (coverage == TF_CODE_DESCRIBED) {
		*results = results_of(flow, entry, address);
		flow->log->out_of_memory |= !*results;
	} else if (coverage != TF_CODE_REFUSED) {
		answer->class = coverage == TF_CODE_ASSEMBLY ? TF_CLASS_ASSEMBLY :
							       TF_CLASS_NO_DEBUG_INFO;
		answer->reason = TF_REASON_NONE;
	}
	return flow->log->out_of_memory ? -ENOMEM : 0;
}

/* The last site that starts at or before @address, or NULL. */
static const struct tf_site *find_site(const struct tf_results *results, u64 address)
{
	u32 low = 0, high = results ? results->nr_sites : 0;

	while (low < high) {
		u32 middle = (low + high) / 2;

		if (results->sites[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? &results->sites[low - 1] : NULL;
}

static void answer_class(struct tf_answer *answer, u64 instruction, enum tf_class class)
{
	*answer = (struct tf_answer){
		.instruction = instruction,
		.class = class,
		.reason = class == TF_CLASS_UNKNOWN ? TF_REASON_REFUSED : TF_REASON_NONE,
	};
}

static int answer_site(struct typeflow *flow, struct tf_results *results,
		       const struct tf_site *site, struct tf_answer *answer)
{
	int err = 0;

	if (site->answer == TF_NOWHERE) {
		answer_class(answer, site->address, site->class);
		return 0;
	}
	if (tf_answer__wants_lore(&results->answers[site->answer]))
		err = consult_unit(flow, results);
	*answer = results->answers[site->answer];
	return err;
}

int typeflow__lookup(struct typeflow *flow, u64 address, struct tf_answer *answer)
{
	struct tf_results *results;
	int err = find_results(flow, address, answer, &results);
	const struct tf_site *site = find_site(results, address);

	/* A kernel patches lock prefixes out, and a branch may skip one: both start a byte in. */
	if (!err && site && (address - site->address <= 1 || site->class == TF_CLASS_PATCHED_CODE))
		err = answer_site(flow, results, site, answer);
	return err;
}

int typeflow__lookup_before(struct typeflow *flow, u64 address, struct tf_answer *answer)
{
	struct tf_results *results;
	int err = find_results(flow, address, answer, &results);
	const struct tf_site *site = find_site(results, address);

	if (err || !site)
		return err;

	if (site->address != address) {
		answer_class(answer, address, site->class_within);
		return 0;
	}
	if (site->before != TF_NOWHERE)
		err = answer_site(flow, results, &results->sites[site->before], answer);
	else
		answer_class(answer, address, site->class_before);
	if (site->before_guessed)
		answer->flags |= TF_ANSWER_SKID_GUESSED;
	return err;
}

int typeflow__accesses(struct typeflow *flow, u64 address, const struct tf_answer **answers,
		       size_t *count)
{
	struct tf_results *results;
	struct tf_answer why;
	int err = find_results(flow, address, &why, &results);

	*answers = results ? results->answers : NULL;
	*count = results ? results->nr_answers : 0;
	for (size_t i = 0; i < *count && !err; i++) {
		if (tf_answer__wants_lore(&results->answers[i]))
			err = consult_unit(flow, results);
	}
	return err;
}

/* Only the answers were kept, not the graph that they came from. */
static int explain_site(struct typeflow *flow, const struct tf_results *results, u64 address,
			FILE *out)
{
	const struct tf_lore *lore;
	struct tf_analysis analysis;
	int err = analyse(flow, address, NULL, &analysis);

	if (!err && tf_analysis__wants_lore(&analysis, address)) {
		tf_arena__reset(&flow->scratch);
		lore = unit_lore_of(flow, results);
		err = lore ? analyse(flow, address, lore, &analysis) : -ENOMEM;
	}
	if (!err)
		tf_analysis__explain(&analysis, address, &flow->paths, out);
	tf_arena__reset(&flow->scratch);
	return err;
}

int typeflow__explain(struct typeflow *flow, u64 address, FILE *out)
{
	struct tf_results *results;
	struct tf_answer why;
	int err = find_results(flow, address, &why, &results);

	if (err)
		return err;
	if (results && results->nr_sites)
		return explain_site(flow, results, address, out);

	fprintf(out, "%s: %s\n", tf_class__name(why.class),
		why.reason ? tf_reason__name(why.reason) : "DWARF describes no function here");
	return 0;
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
		[TF_REASON_UNTYPED_MEMBER]	= "pointer loaded from a void pointer or an integer",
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
