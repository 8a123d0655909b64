// SPDX-License-Identifier: GPL-2.0
/* Who wrote and who read each member of a type, cache line by cache line. */
#include <errno.h>
#include <inttypes.h>
#include <linux/kernel.h>
#include <string.h>

#include "util/type-views/common/members.h"
#include "table.h"
#include "words.h"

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
	const struct type_site *const *a = left, *const *b = right;

	return compare_values(member_start(&(*a)->answer), member_start(&(*b)->answer)) ?:
	       compare_names(&(*a)->answer, &(*b)->answer);
}

static void print_member(const struct type_site **sites, size_t count, FILE *out,
			 struct tf_arena *arena)
{
	struct accessor_set writers = {}, readers = {};
	u64 nr_samples = 0;

	for (size_t i = 0; i < count; i++) {
		accessor_set__merge(type_site__is_store(sites[i]) ? &writers : &readers,
				    &type_site__sharing(sites[i])->accessors);
		nr_samples += sites[i]->count.nr_samples;
	}
	fprintf(out, "  %9" PRIu64 "  %-24s  %s\n", nr_samples, type_site__data_name(*sites, arena),
		describe_accessors(&writers, &readers, arena));
}

void sampled_type__fprintf_users(const struct sampled_type *type, FILE *out, struct tf_arena *arena)
{
	struct site_span span = site_span__of_type(type, /*dso=*/NULL, arena);
	u32 line_size = type->profile->cacheline_size;
	u64 skew = sampled_type__lineage(sampled_type__family(type))->start, line_end = 0;

	sort_array(span.sites, span.nr_sites, by_data);
	fprintf(out, "%s\n", sampled_type__title(type, "Sharing of", arena));
	for (size_t first = 0, end; first < span.nr_sites; first = end) {
		u64 offset = member_start(&span.sites[first]->answer);
		u64 line = (offset + skew) / line_size;

		/* Scalars of one type are separate variables, and have no line in common. */
		if (offset >= line_end && tf_type__is_aggregate(type->type)) {
			line_end = (line + 1) * line_size - skew;
			fprintf(out, "  cache line %" PRIu64 " (bytes %" PRIu64 "-%" PRIu64 "):\n",
				line, line ? line_end - line_size : 0,
				min(line_end, max(type->type->size, offset + 1)) - 1);
		}
		end = first + 1;
		while (end < span.nr_sites && !by_data(&span.sites[first], &span.sites[end]))
			end++;
		print_member(&span.sites[first], end - first, out, arena);
	}
	fputc('\n', out);
}
