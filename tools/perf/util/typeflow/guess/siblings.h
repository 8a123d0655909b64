/* SPDX-License-Identifier: GPL-2.0 */
/* What the other functions of a compile unit show. */
#ifndef __PERF_TYPEFLOW_GUESS_SIBLINGS_H
#define __PERF_TYPEFLOW_GUESS_SIBLINGS_H

#include "typeflow/cache/cache.h"

#define TF_ACCESS_KEY_BITS 10

/* A hash of displacement and size, to find the functions that may access the same member. */
static inline u16 tf_uop__access_key(const struct tf_uop *uop)
{
	return ((u64)uop->disp * 16 + uop->size) * 0x9e3779b97f4a7c15ULL >> (64 - TF_ACCESS_KEY_BITS);
}

/* See tf_guesser::keep. */
void *tf_analysis__keep_summary(const struct tf_analysis *analysis, void *kept,
				struct tf_arena *arena);

/* Gives the guesses of @analysis the unit's summary, for their keys.  Return: 0 or -ENOMEM. */
int tf_analysis__ask_siblings(struct tf_analysis *analysis, struct tf_cache *cache);

#endif /* __PERF_TYPEFLOW_GUESS_SIBLINGS_H */
