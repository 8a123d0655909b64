/* SPDX-License-Identifier: GPL-2.0 */
/* What is learnt from a sample.  Each kind of knowledge is a row of the table in analyses.c. */
#ifndef __PERF_TYPE_PROFILE_ANALYSIS_H
#define __PERF_TYPE_PROFILE_ANALYSIS_H

#include <stdio.h>

#include "profile.h"

#define TYPE_MAX_ANALYSES 24

struct stat_table;
struct type_key;

/**
 * struct type_sample - a sample on its way through the analyses
 * @profile: that it is added to
 * @event: of @perf
 * @dso: of its instruction
 * @perf: as it was recorded
 * @al: its thread, map and symbol
 * @sampled: the site of the instruction that it is about
 * @site: the site that it counts for: @sampled, unless an analysis knows better
 * @count: itself, as a count
 * @late: it was taken right after its instruction
 * @skidded: it was taken after it by an unknown distance
 * @values: one for each analysis; see type_sample__value()
 */
struct type_sample {
	struct type_profile *profile;
	struct sampled_event *event;
	struct sampled_dso *dso;
	struct perf_sample *perf;
	struct addr_location *al;
	struct type_site *sampled;
	struct type_site *site;
	struct type_count count;
	bool late;
	bool skidded;
	u64 values[TYPE_MAX_ANALYSES];
};

/* The objects in which an analysis can keep data of its own. */
enum type_scope { PER_PROFILE, PER_EVENT, PER_TYPE, PER_SITE, NR_TYPE_SCOPES };

/**
 * struct type_analysis - one kind of knowledge; every member is optional
 * @always: it runs without type_analysis__want()
 * @needs: earlier rows whose results it uses
 * @keys: its sort keys and fields of perf script, up to a NULL
 * @data_size: its zeroed bytes in each object of a scope; see type_data()
 * @config: takes a key of perf's config file
 * @open: sets up a new engine, before its first look-up
 * @refine: adds to what is known of a sample.  The rows do this in their order.
 * @count: takes the sample after that, unless the report hides it
 * @finish: after the last sample, when the types and their sites are final
 * @take_warning: text from malloc() for what the user has not been told yet, or NULL
 * @describe: prints lines for a report's header, each starting with '#'
 * @add_stats: adds rows to the tables of --type-stat
 * @explain: adds lines to --type-explain, for the instruction at @address
 * @exit: frees what its data holds outside type_profile::arena, whether or not it ran
 *
 * Those that give an int give 0 or -ENOMEM.
 */
struct type_analysis {
	bool always;
	const struct type_analysis *needs[3];
	struct type_key *const *keys;
	size_t data_size[NR_TYPE_SCOPES];
	void (*config)(const char *key, const char *value);
	void (*open)(struct typeflow *flow);
	int (*refine)(struct type_sample *sample);
	int (*count)(struct type_sample *sample);
	int (*finish)(struct type_profile *profile);
	char *(*take_warning)(struct type_profile *profile);
	void (*describe)(const struct sampled_event *event, FILE *out);
	void (*add_stats)(const struct sampled_event *event, struct stat_table *table);
	int (*explain)(struct typeflow *flow, u64 address, FILE *out);
	void (*exit)(struct type_profile *profile);
};

/* Up to a NULL. */
extern const struct type_analysis *const type_analyses[TYPE_MAX_ANALYSES + 1];

#define for_each_type_analysis(analysis) \
	for (const struct type_analysis *const *__row = type_analyses, *analysis; (analysis = *__row); __row++)

/* The same for those that are on and have the function @op. */
#define for_each_type_analysis_with(analysis, op)	\
	for_each_type_analysis(analysis)		\
		if (analysis->op && type_analysis__is_on(analysis))

/* Turns @analysis and all that it needs on, if there is a profile.  Call it before any sample. */
void type_analysis__want(const struct type_analysis *analysis);
bool type_analysis__is_on(const struct type_analysis *analysis);

unsigned int type_analysis__index(const struct type_analysis *analysis);

/* Where the data of @analysis starts; for NULL, the size of all. */
size_t type_analysis__offset(const struct type_analysis *analysis, enum type_scope scope);

#define type_scope_of(object) _Generic(*(object),		\
	struct type_profile: PER_PROFILE, struct sampled_event: PER_EVENT,	\
	struct sampled_type: PER_TYPE, struct type_site: PER_SITE)

/* The data of @analysis in a profile, an event, a type or a site. */
#define type_data(object, analysis) \
	((void *)((object)->data + type_analysis__offset(analysis, type_scope_of(object))))

/* Gives a new @object its data.  Return: false if memory ran out. */
#define type_data__new(object, arena) \
	((object)->data = tf_arena__alloc(arena, type_analysis__offset(NULL, type_scope_of(object))))

/* What @analysis has found that may differ among the samples of one site.  It starts as 0. */
#define type_sample__value(sample, analysis) ((sample)->values[type_analysis__index(analysis)])

#endif /* __PERF_TYPE_PROFILE_ANALYSIS_H */
