/* SPDX-License-Identifier: GPL-2.0 */
/* What the command line and the annotate.type_* keys of perf's config file ask for. */
#ifndef __PERF_TYPE_PROFILE_CONFIG_H
#define __PERF_TYPE_PROFILE_CONFIG_H

#include <linux/compiler.h>
#include <stdbool.h>

struct tf_reader;
struct tf_type;

/* An option that is on unless the command line, or else the config file, turns it off. */
struct type_switch {
	bool on;
	bool set;
};

#define OPT_TYPE_SWITCH(name, option, help) \
	OPT_BOOLEAN_SET(0, name, &(option).on, &(option).set, help)

/* Set before the first sample. */
struct type_conf {
	bool enabled;			/* something needs the samples' types */
	bool streaming;			/* each sample is printed as it comes */
	bool local_only;		/* types were not asked for, and so are worth no download */
	/* Blame the instruction before a timer's or a breakpoint's sample. */
	struct type_switch skid;
	/* The format of debug info to take where a file has several, or NULL. */
	const struct tf_reader *reader;
	/* If set, tells the types that the user has named; their samples stay theirs. */
	bool (*is_named)(const struct tf_type *type);
	int nr_threads;	/* the most that the engine may use; 0 leaves the choice to us */
};

#ifdef HAVE_LIBDW_SUPPORT
extern struct type_conf type_conf;
#else
/* A command only sets it, and then fails at the first sample. */
static struct type_conf type_conf __maybe_unused;
#endif

#define OPT_TYPE_SKID()						\
	OPT_TYPE_SWITCH("type-skid", type_conf.skid,		\
			"Take a timer sample's data type from the instruction before it (default)")

/* Reads the file on the first call.  Return: 0, or -EINVAL, which that call has explained. */
int type_conf__read(void);

/* Takes the @value that the config file has for @option. */
void type_switch__config(struct type_switch *option, const char *key, const char *value);

/* How many threads may work at once. */
unsigned int type_conf__threads(void);

#endif /* __PERF_TYPE_PROFILE_CONFIG_H */
