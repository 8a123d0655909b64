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

#endif /* __PERF_TYPE_VIEWS_ADVICE_ADVICE_H */
