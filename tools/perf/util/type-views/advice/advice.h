/* SPDX-License-Identifier: GPL-2.0 */
/* Works out the advice for one type. */
#ifndef __PERF_TYPE_VIEWS_ADVICE_ADVICE_H
#define __PERF_TYPE_VIEWS_ADVICE_ADVICE_H

#include "remedies.h"

/* What the advice for all types has in common. */
struct adviser {
	const struct advice_report *report;
	const struct type_sharing *sharing;
	struct subjects subjects;
};

/* Return: the advice, or NULL if memory ran out. */
struct type_advice *adviser__advise(struct adviser *adviser, const struct subject *subject);

/* @report's types must still be in the order of the @subjects.  Return: 0 or -ENOMEM. */
int advice_report__find_containers(struct advice_report *report, const struct subjects *subjects);

#endif /* __PERF_TYPE_VIEWS_ADVICE_ADVICE_H */
