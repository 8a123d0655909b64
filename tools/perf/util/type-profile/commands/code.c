// SPDX-License-Identifier: GPL-2.0
/*
 * --code-with-type.  It is about what an instruction itself accesses, so no skid
 * applies, and nothing is added to the profile.
 */
#include "util/map_symbol.h"
#include "util/sort.h"
#include "util/type-profile/label.h"
#include "util/type-profile/analysis.h"
#include "code.h"

#define COMMENT "\t\t# data-type: "

static bool is_worth_a_comment(const struct tf_answer *answer)
{
	switch (answer->class) {
	case TF_CLASS_TYPED:
		return true;
	case TF_CLASS_STACK_OPERATION:
	case TF_CLASS_STACK_CANARY:
	case TF_CLASS_CONSTANT:
	case TF_CLASS_GOT:
	case TF_CLASS_JUMP_TABLE:
	case TF_CLASS_PATCHED_CODE:
		return verbose > 0;
	default:
		return false;
	}
}

static int tf_answer__scnprintf(const struct tf_answer *answer, char *buf, size_t size)
{
	struct sampled_type type = {};
	struct type_site site = { .type = &type, .answer = *answer };
	size_t length = scnprintf(buf, size, COMMENT);

	if (!answer->type)
		return length + scnprintf(buf + length, size - length, "%s",
					  tf_class_names[answer->class]);

	site.name = tf_type__name(answer->type);
	if (answer->path && *answer->path->text)
		return length + type_site__scnprintf(&site, TYPE_LABEL_OFFSET, buf + length,
						     size - length);

	/* A scalar has no "(no field)" here. */
	length += type_site__scnprintf(&site, TYPE_LABEL_TYPE, buf + length, (size - length) / 2);
	return length + scnprintf(buf + length, size - length, " +%#" PRIx64, answer->offset);
}

int map_symbol__scnprintf_type(struct map_symbol *ms, struct evsel *evsel, s64 offset, char *buf,
			       size_t size)
{
	struct tf_answer answer;
	struct typeflow *flow;
	u64 address;

	*buf = '\0';
	/* When perf top sorts by type, the engine belongs to the thread that takes the samples. */
	if (offset < 0 || (sort__mode == SORT_MODE__TOP && type_conf.enabled))
		return 0;
	if (type_conf__read())
		return -EINVAL;

	flow = type_profile__engine(perf_session__type_profile(evsel__session(evsel)), ms->map,
				    ms->sym->start + offset, &address);
	if (!flow)
		return 0;
	typeflow__lookup(flow, address, &answer);
	return is_worth_a_comment(&answer) ? tf_answer__scnprintf(&answer, buf, size) : 0;
}

void map_symbol__warn_of_types(struct map_symbol *ms, struct evsel *evsel)
{
	char comment[TYPE_LABEL_MAX];

	map_symbol__scnprintf_type(ms, evsel, 0, comment, sizeof(comment));
	/* In perf top the profile belongs to another thread, and type_profile__warn() does this. */
	if (evsel__type_profile(evsel) && (sort__mode != SORT_MODE__TOP || !type_conf.enabled))
		type_warnings__show(evsel__type_profile(evsel), /*last=*/false);
}
