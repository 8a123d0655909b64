// SPDX-License-Identifier: GPL-2.0
/*
 * The step from perf's view of an instruction (a map, a symbol and an address)
 * to the engine's answer.  The engine is asked once for each site, so that a further
 * sample costs one look-up in a hash table.
 */
#include "util/env.h"
#include "util/machine.h"
#include "util/maps.h"
#include "util/thread.h"
#include "util/typeflow/api/explain.h"
#include "analysis.h"
#include "keys.h"
#include "label.h"

bool perf_env__has_typeflow(struct perf_env *env)
{
	return tf_frame_regs__init(&(struct tf_frame_regs){}, perf_env__arch(env));
}

bool map__has_type_tracker(struct map *map, struct thread *thread)
{
	const char *arch = perf_env__arch(maps__machine(thread__maps(thread))->env);

	if (!strcmp(arch, "x86"))
		return map && !dso__is_64_bit(map__dso(map));
	return !strcmp(arch, "powerpc");
}

/* For --debug type-profile. */
static void type_site__trace(const struct type_site *site, struct typeflow *flow, u64 address)
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		return;
	typeflow__explain(flow, address, out);
	if (!fclose(out)) {
		pr_info("-----------------------------------------------------------\n");
		pr_info("find data type for %s+%#" PRIx64 "%s\n%s",
			printable(site->sym ? site->sym->name :
					      dso__short_name(map__dso(site->map))),
			site->ip - (site->sym ? site->sym->start : 0),
			site->stepped_back ? ", which ran before the sample" : "", text);
	}
	free(text);
}

static void type_site__ask(struct type_site *site, struct typeflow *flow, u64 address)
{
	struct tf_answer *answer = &site->answer;

	if (site->stepped_back && evsel__sampling_attr(site->evsel)->type == PERF_TYPE_BREAKPOINT)
		typeflow__lookup_trap(flow, address, answer);
	else if (site->stepped_back)
		typeflow__lookup_before(flow, address, answer);
	else
		typeflow__lookup(flow, address, answer);

	if (answer->instruction && answer->instruction != address) {
		site->ip += answer->instruction - address;
		address = answer->instruction;
		if (!site->sym || site->ip < site->sym->start || site->ip >= site->sym->end)
			site->sym = map__find_symbol(site->map, site->ip);
	}
	if (debug_type_profile || verbose >= 3)
		type_site__trace(site, flow, address);
}

static void type_site__look_up(struct type_site *site)
{
	struct typeflow *flow;
	u64 address;

	site->ip = site->sampled_ip;
	site->answer.class = TF_CLASS_NO_DEBUG_INFO;

	flow = site->map ? type_profile__engine(site->dso->profile, site->map, site->ip, &address) :
			   NULL;
	if (flow)
		type_site__ask(site, flow, address);

	site->flow = flow;
	site->outcome = site->answer.class;
	if (site->outcome == TF_CLASS_NO_DEBUG_INFO && !site->sym)
		site->outcome = TYPE_OUTCOME_NO_SYMBOL;
}

struct type_site *type_site__find(const struct type_site *key)
{
	struct type_site *site = tf_table__pointer(&key->dso->sites, key->sampled_ip);

	while (site && (site->evsel != key->evsel || site->stepped_back != key->stepped_back ||
			site->skidded != key->skidded || site->variant != key->variant))
		site = site->same_ip;
	return site;
}

struct type_site *type_site__add(struct type_site *key)
{
	struct type_site *site;

	if (key->skidded && key->answer.type)
		key->answer.doubts |= 1 << TF_DOUBT_LATE;
	key->same_ip = tf_table__pointer(&key->dso->sites, key->sampled_ip);
	site = type_site__new(key);
	tf_table__set(&key->dso->sites, key->sampled_ip, (uintptr_t)site);
	return site;
}

static void find_site(struct type_sample *sample)
{
	struct addr_location *al = sample->al;
	struct type_site *site, key = {
		.evsel = sample->event->evsel,
		.dso = sample->dso,
		.map = al->map,
		.sym = al->sym,
		.thread = al->thread,
		.sampled_ip = al->addr,
		.stepped_back = sample->late,
		.skidded = sample->skidded,
	};

	site = type_site__find(&key);
	if (!site) {
		type_progress__step(!type_prescan__prepare(sample));
		type_site__look_up(&key);
		site = type_site__add(&key);
	}
	sample->site = site;
	sample->sampled = site;
}

#define LABEL_KEY(key, label, header, width)							\
static size_t key##__spell(const struct type_cell *cell, char *buf, size_t size)		\
{												\
	return type_site__scnprintf(cell->site, label, buf, size);				\
}												\
												\
static int key##__order(const struct type_cell *a, const struct type_cell *b, bool by_name)	\
{												\
	return type_site__cmp(a->site, b->site, label, by_name);				\
}												\
												\
TYPE_KEY(key, header, .max_width = width, .scnprintf = key##__spell, .cmp = key##__order)

LABEL_KEY(type, TYPE_LABEL_TYPE, "Data Type", 80);
LABEL_KEY(typeoff, TYPE_LABEL_OFFSET, "Data Type Offset", 160);
LABEL_KEY(typecln, TYPE_LABEL_CACHELINE, "Data Type Cacheline", 100);
LABEL_KEY(typevar, TYPE_LABEL_VARIABLE, "Data Variable", 80);

const struct type_analysis type_sites = {
	.always = true,
	.keys = TYPE_KEYS(&type, &typeoff, &typecln, &typevar),
	.refine = find_site,
};
