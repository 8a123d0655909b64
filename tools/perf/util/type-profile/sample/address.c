// SPDX-License-Identifier: GPL-2.0
/* The engine gives a recipe for each site, and each sample gives the registers for it. */
#include <errno.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>

#include "util/evsel.h"
#include "util/perf_regs.h"
#include "util/sample.h"
#include "util/type-profile/compat.h"
#include "util/type-profile/profile.h"
#include "address.h"
#include "operand.h"

#define NO_REGISTER	32
#define WIDEST_ACCESS	64U

/* A task may have moved since it loaded its CPU's offset, so it takes two samples that agree. */
struct cpu_offset {
	u64 offset;
	u64 last_seen;
};

static struct tf_arena arena;
static struct tf_table cpu_offsets;

/* A precise PMU's registers are from after the instruction, or from later still. */
static bool has_usable_registers(const struct perf_event_attr *attr)
{
	if (!(attr->sample_type & (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_REGS_INTR)))
		return false;
	if (attr->type == PERF_TYPE_SOFTWARE)
		return attr->config != PERF_COUNT_SW_CONTEXT_SWITCHES &&
		       attr->config != PERF_COUNT_SW_CPU_MIGRATIONS;
	return attr->type != PERF_TYPE_TRACEPOINT && !attr->precise_ip;
}

bool evsel__gives_addresses(const struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->core.attr;
	bool is_timer = attr->type == PERF_TYPE_SOFTWARE && attr->config <= PERF_COUNT_SW_TASK_CLOCK;

	return has_usable_registers(attr) || ((attr->sample_type & PERF_SAMPLE_ADDR) && !is_timer);
}

static struct regs_dump *registers_of(struct perf_sample *sample, const struct evsel *evsel)
{
	struct regs_dump *regs = NULL;

	if (evsel->core.attr.sample_type & PERF_SAMPLE_REGS_INTR)
		regs = sample__regs(sample->intr_regs);
	else if (sample->cpumode == PERF_RECORD_MISC_USER)
		regs = sample__regs(sample->user_regs);
	return regs && regs->regs && regs->abi == PERF_SAMPLE_REGS_ABI_64 ? regs : NULL;
}

static bool read_register(const struct type_site *site, struct regs_dump *regs, u8 reg, u64 *value)
{
	*value = 0;
	return reg >= NO_REGISTER ||
	       !perf_reg_value(value, regs, typeflow__sampled_register(site->flow, reg));
}

static struct cpu_offset *cpu_offset_of(const struct perf_sample *sample, const struct evsel *evsel)
{
	struct cpu_offset *cpu = tf_table__pointer(&cpu_offsets, sample->cpu);

	if (cpu || !(evsel->core.attr.sample_type & PERF_SAMPLE_CPU))
		return cpu;
	cpu = tf_arena__alloc(&arena, sizeof(*cpu));
	return cpu && tf_table__set(&cpu_offsets, sample->cpu, (uintptr_t)cpu) ? cpu : NULL;
}

static void learn_cpu_offset(const struct type_site *site, const struct perf_sample *sample,
			     struct regs_dump *regs, const struct tf_recipe *recipe)
{
	struct cpu_offset *cpu = cpu_offset_of(sample, site->evsel);
	u64 offset;

	if (!cpu || type_site__is_in_module(site) || !read_register(site, regs, recipe->base, &offset))
		return;

	offset -= recipe->offset;
	if (recipe->flags & TF_RECIPE_ADDS_BIAS)
		offset -= sample__load_bias(sample, site);
	if (offset == cpu->last_seen && !cpu->offset)
		cpu->offset = offset;
	cpu->last_seen = offset;
}

static u64 compute(const struct type_site *site, const struct perf_sample *sample,
		   struct regs_dump *regs, const struct tf_recipe *recipe)
{
	const struct cpu_offset *cpu;
	u64 address, index;

	if (!(recipe->flags & TF_RECIPE_VALID) || !read_register(site, regs, recipe->base, &address) ||
	    !read_register(site, regs, recipe->index, &index))
		return 0;

	if (recipe->flags & (TF_RECIPE_INT_INDEX | TF_RECIPE_UNSIGNED_INDEX))
		index = recipe->flags & TF_RECIPE_INT_INDEX ? (u64)(s32)index : (u32)index;
	address += index * recipe->scale + recipe->offset;

	/* A module's data is not where the engine has laid it out. */
	if (recipe->flags & (TF_RECIPE_ADDS_BIAS | TF_RECIPE_ADDS_CPU) && type_site__is_in_module(site))
		return 0;
	if (recipe->flags & TF_RECIPE_ADDS_BIAS)
		address += sample__load_bias(sample, site);
	if (!(recipe->flags & TF_RECIPE_ADDS_CPU))
		return address;

	cpu = cpu_offset_of(sample, site->evsel);
	return cpu && cpu->offset ? address + cpu->offset : 0;
}

static int find_recipes(struct type_site *site)
{
	struct tf_query query = { site->answer.instruction + site->sampled_ip - site->ip,
				  site->stepped_back };

	site->recipes = tf_arena__array(&arena, 2, sizeof(*site->recipes));
	if (!site->recipes)
		return -ENOMEM;
	return typeflow__recipes(site->flow, query, &site->answer, &site->recipes[0],
				 &site->recipes[1]);
}

int type_site__locate(struct type_site *site, struct perf_sample *sample, struct type_totals *totals,
		      u64 *address)
{
	struct regs_dump *regs = NULL;
	u64 computed;

	*address = 0;
	if (!type_profile.wants_addresses)
		return 0;

	*address = sample__access_address(sample, site);
	if (site->flow && site->variant != SITE_CONTRADICTED &&
	    has_usable_registers(&site->evsel->core.attr))
		regs = registers_of(sample, site->evsel);
	if (!regs)
		return 0;
	if (!site->recipes && find_recipes(site))
		return -ENOMEM;

	if (site->recipes[1].flags & TF_RECIPE_VALID)
		learn_cpu_offset(site, sample, regs, &site->recipes[1]);
	computed = compute(site, sample, regs, &site->recipes[0]);
	totals->nr_computed += !!computed;

	/* A fault on the instruction's own page is not about its operand. */
	if (computed && *address && *address - sample->ip > MAX_INSTRUCTION_BYTES) {
		totals->nr_checked++;
		totals->nr_agreed += *address - computed < ((u32)site->answer.size ?: WIDEST_ACCESS);
	}
	*address = *address ?: computed;
	return 0;
}

void type_addresses__exit(void)
{
	tf_table__exit(&cpu_offsets);
	tf_arena__exit(&arena);
}
