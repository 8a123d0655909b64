// SPDX-License-Identifier: GPL-2.0
/*
 * Checks the engine's answer against what the sample itself says of the access.
 * An address says nothing about a pointer's type: any object may lie anywhere,
 * aligned or not.  A breakpoint's address is that of the bytes that it watches,
 * which the access only overlaps.
 */
#include <linux/hw_breakpoint.h>
#include <linux/log2.h>

#include "util/event.h"
#include "util/maps.h"
#include "util/thread.h"
#include "analysis.h"

/* The kernel maps nothing else this near the end of the main thread's stack. */
#define STACK_REACH		(64 << 20)

enum fit { RULED_OUT = -1, POSSIBLE, CONFIRMED };

/* The bytes that a sample names; @start is 0 if it names none. */
struct range {
	u64 start;
	u64 size;
};

static bool is_breakpoint(const struct type_site *site)
{
	return evsel__sampling_attr(site->evsel)->type == PERF_TYPE_BREAKPOINT;
}

/* What is decoded from a trace has a branch's target for its address. */
static bool is_branch(const struct perf_sample *sample, const struct perf_event_attr *attr)
{
	return (sample->flags & PERF_IP_FLAG_BRANCH) ||
	       (attr->type == PERF_TYPE_HARDWARE &&
		((attr->config & PERF_HW_EVENT_MASK) == PERF_COUNT_HW_BRANCH_INSTRUCTIONS ||
		 (attr->config & PERF_HW_EVENT_MASK) == PERF_COUNT_HW_BRANCH_MISSES));
}

static struct range data_range(const struct perf_sample *sample, const struct type_site *site)
{
	const struct perf_event_attr *attr = evsel__sampling_attr(site->evsel);

	if (!(attr->sample_type & PERF_SAMPLE_ADDR) || is_branch(sample, attr) ||
	    (is_breakpoint(site) && !(attr->bp_type & HW_BREAKPOINT_RW)))
		return (struct range){};
	return (struct range){ sample->addr, is_breakpoint(site) ? attr->bp_len ?: 1 : 1 };
}

static bool overlaps(struct range range, u64 start, u64 size)
{
	return range.start - start < size || start - range.start < range.size;
}

/* TF_ANSWER_LOAD or TF_ANSWER_STORE if the sample is of just one of them, else 0. */
static u8 direction(const struct perf_sample *sample, const struct type_site *site)
{
	const struct perf_event_attr *attr = evsel__sampling_attr(site->evsel);
	union perf_mem_data_src source = { .val = sample->data_src };
	bool load = source.mem_op & PERF_MEM_OP_LOAD, store = source.mem_op & PERF_MEM_OP_STORE;

	if (is_breakpoint(site)) {
		load = attr->bp_type & HW_BREAKPOINT_R;
		store = attr->bp_type & HW_BREAKPOINT_W;
	} else if (!(attr->sample_type & PERF_SAMPLE_DATA_SRC)) {
		return 0;
	}
	return load == store ? 0 : load ? TF_ANSWER_LOAD : TF_ANSWER_STORE;
}

u64 sample__load_bias(const struct perf_sample *sample, const struct type_site *site)
{
	return sample->ip + (site->ip - site->sampled_ip) - site->answer.instruction;
}

bool type_site__is_in_module(const struct type_site *site)
{
	return dso__kernel(map__dso(site->map)) &&
	       (!__map__is_kernel(site->map) || kcore_modules__find(site->map, site->ip));
}

static enum fit fit_to_global(const struct perf_sample *sample, const struct type_site *site)
{
	const struct tf_answer *answer = &site->answer;
	struct range data = data_range(sample, site);
	struct tf_image *image;

	if (!data.start || !site->type || answer->storage != TF_STORAGE_GLOBAL ||
	    !answer->global_size)
		return POSSIBLE;

	data.start -= sample__load_bias(sample, site);
	if (overlaps(data, answer->global_address, answer->global_size))
		return CONFIRMED;

	image = typeflow__image(site->flow);
	if (tf_image__region(image, answer->global_address) == TF_REGION_IMPORT)
		return POSSIBLE;
	if (type_site__is_in_module(site))
		return POSSIBLE;

	/* The program may hold the copy of a library's global that is in use. */
	if (tf_image__is_library(image) && tf_image__region(image, data.start) == TF_REGION_NONE)
		return POSSIBLE;
	return RULED_OUT;
}

