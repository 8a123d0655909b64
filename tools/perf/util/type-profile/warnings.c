// SPDX-License-Identifier: GPL-2.0
/*
 * A profile of a whole system has dozens of files without debug info, most of
 * them with a sample or two.  So warnings wait until the samples are counted,
 * and only those that concern the most are spelled out.
 */
#include <linux/list_sort.h>

#include "ui/ui.h"
#include "util/sort.h"
#include "util/strbuf.h"
#include "analysis.h"

#define WARNINGS_SHOWN		3
/* What concerns less of the samples waits for -v. */
#define LEAST_PERCENT		1
/* perf top is interrupted only for so many samples, and this share of them. */
#define LEAST_SAMPLES_IN_TOP	10
#define LEAST_PERCENT_IN_TOP	5

struct warning {
	struct list_head node;
	const struct dso *dso;
	u64 nr_samples;
	bool given;
	char message[];
};

void type_warnings__add(struct type_profile *profile, const struct dso *dso, const char *message)
{
	struct warning *warning = tf_arena__take(&profile->arena,
						 sizeof(*warning) + strlen(message) + 1);

	*warning = (struct warning){ .dso = dso };
	strcpy(warning->message, message);
	list_add_tail(&warning->node, &profile->warnings);
}

/* A file may be several DSOs: the first warning with its message stands for all. */
static struct warning *first_like(struct type_profile *profile, const struct warning *warning)
{
	struct warning *first;

	list_for_each_entry(first, &profile->warnings, node) {
		if (!strcmp(first->message, warning->message))
			break;
	}
	return first;
}

/* Return: how many samples there are in all. */
static u64 count_samples(struct type_profile *profile)
{
	const struct sampled_dso *dso;
	struct warning *warning;
	u64 all = 0;

	list_for_each_entry(dso, &profile->dsos, node)
		all += dso->count.nr_samples;

	list_for_each_entry(warning, &profile->warnings, node) {
		struct warning *first = first_like(profile, warning);

		warning->nr_samples = 0;
		warning->given |= first != warning;
		list_for_each_entry(dso, &profile->dsos, node) {
			if (dso->dso == warning->dso)
				first->nr_samples += dso->nr_lost;
		}
	}
	return all;
}

static int by_falling_samples(void *context __maybe_unused, const struct list_head *left,
			      const struct list_head *right)
{
	return list_entry(left, struct warning, node)->nr_samples <
	       list_entry(right, struct warning, node)->nr_samples;
}

static void add_share(struct strbuf *text, u64 nr_samples, u64 all)
{
	if (nr_samples * 1000 >= all && all)
		strbuf_addf(text, " (%.1f%% of the samples)", 100.0 * nr_samples / all);
	else if (nr_samples)
		strbuf_addstr(text, " (under 0.1% of the samples)");
}

/* A window has a title, and does not wrap its lines. */
static void add_warning(struct strbuf *text, const struct warning *warning, u64 all, bool window)
{
	const char *remedy = window ? strstr(warning->message, "; ") : NULL;

	if (remedy)
		strbuf_addf(text, "%.*s\n   %s", (int)(remedy - warning->message), warning->message,
			    remedy + 2);
	else
		strbuf_addf(text, "%s%s", window ? "" : "Warning: ", warning->message);
	add_share(text, warning->nr_samples, all);
	strbuf_addch(text, '\n');
}

static bool matters(u64 nr_samples, u64 all)
{
	return nr_samples * 100 >= LEAST_PERCENT * all;
}

static char *take(struct type_profile *profile, bool window, bool running)
{
	u64 all = count_samples(profile), other_samples = 0;
	struct strbuf text = STRBUF_INIT;
	unsigned int shown = 0, others = 0;
	struct warning *warning;

	list_sort(NULL, &profile->warnings, by_falling_samples);
	list_for_each_entry(warning, &profile->warnings, node) {
		if (warning->given)
			continue;
		if (running && (warning->nr_samples < LEAST_SAMPLES_IN_TOP ||
				warning->nr_samples * 100 < LEAST_PERCENT_IN_TOP * all))
			break;

		warning->given = true;
		if (verbose > 0 ||
		    (matters(warning->nr_samples, all) && shown++ < WARNINGS_SHOWN)) {
			add_warning(&text, warning, all, window);
		} else {
			others++;
			other_samples += warning->nr_samples;
		}
	}
	if (others && matters(other_samples, all)) {
		if (text.len)
			strbuf_addf(&text, "... and %u more", others);
		else
			strbuf_addf(&text, "%u files with few samples each have warnings", others);
		add_share(&text, other_samples, all);
		strbuf_addstr(&text, "; -v lists all\n");
	}
	return text.alloc ? text.buf : NULL;
}

void type_warnings__show(struct type_profile *profile, bool last)
{
	bool window = use_browser > 0 && !last;
	char *text;

	mutex_lock(&profile->lock);
	text = take(profile, window, !last && sort__mode == SORT_MODE__TOP && type_conf.enabled);
	mutex_unlock(&profile->lock);
	if (text && window)
		ui__warning("%s", text);
	else if (text && !quiet)
		fputs(text, stderr);
	free(text);
}
