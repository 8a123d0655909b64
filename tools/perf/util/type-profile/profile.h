/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The samples of a session by what they access: types hold the instructions
 * that were sampled, in whichever DSO, and those hold the counts.  Only what was
 * sampled takes memory.  Everything lasts until type_profile__exit().
 */
#ifndef __PERF_TYPE_PROFILE_PROFILE_H
#define __PERF_TYPE_PROFILE_PROFILE_H

#include <linux/list.h>
#include <linux/types.h>
#include <stdbool.h>

#include "util/typeflow/typeflow.h"

struct addr_location;
struct climb;
struct dso;
struct evlist;
struct evsel;
struct map;
struct perf_sample;
struct perf_session;
struct symbol;
struct thread;
struct type_stack;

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
	SITE_FROM_CALLER,	/* its call chain has said more */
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
 * struct type_detail - the samples of one site that agree in all of these fields
 * @next: of the same site
 * @data_src: a union perf_mem_data_src; 0 if it was not recorded
 * @first_time: of the earliest sample, and no part of the key; 0 if it was not recorded
 * @last_time: likewise, of the latest
 * @pid: the process
 * @tid: the thread
 * @cpu: -1 if it was not recorded
 * @located: the samples have data addresses, which are kept in lines.h
 * @count: the samples
 */
struct type_detail {
	struct type_detail *next;
	u64 data_src;
	u64 first_time;
	u64 last_time;
	s32 pid;
	s32 tid;
	s32 cpu;
	bool located;
	struct type_count count;
};

/**
 * struct type_site - the samples of one event at one instruction
 * @next: of the same type, or of the same DSO's untyped sites; in no order
 * @same_ip: another site of the DSO with this @sampled_ip
 * @inner: for SITE_FROM_CALLER, the site of the sampled instruction.  If a caller has
 *	named the object, this one's @dso, @map, @sym and @ip are those of the call.
 * @climb: where its call chains lead, once one was followed
 * @recipes: for the data address and the CPU's offset, once a sample had registers
 * @type: NULL unless @outcome is TF_CLASS_TYPED
 * @name: of the type, or of the row that stands for @outcome
 * @evsel: the event
 * @dso: of the instruction
 * @flow: the engine that has answered, or NULL
 * @global: for a global variable, the one site of all that access it whose @dso and
 *	@answer say where it is; set by type_profile__link_globals()
 * @map: the first map in which it was sampled, or NULL
 * @sym: the function, or NULL
 * @thread: the first that was sampled there
 * @ip: the instruction that is blamed, relative to @map as symbol::start is
 * @sampled_ip: where the samples landed; several of these may blame one @ip
 * @answer: offset, member path, load or store, storage and so on.  Its type and
 *	its members are those of @type; its addresses are those of @flow.
 * @count: the samples
 * @details: NULL unless type_profile::keep_details is set
 * @stacks: NULL unless type_profile::keep_stacks is set
 * @outcome: an enum tf_class or an enum type_outcome
 * @variant: an enum site_variant
 * @stepped_back: the samples were taken after their instruction
 */
struct type_site {
	struct type_site *next;
	struct type_site *same_ip;
	const struct type_site *inner;
	struct climb *climb;
	struct tf_recipe *recipes;
	struct sampled_type *type;
	const char *name;
	struct evsel *evsel;
	struct sampled_dso *dso;
	struct typeflow *flow;
	const struct type_site *global;
	struct map *map;
	struct symbol *sym;
	struct thread *thread;
	u64 ip;
	u64 sampled_ip;
	struct tf_answer answer;
	struct type_count count;
	struct type_detail *details;
	struct type_stack *stacks;
	u8 outcome;
	u8 variant;
	bool stepped_back;
};

/* The samples of one event on the objects that are reached through the member at @offset. */
struct type_behind {
	struct type_behind *next;
	const struct evsel *evsel;
	u64 offset;
	struct type_count count;
};

