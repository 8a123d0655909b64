/* SPDX-License-Identifier: GPL-2.0 */
/* Makes sort keys, and fields of perf script, of what the analyses learn. */
#ifndef __PERF_TYPE_PROFILE_KEYS_H
#define __PERF_TYPE_PROFILE_KEYS_H

#include "util/sort.h"
#include "hooks.h"

struct type_analysis;
struct type_sample;

/* What a key shows of a sample.  @value is its analysis's, if the key @has_value. */
struct type_cell {
	const struct type_site *site;
	u64 value;
};

/* A column. */
struct type_key {
	const char *name;		/* for --sort, and for perf script's --fields */
	unsigned int max_width;	/* one long C++ name must not push every row off the screen */
	bool has_value;			/* it shows type_sample__value(), and not only the site */
	/* Spells a cell, shortened to fit.  Return: the length. */
	size_t (*scnprintf)(const struct type_cell *cell, char *buf, size_t size);
	/*
	 * Cells that make one row are equal.  With @by_name they are from programs whose layouts
	 * may differ.  A key without it is only a field of perf script.
	 */
	int (*cmp)(const struct type_cell *left, const struct type_cell *right, bool by_name);
	struct sort_entry entry;	/* private */
	/* Private: the key of that name in util/sort.c, for annotate-data.c's answers. */
	struct sort_entry *tracker;
	const struct type_analysis *analysis;	/* private: whose it is, once it is used */
	unsigned int slot;		/* private: its place in addr_location::type_values */
};

int64_t type_key__cmp(const struct type_key *key, struct hist_entry *left, struct hist_entry *right,
		      bool collapse);
int type_key__snprintf(const struct type_key *key, struct hist_entry *he, char *buf, size_t size,
		       unsigned int width);

/* Defines the static struct type_key @key: a sort_entry's functions do not know theirs. */
#define TYPE_KEY(key, header, ...)							\
static struct type_key key;								\
											\
static int64_t key##__cmp(struct hist_entry *left, struct hist_entry *right)		\
{											\
	return type_key__cmp(&key, left, right, /*collapse=*/false);			\
}											\
											\
static int64_t key##__collapse(struct hist_entry *left, struct hist_entry *right)	\
{											\
	return type_key__cmp(&key, left, right, /*collapse=*/true);			\
}											\
											\
static int key##__snprintf(struct hist_entry *he, char *buf, size_t size,		\
			   unsigned int width)						\
{											\
	return type_key__snprintf(&key, he, buf, size, width);				\
}											\
											\
static struct type_key key = {								\
	.name = #key,									\
	.entry = {									\
		.se_header	= header,						\
		.se_cmp		= key##__cmp,						\
		.se_collapse	= key##__collapse,					\
		.se_sort	= key##__collapse,					\
		.se_snprintf	= key##__snprintf,					\
	},										\
	__VA_ARGS__									\
}

#define TYPE_KEYS(...) ((struct type_key *const []){ __VA_ARGS__, NULL })

#ifdef HAVE_LIBDW_SUPPORT

/* The key with this number, counting from 0; NULL after the last. */
struct type_key *type_keys__get(unsigned int index);

/* The entry for util/sort.c to use under the key's name, in place of its @own, if it has one. */
struct sort_entry *type_key__sort_entry(struct type_key *key, struct sort_entry *own);

/* Turns on the type profile, and the analysis that the key with this @name shows, if any. */
struct type_key *type_keys__use(const char *name);

/* Sets the site and the values of the sample's addr_location. */
void type_sample__show(struct type_sample *sample);

/* The cell of a key that is used, from the members of an addr_location or a hist_entry. */
static inline struct type_cell type_key__cell(const struct type_key *key,
					      const struct type_site *site, const u64 *values)
{
	return (struct type_cell){ site, key->has_value && values ? values[key->slot] : 0 };
}

/* Widens the keys' columns for @he. */
void hists__calc_type_col_len(struct hists *hists, struct hist_entry *he);

#else /* HAVE_LIBDW_SUPPORT */

#define type_keys__get(...)			((struct type_key *)NULL)
#define type_keys__use(...)			({ (struct type_key *)NULL; })
#define type_key__sort_entry(key, own)		((void)(key), (own))
#define hists__calc_type_col_len(...)		((void)0)

#endif /* HAVE_LIBDW_SUPPORT */

#endif /* __PERF_TYPE_PROFILE_KEYS_H */
