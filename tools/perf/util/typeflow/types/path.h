/* SPDX-License-Identifier: GPL-2.0 */
/* Member paths, each kept once. */
#ifndef __PERF_TYPEFLOW_TYPES_PATH_H
#define __PERF_TYPEFLOW_TYPES_PATH_H

#include "typeflow/api/answer.h"
#include "typeflow/base/table.h"
#include "member.h"

struct tf_arena;

struct tf_paths {
	struct tf_table known;		/* by the hash of their parts */
	struct tf_arena *arena;
};

const struct tf_path *tf_paths__intern(struct tf_paths *paths, const struct tf_place *place);

#endif /* __PERF_TYPEFLOW_TYPES_PATH_H */
