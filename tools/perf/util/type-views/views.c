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
#include "util/type-profile/globals.h"
#include "util/type-profile/stat.h"
#include "util/type-views/advice/advice.h"
#include "util/type-views/common/match.h"
#include "util/type-views/export/export.h"
#include "util/type-views/export/output-file.h"
#include "util/type-views/layout/layout.h"
#include "util/type-views/sharing/sharing.h"
#include "util/util.h"
#include "views.h"

struct export {
	const char *const *path;
	output_writer_t writer;
	int stdout_fd;		/* where standard output was, if this export has taken it */
};

struct printing {
	struct type_sharing sharing;
	struct use_index uses;
	bool named;
	size_t nr_unshared;
};

struct type_view_options type_view_options;

static struct export exports[] = {
	{ &type_view_options.json, type_ranking__write_json, -1 },
	{ &type_view_options.html, type_ranking__write_html, -1 },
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
	return type_view_options.json || type_view_options.html;
}

static bool is_stdout_taken(void)
{
	return exports[0].stdout_fd >= 0 || exports[1].stdout_fd >= 0;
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
	if (export != exports && *exports->path && output_file__is_same(path, *exports->path)) {
		ui__error("Cannot write both the JSON and the HTML to %s.\n", path);
		return -EINVAL;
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
	type_profile.keep_details = true;
	type_profile.wants_vias = true;
	type_profile.wants_addresses = true;
}

int type_views__setup(bool *data_type, const char *name, bool preempted)
{
	bool to_stdout[ARRAY_SIZE(exports)];

	/* The browser's layout shows data sources, and a key can bring it up at any time. */
	if (use_browser && isatty(STDOUT_FILENO))
		keep_everything();
	named_types = name;
	type_profile.is_named = name ? is_named : NULL;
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
	type_profile.enabled = true;
	keep_everything();
	return 0;
}

static int write_export(const struct export *export, struct type_ranking *ranking)
{
	int err;

	if (export->stdout_fd >= 0)
		err = output_file__write_fd(export->stdout_fd, export->writer, ranking);
	else
		err = output_file__write(*export->path, export->writer, ranking);
	if (err)
		return cannot_write(export, err);

	if (export->stdout_fd < 0 && !quiet && use_browser <= 0)
		fprintf(stderr, "Wrote %zu data type%s to %s\n", ranking->nr_types,
			plural(ranking->nr_types), *export->path);
	return 0;
}

static int print_type(struct printing *printing, struct sampled_type *type, struct tf_arena *arena)
{
	bool named = printing->named;
	int result = 0;

	if (type_view_options.layout)
		result = type_layout__fprintf(type, stdout, arena);
	if (result >= 0 && type_view_options.sharing) {
		result = type_sharing__fprintf(&printing->sharing, type, named, stdout, arena);
		printing->nr_unshared += !result;
	}
	if (result >= 0 && type_view_options.advice)
		result = type_advice__fprintf(&printing->uses, type, named, stdout, arena);
	return min(result, 0);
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

static int print_views(const struct type_ranking *ranking, bool named, struct tf_arena *arena)
{
	struct printing printing = { .named = named };
	struct tf_arena type_arena = {};
	int err = 0;

	if ((type_view_options.sharing && type_sharing__init(&printing.sharing, arena)) ||
	    (type_view_options.advice && use_index__init(&printing.uses, arena)))
		return -ENOMEM;

	print_coverage();
	for (size_t i = 0; !err && i < ranking->nr_types; i++) {
		tf_arena__reset(&type_arena);
		err = print_type(&printing, ranking->types[i], &type_arena);
	}
	tf_arena__exit(&type_arena);

	if (!ranking->nr_types)
		puts("No data type has samples enough to be shown.");
	if (type_view_options.sharing)
		type_sharing__fprintf_limits(&printing.sharing, stdout);
	if (printing.nr_unshared)
		printf("Not shown, as only one thread or CPU used each, or little points to contention: %zu type%s.\n",
		       printing.nr_unshared, plural(printing.nr_unshared));
	return err;
}

int type_views__show(const char *name, float min_percent)
{
	bool prints = wants_text() && use_browser <= 0;
	struct type_ranking ranking;
	struct tf_arena arena = {};
	int err;

	if (!prints && !wants_files())
		return 0;
	if (session_done()) {
		ui__error("Interrupted before all samples were read: no view or export is made.\n");
		return -EINTR;
	}

	err = type_profile__link_globals() ?:
	      type_ranking__init(&ranking, name, min_percent, &arena);
	if (!err && prints)
		err = print_views(&ranking, name, &arena);
	if (err)
		ui__error("Out of memory for the views of the data types.\n");

	for (size_t i = 0; !err && i < ARRAY_SIZE(exports); i++)
		err = *exports[i].path ? write_export(&exports[i], &ranking) : 0;
	tf_arena__exit(&arena);
	return err ?: prints || export_only || is_stdout_taken();
}
