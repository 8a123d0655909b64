/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the files behind a map, and keeps one typeflow engine for each DSO. */
#ifndef __PERF_TYPE_PROFILE_FILES_H
#define __PERF_TYPE_PROFILE_FILES_H

#include <linux/types.h>

struct map;
struct type_profile;
struct typeflow;

/**
 * type_profile__engine - the engine for an address in a map
 * @profile: which keeps it
 * @map: the map
 * @ip: relative to the map, as in hist_entry::ip, symbol::start and addr_location::addr
 * @address: set to the same place as the engine knows it
 *
 * Return: the engine; NULL, after one warning for the DSO, if its file cannot
 * be analysed, and without one if @ip is in no file's code; or ERR_PTR(-ENOMEM).
 */
struct typeflow *type_profile__engine(struct type_profile *profile, struct map *map, u64 ip,
				      u64 *address);

/* Warns of the files that may have been rebuilt since the session was recorded. */
void typeflow_files__warn_of_stale(struct type_profile *profile);

/* Deletes every engine, and with them all their types and answers. */
void typeflow_files__exit(struct type_profile *profile);

#endif /* __PERF_TYPE_PROFILE_FILES_H */
