// SPDX-License-Identifier: GPL-2.0
/*
 * The step from perf's view of an instruction (a map, a symbol and an address)
 * to the engine's answer.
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
#include "util/symbol.h"
#include "util/thread.h"
#include "files.h"
#include "printable.h"
#include "profile.h"
#include "site.h"

bool perf_env__has_typeflow(struct perf_env *env)
{
	return tf_arch__named(perf_env__arch(env));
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

static int type_site__ask(struct type_site *site, struct typeflow *flow, u64 address)
{
	struct tf_answer *answer = &site->answer;
	int err;

	if (site->stepped_back && site->evsel->core.attr.type == PERF_TYPE_BREAKPOINT)
		err = typeflow__lookup_trap(flow, address, answer);
	else if (site->stepped_back)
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

int type_site__look_up(struct type_site *site)
{
	struct typeflow *flow;
	u64 address;

	site->ip = site->sampled_ip;
	site->answer.class = TF_CLASS_NO_DEBUG_INFO;

	flow = site->map ? map__typeflow(site->map, site->ip, &address) : NULL;
	if (IS_ERR(flow) || (flow && type_site__ask(site, flow, address)))
		return -ENOMEM;

	site->flow = flow;
	site->outcome = site->answer.class;
	if (site->outcome == TF_CLASS_NO_DEBUG_INFO && !site->sym)
		site->outcome = TYPE_OUTCOME_NO_SYMBOL;
	return 0;
}

int type_site__look_up_other(struct type_site *other, const struct type_site *site)
{
	int err = typeflow__other_operand(site->flow, &site->answer, &other->answer);

	other->outcome = other->answer.class;
	return err;
}
