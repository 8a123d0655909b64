/* SPDX-License-Identifier: GPL-2.0 */
/* The stages of the advice. */
#ifndef __PERF_TYPE_VIEWS_ADVICE_ADVICE_H
#define __PERF_TYPE_VIEWS_ADVICE_ADVICE_H

#include "findings.h"
#include "subjects.h"

/*
 * Gives @report the advice on the layout of each subject, in their order.
 * Return: 0, -ENOMEM, or -EINTR or -EINVAL after a message.
 */
int subjects__advise_layouts(struct subjects *subjects, struct advice_report *report,
			     const struct type_sharing *sharing);

/**
 * struct change - what one remedy makes of one stall
 * @stall: given
 * @structure: given: whose it is
 * @arena: given
 * @type: whose declaration changes, if any does
 * @text: the change, in a sentence that names the line to change
 * @source: that line, or ""
 * @gain: roughly, the part of the stall that goes.  It only ranks the remedies.
 */
struct change {
	const struct stall *stall;
	const struct data_structure *structure;
	struct tf_arena *arena;
	const struct tf_type *type;
	const char *text;
	const char *source;
	double gain;
};

/* Return: whether a remedy of this @kind fits.  Those that move members get only a @gain here. */
bool change__init(struct change *change, enum advice_kind kind);

/* Why a prefetch does not suit @stall, which might be expected to; or NULL. */
const char *stall__why_no_prefetch(const struct stall *stall, struct tf_arena *arena);

/* Return: whether giving each thread its own copy would end the @contention. */
bool change__init_per_thread(struct change *change, const struct sharing_finding *contention);

#endif /* __PERF_TYPE_VIEWS_ADVICE_ADVICE_H */
