/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The samples of a session by what they access: types hold the instructions
 * that were sampled, in whichever DSO, and those hold the counts.  Only what was
 * sampled takes memory.  Everything lasts as long as the session.
 */
#ifndef __PERF_TYPE_PROFILE_PROFILE_H
#define __PERF_TYPE_PROFILE_PROFILE_H

#include <linux/list.h>

#include "util/addr_location.h"
#include "util/dso.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/map.h"
#include "util/mutex.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/symbol.h"
#include "util/typeflow/api/typeflow.h"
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

/* Some samples. */
struct type_count {
	u64 nr_samples;		/* how many */
	/* What shares are taken of: their periods, or in perf mem report their latencies. */
	u64 period;
	u64 raw_period;		/* their periods, in any report */
	u64 weight;		/* the sum of their latencies */
	u64 nr_weighted;	/* how many have a latency; with IBS, only the loads that miss do */
};

/* The samples of one event at one instruction. */
struct type_site {
	struct type_site *next;		/* of the same type; in no order */
	struct type_site *same_ip;	/* another site of the DSO with this @sampled_ip */
	struct type_site *older;	/* the one that was added to the profile before it */
	char *data;			/* see type_data() */
	/*
	 * If its call chain has said more, the site of the sampled instruction.  If a caller has
	 * named the object, this one's @dso, @map, @sym and @ip are those of the call.
	 */
	const struct type_site *inner;
	struct sampled_type *type;	/* NULL unless @outcome is TF_CLASS_TYPED */
	const char *name;		/* of the type, or of the row that stands for @outcome */
	struct evsel *evsel;		/* the event */
	struct sampled_dso *dso;	/* of the instruction */
	struct typeflow *flow;		/* the engine that has answered, or NULL */
	struct map *map;		/* the first map in which it was sampled, or NULL */
	struct symbol *sym;		/* the function, or NULL */
	struct thread *thread;		/* the first that was sampled there */
	u64 ip;	/* the instruction that is blamed, relative to @map as symbol::start is */
	u64 sampled_ip;	/* where the samples landed; several of these may blame one @ip */
	/*
	 * Offset, member path, load or store, storage and so on.  Its type and its members are
	 * those of @type; its addresses are those of @flow.
	 */
	struct tf_answer answer;
	struct type_count count;	/* the samples */
	u8 outcome;			/* an enum tf_class or an enum type_outcome */
	u8 variant;			/* an enum site_variant */
	bool stepped_back;		/* the samples were taken after their instruction */
	bool skidded;			/* they were taken so much later that it cannot be found */
};

/* A type as one DSO defines it, and its samples there. */
struct type_part {
	struct sampled_dso *dso;
	const struct tf_type *type;
	struct type_count count;
};

/* A type that has samples; one for all DSOs that define it alike. */
struct sampled_type {
	struct list_head node;		/* in type_profile::types */
	struct type_profile *profile;	/* that it is in */
	char *data;			/* see type_data() */
	const struct tf_type *type;	/* the layout, from the first of those DSOs */
	const char *name;		/* tf_type__name() */
	const char *title;	/* the same, shortened after type_profile__finish() if it is long */
	u64 identity;			/* tf_type__identity() */
	struct type_site *sites;	/* of all events and DSOs */
	/* Counted, and by falling period, after type_profile__finish(). */
	struct type_part *parts;
	size_t nr_parts;		/* how many */
	struct type_count count;	/* of all events */
};

/* A DSO that has samples. */
struct sampled_dso {
	struct list_head node;		/* in type_profile::dsos */
	struct type_profile *profile;	/* that it is in */
	struct dso *dso;		/* NULL for the samples that lie in no map */
	struct map *map;		/* the first in which it was sampled, or NULL */
	/* Any site that the engine has answered for, or NULL. */
	const struct type_site *analysed;
	struct tf_table sites;		/* all of them, by type_site::sampled_ip */
	struct type_count count;	/* of all events and outcomes */
	u64 nr_typed;			/* samples with a type */
	u64 nr_lost;	/* samples that lack one, and that better debug info might give one */
	bool tracked;			/* annotate-data.c answers for it, and so it has no sites */
};

/* One event's samples that passed the filters. */
struct type_totals {
	struct type_count all;		/* all of them */
	struct type_count outcomes[TYPE_NR_OUTCOMES];	/* by outcome */
	struct type_count stepped_back;	/* those that were moved for skid */
	u64 first_time;			/* of the earliest; 0 if that was not recorded */
	u64 last_time;			/* likewise, of the latest */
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
	struct type_preload *preloads;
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
