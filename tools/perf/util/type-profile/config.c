// SPDX-License-Identifier: GPL-2.0
/* Reads the settings of the type profile, for every command that shows data types. */
#include <sched.h>
#include <linux/bitmap.h>

#include "util/config.h"
#include "util/strbuf.h"
#include "analysis.h"

#define USUAL_THREADS	4
#define MAX_THREADS	64

struct type_conf type_conf = { .skid.on = true };

static DECLARE_BITMAP(wanted, TYPE_MAX_ANALYSES);

void type_switch__config(struct type_switch *option, const char *key, const char *value)
{
	if (!option->set)
		option->on = perf_config_bool(key, value);
}

static void complain_of_rule(const char *name)
{
	struct strbuf names = STRBUF_INIT;

	for (unsigned int i = 0; typeflow__rule_name(i); i++)
		strbuf_addf(&names, "%s\n", typeflow__rule_name(i));
	ui__error("annotate.type_rules_off: there is no rule '%s'.  The rules are:\n%s", name,
		  names.buf);
	strbuf_release(&names);
}

static int disable_rules(const char *names)
{
	char name[64];

	while (*(names += strspn(names, ", "))) {
		int length = strcspn(names, ", ");

		snprintf(name, sizeof(name), "%.*s", length, names);
		if (typeflow__disable_rule(name)) {
			complain_of_rule(name);
			return -EINVAL;
		}
		names += length;
	}
	return 0;
}

/* These are checked once perf_config() is done, which takes an error for the end of the file. */
struct settings {
	const char *rules_off;
	const char *source;
};

static int choose_source(const char *source)
{
	type_conf.reader = source ? tf_reader__named(source) : NULL;
	if (type_conf.reader || !source)
		return 0;
	ui__error("annotate.type_source: there is no format of debug info called '%s'.\n", source);
	return -EINVAL;
}

static int read_key(const char *key, const char *value, void *context)
{
	struct settings *settings = context;

	for_each_type_analysis(analysis) {
		if (analysis->config)
			analysis->config(key, value);
	}
	if (!strcmp(key, "annotate.type_rules_off"))
		settings->rules_off = value;
	if (!strcmp(key, "annotate.type_source"))
		settings->source = value;
	if (!strcmp(key, "annotate.type_threads"))
		return perf_config_int(&type_conf.nr_threads, key, value);
	return 0;
}

int type_conf__read(void)
{
	static bool done;
	static int err;

	if (!done) {
		struct settings settings = {};

		done = true;
		perf_config(read_key, &settings);
		err = disable_rules(settings.rules_off ?: "") ?:
		      choose_source(settings.source);
	}
	return err;
}

unsigned int type_conf__threads(void)
{
	cpu_set_t cpus;

	if (type_conf.nr_threads > 0)
		return min(type_conf.nr_threads, MAX_THREADS);
	if (sched_getaffinity(0, sizeof(cpus), &cpus))
		return USUAL_THREADS;	/* there are too many for the set */
	return min(CPU_COUNT(&cpus), USUAL_THREADS);
}

void type_analysis__want(const struct type_analysis *analysis)
{
	__set_bit(type_analysis__index(analysis), wanted);
	for (size_t i = 0; i < ARRAY_SIZE(analysis->needs) && analysis->needs[i]; i++)
		type_analysis__want(analysis->needs[i]);
}

bool type_analyses__is_on(size_t row)
{
	return type_analyses[row]->always || test_bit(row, wanted);
}
