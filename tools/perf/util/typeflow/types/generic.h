/* SPDX-License-Identifier: GPL-2.0 */
/* Tells the parts of containers from a program's own structs, by their shape. */
#ifndef __PERF_TYPEFLOW_TYPES_GENERIC_H
#define __PERF_TYPEFLOW_TYPES_GENERIC_H

#include "types.h"

/* A template or a generic, a struct of nothing but links, or a mere wrapper of one. */
bool tf_type__is_generic(const struct tf_type *type);

/* How many of the @depth @members, from @type down, lead to the last that is the program's own. */
u32 tf_type__own_depth(const struct tf_type *type, const struct tf_member * const *members,
		       u32 depth);

#endif /* __PERF_TYPEFLOW_TYPES_GENERIC_H */
