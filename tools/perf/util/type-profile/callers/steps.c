// SPDX-License-Identifier: GPL-2.0
/*
 * Each step from a function to one of its callers is worked out once, so a further
 * sample costs a look-up in a hash table for each frame that is asked.
 */
#include "util/env.h"
#include "util/machine.h"
#include "util/maps.h"
#include "util/perf_regs.h"
#include "util/thread.h"
#include "steps.h"

/* Unwinding is slow, and most answers come from the first few callers. */
#define FIRST_FRAMES	4
#define MOST_FRAMES	64

#define ARM64_LINK_REGISTER 30

/* @frames are of the current sample, whose value says how many of them were asked for. */
struct steps {
	struct chain_frame frames[MOST_FRAMES + 1];
	int nr_frames;
	bool is_whole;
};

static struct machine *machine_of(const struct type_sample *sample)
{
	return maps__machine(thread__maps(sample->al->thread));
}

/* With frame pointers on arm64, perf records the link register for a leaf's caller. */
static bool find_link(const struct type_sample *sample, struct chain_frame *frame)
{
	const struct perf_event_attr *attr = &sample->event->evsel->core.attr;

	if (!(attr->sample_regs_user >> ARM64_LINK_REGISTER & 1) ||
	    (attr->sample_type & PERF_SAMPLE_STACK_USER) ||
	    sample->perf->cpumode != PERF_RECORD_MISC_USER ||
	    strcmp(perf_env__arch(machine_of(sample)->env), "arm64") ||
	    !perf_sample__user_regs(sample->perf)->regs ||
	    perf_reg_value(&frame->ip, perf_sample__user_regs(sample->perf), ARM64_LINK_REGISTER))
		return false;

	*frame = (struct chain_frame){ frame->ip - 1, PERF_RECORD_MISC_USER, TF_BY_LINK_REGISTER };
	return true;
}

/*
 * A precise event's chain is taken some instructions after its sample, at @start.  It is of
 * the same call if that lies further on in the function, or anywhere in it from a loop.
 */
static bool is_same_call(const struct type_sample *sample, u64 start)
{
	const struct addr_location *al = sample->al;
	u64 ip = al->addr + start - sample->perf->ip;

	/* An unwinder may give the byte before. */
	if (sample->perf->ip - start <= 1 || !sample->event->evsel->core.attr.precise_ip)
		return true;
	return al->sym && ip >= al->sym->start && ip < al->sym->end &&
	       (ip > al->addr || sample->sampled->answer.loop_depth);
}

static const struct chain_frame *frame_at(struct type_sample *sample, int index)
{
	struct steps *steps = type_data(sample->profile, &type_steps);
	u64 *most = &type_sample__value(sample, &type_steps), start;

	if (!*most || (index >= steps->nr_frames && !steps->is_whole)) {
		int first = find_link(sample, steps->frames), count;

		*most = *most ? *most * 4 : FIRST_FRAMES;
		count = sample__callers(sample->perf, sample->event->evsel, sample->al->thread,
					steps->frames + first, *most, &start);
		steps->nr_frames = is_same_call(sample, start) ? first + count : 0;
		steps->is_whole = !steps->nr_frames || count < (int)*most - 1 ||
				  *most == MOST_FRAMES;
	}
	return index < steps->nr_frames ? &steps->frames[index] : NULL;
}

/* A kernel without ORC unwinds by frame pointers. */
static enum tf_unwinding kernel_unwinding(const struct type_sample *sample)
{
	struct map *map = machine__kernel_map(machine_of(sample));
	struct typeflow *flow = NULL;
	u64 address;

	if (map)
		flow = type_profile__engine(sample->profile, map, map__map_ip(map, map__start(map)),
					    &address);
	return flow && tf_image__symbol_named(typeflow__image(flow), "__start_orc_unwind") ?
	       TF_BY_UNWIND_TABLES : TF_BY_FRAME_POINTERS;
}

/* The step after @before, or NULL if @frame lies in no file. */
static void *next_step(struct type_sample *sample, const struct chain_question *question,
		       const void *before, const struct chain_frame *frame)
{
	struct addr_location al;
	struct chain_caller caller = { sample->profile, &al, .unwinding = frame->unwinding };
	bool is_new = false;
	void *step = NULL;

	addr_location__init(&al);
	if (thread__find_map(sample->al->thread, frame->cpumode, frame->ip, &al)) {
		const struct dso *dso = map__dso(al.map);

		step = type_profile__keep(sample->profile, question->size, &is_new,
					  (uintptr_t)before, (uintptr_t)dso,
					  al.addr * 4 + frame->unwinding);
	}
	if (is_new) {
		if (frame->cpumode == PERF_RECORD_MISC_KERNEL)
			caller.unwinding = kernel_unwinding(sample);
		caller.flow = type_profile__engine(sample->profile, al.map, al.addr,
						   &caller.address);
		memcpy(step, before, question->size);
		if (question->ask)
			question->ask(step, &caller);
		else
			typeflow__follow(caller.flow, caller.address, caller.unwinding, step);
	}
	addr_location__exit(&al);
	return step;
}

void *type_sample__ask_callers(struct type_sample *sample, const struct chain_question *question,
			       int variant)
{
	struct chain_frame only = { .cpumode = sample->perf->cpumode };
	bool is_new;
	struct tf_caller_frame *step = type_profile__keep(sample->profile, question->size, &is_new,
						   (uintptr_t)sample->sampled,
						   (uintptr_t)question + variant);

	if (is_new)
		question->start(step, sample, variant);
	if (!sample->perf->callchain) {
		only.ip = question->only_call ? question->only_call(sample->perf) : 0;
		return only.ip ? next_step(sample, question, step, &only) ?: step : step;
	}

	for (int i = 0; step->open; i++) {
		const struct chain_frame *frame = frame_at(sample, i);
		void *next;

		if (!frame || (frame->cpumode != sample->perf->cpumode && !question->leaves_kernel))
			break;
		next = next_step(sample, question, step, frame);
		if (!next && frame->unwinding != TF_BY_LINK_REGISTER)
			break;
		step = next ?: step;
	}
	return step;
}

const struct type_analysis type_steps = {
	.always = true,
	.data_size[PER_PROFILE] = sizeof(struct steps),
};
