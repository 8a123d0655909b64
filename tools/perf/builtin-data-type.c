// SPDX-License-Identifier: GPL-2.0
/* perf data-type: perf record and perf report, set up for data type profiling. */
#include <errno.h>
#include <inttypes.h>
#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/log2.h>
#include <linux/string.h>
#include <linux/time64.h>
#include <stdlib.h>
#include <string.h>
#include <subcmd/parse-options.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "builtin.h"
#include "perf-sys.h"
#include "ui/browsers/data-type.h"
#include "ui/keysyms.h"
#include "ui/ui.h"
#include "util/callchain.h"
#include "util/cpumap.h"
#include "util/debug.h"
#include "util/event.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/mem-events.h"
#include "util/parse-events.h"
#include "util/pmu.h"
#include "util/record.h"
#include "util/session.h"
#include "util/symbol.h"
#include "util/type-profile/allocations/allocations.h"
#include "util/type-profile/label.h"
#include "util/type-views/advice/findings.h"
#include "util/type-views/common/allocating.h"
#include "util/type-views/common/tree.h"
#include "util/type-views/export/export.h"
#include "util/type-views/views.h"
#include "util/util.h"

#define MOST_ARGUMENTS	64
#define LEAST_BUFFER	(1UL << 20)
#define MOST_BUFFER	(32UL << 20)
#define ALL_BUFFERS	(256UL << 20)

/* A timer cannot sample vector registers, which are among all that -I stands for. */
#ifdef __x86_64__
#define KERNEL_REGISTERS "--intr-regs=ax,bx,cx,dx,si,di,bp,sp,ip,r8,r9,r10,r11,r12,r13,r14,r15"
#else
#define KERNEL_REGISTERS "--intr-regs"
#endif

/* Options for perf record, beside the user's own. */
struct preset {
	const char *argv[MOST_ARGUMENTS + 1];
	int argc;
	char *event_names;
	char buffer_size[32];
};

static struct preset preset;
static bool for_memory;

static void add(const char *option)
{
	if (preset.argc < MOST_ARGUMENTS)
		preset.argv[preset.argc++] = option;
}

static int lacks_permission(const char *what, int most)
{
	pr_err("No permission to record %s: kernel.perf_event_paranoid is %d, and must be at most %d.\n"
	       "Run 'sysctl kernel.perf_event_paranoid=%d' as root, or record as root.\n",
	       what, perf_event_paranoid(), most, most);
	return -EACCES;
}

/* Levels above 2 bar all use in some distributions' kernels only, so this tries a timer. */
static int check_permission(const struct record_opts *opts, bool whole_cpus)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE, .exclude_kernel = 1 };
	int fd = sys_perf_event_open(&attr, /*pid=*/0, /*cpu=*/-1, /*group_fd=*/-1, /*flags=*/0);
	int err = errno;

	if (fd >= 0)
		close(fd);
	if (whole_cpus && !perf_event_paranoid_check(0))
		return lacks_permission("whole CPUs", 0);
	if (opts->all_kernel && !perf_event_paranoid_check(1))
		return lacks_permission("the kernel", 1);
	if (fd >= 0 || (err != EACCES && err != EPERM))
		return 0;
	if (!perf_event_paranoid_check(2))
		return lacks_permission("a program", 2);

	pr_err("No permission to record: the perf_event_open system call is barred.\n"
	       "In a container, allow it in the seccomp profile, or add CAP_PERFMON.\n");
	return -err;
}

/* Why the kernel is left out: NULL if it is not, and "" if the user has said so. */
static const char *why_no_kernel(const struct record_opts *opts)
{
	if (opts->all_kernel)
		return NULL;
	if (opts->all_user || for_memory)
		return "";
	if (!perf_event_paranoid_check(1))
		return " (the kernel needs kernel.perf_event_paranoid=1)";
	if (!symbol__init(NULL) && symbol_conf.kptr_restrict)
		return " (the kernel needs kernel.kptr_restrict=0)";
	return NULL;
}

