/* SPDX-License-Identifier: GPL-2.0 */
/* The TUI's browsers of sampled types. */
#ifndef __PERF_UI_BROWSERS_ANNOTATE_MEMBERS_H
#define __PERF_UI_BROWSERS_ANNOTATE_MEMBERS_H

#include <errno.h>
#include <linux/compiler.h>

#include "util/type-profile/profile.h"

struct hist_browser_timer;

#if defined(HAVE_SLANG_SUPPORT) && defined(HAVE_LIBDW_SUPPORT)

/* As evsel__print_types(). */
int evsel__browse_types(struct evsel *evsel, const char *name, float min_percent);

/*
 * The members count the samples in @dso, or in all if that is NULL; the layout always
 * in all.  Both return the key that ended them, or a negative error.
 */
int sampled_type__browse(struct sampled_type *type, struct evsel *evsel,
			 const struct sampled_dso *dso, struct hist_browser_timer *hbt);
int sampled_type__browse_layout(struct sampled_type *type, struct evsel *evsel,
				struct hist_browser_timer *hbt);

#define TYPE_TEXT_HELP								\
	"S             Show which threads share its cache lines\n"		\
	"A             Show the advice for this type\n"				\
	"F             Show the findings for all types, best first\n"

/* If @key is one of those, this shows its text.  Return: whether it was. */
bool sampled_type__browse_text(struct sampled_type *type, int key);

#else

static inline int evsel__browse_types(struct evsel *evsel __maybe_unused,
				      const char *name __maybe_unused,
				      float min_percent __maybe_unused)
{
	return 0;
}

static inline int sampled_type__browse(struct sampled_type *type __maybe_unused,
				       struct evsel *evsel __maybe_unused,
				       const struct sampled_dso *dso __maybe_unused,
				       struct hist_browser_timer *hbt __maybe_unused)
{
	return -ENOTSUP;
}

#endif

#endif /* __PERF_UI_BROWSERS_ANNOTATE_MEMBERS_H */
