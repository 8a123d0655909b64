/* SPDX-License-Identifier: GPL-2.0 */
/* Short forms of the long names that templates make. */
#ifndef __PERF_TYPE_PROFILE_TITLES_H
#define __PERF_TYPE_PROFILE_TITLES_H

struct tf_arena;
struct type_profile;

/* @name itself if it is short, or if memory ran out. */
const char *type_title(struct tf_arena *arena, const char *name);

/* Sets each sampled_type::title likewise, but so that different names stay different. */
void sampled_types__find_titles(struct type_profile *profile);

#endif /* __PERF_TYPE_PROFILE_TITLES_H */
