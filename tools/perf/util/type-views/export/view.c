// SPDX-License-Identifier: GPL-2.0
/* The options of the exports: checks their files before the samples are read, and writes them. */
#include <fcntl.h>
#include <linux/err.h>
#include <unistd.h>

#include "ui/ui.h"
#include "util/type-views/advice/findings.h"
#include "util/type-views/common/output-file.h"
#include "util/util.h"
#include "export.h"

struct export {
	const char *name;
	output_writer_t writer;
	const char *path;
	bool to_stdout;
};

enum { EXPORT_JSON, EXPORT_HTML, EXPORT_PPROF, EXPORT_PATCH, NR_EXPORTS };

static int write_json(FILE *out, void *report)
{
	type_report__write_json(report, out, /*in_html=*/false);
	return 0;
}

static struct export exports[NR_EXPORTS] = {
	[EXPORT_JSON] = { .name = "JSON", .writer = write_json },
	[EXPORT_HTML] = { .name = "HTML", .writer = type_report__write_html },
	[EXPORT_PATCH] = { .name = "patch", .writer = type_report__write_patch },
#ifdef HAVE_ZLIB_SUPPORT
	[EXPORT_PPROF] = { .name = "pprof profile", .writer = type_report__write_pprof },
#endif
};

/* Where standard output was, if an export has taken it. */
static int stdout_fd;

static int cannot_write(const struct export *export, int err)
{
	char reason[STRERR_BUFSIZE];

	ui__error("Cannot write %s: %s\n", export->to_stdout ? "standard output" : export->path,
		  str_error_r(-err, reason, sizeof(reason)));
	return err;
}

/* Whatever else the command prints, as report's header, must not get into the export. */
static int take_stdout(const struct export *export, struct type_request *request)
{
	if (request->takes_stdout) {
		ui__error("Standard output cannot take an export and another view at once.\n");
		return -EINVAL;
	}
	request->takes_stdout = true;
	stdout_fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	if (stdout_fd < 0 || !freopen("/dev/null", "w", stdout))
		return cannot_write(export, -errno);
	return 0;
}

static int prepare(const struct export *export, struct type_request *request)
{
	const char *path = export->path;
	int err;

	request->writes = true;
	if (!export->writer) {
		ui__error("perf was built without zlib, which a pprof profile needs.\n");
		return -EOPNOTSUPP;
	}
	if (!*path) {
		ui__error("An export needs the name of a file, or '-' for standard output.\n");
		return -EINVAL;
	}
	if (export->to_stdout)
		return take_stdout(export, request);
	if (output_file__is_recording(path)) {
		ui__error("Cannot write %s: it is %s recording.\n", path,
			  output_file__is_same(path, input_name ?: "perf.data") ? "the" : "a");
		return -EINVAL;
	}
	if (type_patch__is_source(path)) {
		ui__error("Cannot write %s: it is a source file.\n", path);
		return -EINVAL;
	}
	for (const struct export *other = exports; other < export; other++) {
		if (other->path && output_file__is_same(path, other->path)) {
			ui__error("Cannot write both the %s and the %s to %s.\n", other->name,
				  export->name, path);
			return -EINVAL;
		}
	}
	err = output_file__check(path);
	return err ? cannot_write(export, err) : 0;
}

static int setup(struct type_request *request)
{
	int err = 0;

	/* Once an export has taken standard output, its other names cannot be told. */
	for (int i = 0; i < NR_EXPORTS; i++)
		exports[i].to_stdout = exports[i].path && output_file__is_stdout(exports[i].path);
	for (int i = 0; !err && i < NR_EXPORTS; i++)
		err = exports[i].path ? prepare(&exports[i], request) : 0;

	if (request->writes)
		diagnosis__want();
	if (exports[EXPORT_JSON].path || exports[EXPORT_HTML].path || exports[EXPORT_PATCH].path) {
		type_analysis__want(&type_allocations);
		type_analysis__want(&type_contention);
	}
	if (exports[EXPORT_PPROF].path)
		type_analysis__want(&type_stacks);
	return err;
}

static int write_export(const struct export *export, struct type_report *report)
{
	size_t nr_types = report->nr_types;
	int err = export->to_stdout ? output_file__write_fd(stdout_fd, export->writer, report) :
				      output_file__write(export->path, export->writer, report);

	if (err)
		return cannot_write(export, err);
	if (!export->to_stdout && export != &exports[EXPORT_PATCH] && !quiet && use_browser <= 0)
		fprintf(stderr, "Wrote %zu data type%s to %s\n", nr_types, plural(nr_types),
			export->path);
	return 0;
}

/* What can fail for another reason than the file does so before any is touched. */
static int show(struct type_report *report)
{
	int err = 0;

	if (exports[EXPORT_JSON].path || exports[EXPORT_HTML].path || exports[EXPORT_PATCH].path)
		err = PTR_ERR_OR_ZERO(type_report__advice(report));
	for (int i = 0; !err && i < NR_EXPORTS; i++)
		err = exports[i].path ? write_export(&exports[i], report) : 0;
	return err;
}

const struct type_view export_view = {
	.options = (const struct option[]){
		OPT_STRING(0, "data-type-json", &exports[EXPORT_JSON].path, "file",
			   "Write the data type profile as JSON ('-' for stdout)"),
		OPT_STRING(0, "data-type-html", &exports[EXPORT_HTML].path, "file",
			   "Write the data type profile as a web page ('-' for stdout)"),
		OPT_STRING(0, "data-type-pprof", &exports[EXPORT_PPROF].path, "file",
			   "Write the data type profile for pprof ('-' for stdout)"),
		OPT_STRING(0, "type-patch", &exports[EXPORT_PATCH].path, "file",
			   "Write the advised moves as a patch of the source ('-' for stdout)"),
		OPT_END()
	},
	.setup = setup,
	.show = show,
};
