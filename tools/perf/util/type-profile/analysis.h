/* SPDX-License-Identifier: GPL-2.0 */
/* What is learnt from a sample.  Each kind of knowledge is a row of the table in analyses.c. */
#ifndef __PERF_TYPE_PROFILE_ANALYSIS_H
#define __PERF_TYPE_PROFILE_ANALYSIS_H

#include "profile.h"

#define TYPE_MAX_ANALYSES 24

struct dso_search;
struct perf_event_attr;
struct stat_table;
struct type_key;

/* A sample on its way through the analyses. */
struct type_sample {
	struct type_profile *profile;	/* that it is added to */
	struct sampled_event *event;	/* of @perf */
	struct sampled_dso *dso;	/* of its instruction */
	struct perf_sample *perf;	/* as it was recorded */
	struct addr_location *al;	/* its thread, map and symbol */
	struct type_site *sampled;	/* the site of the instruction that it is about */
	/* The site that it counts for: @sampled, unless an analysis knows better. */
	struct type_site *site;
	struct type_count count;	/* itself, as a count */
	bool late;			/* it was taken right after its instruction */
	bool skidded;			/* it was taken after it by an unknown distance */
	u64 values[TYPE_MAX_ANALYSES];	/* one for each analysis; see type_sample__value() */
};

/* The objects in which an analysis can keep data of its own. */
enum type_scope { PER_PROFILE, PER_EVENT, PER_TYPE, PER_SITE, NR_TYPE_SCOPES };

/* One kind of knowledge; every member is optional. */
struct type_analysis {
	bool always;			/* it runs without type_analysis__want() */
	const struct type_analysis *needs[3];	/* earlier rows whose results it uses */
	struct type_key *const *keys;	/* its sort keys and fields of perf script, up to a NULL */
	/* Its zeroed bytes in each object of a scope; see type_data(). */
	size_t data_size[NR_TYPE_SCOPES];
	/* Takes a key of perf's config file. */
	void (*config)(const char *key, const char *value);
	void (*open)(struct typeflow *flow);	/* sets up a new engine, before its first look-up */
	/* Adds to what is known of a sample.  The rows do this in their order. */
	void (*refine)(struct type_sample *sample);
	/* Takes the sample after that, unless the report hides it. */
	void (*count)(struct type_sample *sample);
	/* After the last sample, when the types and their sites are final. */
	void (*finish)(struct type_profile *profile);
	/* Text from malloc() for what the user has not been told yet, or NULL. */
	char *(*take_warning)(struct type_profile *profile);
	/* Prints lines for a report's header, each starting with '#'. */
	void (*describe)(const struct sampled_event *event, FILE *out);
	/* Adds rows to the tables of --type-stat. */
	void (*add_stats)(const struct sampled_event *event, struct stat_table *table);
	/* Frees what its data holds outside type_profile::arena, whether or not it ran. */
	void (*exit)(struct type_profile *profile);
};

/* Up to a NULL. */
extern const struct type_analysis *const type_analyses[TYPE_MAX_ANALYSES + 1];

#define for_each_type_analysis(analysis) \
	for (const struct type_analysis *const *__row = type_analyses, *analysis;	\
	     (analysis = *__row); __row++)

/* The same for those that are on and have the function @op. */
#define for_each_type_analysis_with(analysis, op)	\
	for_each_type_analysis(analysis)		\
		if (analysis->op && type_analyses__is_on(__row - type_analyses))

/* Turns @analysis and all that it needs on, if there is a profile.  Call it before any sample. */
void type_analysis__want(const struct type_analysis *analysis);
bool type_analyses__is_on(size_t row);

static inline unsigned int type_analysis__index(const struct type_analysis *analysis)
{
	unsigned int index = 0;

	while (type_analyses[index] != analysis)
		index++;
	return index;
}

/* Where the data of @analysis starts; for NULL, the size of all. */
static inline size_t type_analysis__offset(const struct type_analysis *analysis,
					   enum type_scope scope)
{
	size_t offset = 0;

