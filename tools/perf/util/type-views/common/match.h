/* SPDX-License-Identifier: GPL-2.0 */
/* Which types the user means by --data-type=NAME. */
#ifndef __PERF_TYPE_VIEWS_COMMON_MATCH_H
#define __PERF_TYPE_VIEWS_COMMON_MATCH_H

#include <stdbool.h>

struct sampled_type;

/*
 * "class net::Ring<int>" goes by that name, and without its keyword, its outer
 * scopes or its template arguments.  A NULL @name matches every type.
 */
bool sampled_type__matches(const struct sampled_type *type, const char *name);

/* False, after a message that offers other names, if no sampled type matches. */
bool type_profile__has_match(const char *name);

#endif /* __PERF_TYPE_VIEWS_COMMON_MATCH_H */
