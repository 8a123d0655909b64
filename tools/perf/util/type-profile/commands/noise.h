/* SPDX-License-Identifier: GPL-2.0 */
/* perf diff's column that tells a change of a data type's row from the noise of sampling. */
#ifndef __PERF_TYPE_PROFILE_NOISE_H
#define __PERF_TYPE_PROFILE_NOISE_H

#include <stdbool.h>

struct hists;

/*
 * Adds it after all other columns, if there is a sort key for data types.  With a
 * @scale of 0 it is about shares; else about periods, the new ones times @scale.  With
 * @real_first, the rows whose change is more than noise are sorted first.
 */
#ifdef HAVE_LIBDW_SUPPORT
void type_profile__add_noise_column(double scale, bool real_first);
/* Before each table is sorted.  @others gives those that it is compared with, and then NULL. */
void type_profile__set_baseline(struct hists *hists, struct hists *(*others)(int nth));
#else
#define type_profile__set_baseline(hists, others) ((void)(hists), (void)(others))
#define type_profile__add_noise_column(scale, real_first) ((void)(scale), (void)(real_first))
#endif

#endif /* __PERF_TYPE_PROFILE_NOISE_H */