	for (const struct type_analysis *const *row = type_analyses; *row != analysis; row++)
		offset += round_up((*row)->data_size[scope], sizeof(u64));
	return offset;
}

#define type_scope_of(object) _Generic(*(object),		\
	struct type_profile : PER_PROFILE, struct sampled_event : PER_EVENT,	\
	struct sampled_type : PER_TYPE, struct type_site : PER_SITE)

/* The data of @analysis in a profile, an event, a type or a site. */
#define type_data(object, analysis) \
	((void *)((object)->data + type_analysis__offset(analysis, type_scope_of(object))))

/* Gives a new @object its data. */
#define type_data__new(object, arena) \
	((object)->data = tf_arena__alloc(arena, \
					  type_analysis__offset(NULL, type_scope_of(object))))

/* What @analysis has found that may differ among the samples of one site.  It starts as 0. */
#define type_sample__value(sample, analysis) ((sample)->values[type_analysis__index(analysis)])

/* A copy of @model without samples.  That of type_site__add() can be found again. */
struct type_site *type_site__new(const struct type_site *model);
struct type_site *type_site__add(struct type_site *model);

/* The site with the event, DSO, sampled_ip, skid and variant of @key; or NULL. */
struct type_site *type_site__find(const struct type_site *key);

struct sampled_dso *type_profile__findnew_dso(struct type_profile *profile,
					      struct addr_location *al);

/* One row of the tables of --type-stat, if it has samples. */
void stat_table__add(struct stat_table *table, u64 nr_samples, const char *name);

/* In skid.c. */

/* Where those samples of an event land that lack PERF_RECORD_MISC_EXACT_IP. */
enum type_skid {
	TYPE_SKID_NONE,		/* on the instruction itself */
	TYPE_SKID_ONE,		/* on the one that runs next */
	TYPE_SKID_TRAP,		/* the same, and only an access can cause it */
	TYPE_SKID_UNKNOWN,	/* some way further on */
};

enum type_skid evsel__type_skid(struct evsel *evsel, struct perf_env *env);

/* Of the event that takes its samples, which may be the leader of its group. */
const struct perf_event_attr *evsel__sampling_attr(const struct evsel *evsel);

/* In operand.c. */

#define MAX_INSTRUCTION_BYTES 15

/* From the engine's addresses to the process's.  It holds for data too, except in a module. */
u64 sample__load_bias(const struct perf_sample *sample, const struct type_site *site);
bool type_site__is_in_module(const struct type_site *site);

/* Where its access at @site starts, by the address that the hardware gave; or 0. */
u64 sample__access_address(const struct perf_sample *sample, const struct type_site *site);

/* The rest is for profile.c and site.c. */

/* Has the engine work on all that is sampled in the map.  Return: whether @sample is among it. */
bool type_prescan__prepare(const struct type_sample *sample);
void type_prescan__exit(struct type_profile *profile);

void type_preload__start(struct type_profile *profile, struct dso *dso);
/* The image of the files that @search has found, if they were preloaded; or NULL. */
struct tf_image *type_preload__take(struct type_profile *profile, const struct dso_search *search,
				    struct tf_log *log);
void type_preload__exit(struct type_profile *profile);

/* Adds a typed @site to its type, which may be a new one. */
void sampled_types__add_site(struct type_profile *profile, struct type_site *site);
/* Drops what has no samples, counts the parts, and sorts all by falling period. */
void sampled_types__finish(struct type_profile *profile);
/* Sets each sampled_type::title as type_title() would, but keeps different names apart. */
void sampled_types__find_titles(struct type_profile *profile);

/* Keeps a printable @message, "cause; remedy", until it is known how many samples it concerns. */
void type_warnings__add(struct type_profile *profile, const struct dso *dso, const char *message);
/* Gives those that are due: in a window if there is a TUI, unless they are the @last. */
void type_warnings__show(struct type_profile *profile, bool last);

/* Deletes every engine, and with them all their types and answers. */
void typeflow_files__exit(struct type_profile *profile);
void kcore_modules__exit(void);

#endif /* __PERF_TYPE_PROFILE_ANALYSIS_H */
