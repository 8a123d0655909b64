// SPDX-License-Identifier: GPL-2.0
/*
 * The data type sort keys.  An entry knows its site from its first sample on, so
 * samples of one member share an entry at once, however many instructions access
 * it.  An entry without a site is of powerpc or i386 code: it is handed to the
 * keys in sort.c, which have annotate-data.c look it up.
 */
#include <string.h>
#include <linux/kernel.h>

#include "util/debug.h"
#include "util/hist.h"
#include "util/symbol_conf.h"
#include "label.h"
#include "profile.h"
#include "sample/instances.h"
#include "sort.h"

struct type_key {
	struct sort_entry *entry;
	struct sort_entry *tracker;
	/* One long C++ name must not push every row off the screen. */
	unsigned int max_width;
	bool used;
};

static struct type_key keys[] = {
	[TYPE_LABEL_TYPE]	= { &sort_site_type, &sort_type, 80, false },
	[TYPE_LABEL_OFFSET]	= { &sort_site_offset, &sort_type_offset, 160, false },
	[TYPE_LABEL_CACHELINE]	= { &sort_site_cacheline, &sort_type_cacheline, 100, false },
	[TYPE_LABEL_VARIABLE]	= { &sort_site_variable, NULL, 80, false },
	[TYPE_LABEL_VIA]	= { &sort_site_via, NULL, 160, false },
};

/* The tracker needs the entry's event, and perf c2c's own hists have none. */
static struct sort_entry *type_key__tracker(enum type_label label, const struct hist_entry *he)
{
	return he->hists->hpp_list == &perf_hpp_list ? keys[label].tracker : NULL;
}

static int64_t type_key__cmp(enum type_label label, struct hist_entry *left,
			     struct hist_entry *right, bool collapse)
{
	struct sort_entry *tracker = type_key__tracker(label, left);

	if (left->type_site && right->type_site) {
		if (sort__mode == SORT_MODE__DIFF)
			return type_site__cmp_names(left->type_site, right->type_site, label);
		return type_site__cmp(left->type_site, right->type_site, label);
	}

	if (left->type_site || right->type_site || !tracker)
		return !left->type_site - !right->type_site;
	return collapse ? tracker->se_collapse(left, right) : tracker->se_cmp(left, right);
}

static int type_key__snprintf(enum type_label label, struct hist_entry *he, char *buf,
			      size_t size, unsigned int width)
{
	struct sort_entry *tracker = type_key__tracker(label, he);
	const char *separator = symbol_conf.field_sep;
	size_t length, limit = separator ? TYPE_LABEL_MAX : width + 1;

	if (!he->type_site && !tracker)
		return scnprintf(buf, size, "(unknown)");
	if (!he->type_site)
		return tracker->se_snprintf(he, buf, size, width);

	length = type_site__scnprintf(he->type_site, label, buf, min(size, limit));
	for (size_t i = 0; separator && i < length; i++) {
		if (buf[i] == *separator)
			buf[i] = '.';
	}
	return length;
}

static void type_key__init(struct hist_entry *he)
{
	if (!he->type_site)
		sort_type.se_init(he);
}

#define TYPE_SORT_ENTRY(name, label, header, column)					\
static int64_t name##__cmp(struct hist_entry *left, struct hist_entry *right)		\
{											\
	return type_key__cmp(label, left, right, /*collapse=*/false);			\
}											\
											\
static int64_t name##__collapse(struct hist_entry *left, struct hist_entry *right)	\
{											\
	return type_key__cmp(label, left, right, /*collapse=*/true);			\
}											\
											\
static int name##__snprintf(struct hist_entry *he, char *buf, size_t size,		\
			    unsigned int width)						\
{											\
	return type_key__snprintf(label, he, buf, size, width);				\
}											\
											\
struct sort_entry name = {								\
	.se_header	= header,							\
	.se_cmp		= name##__cmp,							\
	.se_collapse	= name##__collapse,						\
	.se_sort	= name##__collapse,						\
	.se_init	= type_key__init,						\
	.se_snprintf	= name##__snprintf,						\
	.se_width_idx	= column,							\
}

TYPE_SORT_ENTRY(sort_site_type, TYPE_LABEL_TYPE, "Data Type", HISTC_TYPE);
TYPE_SORT_ENTRY(sort_site_offset, TYPE_LABEL_OFFSET, "Data Type Offset", HISTC_TYPE_OFFSET);
TYPE_SORT_ENTRY(sort_site_cacheline, TYPE_LABEL_CACHELINE, "Data Type Cacheline",
		HISTC_TYPE_CACHELINE);
TYPE_SORT_ENTRY(sort_site_variable, TYPE_LABEL_VARIABLE, "Data Variable", HISTC_TYPE_VARIABLE);
TYPE_SORT_ENTRY(sort_site_via, TYPE_LABEL_VIA, "Data Reached Through", HISTC_TYPE_VIA);

/* Those without an instance are one row for each class, and one for all that are typed. */
static int64_t instance__cmp(struct hist_entry *left, struct hist_entry *right)
{
	const struct type_instance *a = left->type_instance, *b = right->type_instance;

	if (a && b)
		return a->address != b->address ? (a->address > b->address ? 1 : -1) :
		       sort__mode == SORT_MODE__DIFF ? 0 : a->pid - b->pid;
	if (a || b || !left->type_site || !right->type_site)
		return !a - !b ?: !left->type_site - !right->type_site;
	if (left->type_site->type && right->type_site->type)
		return 0;
	return type_site__cmp_names(left->type_site, right->type_site, TYPE_LABEL_TYPE);
}

static int instance__snprintf(struct hist_entry *he, char *buf, size_t size, unsigned int width)
{
	if (!he->type_site)
		return scnprintf(buf, size, "(unknown)");
	return type_instance__scnprintf(he->type_instance, he->type_site, buf,
					symbol_conf.field_sep ? size : min_t(size_t, size, width + 1));
}

struct sort_entry sort_site_instance = {
	.se_header	= "Data Object",
	.se_cmp		= instance__cmp,
	.se_snprintf	= instance__snprintf,
	.se_width_idx	= HISTC_TYPE_INSTANCE,
};

void sort_entry__need_types(const struct sort_entry *entry)
{
	type_profile.wants_vias |= entry == &sort_site_via;
	if (entry == &sort_site_instance)
		type_profile.enabled = type_profile.wants_addresses = type_profile.wants_instances = true;

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (keys[i].entry != entry)
			continue;
		keys[i].used = true;
		type_profile.enabled = true;
	}
}

void hists__calc_type_col_len(struct hists *hists, struct hist_entry *he)
{
	char text[TYPE_LABEL_MAX];

	/* With a separator there is nothing to line up, and nothing is cut. */
	if (!he->type_site || symbol_conf.field_sep)
		return;

	if (type_profile.wants_instances)
		hists__new_col_len(hists, HISTC_TYPE_INSTANCE,
				   type_instance__scnprintf(he->type_instance, he->type_site, text,
							    keys[TYPE_LABEL_VARIABLE].max_width));
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		size_t size = verbose > 0 ? sizeof(text) : keys[i].max_width + 1;

		if (keys[i].used)
			hists__new_col_len(hists, keys[i].entry->se_width_idx,
					   type_site__scnprintf(he->type_site, i, text, size));
	}
}
