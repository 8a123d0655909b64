/* SPDX-License-Identifier: GPL-2.0 */
/* The text that stands for a sample's data type, wherever it is shown. */
#ifndef __PERF_TYPE_PROFILE_LABEL_H
#define __PERF_TYPE_PROFILE_LABEL_H

#include <stdbool.h>
#include <stddef.h>

struct type_site;

/* No label is longer than this, even where no column limits it. */
#define TYPE_LABEL_MAX 4096

/* A site without a type has its class, as "(no debug info)", for each of these. */
enum type_label {
	TYPE_LABEL_TYPE,	/* struct rq */
	TYPE_LABEL_OFFSET,	/* struct rq +0x80 (cfs.load.weight) */
	TYPE_LABEL_CACHELINE,	/* struct rq: cache-line 2 */
	TYPE_LABEL_VARIABLE,	/* runqueues */
};

/**
 * type_site__scnprintf - spell a site
 * @site: the site
 * @label: which way
 * @buf: the text, with a NUL
 * @size: of @buf.  Names are shortened in the middle to fit, the type's first.
 *
 * Return: the length of the text.
 */
size_t type_site__scnprintf(const struct type_site *site, enum type_label label,
			    char *buf, size_t size);

/* Those are equal that make one row.  @by_name is for programs whose layouts may differ. */
int type_site__cmp(const struct type_site *left, const struct type_site *right,
		   enum type_label label, bool by_name);

/* Joins four parts, of which only @name and @member may be shortened.  @size is not 0. */
size_t scnprintf_joined(char *buf, size_t size, const char *name, const char *middle,
			const char *member, const char *end);

/* Copies @text, with "..." for its middle if it must.  Return: the length of the copy. */
size_t scnprintf_shortened(char *buf, size_t size, const char *text);

#endif /* __PERF_TYPE_PROFILE_LABEL_H */
