/* SPDX-License-Identifier: GPL-2.0 */
/* Takes a sample along its call chain, to the caller that knows whose data it is. */
#ifndef __PERF_TYPE_PROFILE_CALLERS_CALLERS_H
#define __PERF_TYPE_PROFILE_CALLERS_CALLERS_H

#include "util/type-profile/config.h"

/* Whether to go on in the caller if a sample has a call chain. */
extern struct type_switch type_callers_option;

#ifdef HAVE_LIBDW_SUPPORT
#define TYPE_CALLERS_OPTION							\
	OPT_TYPE_SWITCH("type-callers", type_callers_option,			\
			"Follow a sample's call chain to the object around its data (default)"),
#else
#define TYPE_CALLERS_OPTION
#endif

#endif /* __PERF_TYPE_PROFILE_CALLERS_CALLERS_H */
