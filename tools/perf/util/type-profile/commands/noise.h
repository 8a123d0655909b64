/* SPDX-License-Identifier: GPL-2.0 */
/* perf diff's column that tells a change of a data type's row from the noise of sampling. */
#ifndef __PERF_TYPE_PROFILE_NOISE_H
#define __PERF_TYPE_PROFILE_NOISE_H

/*
 * Adds it after all other columns, if there is a sort key for data types.  With a
 * @scale of 0 it is about shares; else about periods, the new ones times @scale.
 */
#ifdef HAVE_LIBDW_SUPPORT
void type_profile__add_noise_column(double scale);
#else
#define type_profile__add_noise_column(scale) ((void)(scale))
#endif

#endif /* __PERF_TYPE_PROFILE_NOISE_H */
