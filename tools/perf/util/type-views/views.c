// SPDX-License-Identifier: GPL-2.0
/* Checks the options of the views before the samples are read, and runs the views after. */
#include <errno.h>
#include <fcntl.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <unistd.h>

#include "ui/ui.h"
#include "util/debug.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/session.h"
#include "util/type-profile/callers/callers.h"
#include "util/type-profile/callers/via.h"
#include "util/type-profile/globals.h"
#include "util/type-profile/sample/stacks.h"
#include "util/type-profile/stat.h"
#include "util/type-views/common/match.h"
#include "util/type-views/export/export.h"
#include "util/type-views/export/output-file.h"
#include "util/type-views/layout/layout.h"
#include "util/type-views/sharing/sharing.h"
#include "util/util.h"
#include "views.h"

/* For the JSON alone, no search of more functions is made. */
#define MOST_FUNCTIONS_UNASKED 2000

struct export {
	const char *name;
	const char *const *path;
	output_writer_t writer;
	int stdout_fd;		/* where standard output was, if this export has taken it */
};

struct type_view_options type_view_options;

static struct export exports[] = {
	{ "JSON", &type_view_options.json, type_export__write_json, -1 },
	{ "HTML", &type_view_options.html, type_export__write_html, -1 },
	{ "pprof profile", &type_view_options.pprof, type_export__write_pprof, -1 },
};

/* annotate was asked for files alone, and so has nothing to list. */
static bool export_only;
static const char *named_types;

static bool wants_text(void)
{
	return type_view_options.layout || type_view_options.sharing || type_view_options.advice;
}

static bool wants_files(void)
{
	return type_view_options.json || type_view_options.html || type_view_options.pprof;
}

static bool is_stdout_taken(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(exports); i++) {
		if (exports[i].stdout_fd >= 0)
			return true;
	}
	return false;
}

static int cannot_write(const struct export *export, int err)
{
	char reason[STRERR_BUFSIZE];

	ui__error("Cannot write %s: %s\n",
		  export->stdout_fd < 0 ? *export->path : "standard output",
		  str_error_r(-err, reason, sizeof(reason)));
	return err;
}

/* Whatever else the command prints, as report's header, must not get into the export. */
static int take_stdout(struct export *export)
{
	if (wants_text() || is_stdout_taken()) {
		ui__error("Standard output cannot take an export and another view at once.\n");
		return -EINVAL;
	}
	export->stdout_fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	if (export->stdout_fd < 0 || !freopen("/dev/null", "w", stdout))
		return cannot_write(export, -errno);
	return 0;
}

static int prepare_export(struct export *export, bool to_stdout)
{
	const char *path = *export->path;
	int err;

	if (!*path) {
		ui__error("An export needs the name of a file, or '-' for standard output.\n");
		return -EINVAL;
	}
	if (to_stdout)
		return take_stdout(export);
	if (output_file__is_recording(path)) {
		ui__error("Cannot write %s: it is %s recording.\n", path,
			  output_file__is_same(path, input_name ?: "perf.data") ? "the" : "a");
		return -EINVAL;
	}
	for (const struct export *other = exports; other < export; other++) {
		if (*other->path && output_file__is_same(path, *other->path)) {
			ui__error("Cannot write both the %s and the %s to %s.\n", other->name,
				  export->name, path);
			return -EINVAL;
		}
	}
	err = output_file__check(path);
	return err ? cannot_write(export, err) : 0;
}

static bool is_named(const struct sampled_type *type)
{
	return sampled_type__matches(type, named_types);
}

static void keep_everything(void)
{
	type_analysis__want(&type_details);
	type_analysis__want(&type_lines);
	type_analysis__want(&type_vias);
}

int type_views__setup(bool *data_type, const char *name, bool preempted)
{
	bool to_stdout[ARRAY_SIZE(exports)];

	/* The browser's layout shows data sources, and a key can bring it up at any time. */
	if (use_browser && isatty(STDOUT_FILENO))
		keep_everything();
	named_types = name;
	type_callers_stop_at = name ? is_named : NULL;
	/* Pins are for the advice, which the JSON and the page have too. */
	if (type_view_options.pins && !wants_files())
		type_view_options.advice = true;
	if (!wants_text() && !wants_files())
		return 0;
	if (preempted || dump_trace) {
		ui__error("A view or an export of data types cannot be combined with %s.\n",
			  data_type ? "-D or --type-explain" :
				      "-D, --header-only, --stats, --tasks or --mmaps");
		return -EINVAL;
	}

	/* Once an export has taken standard output, its other names cannot be told. */
	for (size_t i = 0; i < ARRAY_SIZE(exports); i++)
		to_stdout[i] = *exports[i].path && output_file__is_stdout(*exports[i].path);
	for (size_t i = 0; i < ARRAY_SIZE(exports); i++) {
		int err = *exports[i].path ? prepare_export(&exports[i], to_stdout[i]) : 0;

		if (err)
			return err;
	}

	/* Only annotate's layout has a browser. */
	if (type_view_options.sharing || type_view_options.advice || is_stdout_taken() ||
	    (type_view_options.layout && !data_type) ||
	    (wants_files() && use_browser < 0))
		use_browser = 0;
	if (data_type) {
		export_only = !*data_type && !wants_text();
		*data_type = true;
	}
	type_conf.enabled = true;
	type_analysis__want(&type_vias);
	if (type_view_options.pprof)
		type_analysis__want(&type_stacks);
	if (wants_text() || type_view_options.json || type_view_options.html)
		keep_everything();
	return 0;
}

