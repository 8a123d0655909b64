/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The samples of a session by what they access: types hold the instructions
 * that were sampled, in whichever DSO, and those hold the counts.  Only what was
 * sampled takes memory.  Everything lasts as long as the session.
 */
#ifndef __PERF_TYPE_PROFILE_PROFILE_H
#define __PERF_TYPE_PROFILE_PROFILE_H

#include <limits.h>
#include <linux/kernel.h>
#include <linux/list.h>
#include <linux/string.h>

#include "util/mutex.h"
#include "util/typeflow/api/typeflow.h"
#include "util/typeflow/base/arena.h"
#include "util/typeflow/base/budget.h"
#include "util/typeflow/base/log.h"
#include "util/typeflow/base/sort.h"
#include "util/typeflow/base/table.h"
#include "util/typeflow/elf/image.h"
#include "hooks.h"

struct dso;
struct symbol;
struct type_prescan;

/* What became of a sample: an enum tf_class, or one of these. */
enum type_outcome {
	TYPE_OUTCOME_NO_SYMBOL = TF_NR_CLASSES,
	TYPE_OUTCOME_CONTRADICTED,	/* its data address rules the answer out */
	TYPE_OUTCOME_EXCLUDED,		/* filtered out, and so never analysed */
	TYPE_NR_OUTCOMES
};

/* Which of the sites of one sampled instruction a sample belongs to. */
enum site_variant {
	SITE_MAIN_OPERAND,
	SITE_OTHER_OPERAND,	/* as its data source or its address shows */
	SITE_CONTRADICTED,
};

/**
 * struct type_count - some samples
 * @nr_samples: how many
 * @period: what shares are taken of: their periods, or in perf mem report their latencies
 * @raw_period: their periods, in any report
 * @weight: the sum of their latencies
 * @nr_weighted: how many have a latency; with IBS, only the loads that miss do
 */
struct type_count {
	u64 nr_samples;
	u64 period;
	u64 raw_period;
	u64 weight;
	u64 nr_weighted;
};

/**
 * struct type_site - the samples of one event at one instruction
 * @next: of the same type; in no order
 * @same_ip: another site of the DSO with this @sampled_ip
 * @older: the one that was added to the profile before it
 * @data: see type_data()
 * @inner: if its call chain has said more, the site of the sampled instruction.  If a caller has
 *	named the object, this one's @dso, @map, @sym and @ip are those of the call.
 * @type: NULL unless @outcome is TF_CLASS_TYPED
 * @name: of the type, or of the row that stands for @outcome
 * @evsel: the event
 * @dso: of the instruction
 * @flow: the engine that has answered, or NULL
 * @map: the first map in which it was sampled, or NULL
 * @sym: the function, or NULL
 * @thread: the first that was sampled there
 * @ip: the instruction that is blamed, relative to @map as symbol::start is
 * @sampled_ip: where the samples landed; several of these may blame one @ip
 * @answer: offset, member path, load or store, storage and so on.  Its type and
 *	its members are those of @type; its addresses are those of @flow.
 * @count: the samples
 * @outcome: an enum tf_class or an enum type_outcome
 * @variant: an enum site_variant
 * @stepped_back: the samples were taken after their instruction
 * @skidded: they were taken so much later that it cannot be found
 */
struct type_site {
	struct type_site *next;
	struct type_site *same_ip;
	struct type_site *older;
	char *data;
	const struct type_site *inner;
	struct sampled_type *type;
	const char *name;
	struct evsel *evsel;
	struct sampled_dso *dso;
	struct typeflow *flow;
	struct map *map;
	struct symbol *sym;
	struct thread *thread;
	u64 ip;
	u64 sampled_ip;
	struct tf_answer answer;
	struct type_count count;
	u8 outcome;
	u8 variant;
	bool stepped_back;
	bool skidded;
};

/* A type as one DSO defines it, and its samples there. */
struct type_part {
	struct sampled_dso *dso;
	const struct tf_type *type;
	struct type_count count;
};

