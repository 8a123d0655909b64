// SPDX-License-Identifier: GPL-2.0
/* Reads the settings of the type profile, for every command that shows data types. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "util/config.h"
#include "util/debug.h"
#include "util/strbuf.h"
#include "config.h"
#include "profile.h"

struct type_profile type_profile = {
	.dsos = LIST_HEAD_INIT(type_profile.dsos),
	.types = LIST_HEAD_INIT(type_profile.types),
};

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

static int read_key(const char *key, const char *value, void *rules_off)
{
	if (!strcmp(key, "annotate.type_skid") && !type_profile.correct_skid_set)
		type_profile.correct_skid = perf_config_bool(key, value);
	if (!strcmp(key, "annotate.type_callers") && !type_profile.follow_callers_set)
		type_profile.follow_callers = perf_config_bool(key, value);
	if (!strcmp(key, "annotate.type_rules_off"))
		*(const char **)rules_off = value;
	if (!strcmp(key, "annotate.type_threads"))
		return perf_config_int(&type_profile.nr_threads, key, value);
	return 0;
}

int type_profile__read_config(void)
{
	static bool done;
	static int err;

	if (!done) {
		const char *rules_off = NULL;

		done = true;
		type_profile.correct_skid |= !type_profile.correct_skid_set;
		type_profile.follow_callers |= !type_profile.follow_callers_set;
		perf_config(read_key, &rules_off);
		err = disable_rules(rules_off ?: "");
	}
	return err;
}