static int write_export(const struct export *export, struct type_export *shown)
{
	size_t nr_types = shown->ranking.nr_types;
	int err;

	if (export->stdout_fd >= 0)
		err = output_file__write_fd(export->stdout_fd, export->writer, shown);
	else
		err = output_file__write(*export->path, export->writer, shown);
	if (err)
		return cannot_write(export, err);

	if (export->stdout_fd < 0 && !quiet && use_browser <= 0)
		fprintf(stderr, "Wrote %zu data type%s to %s\n", nr_types, plural(nr_types),
			*export->path);
	return 0;
}

static void print_coverage(void)
{
	struct evsel *evsel;

	evlist__for_each_entry(type_profile.session->evlist, evsel) {
		if (!symbol_conf.event_group || evsel__is_group_leader(evsel))
			type_profile__fprintf_coverage(stdout, evsel);
	}
	if (!quiet)
		putchar('\n');
}

/* Beside other views, the advice for a type follows them; alone, the best comes first. */
static int print_views(const struct type_export *shown, const struct type_view_options *views,
		       FILE *out)
{
	bool by_type = views->layout || views->sharing, named = shown->name;
	struct tf_arena arena = {};
	size_t nr_unshared = 0;
	int result = 0;

	if (views->advice && shown->ranking.nr_types)
		advice_report__fprintf(&shown->advice, out, &arena);
	if (views->advice && !by_type)
		advice_report__fprintf_types(&shown->advice, NULL, out, &arena);

	for (size_t i = 0; by_type && result >= 0 && !arena.exhausted && i < shown->ranking.nr_types;
	     i++) {
		struct sampled_type *type = shown->ranking.types[i];

		tf_arena__reset(&arena);
		result = views->layout ? type_layout__fprintf(type, out, &arena) : 0;
		if (!result && views->sharing) {
			result = type_sharing__fprintf(&shown->sharing, type, named, out, &arena);
			nr_unshared += !result;
		}
		if (views->advice)
			advice_report__fprintf_types(&shown->advice, type, out, &arena);
	}
	if (arena.exhausted)
		result = -ENOMEM;
	tf_arena__exit(&arena);

	if (!shown->ranking.nr_types)
		fputs("No data type has samples enough to be shown.\n", out);
	if (views->sharing)
		type_sharing__fprintf_limits(&shown->sharing, out);
	if (nr_unshared)
		fprintf(out, "Not shown, as only one thread or CPU used each, or little points to contention: %zu type%s.\n",
			nr_unshared, plural(nr_unshared));
	return min(result, 0);
}

/* Works out what the @views need for the ranking of @shown, and prints them if there is an @out. */
static int analyse(struct type_export *shown, const struct type_view_options *views, FILE *out,
		   struct tf_arena *arena)
{
	bool advises = views->advice || views->html || views->json;
	int err = type_profile__link_globals();

	shown->advice = (struct advice_report){
		.named = shown->name,
		.pins = views->pins,
		.most_functions = views->advice || views->html ? 0 : MOST_FUNCTIONS_UNASKED,
	};
	if (!err && (advises || views->sharing))
		err = type_sharing__init(&shown->sharing, arena);
	if (!err && advises)
		err = advice_report__init(&shown->advice, &shown->ranking, &shown->sharing, arena);
	if (!err && out == stdout)
		print_coverage();
	return err ?: out ? print_views(shown, views, out) : 0;
}

static int report_error(int err)
{
	if (err == -ENOMEM)
		ui__error("Out of memory for the views of the data types.\n");
	return err;
}

int type_views__fprintf(struct sampled_type *type, bool advice, FILE *out)
{
	struct type_view_options views = { .sharing = !advice, .advice = advice };
	struct type_export shown = { .name = type ? type->name : NULL, .ranking = { &type, 1 } };
	struct tf_arena arena = {};
	int err = type ? 0 : type_ranking__init(&shown.ranking, NULL, 0, &arena);

	err = err ?: analyse(&shown, &views, out, &arena);
	tf_arena__exit(&arena);
	return report_error(err);
}

int type_views__show(const char *name, float min_percent)
{
	struct type_export shown = { .name = name, .min_percent = min_percent };
	bool prints = wants_text() && use_browser <= 0;
	struct tf_arena arena = {};
	int err;

	if (!prints && !wants_files())
		return 0;
	if (session_done()) {
		ui__error("Interrupted before all samples were read: no view or export is made.\n");
		return -EINTR;
	}

	err = report_error(type_ranking__init(&shown.ranking, name, min_percent, &arena) ?:
			   analyse(&shown, &type_view_options, prints ? stdout : NULL, &arena));
	for (size_t i = 0; !err && i < ARRAY_SIZE(exports); i++)
		err = *exports[i].path ? write_export(&exports[i], &shown) : 0;
	tf_arena__exit(&arena);
	return err ?: prints || export_only || is_stdout_taken();
}
