// SPDX-License-Identifier: GPL-2.0
/* --type-sharing: who uses each cache line of a type, and then one line for each finding. */
#include <errno.h>
#include <inttypes.h>
#include <linux/kernel.h>
#include <string.h>

#include "util/debug.h"
#include "util/dso.h"
#include "util/type-views/common/population.h"
#include "sharing.h"

#define FINDINGS_SHOWN	12

bool sharing_finding__concerns(const struct sharing_finding *finding,
			       const struct sampled_type *type)
{
	return finding->sides[0].site->type == type || finding->sides[1].site->type == type;
}

static const char *describe_side(const struct sharing_finding *finding, int index,
				 struct tf_arena *arena)
{
	const struct sharing_side *side = &finding->sides[index];
	const struct sampled_type *type = side->site->type;
	const char *owner = "";

	if (type != finding->sides[!index].site->type && tf_type__is_aggregate(type->type))
		owner = view_text(arena, " of %s", type->name);
	return view_text(arena, "%s%s (%s)", side->name, owner,
			 describe_accessors(&side->writers, &side->readers, arena));
}

static const char *describe_lines(const struct sharing_finding *finding, struct tf_arena *arena)
{
	if (!finding->certain) {
		return view_text(arena, "cache line %" PRIu64,
				 finding->line / type_profile__cacheline_size());
	}
	if (finding->nr_lines == 1)
		return view_text(arena, "the cache line at %#" PRIx64, finding->line);
	return view_text(arena, "%" PRIu64 " cache lines from %#" PRIx64 " on", finding->nr_lines,
			 finding->line);
}

const char *sharing_finding__text(const struct sharing_finding *finding, struct tf_arena *arena)
{
	const struct sharing_side *second = &finding->sides[1];
	u64 nr_samples = finding->sides[0].nr_samples + second->nr_samples;
	const char *members = describe_side(finding, 0, arena), *hitm = "";

	if (second->writers.count || second->readers.count)
		members = view_text(arena, "%s and %s", members, describe_side(finding, 1, arena));
	else if (finding->is_false)
		members = view_text(arena, "neighbouring instances of %s", members);
	if (finding->nr_hitm)
		hitm = view_text(arena, ", %" PRIu64 " HITM", finding->nr_hitm);

	return view_text(arena, "%s%s: %s in %s, %" PRIu64 " sample%s%s",
			 finding->certain ? "" : "possible ",
			 finding->is_false ? "false sharing" : "true sharing", members,
			 describe_lines(finding, arena), nr_samples, plural(nr_samples), hitm);
}

static const char *global_name(const struct tf_answer *answer)
{
	return answer->storage == TF_STORAGE_GLOBAL && answer->variable ? answer->variable : "";
}

static int compare_names(const struct tf_answer *a, const struct tf_answer *b)
{
	return strcmp(a->path->text, b->path->text) ?: strcmp(global_name(a), global_name(b));
}

/* An access to a part of a member counts as one to its start. */
static u64 member_start(const struct tf_answer *answer)
{
	u64 offset = 0;

	for (u32 i = 0; i < answer->path->depth; i++)
		offset += answer->path->members[i]->offset;
	return offset;
}

static int by_data(const void *left, const void *right)
{
	const struct tf_answer *a = &((const struct data_access *)left)->site->answer;
	const struct tf_answer *b = &((const struct data_access *)right)->site->answer;

	return compare_values(member_start(a), member_start(b)) ?: compare_names(a, b);
}

/* Where in a line the type starts.  That of a global is known even without addresses. */
static u64 find_skew(const struct sampled_type *type, const struct access_list *list, u32 line_size)
{
	bool found = false;
	u64 skew = 0;

	if (type->placement.nr_located)
		return sampled_type__start(type);

	for (size_t i = 0; i < list->count; i++) {
		const struct data_access *access = &list->accesses[i];
		u64 own = (access->address - access->site->answer.offset) % line_size;

		if (!access->located)
			continue;
		if (found && own != skew)
			return 0;
		found = true;
		skew = own;
	}
	return skew;
}

static void print_member(const struct data_access *accesses, size_t count, FILE *out,
			 struct tf_arena *arena)
{
	struct accessor_set writers = {}, readers = {};
	u64 nr_samples = 0;

