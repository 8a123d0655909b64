/* SPDX-License-Identifier: GPL-2.0 */
/* The data type fields of perf script. */
#ifndef __PERF_TYPE_PROFILE_COMMANDS_SCRIPT_H
#define __PERF_TYPE_PROFILE_COMMANDS_SCRIPT_H

#include <linux/types.h>
#include <stdio.h>

struct addr_location;

/* @fields has a bit for each key, by its number in type_keys__get(). */
#ifdef HAVE_LIBDW_SUPPORT
void type_fields__use(u64 fields);
void type_fields__fprintf(u64 fields, const struct addr_location *al, FILE *out);
#else
#define type_fields__use(fields) ((void)(fields))
#define type_fields__fprintf(fields, ...) ((void)(fields))
#endif

#endif /* __PERF_TYPE_PROFILE_COMMANDS_SCRIPT_H */
