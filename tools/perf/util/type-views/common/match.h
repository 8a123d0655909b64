/* SPDX-License-Identifier: GPL-2.0 */
/* Which types the user means by --data-type=NAME[,NAME...]. */
#ifndef __PERF_TYPE_VIEWS_COMMON_MATCH_H
#define __PERF_TYPE_VIEWS_COMMON_MATCH_H

#include <stdbool.h>

#include "util/type-profile/label.h"

struct sampled_type;
struct tf_type;
struct type_profile;

/* Copies the first of a list of names.  Return: the rest, or NULL.  Templates have commas too. */
const char *take_name(const char *names, char name[TYPE_LABEL_MAX]);

/* As sampled_type__matches(), for one name. */
bool tf_type__is_called(const struct tf_type *type, const char *name);

/*
 * "class net::Ring<int>" goes by that name, and without its keyword, its outer
 * scopes or its template arguments.  NULL @names match every type.
 */
bool tf_type__matches(const struct tf_type *type, const char *names);
bool sampled_type__matches(const struct sampled_type *type, const char *names);

/* False, after a message that offers other names, if some name matches no sampled type. */
bool type_profile__has_match(struct type_profile *profile, const char *names);

#endif /* __PERF_TYPE_VIEWS_COMMON_MATCH_H */
