/* SPDX-License-Identifier: GPL-2.0 */
/* The engine's answers for instructions that the user names or looks at, sampled or not. */
#ifndef __PERF_TYPE_PROFILE_CODE_H
#define __PERF_TYPE_PROFILE_CODE_H

#include <stddef.h>
#include <linux/types.h>

struct map_symbol;

/**
 * map_symbol__scnprintf_type - the comment that --code-with-type puts after an instruction
 * @ms: the function
 * @offset: of the instruction in it
 * @buf: the comment, which is empty if there is nothing to say
 * @size: of @buf
 *
 * Return: its length, or a negative error.
 */
int map_symbol__scnprintf_type(struct map_symbol *ms, s64 offset, char *buf, size_t size);

/* In the TUI, says now why the function will have no types: it cannot while it draws. */
void map_symbol__warn_of_types(struct map_symbol *ms);

/* Does --type-explain=@place.  Return: 0, or a negative error after a message. */
int type_profile__explain(const char *place);

#endif /* __PERF_TYPE_PROFILE_CODE_H */