/* A virtual machine may list events that it cannot sample, and IBS may need more privilege. */
static bool can_open(const char **options, int count, const struct record_opts *given,
		     bool whole_cpus, bool user_only)
{
	/* SPE takes no frequency. */
	struct record_opts opts = {
		.default_interval = 1 << 16,
		.user_freq = UINT_MAX,
		.user_interval = ULLONG_MAX,
		.sample_address = true,
		.all_user = user_only,
	};
	struct evlist *evlist = evlist__new();
	struct parse_events_error error;
	char self[16];
	int err = !evlist;

	snprintf(self, sizeof(self), "%d", getpid());
	opts.target = whole_cpus ? (struct target){ .system_wide = true,
						    .cpu_list = given->target.cpu_list } :
				   (struct target){ .tid = self };
	parse_events_error__init(&error);
	for (int i = 1; !err && i < count; i += 2)
		err = parse_events(evlist, options[i], &error);
	parse_events_error__exit(&error);

	err = err ?: evlist__create_maps(evlist, &opts.target);
	if (!err)
		evlist__config(evlist, &opts, /*callchain=*/NULL);
	err = err ?: evlist__open(evlist);
	evlist__put(evlist);
	return !err;
}

/* Adds the events of perf mem record.  Return: what the hardware is called, or NULL. */
static const char *add_memory_events(const struct record_opts *opts, bool whole_cpus,
				     bool user_only)
{
	struct perf_pmu *pmu = perf_mem_events_find_pmu();
	int first = preset.argc;
	bool any = false;

	if (!pmu || perf_pmu__mem_events_init() ||
	    first + 2 * PERF_MEM_EVENTS__MAX * perf_pmu__mem_events_num_mem_pmus(pmu) >
		    MOST_ARGUMENTS)
		return NULL;

	/* One event for both loads and stores, if there is one; it comes last. */
	for (int i = PERF_MEM_EVENTS__MAX; i-- && !perf_mem_record[PERF_MEM_EVENTS__LOAD_STORE];) {
		struct perf_mem_event *event = perf_pmu__mem_events_ptr(pmu, i);

		perf_mem_record[i] = event && event->tag && event->supported;
		any |= perf_mem_record[i];
	}
	if (!any || perf_mem_events__record_args(preset.argv, &preset.argc, &preset.event_names) ||
	    !can_open(&preset.argv[first], preset.argc - first, opts, whole_cpus, user_only)) {
		preset.argc = first;
		return NULL;
	}
	add("--weight");
	return strstarts(pmu->name, "ibs") ? "IBS" : strstarts(pmu->name, "arm_spe") ? "SPE" :
	       strstarts(pmu->name, "cpu") ? "PEBS" : pmu->name;
}

/* Copies of the stack fill the usual buffer within milliseconds. */
static void add_buffer_size(void)
{
	u64 all = ALL_BUFFERS, each;
	struct rlimit limit;

	if (geteuid() && perf_event_paranoid() >= 0 && !getrlimit(RLIMIT_MEMLOCK, &limit))
		all = min(all, (u64)limit.rlim_cur);
	each = min(all / cpu__max_present_cpu().cpu,
		   (u64)(for_memory ? MOST_BUFFER : 4 * LEAST_BUFFER));
	if (each < LEAST_BUFFER)
		return;
	snprintf(preset.buffer_size, sizeof(preset.buffer_size), "--mmap-pages=%luM",
		 rounddown_pow_of_two((unsigned long)each) >> 20);
	add(preset.buffer_size);
}

/* Return: how the chains are taken.  Copies of all the stacks of a machine would be too many. */
static const char *add_call_chains(bool whole_cpus, bool kernel_only)
{
	if (callchain_param.enabled)
		return "call chains";
	if (!for_memory && (whole_cpus || kernel_only)) {
		add("--call-graph=fp");
		return "call chains by frame pointers";
	}
	add(for_memory ? "--call-graph=dwarf,2048" : "--call-graph=dwarf,1024");
	return "call chains by DWARF";
}

