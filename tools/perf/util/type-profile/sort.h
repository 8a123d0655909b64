/* SPDX-License-Identifier: GPL-2.0 */
/* The sort keys type, typeoff, typecln, typevar, typevia and typeobj. */
#ifndef __PERF_TYPE_PROFILE_SORT_H
#define __PERF_TYPE_PROFILE_SORT_H

#include <stdbool.h>

#include "util/sort.h"

extern struct sort_entry sort_site_type;
extern struct sort_entry sort_site_offset;
extern struct sort_entry sort_site_cacheline;
extern struct sort_entry sort_site_variable;
extern struct sort_entry sort_site_via;
extern struct sort_entry sort_site_instance;

/* Turns the type profile on if @entry is one of these keys. */
void sort_entry__need_types(const struct sort_entry *entry);

/* Widens the keys' columns for @he. */
void hists__calc_type_col_len(struct hists *hists, struct hist_entry *he);

#endif /* __PERF_TYPE_PROFILE_SORT_H */
