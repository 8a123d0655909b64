/* SPDX-License-Identifier: GPL-2.0 */
/* The member through which an object is reached. */
#ifndef __PERF_TYPEFLOW_CALLERS_VIA_H
#define __PERF_TYPEFLOW_CALLERS_VIA_H

#include "typeflow/api/callers.h"
#include "typeflow/types/path.h"

/* Finds the member that a pointer to @object leads to.  Return: false if there is none. */
bool tf_place__at_pointer(struct tf_place *place, struct tf_value object);

/* The way through the member at @place, of an object that is reached by @outer; or NULL. */
const struct tf_via *tf_paths__via_member(struct tf_paths *paths, struct tf_place *place,
					  const struct tf_via *outer, const char *variable);

#endif /* __PERF_TYPEFLOW_CALLERS_VIA_H */
