/* SPDX-License-Identifier: GPL-2.0 */
/* Tells the parts of containers from a program's own structs, by their shape. */
#ifndef __PERF_TYPEFLOW_API_CONTAINERS_H
#define __PERF_TYPEFLOW_API_CONTAINERS_H

#include "types.h"

/* A template or a generic, a struct of nothing but links, or a mere wrapper of one. */
bool tf_type__is_generic(const struct tf_type *type);

/* That, or a hand-written set, list or tree of void pointers. */
bool tf_type__is_container(const struct tf_type *type);

/* A container's part that has a pointer to another of its kind. */
bool tf_type__is_node(const struct tf_type *type);

/* A pointer, or an array of them, to the struct that it is a member of. */
bool tf_member__is_link(const struct tf_member *member);

/* How many of the @depth @members, from @type down, lead to the last that is the program's own. */
u32 tf_type__own_depth(const struct tf_type *type, const struct tf_member * const *members,
		       u32 depth);

#endif /* __PERF_TYPEFLOW_API_CONTAINERS_H */
