// SPDX-License-Identifier: GPL-2.0
/* Tells which events measure the same thing, and which of them the profile's shares are of. */
#include "view.h"

/* A generic event has its PMU in the upper half of its config. */
static u64 config_without_pmu(const struct perf_event_attr *attr)
{
	bool is_generic = attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;

	return is_generic ? attr->config & PERF_HW_EVENT_MASK : attr->config;
}

/* As cpu_core/mem-loads/ and cpu_atom/mem-loads/.  A number means another thing on each PMU. */
static bool have_one_name(struct evsel *a, struct evsel *b)
{
	const char *a_name = strchr(evsel__name(a), '/'), *b_name = strchr(evsel__name(b), '/');
	size_t length = a_name ? strcspn(a_name + 1, ",/=") : 0;

	return length && b_name && a_name[length + 1] != '=' &&
	       !strncmp(a_name, b_name, length + 1) && strchr(",/", b_name[length + 1]);
}

static bool count_the_same(struct evsel *a, struct evsel *b)
{
	const struct perf_event_attr *x = &a->core.attr, *y = &b->core.attr;

	if (x->type != y->type)
		return have_one_name(a, b);
	return config_without_pmu(x) == config_without_pmu(y) && x->config1 == y->config1 &&
	       x->config2 == y->config2;
}

/* Whether both may count one occurrence, so that their sum would have it twice. */
static bool overlap(const struct perf_event_attr *a, const struct perf_event_attr *b)
{
	return a->type == b->type && a->config == b->config &&
	       !(a->exclude_user && b->exclude_kernel) && !(a->exclude_kernel && b->exclude_user);
}

struct evsel *evsel__measure(struct evsel *evsel)
{
	struct evsel *other, *first = NULL;

	evlist__for_each_entry(evsel->evlist, other) {
		if (other == evsel)
			break;
		if (!count_the_same(other, evsel))
			continue;
		if (overlap(&other->core.attr, &evsel->core.attr))
			return evsel;
		first = first ?: other;
	}
	return first ?: evsel;
}

static bool is_part_of(struct evsel *evsel, struct evsel *measure)
{
	return evsel == measure ||
	       (count_the_same(evsel, measure) && evsel__measure(evsel) == measure);
}

struct type_count measure__total(struct evsel *evsel)
{
	struct evsel *part, *measure = evsel__measure(evsel);
	struct type_count total = {};

	evlist__for_each_entry(evsel->evlist, part) {
		if (is_part_of(part, measure))
			type_count__add(&total, &type_profile__totals(part)->all);
	}
	return total;
}

/* Its name; with "#2" and so on after it, if earlier events have that too. */
static const char *evsel__unique_name(struct evsel *evsel, struct tf_arena *arena)
{
	const char *name = evsel__name(evsel);
	struct evsel *other;
	int nth = 1;

	evlist__for_each_entry(evsel->evlist, other)
		nth += other->core.idx < evsel->core.idx && !strcmp(evsel__name(other), name);
	return nth > 1 ? view_text(arena, "%s#%d", name, nth) : name;
}

const char *measure__name(struct evsel *evsel, struct tf_arena *arena)
{
	struct evsel *part, *measure = evsel__measure(evsel);
	const char *name = "";

	evlist__for_each_entry(evsel->evlist, part) {
		if (is_part_of(part, measure))
			name = view_text(arena, "%s%s%s", name, *name ? " + " : "",
					 evsel__unique_name(part, arena));
	}
	return name;
}

double evsel__percent(struct evsel *evsel, u64 period)
{
	return percent_of(period, measure__total(evsel).period);
}

/* SPE's "instructions" have every record; its other events pose as cycles. */
bool evsel__measures_time(struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->core.attr;
	u64 config = config_without_pmu(attr);

	if (attr->type != PERF_TYPE_HARDWARE)
		return evsel__is_clock(evsel) || strstarts(evsel__name(evsel), "ibs_op") ||
		       strstr(evsel__name(evsel), "/cycles/");
	return config == PERF_COUNT_HW_CPU_CYCLES || config == PERF_COUNT_HW_REF_CPU_CYCLES ||
	       (config == PERF_COUNT_HW_INSTRUCTIONS && evlist__has_arm_spe(evsel->evlist));
}

struct evsel *evlist__main_measure(struct evlist *evlist)
{
	struct evsel *evsel, *best = evlist__first(evlist);
	bool best_is_time = false;
	u64 most = 0;

	evlist__for_each_entry(evlist, evsel) {
		u64 nr_samples = type_profile__totals(evsel)->all.nr_samples;
		bool is_time = nr_samples && evsel__measures_time(evsel);

		if (is_time == best_is_time ? nr_samples > most : is_time) {
			best = evsel;
			best_is_time = is_time;
			most = nr_samples;
		}
	}
	return evsel__measure(best);
}

bool type_site__is_main(const struct type_site *site)
{
	return is_part_of(site->evsel, evlist__main_measure(site->evsel->evlist));
}

double type_site__percent(const struct type_site *site, u64 period)
{
	return type_site__is_main(site) ? evsel__percent(site->evsel, period) : 0;
}

bool evlist__has_arm_spe(struct evlist *evlist)
{
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		if (strstarts(evsel__name(evsel), "arm_spe"))
			return true;
	}
	return false;
}

bool evsel__is_redundant(struct evsel *evsel)
{
	return evsel->core.attr.type == PERF_TYPE_HARDWARE && evlist__has_arm_spe(evsel->evlist) &&
	       !is_part_of(evsel, evlist__main_measure(evsel->evlist));
}
