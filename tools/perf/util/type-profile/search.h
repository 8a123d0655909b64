/* SPDX-License-Identifier: GPL-2.0 */
/* Looks for the file that a DSO ran from, and for its DWARF. */
#ifndef __PERF_TYPE_PROFILE_SEARCH_H
#define __PERF_TYPE_PROFILE_SEARCH_H

#include <limits.h>
#include <linux/types.h>
#include <stdbool.h>
#include <time.h>

#include "util/build-id.h"

struct dso;
struct map;
struct strlist;

/**
 * struct dso_search - what has been found of a DSO
 * @dso: the DSO; for a kernel, that of its main map
 * @map: that map
 * @local_only: debuginfod is not asked
 * @code: the path of a file with its code, or NULL
 * @debug: the path of a file with its DWARF, or NULL
 * @symbols: the path of a file with the symbols that @code lacks, or NULL
 * @lack: why no kernel could be put together, and the remedy; or NULL
 * @mismatch: the path of a file that would have served but is from another build, or NULL
 * @unreadable: the path of a file that is there but is not sound, or NULL
 * @modified: when the file with the code was last written
 * @link: the name that @code gives for its debug file, or NULL
 * @link_crc: the checksum that it gives
 * @id: the build-id to look for; empty if there is none
 * @temporaries: uncompressed copies of modules, and what is made for a kernel
 * @out_of_memory: the search was cut short
 */
struct dso_search {
	struct dso *dso;
	struct map *map;
	bool local_only;
	char *code;
	char *debug;
	char *symbols;
	const char *lack;
	char *mismatch;
	char *unreadable;
	time_t modified;
	char *link;
	uint32_t link_crc;
	struct build_id id;
	struct strlist *temporaries;
	bool out_of_memory;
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
