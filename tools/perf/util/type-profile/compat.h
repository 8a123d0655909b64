/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the data type views need and older versions of perf lack.  A backport's
 * patches define these macros where it does.
 */
#ifndef __PERF_TYPE_PROFILE_COMPAT_H
#define __PERF_TYPE_PROFILE_COMPAT_H

#include "util/annotate.h"
#include "util/env.h"

/* 0 if it was not recorded. */
#ifndef perf_env__cacheline_size
#define perf_env__cacheline_size(env) ((env)->cln_size)
#endif

#ifndef addr_map_symbol__count
#define addr_map_symbol__count(place, evsel, sample) \
	((void)(evsel), addr_map_symbol__inc_samples(place, sample))
#endif

/* A sample's registers, or NULL.  They became a pointer in the middle of a stable series. */
#define sample__regs(regs) \
	((struct regs_dump *)_Generic(regs, struct regs_dump : &(regs), default : (regs)))

#ifndef map_symbol__set_thread
#define map_symbol__set_thread(place, value) ((place)->thread = (value))
#endif

#ifndef hist_entry__tui_annotate_at
#define hist_entry__tui_annotate_at(entry, evsel, hbt, ip) \
	hist_entry__tui_annotate(entry, evsel, hbt, ip)
#endif

#endif /* __PERF_TYPE_PROFILE_COMPAT_H */
