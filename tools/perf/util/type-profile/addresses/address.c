// SPDX-License-Identifier: GPL-2.0
/* The engine gives an expression for each site, and each sample gives the registers for it. */
#include <linux/perf_event.h>

#include "util/perf_regs.h"
#include "util/type-profile/callers/steps.h"
#include "util/type-profile/keys.h"
#include "util/typeflow/api/addresses.h"
#include "address.h"

#define NO_REGISTER	32

struct site_expr {
	const struct tf_operation *operation;
	struct tf_address_expr address;
	bool known;
};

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
	const struct perf_event_attr *attr = evsel__sampling_attr(evsel);
	bool is_timer = attr->type == PERF_TYPE_SOFTWARE &&
			attr->config <= PERF_COUNT_SW_TASK_CLOCK;

	return has_usable_registers(attr) || ((attr->sample_type & PERF_SAMPLE_ADDR) && !is_timer);
}

static struct regs_dump *registers_of(struct perf_sample *sample, const struct evsel *evsel)
{
	const struct perf_event_attr *attr = evsel__sampling_attr(evsel);
	struct regs_dump *regs = NULL;

	/* IBS is exact without being asked to.  A guest's sample has the host's registers. */
	if (!has_usable_registers(attr) ||
	    (attr->type != PERF_TYPE_SOFTWARE && (sample->misc & PERF_RECORD_MISC_EXACT_IP)) ||
	    (sample->cpumode != PERF_RECORD_MISC_USER &&
	     sample->cpumode != PERF_RECORD_MISC_KERNEL))
		return NULL;

	if (attr->sample_type & PERF_SAMPLE_REGS_INTR)
		regs = perf_sample__intr_regs(sample);
	else if (sample->cpumode == PERF_RECORD_MISC_USER)
		regs = perf_sample__user_regs(sample);
	return regs && regs->regs && regs->abi == PERF_SAMPLE_REGS_ABI_64 ? regs : NULL;
}

static bool read_register(const struct type_site *site, struct regs_dump *regs, u8 reg, u64 *value)
{
	*value = 0;
	return reg >= NO_REGISTER ||
	       !perf_reg_value(value, regs, typeflow__sampled_register(site->flow, reg));
}

static u64 compute(const struct type_site *site, const struct perf_sample *sample,
		   struct regs_dump *regs, const struct tf_address_expr *expr)
{
	u64 address, index;

	if (!(expr->flags & TF_ADDRESS_VALID) || !read_register(site, regs, expr->base, &address) ||
	    !read_register(site, regs, expr->index, &index))
		return 0;

	if (expr->flags & (TF_ADDRESS_INT_INDEX | TF_ADDRESS_UNSIGNED_INDEX))
		index = expr->flags & TF_ADDRESS_INT_INDEX ? (u64)(s32)index : (u32)index;
	address += index * expr->scale + expr->offset;

	if (!(expr->flags & TF_ADDRESS_ADDS_BIAS))
		return address;
	/* A module's data is not where the engine has laid it out. */
	return type_site__is_in_module(site) ? 0 : address + sample__load_bias(sample, site);
}

bool type_sample__evaluate(const struct type_sample *sample, const struct tf_address_expr *expr,
			   u64 *value)
{
	struct regs_dump *regs = registers_of(sample->perf, sample->sampled->evsel);

	*value = regs ? compute(sample->sampled, sample->perf, regs, expr) : 0;
	return *value;
}

const struct tf_operation *type_site__operation(const struct type_site *site)
{
	struct site_expr *expr = type_data(site, &type_addresses);

	if (!expr->known && site->flow)
		expr->operation = typeflow__operation(site->flow, type_site__query(site),
						      &site->answer, &expr->address);
	expr->known = true;
	return expr->operation;
}

/* The top byte may hold a tag, which is no part of the address; x86 has one bit less for it. */
static u64 untagged(u64 address, struct type_profile *profile)
{
	int bits;

	if ((s64)(address << 8) >> 8 == (s64)address)
		return address;
	bits = strcmp(perf_env__arch(perf_session__env(profile->session)), "x86") ? 8 : 7;
	return (s64)(address << bits) >> bits;
}

static void locate(struct type_sample *sample)
{
	u64 *nr_computed = type_data(sample->event, &type_addresses);
	u64 computed, *address = &type_sample__address(sample);
	struct type_site *site = sample->sampled;
	const struct site_expr *expr = type_data(site, &type_addresses);
	struct perf_sample *perf = sample->perf;
	struct regs_dump *regs = NULL;

	*address = untagged(sample__access_address(perf, site), sample->profile);
	if (site->flow && site->variant != SITE_CONTRADICTED)
		regs = registers_of(perf, site->evsel);
	if (!regs || !type_site__operation(site))
		return;

	computed = untagged(compute(site, perf, regs, &expr->address), sample->profile);
	*nr_computed += !!computed;
	*address = *address ?: computed;
}

static void add_stats(const struct sampled_event *event, struct stat_table *table)
{
	stat_table__add(table, *(u64 *)type_data(event, &type_addresses),
			"registers gave the data address");
}

static size_t spell(const struct type_cell *cell, char *buf, size_t size)
{
	return cell->value ? scnprintf(buf, size, "%#" PRIx64, cell->value) :
			     scnprintf(buf, size, "-");
}

static struct type_key typeaddr = { .name = "typeaddr", .has_value = true, .scnprintf = spell };

const struct type_analysis type_addresses = {
	.keys = TYPE_KEYS(&typeaddr),
	.data_size = {
		[PER_EVENT] = sizeof(u64),
		[PER_SITE] = sizeof(struct site_expr),
	},
	.refine = locate,
	.add_stats = add_stats,
};
