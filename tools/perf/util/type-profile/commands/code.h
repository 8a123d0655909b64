/* SPDX-License-Identifier: GPL-2.0 */
/* The engine's answers for instructions that the user names or looks at, sampled or not. */
#ifndef __PERF_TYPE_PROFILE_CODE_H
#define __PERF_TYPE_PROFILE_CODE_H

#include <stddef.h>
#include <linux/types.h>

struct evsel;
struct map_symbol;
struct perf_session;

#ifdef HAVE_LIBDW_SUPPORT

/**
 * map_symbol__scnprintf_type - the comment that --code-with-type puts after an instruction
 * @ms: the function
 * @evsel: any event of its session
 * @offset: of the instruction in it
 * @buf: the comment, which is empty if there is nothing to say
 * @size: of @buf
 *
 * Return: its length, or a negative error.
 */
int map_symbol__scnprintf_type(struct map_symbol *ms, struct evsel *evsel, s64 offset, char *buf,
			       size_t size);

/* In the TUI, says now why the function will have no types: it cannot while it draws. */
void map_symbol__warn_of_types(struct map_symbol *ms, struct evsel *evsel);

/* Does --type-explain=@place.  Return: 0, or a negative error after a message. */
int type_profile__explain(struct perf_session *session, const char *place);

#else /* HAVE_LIBDW_SUPPORT */

#define map_symbol__scnprintf_type(ms, evsel, offset, buf, ...) \
	((void)(ms), (void)(evsel), (void)(offset), *(buf) = 0)
#define map_symbol__warn_of_types(ms, ...) ((void)(ms))
#define type_profile__explain(...) (-ENOTSUP)

#endif /* HAVE_LIBDW_SUPPORT */

#endif /* __PERF_TYPE_PROFILE_CODE_H */