static int set_up_record(struct evlist *evlist, struct record_opts *opts, bool has_workload)
{
	bool whole_cpus = target__has_cpu(&opts->target) ||
			  (!has_workload && target__none(&opts->target));
	const char *no_kernel = why_no_kernel(opts), *event, *hardware = NULL, *chains;
	int err = check_permission(opts, whole_cpus);

	if (err)
		return err;

	add("record");
	if (!evlist__empty(evlist)) {
		event = evsel__name(evlist__first(evlist));
	} else if (for_memory) {
		event = "every page fault";
		add("--event=page-faults");
		if (opts->user_freq == UINT_MAX && opts->user_interval == ULLONG_MAX)
			add("--count=1");
	} else {
		/* Memory events count accesses.  What a change can save is a share of time. */
		event = "a timer";
		add("--event=cpu-clock");
		hardware = add_memory_events(opts, whole_cpus, no_kernel);
	}

	/* A huge page would be one fault.  The workload inherits this. */
	if (for_memory)
		prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);

	add("--data");
	add("--sample-cpu");
	add(no_kernel ? "--all-user" : "--keep-kernel");
	/* Some kernels refuse even an empty chain of their own to who may not sample them. */
	if (no_kernel)
		add("--user-callchains");
	chains = add_call_chains(whole_cpus, opts->all_kernel);
	if (opts->mmap_pages == UINT_MAX)
		add_buffer_size();
	/* Chains by DWARF bring all user registers, and perf warns if they are asked for too. */
	if (!no_kernel && !opts->sample_intr_regs)
		add(KERNEL_REGISTERS);
	else if (!strstr(chains, "DWARF") && callchain_param.record_mode != CALLCHAIN_DWARF &&
		 !opts->sample_user_regs && !opts->sample_intr_regs)
		add("--user-regs");

	if (!quiet)
		fprintf(stderr, "[ perf data-type: %s%s%s, with registers and %s, in %s%s ]\n",
			event, hardware ? " and memory events by " : "", hardware ?: "", chains,
			no_kernel ? "user space" :
			opts->all_kernel ? "the kernel" : "user space and the kernel",
			no_kernel ?: "");
	for (int i = 0; i < preset.argc; i++)
		pr_debug("%s%c", preset.argv[i], i + 1 < preset.argc ? ' ' : '\n');
	parse_options(preset.argc, preset.argv, record_options, record_usage, /*flags=*/0);
	return 0;
}

static int data_type__record(int argc, const char **argv)
{
	static const char * const usage[] = {
		"perf data-type record [--memory] [<perf record's options>] [--] [<command>]",
		NULL
	};
	size_t count = copy_options(NULL, 1, record_options);
	struct option *options = tf_allocated(calloc(count + 1, sizeof(*options)));
	int err;

	options[0] = (struct option)OPT_BOOLEAN(0, "memory", &for_memory, "Record memory by type");
	copy_options(options, 1, record_options);
	record_variant = (struct record_variant){ options, usage, set_up_record };

	err = cmd_record(argc, argv);
	free(preset.event_names);
	free(options);
	return err;
}

/* perf data-type report: the summary is a page of the TUI, or the same rows on standard output. */

#define MOST_ROWS	6
#define MOST_FINDINGS	3
#define LEAST_PERCENT	0.1
/* A row with less than this part of the first is left out. */
#define WIDEST_RATIO	50
#define NR_COLUMNS	6
#define WIDEST_CELL	60
/* To find an allocation takes a search of the code, which is slow in a large program. */
#define SEARCH_PERCENT	5

struct summary {
	struct type_report *report;
	struct type_page *page;
	struct tf_arena *arena;
	/* Of the table; the first row is its heading. */
	const char *cells[1 + MOST_ROWS][NR_COLUMNS];
	const struct sampled_type *types[1 + MOST_ROWS];
	size_t nr_rows;
	/* What to look at next. */
	const struct sampled_type *next;
};

/* Enter opens the @type that a line is about. */
static void say(struct summary *summary, const struct sampled_type *type, const char *text)
{
	type_page__add_wrapped(summary->page, text, (void *)type);
}