/**
 * struct sampled_type - a type that has samples; one for all DSOs that define it alike
 * @node: in type_profile::types
 * @profile: that it is in
 * @data: see type_data()
 * @type: the layout, from the first of those DSOs
 * @name: tf_type__name()
 * @title: the same, shortened after type_profile__finish() if it is long
 * @identity: tf_type__identity()
 * @sites: of all events and DSOs
 * @parts: counted, and by falling period, after type_profile__finish()
 * @nr_parts: how many
 * @count: of all events; see sampled_type__count()
 */
struct sampled_type {
	struct list_head node;
	struct type_profile *profile;
	char *data;
	const struct tf_type *type;
	const char *name;
	const char *title;
	u64 identity;
	struct type_site *sites;
	struct type_part *parts;
	size_t nr_parts;
	struct type_count count;
};

/**
 * struct sampled_dso - a DSO that has samples
 * @node: in type_profile::dsos
 * @profile: that it is in
 * @dso: NULL for the samples that lie in no map
 * @map: the first in which it was sampled, or NULL
 * @analysed: any site that the engine has answered for, or NULL
 * @sites: all of them, by type_site::sampled_ip
 * @count: of all events and outcomes
 * @nr_typed: samples with a type
 * @nr_lost: samples that lack one, and that better debug info might give one
 * @tracked: annotate-data.c answers for it, and so it has no sites
 */
struct sampled_dso {
	struct list_head node;
	struct type_profile *profile;
	struct dso *dso;
	struct map *map;
	const struct type_site *analysed;
	struct tf_table sites;
	struct type_count count;
	u64 nr_typed;
	u64 nr_lost;
	bool tracked;
};

/**
 * struct type_totals - one event's samples that passed the filters
 * @all: all of them
 * @outcomes: by outcome
 * @stepped_back: those that were moved for skid
 * @first_time: of the earliest; 0 if that was not recorded
 * @last_time: likewise, of the latest
 */
struct type_totals {
	struct type_count all;
	struct type_count outcomes[TYPE_NR_OUTCOMES];
	struct type_count stepped_back;
	u64 first_time;
	u64 last_time;
};

/* An event that has samples.  For @data, see type_data(). */
struct sampled_event {
	struct type_profile *profile;
	struct evsel *evsel;
	char *data;
	struct type_totals totals;
};

/**
 * struct type_profile - the profile of one session
 * @session: that one
 * @dsos: its struct sampled_dso; by falling period after type_profile__finish()
 * @types: its struct sampled_type; likewise
 * @arena: for all that lasts as long as the profile
 * @data: see type_data()
 * @cacheline_size: the recorded machine's, or 64
 */
struct type_profile {
	struct perf_session *session;
	struct list_head dsos;
	struct list_head types;
	struct tf_arena arena;
	char *data;
	u32 cacheline_size;

	/* private: */
	struct mutex lock;		/* perf top warns from its display thread */
	struct type_site *newest_site;
	struct type_prescan *prescan;
	struct list_head warnings;
	struct tf_table events;		/* by evsel */
	struct tf_table dsos_by_dso;
	struct tf_table engines;	/* by dso */
	struct tf_table types_by_identity;
	struct tf_table kept;		/* see type_profile__keep() */
	u64 last_values[TYPE_MAX_KEYS];
};

/* The event alone; or, if it leads a group that is shown as one, all of that. */
#define for_each_shown_evsel(pos, evsel) \
	for (pos = (evsel); pos; pos = evsel__next_shown(evsel, pos))

/* Those of every event that have samples. */
#define for_each_type_site(profile, site)						\
	for (struct type_site *site = (profile)->newest_site; site; site = site->older)	\
		if (site->count.nr_samples)

#define sampled_type__for_each_site(type, site) \
	for (site = (type)->sites; site; site = site->next)

static inline void type_count__add(struct type_count *sum, const struct type_count *count)
{
	sum->nr_samples += count->nr_samples;
	sum->period += count->period;
	sum->raw_period += count->raw_period;
	sum->weight += count->weight;
	sum->nr_weighted += count->nr_weighted;
}

/* For sorting by falling period. */
static inline int type_count__compare(const struct type_count *a, const struct type_count *b)
{
	return (a->period < b->period) - (a->period > b->period);
}

