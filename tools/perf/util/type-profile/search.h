/* SPDX-License-Identifier: GPL-2.0 */
/* Looks for the file that a DSO ran from, and for its DWARF. */
#ifndef __PERF_TYPE_PROFILE_SEARCH_H
#define __PERF_TYPE_PROFILE_SEARCH_H

#include <limits.h>
#include <time.h>

#include "util/build-id.h"
#include "util/typeflow/base/arena.h"

struct dso;
struct map;

/* What has been found of a DSO.  Each path is NULL until then. */
struct dso_search {
	struct dso *dso;	/* for a kernel, that of its main map */
	struct map *map;	/* without one, no finder is asked */
	bool local_only;	/* debuginfod is not asked */
	char *code;		/* a file with its code */
	char *debug;		/* one with its DWARF */
	char *symbols;		/* one with the symbols that @code lacks */
	char *mismatch;		/* one that would have served, but is from another build */
	char *unreadable;	/* one that is there, but is not sound */
	const char *lack;	/* why a finder had nothing to give, and the remedy */
	time_t modified;	/* when the file with the code was last written */
	char *link;		/* the name that @code gives for its debug file */
	uint32_t link_crc;
	struct build_id id;	/* the one to look for; empty if there is none */
	struct tf_arena arena;	/* holds the paths */
	char **temporaries;
	size_t nr_temporaries;
};

/* @search is zeroed but for its DSO and map.  Its paths are good until dso_search__exit(). */
void dso_search__run(struct dso_search *search);
void dso_search__exit(struct dso_search *search);

/*
 * Takes from the file at @path, which may be NULL, what it has and is still looked for.
 * A kernel's files may be compressed.  The user knows it by @name.
 */
void dso_search__try_as(struct dso_search *search, const char *path, const char *name);

static inline void dso_search__try(struct dso_search *search, const char *path)
{
	dso_search__try_as(search, path, path);
}

/* Makes a file that is removed when the search ends.  Return: its descriptor, or -1. */
int dso_search__temporary(struct dso_search *search, char path[PATH_MAX]);

/* A further source of files, which is asked when all the usual places have been tried. */
struct dso_finder {
	void (*find)(struct dso_search *search);
};

/* Ends with NULL. */
extern const struct dso_finder * const dso_finders[];

/* The function of a struct tf_finder whose context is a struct dso_search. */
char *dso_search__dwz_path(void *search, int attempt, const char *name, const u8 *id,
			   size_t id_size);

#endif /* __PERF_TYPE_PROFILE_SEARCH_H */