static void say_what_was_recorded(struct summary *summary, struct evsel *measure)
{
	struct perf_session *session = summary->report->profile->session;
	const struct perf_env *env = &session->header.env;
	struct tf_arena *arena = summary->arena;
	const char *workload = printable(session->data->path);
	int first = recording__first_argument(session);
	u64 nr_all = 0, nr_typed = 0, nr_unknown = 0;
	struct evsel *evsel;

	for (int i = first; first && i < env->nr_cmdline; i++)
		workload = view_text(arena, "%s%s%s", i > first ? workload : "",
				     i > first ? " " : "", env->cmdline_argv[i]);
	evlist__for_each_entry(session->evlist, evsel) {
		const struct type_totals *totals = type_profile__totals(evsel);

		if (evsel__measure(evsel) != measure)
			continue;
		nr_all += totals->all.nr_samples;
		nr_typed += totals->outcomes[TF_CLASS_TYPED].nr_samples;
		for (u8 outcome = 0; outcome < TYPE_NR_OUTCOMES; outcome++) {
			const struct type_site site = { .outcome = outcome };

			if (type_site__lacks_type(&site))
				nr_unknown += totals->outcomes[outcome].nr_samples;
		}
	}
	say(summary, NULL,
	    view_text(arena, "%.*s%s: %" PRIu64 " sample%s of %s in %.1f s", WIDEST_CELL, workload,
		      strlen(workload) > WIDEST_CELL ? "..." : "", nr_all, plural(nr_all),
		      measure__name(measure, arena),
		      recording__duration(session) / (double)NSEC_PER_SEC));
	if (!evsel__bytes_per_period(measure))
		say(summary, NULL,
		    view_text(arena, "%.0f%% of them are on data with a type, and %.0f%% lack one; the rest touch no data structure.",
			      percent_of(nr_typed, nr_all), percent_of(nr_unknown, nr_all)));
	say(summary, NULL, "");
}

/* The cells follow, up to a NULL. */
static void add_row(struct summary *summary, const struct sampled_type *type, ...)
{
	char cell[WIDEST_CELL + 1];
	va_list cells;

	va_start(cells, type);
	for (int i = 0; i < NR_COLUMNS; i++) {
		const char *text = va_arg(cells, const char *);

		if (!text)
			break;
		scnprintf_shortened(cell, sizeof(cell), text);
		summary->cells[summary->nr_rows][i] = view_text(summary->arena, "%s", cell);
	}
	va_end(cells);
	summary->types[summary->nr_rows++] = type;
	summary->next = summary->next ?: type;
}

static void say_table(struct summary *summary)
{
	int widths[NR_COLUMNS] = {};

	for (size_t row = 0; row < summary->nr_rows; row++) {
		for (int i = 0; i + 1 < NR_COLUMNS && summary->cells[row][i + 1]; i++)
			widths[i] = max_t(int, widths[i], strlen(summary->cells[row][i]));
	}
	for (size_t row = 0; row < summary->nr_rows; row++) {
		const char *text = view_text(summary->arena, "%6s", summary->cells[row][0]);

		for (int i = 1; i < NR_COLUMNS && summary->cells[row][i]; i++)
			text = view_text(summary->arena, "%s  %-*s", text, widths[i],
					 summary->cells[row][i]);
		type_page__add(summary->page, text, atof(text), (void *)summary->types[row]);
	}
	say(summary, NULL, "");
}

/* Data that stays in the cache waits too, if other CPUs take it away. */
static const char *line_that_waits(const struct data_structure *structure,
				   const struct type_sharing *sharing, struct tf_arena *arena)
{
	const struct diagnosis *diagnosis = &structure->diagnosis;
	struct source_lines lines;

	if (diagnosis->verdict == STALL_WAITS)
		return source_line__of_site(diagnosis->stalls->site, arena).place;
	if (type_sharing__summary(sharing, structure->type, arena).verdict != SHARING_FOUND)
		return diagnosis->verdict == STALL_UNKNOWN ? "cannot tell" : "does not wait";

	source_lines__init(&lines, diagnosis->sites, arena);
	return lines.count ? lines.lines->place : "";
}

static void say_structures(struct summary *summary, const struct type_sharing *sharing)
{
	struct tf_arena *arena = summary->arena;
	struct data_structures list = type_report__data_structures(summary->report, LEAST_PERCENT);

	if (!list.count) {
		say(summary, NULL, "No data structure has samples enough to be shown.");
		say(summary, NULL, "");
		return;
	}

	add_row(summary, NULL, "Share", "Data structure", "Pattern", "Working set", "Waits at",
		"Allocated at", NULL);
	for (size_t i = 0; i < min_t(size_t, list.count, MOST_ROWS); i++) {
		const struct data_structure *structure = &list.all[i];
		const struct diagnosis *diagnosis = &structure->diagnosis;
		const char *waits = line_that_waits(structure, sharing, arena);
		struct source_lines allocating = {};

		if (diagnosis->percent * WIDEST_RATIO < list.all->diagnosis.percent)
			break;
		if (diagnosis->percent >= SEARCH_PERCENT)
			site_span__allocating_lines(diagnosis->sites, &allocating, arena);
		add_row(summary, structure->type, view_text(arena, "%.1f%%", diagnosis->percent),
			structure->owner ? data_structure__name(structure, arena) :
					   structure->type->title,
			diagnosis->pattern ? tf_pattern_kind__name(diagnosis->pattern->own.kind) :
					     "-",
			diagnosis->working_set.bytes ?
				working_set__size(&diagnosis->working_set, arena) :
				"-",
			*waits ? waits : "-",
			allocating.count ? allocating.lines->text :
			diagnosis->percent < SEARCH_PERCENT ? "(report the type)" : "-", NULL);
	}
	say_table(summary);
}