/* Whether better debug info, or a better analysis, might give the site a type. */
static inline bool type_site__lacks_type(const struct type_site *site)
{
	switch (site->outcome) {
	case TF_CLASS_UNKNOWN:
	case TF_CLASS_ASSEMBLY:
	case TF_CLASS_NO_DEBUG_INFO:
	case TYPE_OUTCOME_NO_SYMBOL:
	case TYPE_OUTCOME_CONTRADICTED:
		return true;
	default:
		return false;
	}
}

/* The site of the instruction that was sampled, whatever a caller has said. */
static inline const struct type_site *type_site__sampled(const struct type_site *site)
{
	return site->inner ?: site;
}

/* A read-modify-write counts as a store. */
static inline bool type_site__is_store(const struct type_site *site)
{
	return site->answer.flags & TF_ANSWER_STORE;
}

/* Makes it on the first call. */
struct type_profile *perf_session__type_profile(struct perf_session *session);

/* These two give NULL if there is none yet. */
struct type_profile *evsel__type_profile(const struct evsel *evsel);
struct sampled_event *type_profile__event(const struct type_profile *profile,
					  const struct evsel *evsel);

/* Never NULL. */
const struct type_totals *type_profile__totals(const struct evsel *evsel);

struct evsel *evsel__next_shown(struct evsel *leader, struct evsel *pos);

/* NULL if @type has no samples in @dso. */
struct type_part *sampled_type__part(const struct sampled_type *type,
				     const struct sampled_dso *dso);

/* The samples of one event, in @dso or, if that is NULL, in all.  This walks the type's sites. */
struct type_count sampled_type__count(const struct sampled_type *type, const struct evsel *evsel,
				      const struct sampled_dso *dso);

/* "(no debug info)" and so on; NULL for TF_CLASS_TYPED. */
const char *type_outcome__name(u8 outcome);

void *__type_profile__keep(struct type_profile *profile, const u64 *key, size_t nr_words,
			   size_t size, bool *is_new);

/* The @size bytes, zeroed at first, that this call keeps for some numbers.  @is_new may be NULL. */
#define type_profile__keep(profile, size, is_new, ...) ({				\
	static char __caller;								\
	const u64 __key[] = { (uintptr_t)&__caller, __VA_ARGS__ };			\
											\
	__type_profile__keep(profile, __key, ARRAY_SIZE(__key), size, is_new);		\
})

/*
 * The engine for @ip, which is relative to @map as symbol::start is, and the same place as
 * it knows that.  Return: NULL, after one warning for the DSO, if its file cannot be analysed,
 * and without one if @ip is in no file's code.
 */
struct typeflow *type_profile__engine(struct type_profile *profile, struct map *map, u64 ip,
				      u64 *address);

/*
 * The module's own map, if @ip is in a module that kcore's @map has replaced; or
 * NULL.  Its symbols must not be loaded: that would add maps amid kcore's.
 */
struct map *kcore_modules__find(struct map *map, u64 ip);

/* The one that stands for any engine's @type; NULL if that has no sites, or is NULL. */
struct sampled_type *type_profile__find_type(struct type_profile *profile,
					     const struct tf_type *type);

/* The same for an @answer, whose type and path then become those that the sites have. */
struct sampled_type *type_profile__import(struct type_profile *profile, struct tf_answer *answer);

/* The struct or union that @type is, or is an array of; else NULL. */
const struct tf_type *aggregate_in(const struct tf_type *type);
/* The one that @member is an array of, or NULL. */
const struct tf_type *member_element(const struct tf_member *member);

/* A short form of a name that templates have made long; or @name itself. */
const char *type_title(struct tf_arena *arena, const char *name);

/* So many instructions are about to be analysed before the next sample is read. */
void type_progress__expect(size_t steps);
/* Counts more of them, and shows the count on the terminal if that takes long. */
void type_progress__step(size_t steps);
/* Takes that line away, so that something else can be printed. */
void type_progress__hide(void);

static inline const char *copy_printable(char *copy, size_t size, const char *text)
{
	strlcpy(copy, text, size);
	tf_make_printable(copy);
	return copy;
}

/* A copy of a name from outside that is safe on a terminal.  It lasts to the end of the block. */
#define printable(text) copy_printable((char [PATH_MAX]) {}, PATH_MAX, text)

#endif /* __PERF_TYPE_PROFILE_PROFILE_H */
