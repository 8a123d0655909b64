// SPDX-License-Identifier: GPL-2.0
/*
 * The step from perf's view of an instruction (a map, a symbol and an address)
 * to the engine's answer, and the check of that answer against the data address
 * that a sample may carry.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <linux/err.h>
#include <linux/kernel.h>

#include "util/debug.h"
#include "util/dso.h"
#include "util/env.h"
#include "util/evsel.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/sample.h"
#include "util/symbol.h"
#include "util/thread.h"
#include "util/typeflow/typeflow.h"
#include "files.h"
#include "kcore.h"
#include "profile.h"
#include "site.h"

#define MAX_INSTRUCTION_BYTES	15
/* Allocators promise no more than this, whatever a type asks for. */
#define MAX_CHECKED_ALIGNMENT	8

bool perf_env__has_typeflow(struct perf_env *env)
{
	const char *arch = perf_env__arch(env);

	return !strcmp(arch, "x86") || !strcmp(arch, "arm64");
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
			site->sym ? site->sym->name : dso__short_name(map__dso(site->map)),
			site->ip - (site->sym ? site->sym->start : 0),
			site->stepped_back ? ", which ran before the sample" : "", text);
	}
	free(text);
}

static int type_site__ask(struct type_site *site, struct typeflow *flow, u64 address)
{
	struct tf_answer *answer = &site->answer;
	int err;

	if (site->stepped_back)
		err = typeflow__lookup_before(flow, address, answer);
	else
		err = typeflow__lookup(flow, address, answer);
	if (err)
		return err;

	if (answer->instruction && answer->instruction != address) {
		site->ip += answer->instruction - address;
		address = answer->instruction;
		if (!site->sym || site->ip < site->sym->start || site->ip >= site->sym->end)
			site->sym = map__find_symbol(site->map, site->ip);
	}
	if (debug_type_profile || verbose >= 3)
		type_site__trace(site, flow, address);
	return 0;
}

int type_site__look_up(struct type_site *site, struct typeflow **flow)
{
	u64 address;

	site->ip = site->sampled_ip;
	site->answer.class = TF_CLASS_NO_DEBUG_INFO;

	*flow = site->map ? map__typeflow(site->map, site->ip, &address) : NULL;
	if (IS_ERR(*flow) || (*flow && type_site__ask(site, *flow, address)))
		return -ENOMEM;

	site->outcome = site->answer.class;
	if (site->outcome == TF_CLASS_NO_DEBUG_INFO && !site->sym)
		site->outcome = TYPE_OUTCOME_NO_SYMBOL;
	return 0;
}

static bool is_outside_global(const struct type_site *site, const struct perf_sample *sample)
{
	const struct tf_answer *answer = &site->answer;
	struct tf_image *image = typeflow__image(site->type->flow);
	struct dso *dso = map__dso(site->map);
	/* Code and data are moved by the same distance, except in a module. */
	u64 instruction = sample->ip + (site->ip - site->sampled_ip);
	u64 address = sample->addr - instruction + answer->instruction;

	if (answer->storage != TF_STORAGE_GLOBAL || !answer->global_size ||
	    address - answer->global_address < answer->global_size)
		return false;
	if (tf_image__region(image, answer->global_address) == TF_REGION_IMPORT)
		return false;
	if (dso__kernel(dso))
		return __map__is_kernel(site->map) && !kcore_modules__find(site->map, site->ip);

	/* The program may hold the copy of a library's global that is in use. */
	if (strstr(dso__short_name(dso), ".so"))
		return tf_image__region(image, address) != TF_REGION_NONE;
	return true;
}

static bool is_misaligned(const struct type_site *site, u64 address)
{
	const struct tf_answer *answer = &site->answer;
	u64 alignment = min_t(u64, tf_type__alignment(answer->type), MAX_CHECKED_ALIGNMENT);

	/* Bare scalars are read from byte streams at any address. */
	if (!answer->path || !answer->path->depth)
		return false;

	/* An array's stride keeps only the alignment of its elements. */
	for (u32 i = 0; i < answer->path->depth; i++) {
		const struct tf_type *type = tf_member__type(answer->path->members[i]);

		alignment = min_t(u64, alignment, type ? tf_type__alignment(type) : 1);
	}

	/* A narrower access may go on through the member, as a byte copy does. */
	while (alignment > 1 && alignment > answer->size)
		alignment /= 2;
	return alignment && (address - answer->offset) % alignment;
}

bool type_site__is_contradicted(const struct type_site *site, const struct perf_sample *sample)
{
	const struct perf_event_attr *attr = &site->evsel->core.attr;

	if (!site->type || !(attr->sample_type & PERF_SAMPLE_ADDR) || !sample->addr)
		return false;

	/* A page fault on the instruction's own bytes says nothing about its operand. */
	if (sample->addr - sample->ip < MAX_INSTRUCTION_BYTES)
		return true;
	if (is_outside_global(site, sample))
		return true;

	/* A breakpoint gives the address that was watched, not where the access starts. */
	return attr->type != PERF_TYPE_BREAKPOINT && is_misaligned(site, sample->addr);
}
