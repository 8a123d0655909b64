// SPDX-License-Identifier: GPL-2.0
/* Asks a sample's callers whether it lies under an allocator, and counts it for that call. */
#include "util/type-profile/callers/steps.h"
#include "util/type-profile/keys.h"
#include "util/type-profile/label.h"
#include "allocations.h"

/* Frames that are asked on each side of the kernel's entry.  No allocator is deeper. */
#define MOST_FRAMES 12

struct step {
	struct tf_ascent ascent;
	u32 depth;
	bool in_kernel;
};

static void start(void *context, const struct type_sample *sample, int variant __maybe_unused)
{
	const struct type_site *site = sample->sampled;
	bool touches = evsel__is_page_fault(site->evsel) && !site->type;
	struct step *step = context;

	step->ascent = typeflow__start_ascent(site->flow, type_site__query(site).address,
		evsel__traces_allocations(site->evsel) ? ALLOCATION_MAKES :
		touches ? ALLOCATION_TOUCHES : ALLOCATION_NONE);
	step->in_kernel = sample->perf->cpumode == PERF_RECORD_MISC_KERNEL;
}

static void ask(void *context, const struct chain_caller *caller)
{
	struct step *step = context;
	struct tf_caller_frame *frame = &step->ascent.frame;

	/* The kernel's work on a fault, or on mmap(), may be part of a program's allocation. */
	if (step->in_kernel && caller->al->cpumode == PERF_RECORD_MISC_USER) {
		frame->open = !step->ascent.found.type;
		if (frame->open)
			*step = (struct step){ .ascent = typeflow__start_ascent(
				caller->flow, caller->address, ALLOCATION_NONE) };
	} else if (step->depth++ < MOST_FRAMES) {
		typeflow__follow(caller->flow, caller->address, caller->unwinding, frame);
		frame->open &= step->depth < MOST_FRAMES || step->in_kernel;
	}
}

static u64 call_site(struct perf_sample *sample)
{
	u64 address = perf_sample__field(sample, "call_site");

	return address ? address - 1 : 0;
}

static struct sampled_allocation describe(const struct type_sample *sample,
					  const struct tf_ascent *ascent)
{
	struct sampled_allocation found = { .evsel = sample->event->evsel,
					    .name = tf_class_names[TF_CLASS_UNKNOWN] };
	const struct type_site *site = sample->site;
	bool is_fault = evsel__is_page_fault(found.evsel);

	/* Without a type for its result, an allocator is like any routine that moves a cursor. */
	if (ascent->kind == ALLOCATION_TOUCHES ? !site->type : ascent->flow &&
	    (ascent->found.type || !is_fault || !site->type || ascent->flow != site->flow)) {
		found.kind = ascent->kind;
		found.flow = ascent->flow;
		found.call = ascent->found;
	} else if (is_fault) {
		found.kind = ALLOCATION_TOUCHES;
		found.name = site->name;
		found.flow = site->flow;
		found.call = (struct tf_allocation){ .call = site->answer.instruction,
						     .type = site->answer.type };
	} else if (!evsel__traces_allocations(found.evsel)) {
		found.name = sample->perf->callchain ? "(no allocation)" : "(no call chain)";
	}
	return found;
}

static void find_allocation(struct type_sample *sample)
{
	static const struct chain_question question = {
		sizeof(struct step), start, ask, .leaves_kernel = true, .only_call = call_site,
	};
	const struct step *last = type_sample__ask_callers(sample, &question, 0);
	struct sampled_allocation **first = type_data(sample->profile, &type_allocations);
	struct sampled_allocation *kept, found = describe(sample, &last->ascent);
	bool is_new;

	kept = type_profile__keep(sample->profile, sizeof(*kept), &is_new, (uintptr_t)found.evsel,
				  (uintptr_t)found.name, (uintptr_t)found.flow, found.call.call,
				  (uintptr_t)found.call.type, found.kind);
	if (is_new) {
		*kept = found;
		if (found.call.type) {
			kept->name = tf_type__name(found.call.type);
			kept->identity = tf_type__identity(found.call.type);
		}
		kept->next = *first;
		*first = kept;
	}
	type_sample__value(sample, &type_allocations) = (uintptr_t)kept;
}

static void count_allocation(struct type_sample *sample)
{
	type_count__add(&type_sample__allocation(sample)->count, &sample->count);
}

const struct sampled_allocation *type_profile__allocations(const struct type_profile *profile)
{
	return *(struct sampled_allocation **)type_data(profile, &type_allocations);
}

static void print_shares(const struct sampled_event *event, FILE *out)
{
	double periods[ALLOCATION_FREES + 1] = {}, all = event->totals.all.period ?: 1;
	struct evsel *evsel = event->evsel;

	for (const struct sampled_allocation *one = type_profile__allocations(event->profile); one;
	     one = one->next)
		periods[one->kind] += one->evsel == evsel ? one->count.period : 0;

	if (!evsel__has_callchain(evsel))
		fprintf(out, "# Without call chains, %s: record with %s\n",
			evsel__traces_allocations(evsel) ?
				"what goes through a wrapper has no type" :
				"what an allocator does cannot be given to a type",
			evsel__traces_allocations(evsel) ? "-g" : "--call-graph dwarf,1024");
	else if (!evsel__bytes_per_period(evsel))
		fprintf(out, "# %.1f%% of the samples allocate, and %.1f%% free\n",
			100 * periods[ALLOCATION_MAKES] / all,
			100 * periods[ALLOCATION_FREES] / all);
}

/* A sample that a filter excludes has none. */
static struct sampled_allocation cell__allocation(const struct type_cell *cell)
{
	const struct sampled_allocation *allocation = (void *)(uintptr_t)cell->value;

	return allocation ? *allocation : (struct sampled_allocation){ .name = cell->site->name };
}

static size_t spell(const struct type_cell *cell, char *buf, size_t size)
{
	return scnprintf_shortened(buf, size, cell__allocation(cell).name);
}

static int order(const struct type_cell *left, const struct type_cell *right, bool by_name)
{
	struct sampled_allocation a = cell__allocation(left), b = cell__allocation(right);

	return strcmp(a.name, b.name) ?: by_name ? 0 : compare_values(a.identity, b.identity);
}

TYPE_KEY(typealloc, "Allocated Type", .max_width = 80, .has_value = true, .scnprintf = spell,
	 .cmp = order);

const struct type_analysis type_allocations = {
	.needs = { &type_bytes },
	.keys = TYPE_KEYS(&typealloc),
	.data_size[PER_PROFILE] = sizeof(struct sampled_allocation *),
	.refine = find_allocation,
	.count = count_allocation,
	.describe = print_shares,
};
