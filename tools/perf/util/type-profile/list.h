/* SPDX-License-Identifier: GPL-2.0 */
/* Goes through the sampled types for perf annotate --data-type. */
#ifndef __PERF_TYPE_PROFILE_LIST_H
#define __PERF_TYPE_PROFILE_LIST_H

struct evsel;

/**
 * type_profile__annotate - print or browse the types of one event, the hottest first
 * @evsel: the event, or the leader of a group that is shown as one
 * @name: only the types that match it, or NULL
 * @min_percent: only those with this share of the event's period
 *
 * Return: 0, or -ENOMEM after a message.
 */
int type_profile__annotate(struct evsel *evsel, const char *name, float min_percent);

#endif /* __PERF_TYPE_PROFILE_LIST_H */