/* Only the main thread's stack has a name.  A fault that makes it grow lies below its map. */
static enum fit fit_to_stack(const struct perf_sample *sample, struct thread *thread, u64 address)
{
	enum fit fit = POSSIBLE;
	struct map *stack;

	if (!address || sample->cpumode != PERF_RECORD_MISC_USER || sample->tid != sample->pid)
		return fit;

	stack = maps__find_by_name(thread__maps(thread), "[stack]");
	if (stack)
		fit = overlaps((struct range){ address, 1 }, map__end(stack) - STACK_REACH,
			       2 * STACK_REACH) ? CONFIRMED : RULED_OUT;
	map__put(stack);
	return fit;
}

static enum fit fit_to_address(const struct perf_sample *sample, struct thread *thread,
			       const struct type_site *site)
{
	if (site->outcome == TF_CLASS_STACK_OPERATION ||
	    (site->type && site->answer.storage == TF_STORAGE_STACK))
		return fit_to_stack(sample, thread, data_range(sample, site).start);
	return fit_to_global(sample, site);
}

static bool sample__describes_operand(const struct perf_sample *sample,
				      const struct type_site *site)
{
	return direction(sample, site) || data_range(sample, site).start;
}

/* Of an instruction's two operands, whether @sample is about @other rather than @site. */
static bool sample__prefers_operand(const struct perf_sample *sample, struct thread *thread,
				    const struct type_site *site, const struct type_site *other)
{
	u8 wanted = direction(sample, site);

	if ((site->answer.flags ^ other->answer.flags) & wanted)
		return other->answer.flags & wanted;
	return fit_to_address(sample, thread, other) > fit_to_address(sample, thread, site);
}

static bool sample__contradicts(const struct perf_sample *sample, const struct type_site *site)
{
	u64 address = data_range(sample, site).start;

	/* A page fault on the instruction's own bytes says nothing about its operand. */
	return site->type && address && (address - sample->ip < MAX_INSTRUCTION_BYTES ||
					 fit_to_global(sample, site) == RULED_OUT);
}

static struct type_site *findnew_variant(const struct type_site *site, enum site_variant variant)
{
	struct type_site *found, key = *site;

	key.variant = variant;
	found = type_site__find(&key);
	if (found)
		return found;

	key.type = NULL;
	key.answer = (struct tf_answer){ site->answer.instruction, .class = TF_CLASS_UNKNOWN };
	key.outcome = TYPE_OUTCOME_CONTRADICTED;
	if (variant == SITE_OTHER_OPERAND) {
		typeflow__other_operand(site->flow, &site->answer, &key.answer);
		key.outcome = key.answer.class;
	}
	return type_site__add(&key);
}

static void choose_variant(struct type_sample *sample)
{
	struct type_site *site = sample->sampled;

	if (tf_answer__has_other_operand(&site->answer) &&
	    sample__describes_operand(sample->perf, site)) {
		struct type_site *other = findnew_variant(site, SITE_OTHER_OPERAND);

		if (sample__prefers_operand(sample->perf, sample->al->thread, site, other))
			site = other;
	}
	if (sample__contradicts(sample->perf, site))
		site = findnew_variant(site, SITE_CONTRADICTED);
	sample->site = site;
	sample->sampled = site;
}

const struct type_analysis type_operands = {
	.always = true,
	.refine = choose_variant,
};

/* Its offset is then that of element 0, and not the one that was accessed. */
static bool is_in_array(const struct tf_answer *answer)
{
	for (u32 i = 0; i < answer->path->depth; i++) {
		const struct tf_type *type = tf_member__type(answer->path->members[i]);

		if (type && type->kind == TF_KIND_ARRAY)
			return true;
	}
	return answer->storage == TF_STORAGE_GLOBAL && answer->global_size > answer->type->size;
}

u64 sample__access_address(const struct perf_sample *sample, const struct type_site *site)
{
	const struct tf_answer *answer = &site->answer;
	struct range data = data_range(sample, site);

	if (!data.start || !is_breakpoint(site) || !site->type)
		return data.start;
	if (fit_to_global(sample, site) == CONFIRMED && !is_in_array(answer))
		return sample__load_bias(sample, site) + answer->global_address + answer->offset;
	if (answer->size >= data.size)
		return is_power_of_2(answer->size) ? data.start & -(u64)answer->size : data.start;

	/* Members of one object keep their distances; two small objects cannot be told apart. */
	if (is_in_array(answer) || answer->type->size < data.size)
		return 0;
	return data.start + answer->offset % data.size;
}