static void say_memory(struct summary *summary, struct evsel *measure)
{
	struct tf_arena *arena = summary->arena;
	struct type_memory *rows, *row;
	size_t count = measure__memory(measure, &rows, arena);
	char bytes[32];

	add_row(summary, NULL, "Share", "Memory", "Type", "Most of it is", NULL);
	for (row = rows; row != rows + min_t(size_t, count, MOST_ROWS); row++) {
		const struct sampled_allocation *most = row->most;
		const char *place = source_line__at(most->flow, most->call.call, NULL, arena).place;
		const char *how = most->kind == ALLOCATION_TOUCHES ? "first touched" : "allocated";

		if (row->percent < LEAST_PERCENT)
			break;
		scnprintf_bytes(bytes, sizeof(bytes), row->bytes);
		add_row(summary, NULL, view_text(arena, "%.1f%%", row->percent), bytes,
			type_title(arena, most->name),
			*place ? view_text(arena, "%s at %s", how, place) : "-", NULL);
	}
	say_table(summary);
}

static void say_sharing(struct summary *summary, const struct type_sharing *sharing)
{
	struct sharing_summary verdict = type_sharing__summary(sharing, /*type=*/NULL,
							       summary->arena);
	const struct sharing_finding *worst = sharing->nr_findings ? *sharing->findings : NULL;
	const struct sharing_side *sides = worst ? worst->sides : NULL;
	bool has_two = worst && (sides[1].store || sides[1].load);

	say(summary, NULL, view_text(summary->arena, "Sharing: %s. %s",
				     sharing_verdict__name(verdict.verdict), verdict.reason));
	if (worst && !worst->negligible)
		say(summary, sides->site->type,
		    view_text(summary->arena, "%5.1f%%  %s%s sharing: %s%s%s%s, in %s",
			      worst->percent, worst->certain ? "" : "possible ",
			      worst->is_false ? "false" : "true",
			      worst->is_false && !has_two ? "neighbouring instances of " : "",
			      sides[0].name, has_two ? " and " : "", has_two ? sides[1].name : "",
			      sharing_finding__types(worst, summary->arena)));
	say(summary, NULL, "");
}

static void say_findings(struct summary *summary, const struct advice_report *advice)
{
	size_t shown = min_t(size_t, advice->nr_findings, MOST_FINDINGS);

	say(summary, NULL,
	    shown ? "Findings, with the share of the profile that each can save at most:" :
		    "Findings: none.");
	for (size_t i = 0; i < shown; i++) {
		const struct advice_finding *finding = advice->findings[i];
		const struct sampled_type *type = finding->advice ? finding->advice->type :
			type_profile__find_type(summary->report->profile, finding->type);

		say(summary, type, advice_finding__headline(finding, summary->arena));
		summary->next = !i && type ? type : summary->next;
	}
	if (shown < advice->nr_findings)
		say(summary, NULL,
		    view_text(summary->arena, "        and %zu more; --type-advice shows all",
			      advice->nr_findings - shown));
	say(summary, NULL, "");
}

static void say_what_is_next(struct summary *summary, bool is_memory)
{
	const char *path = summary->report->profile->session->data->path;
	const char *input = strcmp(path, "perf.data") ? view_text(summary->arena, " -i %s", path) :
							"";
	const char *name = summary->next ? summary->next->name : NULL;

	if (use_browser > 0 || !strcmp(path, "-"))
		return;
	/* A template goes by its name without the arguments too. */
	if (is_memory)
		say(summary, NULL, view_text(summary->arena, "Next: %s report%s -s typealloc",
					     program_invocation_short_name, input));
	else if (name)
		say(summary, summary->next,
		    view_text(summary->arena, "Next: %s data-type report%s '%.*s'",
			      program_invocation_short_name, input,
			      (int)strcspn(name, summary->next->title == name ? "'" : "<'"), name));
}

