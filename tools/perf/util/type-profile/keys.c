// SPDX-License-Identifier: GPL-2.0
/*
 * An entry knows its site from its first sample on, so samples of one member share
 * an entry at once, however many instructions access it.  An entry without a site
 * is of powerpc or i386 code: it is handed to the keys in util/sort.c, which have
 * annotate-data.c look it up.
 */
#include <linux/build_bug.h>

#include "util/hist.h"
#include "util/symbol_conf.h"
#include "analysis.h"
#include "keys.h"
#include "label.h"

static_assert(HISTC_TYPE_KEYS_LAST - HISTC_TYPE_KEYS + 1 == TYPE_MAX_KEYS, "a column for each");

/* The keys that the command shows, and those of them that have a value. */
static struct type_key *used[TYPE_MAX_KEYS], *valued[TYPE_MAX_KEYS];
static unsigned int nr_used, nr_valued;

struct type_key *type_keys__get(unsigned int index)
{
	for_each_type_analysis(analysis) {
		for (struct type_key *const *key = analysis->keys; key && *key; key++) {
			if (!index--)
				return *key;
		}
	}
	return NULL;
}

static void init_tracked_entry(struct hist_entry *he)
{
	if (!he->type_site)
		sort_type.se_init(he);
}

struct sort_entry *type_key__sort_entry(struct type_key *key, struct sort_entry *own)
{
	static u8 next_column = HISTC_TYPE_KEYS;

	if (!key->entry.se_width_idx) {
		key->entry.se_width_idx = own ? own->se_width_idx : next_column++;
		key->entry.se_init = init_tracked_entry;
		key->tracker = own;
	}
	return &key->entry;
}

static void type_key__use(struct type_key *key, const struct type_analysis *analysis)
{
	type_conf.enabled = true;
	type_analysis__want(analysis);
	key->analysis = analysis;
	used[nr_used++] = key;
	if (key->has_value) {
		key->slot = nr_valued;
		valued[nr_valued++] = key;
	}
}

struct type_key *type_keys__use(const char *name)
{
	for_each_type_analysis(analysis) {
		for (struct type_key *const *key = analysis->keys; key && *key; key++) {
			if (strcmp((*key)->name, name))
				continue;
			if (!(*key)->analysis)
				type_key__use(*key, analysis);
			return *key;
		}
	}
	return NULL;
}

void type_sample__show(struct type_sample *sample)
{
	struct type_profile *profile = sample->profile;
	u64 *values = profile->last_values;
	size_t size = nr_valued * sizeof(*values);

	for (unsigned int i = 0; i < nr_valued; i++)
		values[i] = type_sample__value(sample, valued[i]->analysis);

	/* A hist entry points at them for good. */
	if (size && !type_conf.streaming)
		values = memcpy(type_profile__keep(profile, size, NULL,
						   tf_hash__bytes(values, size)),
				values, size);
	sample->al->type_site = sample->site;
	sample->al->type_values = values;
}

/* The tracker needs the entry's event, and perf c2c's own hists have none. */
static struct sort_entry *type_key__tracker(const struct type_key *key, const struct hist_entry *he)
{
	return he->hists->hpp_list == &perf_hpp_list ? key->tracker : NULL;
}

int64_t type_key__cmp(const struct type_key *key, struct hist_entry *left, struct hist_entry *right,
		      bool collapse)
{
	struct type_cell a = type_key__cell(key, left->type_site, left->type_values);
	struct type_cell b = type_key__cell(key, right->type_site, right->type_values);
	struct sort_entry *tracker = type_key__tracker(key, left);

	if (a.site && b.site)
		return key->cmp(&a, &b, sort__mode == SORT_MODE__DIFF);
	if (a.site || b.site || !tracker)
		return !a.site - !b.site;
	return collapse ? tracker->se_collapse(left, right) : tracker->se_cmp(left, right);
}

/* A row is spelled as its first sample's site, but is unsure if most of its samples are. */
static size_t type_key__spell_row(const struct type_key *key, const struct hist_entry *he,
				  char *buf, size_t size)
{
	struct type_site site = *he->type_site;
	struct type_cell cell = type_key__cell(key, &site, he->type_values);

	if (he->stat.nr_events)
		site.answer.doubts = he->stat.nr_unsure > he->stat.nr_events / 2;
	return key->scnprintf(&cell, buf, size);
}

int type_key__snprintf(const struct type_key *key, struct hist_entry *he, char *buf, size_t size,
		       unsigned int width)
{
	struct sort_entry *tracker = type_key__tracker(key, he);
	const char *separator = symbol_conf.field_sep;
	size_t length, limit = separator ? TYPE_LABEL_MAX : width + 1;

	if (!he->type_site && tracker)
		return tracker->se_snprintf(he, buf, size, width);
	if (!he->type_site || !size)
		return scnprintf_shortened(buf, size, "(unknown)");

	length = type_key__spell_row(key, he, buf, min(size, limit));
	for (size_t i = 0; separator && i < length; i++) {
		if (buf[i] == *separator)
			buf[i] = '.';
	}
	return length;
}

void hists__calc_type_col_len(struct hists *hists, struct hist_entry *he)
{
	char text[TYPE_LABEL_MAX];

	/* With a separator there is nothing to line up, and nothing is cut. */
	if (!he->type_site || symbol_conf.field_sep)
		return;

	for (unsigned int i = 0; i < nr_used; i++) {
		const struct type_key *key = used[i];
		size_t size = verbose > 0 ? sizeof(text) : key->max_width + 1;

		hists__new_col_len(hists, key->entry.se_width_idx,
				   type_key__spell_row(key, he, text, size));
	}
}
