// SPDX-License-Identifier: GPL-2.0
/* Asks each view what it needs before the samples are read, and runs the views after. */
#include <unistd.h>

#include "ui/browsers/data-type.h"
#include "ui/ui.h"
#include "util/auxtrace.h"
#include "common/view.h"
#include "views.h"

const struct type_view *default_type_view;

static struct type_request request;
static const char *named_types;
static bool replaces_output, shows_default;

size_t copy_options(struct option *to, size_t count, const struct option *from)
{
	for (; from && from->type != OPTION_END; from++, count++) {
		if (to)
			to[count] = *from;
	}
	return count;
}

static size_t gather_options(struct option *to, const struct option *own)
{
	size_t count = copy_options(to, 0, own);

	for (size_t i = 0; type_views[i]; i++)
		count = copy_options(to, count, type_views[i]->options);
	return count;
}

/* OPT_PARENT() would hide them from completion, and from the test for ambiguous prefixes. */
const struct option *type_views__options(const struct option *own)
{
	static struct option *all;

	free(all);
	all = tf_allocated(calloc(gather_options(NULL, own) + 1, sizeof(*all)));
	gather_options(all, own);
	return all;
}

static bool is_named(const struct tf_type *type)
{
	return tf_type__matches(type, named_types);
}

/* By default, one record of SPE gives a sample in each of several events. */
static void sample_spe_once(struct perf_session *session)
{
	struct itrace_synth_opts *opts = session->itrace_synth_opts;

	if (opts && !opts->set && evlist__has_arm_spe(session->evlist))
		itrace_do_parse_synth_opts(opts, "i1i", /*unset=*/0);
}

/* A later view may hold what an earlier one finds, so it is asked first. */
static int ask_views(const struct type_view *const *view)
{
	return !*view ? 0 : ask_views(view + 1) ?: (*view)->setup ? (*view)->setup(&request) : 0;
}

int type_views__setup(struct perf_session *session, bool *data_type, const char *name,
		      bool preempted)
{
	bool is_asked;
	int err;

	request = (struct type_request){
		.session = session,
		.may_browse = default_type_view || (use_browser && isatty(STDOUT_FILENO)),
	};
	named_types = name;
	type_conf.is_named = name ? is_named : NULL;
	err = ask_views(type_views);
	shows_default = default_type_view && !request.prints && !request.takes_stdout;
	if (!err && shows_default)
		err = default_type_view->setup(&request);
	if (err)
		return err;

	is_asked = request.prints || request.writes || shows_default;
	if (is_asked && preempted) {
		ui__error("A view of data types cannot be combined with -D and the like.\n");
		return -EINVAL;
	}
	if (request.takes_stdout && request.prints) {
		ui__error("Standard output cannot take an export and another view at once.\n");
		return -EINVAL;
	}

	/* perf report's browser has rows of its own. */
	if (request.needs_stdio || request.takes_stdout || (request.prints && !data_type) ||
	    (request.writes && use_browser < 0))
		use_browser = 0;
	type_browser__open_with(request.first_key);

	replaces_output = shows_default || request.takes_stdout || (request.prints && !data_type) ||
			  (request.writes && data_type && !*data_type && !request.prints);
	type_conf.enabled |= is_asked;
	if (data_type)
		*data_type |= is_asked;
	if (replaces_output || (data_type && *data_type))
		sample_spe_once(session);
	return replaces_output;
}

static void print_coverage(const struct type_report *report)
{
	struct evsel *evsel;

	evlist__for_each_entry(report->profile->session->evlist, evsel) {
		if (!symbol_conf.event_group || evsel__is_group_leader(evsel))
			type_profile__fprintf_coverage(stdout, evsel);
	}
	if (!quiet)
		putchar('\n');
	if (!report->nr_types)
		puts("No data type has samples enough to be shown.");
}

int type_views__show(struct perf_session *session, const char *function, float min_percent)
{
	struct type_profile *profile = session->type_profile;
	bool prints = request.prints && use_browser <= 0;
	struct type_report report;
	int err = 0;

	if (!profile)
		return 0;
	if (!type_profile__has_match(profile, named_types))
		return -ENOENT;
	if (function && !named_types && list_empty(&profile->dsos)) {
		ui__error("No function '%s' was sampled.  To name a type, write --data-type=%s.\n",
			  function, function);
		return -ENOENT;
	}
	if (!prints && !request.writes && !shows_default)
		return 0;
	if (session_done()) {
		ui__error("Interrupted before all samples were read: no view or export is made.\n");
		return -EINTR;
	}

	type_report__init(&report, profile, named_types, min_percent);
	if (prints)
		print_coverage(&report);
	if (!err && shows_default)
		err = default_type_view->show(&report);
	for (size_t i = 0; !err && type_views[i]; i++)
		err = type_views[i]->show ? type_views[i]->show(&report) : 0;
	tf_arena__exit(&report.arena);
	return err ?: prints || replaces_output;
}

void type_views__list(struct evsel *evsel, float min_percent)
{
	struct type_report report;

	type_report__init(&report, evsel__type_profile(evsel), named_types, min_percent);
	type_report__list(&report, evsel, /*by_dso=*/!request.first_key,
			  use_browser == 1 ? type_page__browse_type : NULL);
	tf_arena__exit(&report.arena);
}