#define TYPE_START_PLACES 32

/**
 * struct type_placement - what data addresses show of a type
 * @nr_located: its samples that have one
 * @nr_fresh: those of them in a cache line that had no sample yet
 * @starts: samples by where in a line their instance starts, in even steps
 */
struct type_placement {
	u64 nr_located;
	u64 nr_fresh;
	u32 starts[TYPE_START_PLACES];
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
 * @type: the layout, from the first of those DSOs
 * @name: tf_type__name()
 * @identity: tf_type__identity()
 * @sites: of all events and DSOs
 * @parts: counted, and by falling period, after type_profile__finish()
 * @nr_parts: how many
 * @behind: for its pointers and containers, after type_profile__finish()
 * @placement: if type_profile::keep_details is set
 * @count: of all events; see sampled_type__count()
 */
struct sampled_type {
	struct list_head node;
	const struct tf_type *type;
	const char *name;
	u64 identity;
	struct type_site *sites;
	struct type_part *parts;
	size_t nr_parts;
	struct type_behind *behind;
	struct type_placement placement;
	struct type_count count;
};

/**
 * struct sampled_dso - a DSO that has samples
 * @node: in type_profile::dsos
 * @dso: NULL for the samples that lie in no map
 * @map: the first in which it was sampled, or NULL
 * @analysed: any site that the engine has answered for, or NULL
 * @untyped: its sites that have no type
 * @sites: all of them, by type_site::sampled_ip
 * @count: of all events and outcomes
 * @nr_typed: samples with a type
 * @nr_lost: samples that lack one, and that better debug info might give one
 * @tracked: annotate-data.c answers for it, and so it has no sites
 */
struct sampled_dso {
	struct list_head node;
	struct dso *dso;
	struct map *map;
	const struct type_site *analysed;
	struct type_site *untyped;
	struct tf_table sites;
	struct type_count count;
	u64 nr_typed;
	u64 nr_lost;
	bool tracked;
};

/**
 * struct type_totals - one event's samples that passed the filters
 * @recording: the file's name, from type_profile__finish() on
 * @all: all of them
 * @outcomes: by outcome
 * @stepped_back: those that were moved for skid
 * @first_time: of the earliest; 0 if that was not recorded
 * @last_time: likewise, of the latest
 * @nr_owned: those whose object a caller has named
 * @nr_ownable: without call chains, those for which they might; after type_profile__finish()
 * @nr_computed: those whose registers gave a data address
 * @nr_checked: those of them that also had one from the hardware
 * @nr_agreed: those of these where the two agree
 * @ownable_in_kernel: most of @nr_ownable are the kernel's
 */
struct type_totals {
	const char *recording;
	struct type_count all;
	struct type_count outcomes[TYPE_NR_OUTCOMES];
	struct type_count stepped_back;
	u64 first_time;
	u64 last_time;
	u64 nr_owned;
	u64 nr_ownable;
	u64 nr_computed;
	u64 nr_checked;
	u64 nr_agreed;
	bool ownable_in_kernel;
};

/**
 * struct type_profile - the profile of the session that is being read
 * @enabled: set before the first sample by whatever needs types
 * @keep_details: likewise, for type_site::details
 * @keep_stacks: likewise, for type_site::stacks
 * @wants_vias: likewise, for tf_answer::via
 * @wants_addresses: likewise, for addr_location::type_address
 * @wants_instances: likewise, for addr_location::type_instance
 * @follow_callers: go on in the caller if a sample has a call chain
 * @follow_callers_set: as @correct_skid_set
 * @is_named: if set, tells the types that the user has named; their samples stay theirs
 * @correct_skid: blame the instruction before a timer's or a breakpoint's sample
 * @correct_skid_set: the command line has decided that, and the config file must not
 * @reader: the format of debug info to take where a file has several, or NULL
 * @nr_threads: the most that the engine may use; 0 leaves the choice to the prescan
 * @nr_sessions: how many have been finished; perf diff reads several
 * @session: for the events and the recorded machine; set by type_profile__finish()
 * @dsos: its struct sampled_dso; by falling period after type_profile__finish()
 * @types: its struct sampled_type; likewise
 */
struct type_profile {
	bool enabled;
	bool keep_details;
	bool keep_stacks;
	bool wants_vias;
	bool wants_addresses;
	bool wants_instances;
	bool follow_callers;
	bool follow_callers_set;
	bool (*is_named)(const struct sampled_type *type);
	bool correct_skid;
	bool correct_skid_set;
	const struct tf_reader *reader;
	int nr_threads;
	u32 nr_sessions;
	struct perf_session *session;
	struct list_head dsos;
	struct list_head types;
};

extern struct type_profile type_profile;

#define OPT_TYPE_PROFILE()								\
	OPT_BOOLEAN_SET(0, "type-skid", &type_profile.correct_skid,			\
			&type_profile.correct_skid_set,					\
			"Take a timer sample's data type from the instruction before it (default)"), \
	OPT_BOOLEAN_SET(0, "type-callers", &type_profile.follow_callers,		\
			&type_profile.follow_callers_set,				\
			"Follow a sample's call chain to the object around its data (default)")

/* The event alone; or, if it leads a group that is shown as one, all of that. */
#define for_each_shown_evsel(pos, evsel) \
	for (pos = (evsel); pos; pos = evsel__next_shown(evsel, pos))

#define sampled_type__for_each_site(type, site) \
	for (site = (type)->sites; site; site = site->next)

#define type_site__for_each_detail(site, detail) \
	for (detail = (site)->details; detail; detail = detail->next)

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

/**
 * type_profile__add_sample - find out what a sample accesses, and count it
 * @al: the resolved sample.  Its type_site is set, unless the profile is off or
 *	the code is of an architecture that annotate-data.c tracks.
 * @evsel: its event
 * @sample: the sample
 *
 * Return: 0, or a negative error after a message.
 */
int type_profile__add_sample(struct addr_location *al, struct evsel *evsel,
			     struct perf_sample *sample);

/* The same without counting it, for a sample whose row the report has but hides. */
int type_profile__add_hidden_sample(struct addr_location *al, struct evsel *evsel,
				    struct perf_sample *sample);

/* These two are for callers.c.  They give NULL if memory ran out. */
struct sampled_dso *sampled_dsos__findnew(struct addr_location *al);
struct type_site *type_sites__add(const struct type_site *model);

/* Gives the warnings that are due.  perf top, which has no last sample, calls it as it goes. */
void type_profile__warn(struct evlist *evlist);

/* After the last sample. */
void type_profile__finish(struct perf_session *session);
/* Before the session is deleted. */
void type_profile__exit(void);

/* Never NULL. */
const struct type_totals *type_profile__totals(const struct evsel *evsel);
/* The recorded machine's, or 64. */
u32 type_profile__cacheline_size(void);

struct evsel *evsel__next_shown(struct evsel *leader, struct evsel *pos);

typedef int (*type_site_visitor)(struct type_site *site, void *context);

/* Calls @visit for every site of every event, until it returns other than 0. */
int type_profile__visit_sites(type_site_visitor visit, void *context);

/* NULL if @type has no samples in @dso. */
struct type_part *sampled_type__part(const struct sampled_type *type,
				     const struct sampled_dso *dso);

/* The samples of one event, in @dso or, if that is NULL, in all.  This walks the type's sites. */
struct type_count sampled_type__count(const struct sampled_type *type, const struct evsel *evsel,
				      const struct sampled_dso *dso);

/* "(no debug info)" and so on; NULL for TF_CLASS_TYPED. */
const char *type_outcome__name(u8 outcome);

#endif /* __PERF_TYPE_PROFILE_PROFILE_H */