static int fill_summary(struct type_page *page, struct type_report *report)
{
	struct summary summary = { .report = report, .page = page, .arena = &page->texts };
	struct evsel *measure = evlist__main_measure(report->profile->session->evlist);
	const struct advice_report *advice;
	const struct type_sharing *sharing;

	say_what_was_recorded(&summary, measure);
	if (report->name || !measure__total(measure).nr_samples)
		return 0;
	if (evsel__bytes_per_period(measure)) {
		say_memory(&summary, measure);
		say_what_is_next(&summary, /*is_memory=*/true);
		return 0;
	}

	sharing = type_profile__sharing(report->profile);
	advice = type_report__advice(report);
	if (IS_ERR(advice))
		return PTR_ERR(advice);
	say_structures(&summary, sharing);
	say_sharing(&summary, sharing);
	say_findings(&summary, advice);
	say_what_is_next(&summary, /*is_memory=*/false);
	return 0;
}

#ifdef HAVE_SLANG_SUPPORT
static int update_summary(struct type_page *page, int key)
{
	struct type_page other = { .evsel = page->evsel };
	const struct type_view_key *view_key = find_view_key(key);

	if (!key) {
		page->title = "Summary";
		page->help = "ENTER         Show the layout of the type in this row\n";
		return fill_summary(page, page->state);
	}

	other.type = page->rows[page->cursor].data;
	if (other.type && (view_key || key == K_ENTER || key == K_RIGHT))
		type_page__browse_type(&other, view_key ? key : 'L');
	else if (view_key && !view_key->stays)
		type_page__browse(&other, view_key->update);
	return 0;
}
#endif

static int show_summary(struct type_report *report)
{
	struct type_page page = {
		.evsel = evlist__main_measure(report->profile->session->evlist),
		.width = INT_MAX,
		.state = report,
	};
	const char *details[5] = { "report", "--type-layout", "--type-sharing", "--type-advice",
				   NULL };
	int err;

#ifdef HAVE_SLANG_SUPPORT
	if (use_browser == 1) {
		type_browser__open_with('L');
		if (report->name)
			type_views__list(page.evsel, report->min_percent);
		else
			type_page__browse(&page, update_summary);
		return 0;
	}
#endif
	err = fill_summary(&page, report);
	for (size_t i = 0; !err && i < page.nr_rows; i++)
		puts(page.rows[i].text);
	tf_arena__exit(&page.texts);
	tf_arena__exit(&page.arena);

	/* The views come after this one. */
	if (report->name)
		parse_options(ARRAY_SIZE(details) - 1, details, type_views__options(NULL), NULL,
			      /*flags=*/0);
	return err;
}

static int set_up_summary(struct type_request *request)
{
	struct evsel *evsel;

	diagnosis__want();
	/* A pipe has not told of its events yet. */
	if (perf_data__is_pipe(request->session->data))
		type_analysis__want(&type_allocations);
	evlist__for_each_entry(request->session->evlist, evsel) {
		if (evsel__is_page_fault(evsel) || evsel__traces_allocations(evsel))
			type_analysis__want(&type_allocations);
	}
	return 0;
}

static const struct type_view summary_view = { .setup = set_up_summary, .show = show_summary };

int cmd_data_type(int argc, const char **argv)
{
	static const char * const subcommands[] = { "record", "report", NULL };
	const char *usage[2] = { "perf data-type {record|report} [<options>]", NULL };
	const struct option options[] = { OPT_END() };

	argc = parse_options_subcommand(argc, argv, options, subcommands, usage,
					PARSE_OPT_STOP_AT_NON_OPTION);
	if (argc && strlen(argv[0]) > 2 && strstarts("record", argv[0]))
		return data_type__record(argc, argv);
	if (!argc || strlen(argv[0]) <= 2 || !strstarts("report", argv[0]))
		usage_with_options(usage, options);

	default_type_view = &summary_view;
	return cmd_report(argc, argv);
}