	for (size_t i = 0; i < count; i++) {
		accessor_set__add(type_site__is_store(accesses[i].site) ? &writers : &readers,
				  accesses[i].accessor);
		nr_samples += accesses[i].nr_samples;
	}
	fprintf(out, "  %9" PRIu64 "  %-24s  %s\n", nr_samples,
		type_site__data_name(accesses->site, arena),
		describe_accessors(&writers, &readers, arena));
}

static void print_lines(const struct sampled_type *type, const struct access_list *list,
			FILE *out, struct tf_arena *arena)
{
	u32 line_size = type_profile__cacheline_size();
	u64 skew = find_skew(type, list, line_size), line_end = 0;
	const struct data_access *accesses = list->accesses;
	size_t end;

	for (size_t first = 0; first < list->count; first = end) {
		u64 offset = member_start(&accesses[first].site->answer);
		u64 line = (offset + skew) / line_size;

		/* Scalars of one type are separate variables, and have no line in common. */
		if (offset >= line_end && tf_type__is_aggregate(type->type)) {
			line_end = (line + 1) * line_size - skew;
			fprintf(out, "  cache line %" PRIu64 " (bytes %" PRIu64 "-%" PRIu64 "):\n",
				line, line ? line_end - line_size : 0,
				min(line_end, max(type->type->size, offset + 1)) - 1);
		}
		end = first + 1;
		while (end < list->count && !by_data(&accesses[first], &accesses[end]))
			end++;
		print_member(&accesses[first], end - first, out, arena);
	}
}

static void print_findings(const struct type_sharing *sharing, const struct sampled_type *type,
			   bool all, FILE *out, struct tf_arena *arena)
{
	size_t count = 0, shown = 0;

	for (size_t i = 0; i < sharing->nr_findings; i++) {
		const struct sharing_finding *finding = sharing->findings[i];

		if (!sharing_finding__concerns(finding, type))
			continue;
		count++;
		if (verbose > 0 || (shown < FINDINGS_SHOWN && (all || !finding->negligible))) {
			fprintf(out, "  %s\n      %.1f%% of the profile\n",
				sharing_finding__text(finding, arena), finding->percent);
			shown++;
		}
	}
	if (!count)
		fputs("  No thread was seen to write a line while another used it.\n", out);
	else if (!shown)
		fprintf(out, "  Nothing but %zu faint finding%s; -v shows all.\n", count,
			plural(count));
	else if (shown < count)
		fprintf(out, "  ... and %zu lesser; -v shows all.\n", count - shown);
}

static bool is_worth_showing(const struct type_sharing *sharing, const struct sampled_type *type,
			     const struct access_list *list)
{
	for (size_t i = 0; i < sharing->nr_findings; i++) {
		if (sharing_finding__concerns(sharing->findings[i], type) &&
		    (!sharing->findings[i]->negligible || verbose > 0))
			return true;
	}
	if (!tf_type__is_aggregate(type->type) ||
	    (type->count.nr_samples < sharing->least_samples && verbose <= 0))
		return false;

	for (size_t i = 1; i < list->count; i++) {
		if (list->accesses[i].accessor != list->accesses[0].accessor)
			return true;
	}
	return false;
}

int type_sharing__fprintf(const struct type_sharing *sharing, const struct sampled_type *type,
			  bool always, FILE *out, struct tf_arena *arena)
{
	struct access_list list = {};

	if (access_list__add(&list, type, arena))
		return -ENOMEM;
	if (!always && !is_worth_showing(sharing, type, &list))
		return 0;

	sort_array(list.accesses, list.count, by_data);
	fprintf(out, "%s\n", sampled_type__title(type, "Sharing of", arena));
	print_lines(type, &list, out, arena);
	print_findings(sharing, type, always, out, arena);
	fputc('\n', out);
	return arena->exhausted ? -ENOMEM : 1;
}

void type_sharing__fprintf_limits(const struct type_sharing *sharing, FILE *out)
{
	for (size_t i = 0; i < sharing->nr_findings; i++) {
		const struct sharing_finding *finding = sharing->findings[i];

		if (finding->certain)
			continue;
		fprintf(out, "To settle what is only possible, record the registers too: perf record %s\n",
			dso__kernel(finding->sides[0].site->dso->dso) ? "-I" : "--user-regs");
		break;
	}
	if (type_lines__are_partial())
		fprintf(out, "Over %d cache lines had samples; only the hottest were kept.\n",
			TYPE_MAX_LINES);
}
