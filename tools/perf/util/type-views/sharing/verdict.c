// SPDX-License-Identifier: GPL-2.0
/* No finding does not mean no sharing.  This tells whether the recording would have shown it. */
#include "util/thread.h"
#include "util/type-views/common/view.h"
#include "model.h"

#define SHOWS_ABSENCE		100
#define SHOWS_ACCESSORS		8
#define TOLERATED_LOST_PERCENT	20

const char *sharing_verdict__name(enum sharing_verdict verdict)
{
	return verdict == SHARING_FOUND ? "found" : verdict == SHARING_ABSENT ? "not there" :
										"cannot tell";
}

const char *sharing_log__doubt(const struct sharing_log *log, bool located, bool in_kernel)
{
	if (!located && log->has_addresses[in_kernel])
		return "Some accesses have no data address, as when a load overwrites its own base register. The events of perf mem record give one.";
	if (!located && in_kernel)
		return "The samples have no data addresses, and each CPU may have an object of its own. Record with perf record -I.";
	if (!located)
		return "The samples have no data addresses, and each thread may have an object of its own. Record with perf record --user-regs.";
	if (!log->all.last_time)
		return "The samples have no times. Record with perf record -T.";
	return "Too few samples in one cache line are close enough in time to rule out a hand-over. Record for longer, or with a higher -F.";
}

/* Of the samples of @only, or of all.  Return: NULL if they would have shown sharing. */
static const char *why_unknown(const struct type_sharing *sharing, const struct sampled_type *only,
			       struct tf_arena *arena)
{
	const struct sharing_log *log = sharing->log;
	double lost = percent_of(log->nr_lost, log->all.nr_samples);
	u64 count = 0, nr_unlocated = 0, nr_in_kernel = 0;
	bool undecided = !log->all.last_time, in_processes = false;

	for (const struct logged_sample *sample = log->samples; sample != log->samples + log->count;
	     sample++) {
		const struct sharing_word *word = type_site__sharing(sample->site)->word;

		if (only && sample->site->type != only)
			continue;
		count++;
		nr_unlocated += !sample->address && !sharing_word__is_private(word);
		nr_in_kernel += sample->process == SHARING_KERNEL;
		undecided |= word->undecided;
		in_processes |=
			type_lineage__is_in_processes(sampled_type__lineage(word->family)) &&
			word->nr_stores && !type_site__global(sample->site) &&
			word->all.percent >= SHARING_LEAST_PERCENT;
	}

	if (!only && lost > TOLERATED_LOST_PERCENT)
		return view_text(arena, "%.0f%% of the samples have no type, and were not compared. Build with -g, or install the debug info.",
				 lost);
	if (2 * nr_unlocated > count)
		return sharing_log__doubt(log, /*located=*/false, 2 * nr_in_kernel > count);
	if (in_processes && !log->has_data_maps)
		return "The recording does not say which memory the processes share. Record with perf record -d.";
	if (undecided || (only ? count : log->all.nr_samples) < SHOWS_ABSENCE)
		return sharing_log__doubt(log, /*located=*/true, /*in_kernel=*/false);
	return NULL;
}

struct sharing_summary type_sharing__summary(const struct type_sharing *sharing,
					     const struct sampled_type *type,
					     struct tf_arena *arena)
{
	const struct sharing_log *log = sharing->log;
	size_t nr_certain = 0, nr_possible = 0;
	const char *text, *doubt = NULL;

	for (size_t i = 0; i < sharing->nr_findings; i++) {
		const struct sharing_finding *finding = sharing->findings[i];

		if (type ? !sharing_finding__concerns(finding, type) : finding->negligible)
			continue;
		doubt = doubt ?: finding->doubt;
		nr_certain += finding->certain;
		nr_possible += !finding->certain;
	}
	text = view_text(arena, "%zu possible finding%s", nr_possible, plural(nr_possible));
	if (nr_certain) {
		text = view_text(arena, "%zu certain finding%s%s%s.", nr_certain,
				 plural(nr_certain), nr_possible ? ", and " : "",
				 nr_possible ? text : "");
		return (struct sharing_summary){ SHARING_FOUND, text };
	}
	if (log->all.nr_samples && !sharing_log__is_parallel(log))
		return (struct sharing_summary){
			SHARING_ABSENT, log->cpus.count == 1 && log->all.accessors.count > 1 ?
						"All samples are from one CPU." :
						"All samples are from one thread."
		};

	text = doubt ? view_text(arena, "%s. %s", text, doubt) : why_unknown(sharing, type, arena);
	return (struct sharing_summary){
		text ? SHARING_UNKNOWN : SHARING_ABSENT,
		text ?: "No cache line that one CPU wrote was in use on another."
	};
}

enum sharing_verdict type_sharing__could_meet(const struct type_sharing *sharing,
					      const struct sampled_type *type,
					      const struct symbol *writer,
					      const struct symbol *user)
{
	const struct sharing_word *word = type_site__sharing(type->sites)->word;
	const struct type_lineage *lineage = sampled_type__lineage(word->family);
	const struct tf_table *functions = &sharing->log->functions;
	const struct activity *a = writer ? tf_table__pointer(functions, (uintptr_t)writer) : NULL;
	const struct activity *b = user ? tf_table__pointer(functions, (uintptr_t)user) : NULL;

	/* A thread that seldom runs may have no samples, but the recording tells of it. */
	if (!dso__kernel(type->sites->dso->dso) && !lineage->is_shared &&
	    !tf_table__get(&sharing->log->threaded, thread__pid(type->sites->thread)) &&
	    (sharing->log->has_data_maps || !type_lineage__is_in_processes(lineage)))
		return SHARING_ABSENT;
	if (!a || !b || min(a->nr_samples, b->nr_samples) < SHOWS_ACCESSORS)
		return SHARING_UNKNOWN;
	if (sharing_word__is_private(word) || a->last_time < b->first_time ||
	    b->last_time < a->first_time ||
	    (a->accessors.count == 1 && b->accessors.count == 1 &&
	     a->accessors.accessors[0] == b->accessors.accessors[0]))
		return SHARING_ABSENT;
	return SHARING_UNKNOWN;
}
