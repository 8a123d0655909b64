// SPDX-License-Identifier: GPL-2.0
/* --type-sharing, on standard output and as a page of the TUI. */
#include <errno.h>
#include <linux/err.h>

#include "util/type-profile/globals.h"
#include "util/type-views/common/report.h"
#include "sharing.h"

static bool is_asked;

static int make(struct type_report *report, void *sharing)
{
	return type_profile__link_globals() ?: type_sharing__init(sharing, &report->arena);
}

const struct type_sharing *type_report__sharing(struct type_report *report)
{
	return type_report__result(report, make, sizeof(struct type_sharing));
}

static int print(struct type_report *report, FILE *out)
{
	const struct type_sharing *sharing = type_report__sharing(report);
	struct tf_arena arena = {};
	size_t nr_unshared = 0;
	int result = 0;

	if (IS_ERR(sharing))
		return PTR_ERR(sharing);

	for (size_t i = 0; result >= 0 && i < report->ranking.nr_types; i++) {
		tf_arena__reset(&arena);
		result = type_sharing__fprintf(sharing, report->ranking.types[i], report->name, out,
					       &arena);
		nr_unshared += !result;
	}
	tf_arena__exit(&arena);

	type_sharing__fprintf_limits(sharing, out);
	if (nr_unshared)
		fprintf(out, "Not shown, as only one thread or CPU used each, or little points to contention: %zu type%s.\n",
			nr_unshared, plural(nr_unshared));
	return result < 0 ? result : 0;
}

static int setup(struct type_request *request)
{
	if (is_asked || request->may_browse)
		type_views__keep_details();
	request->prints |= is_asked;
	request->needs_stdio |= is_asked;
	return 0;
}

static int show(struct type_report *report)
{
	return is_asked ? print(report, stdout) : 0;
}

static int update_page(struct type_page *page, int key)
{
	return key ? 0 : type_page__print(page, "Sharing", page->type, print);
}

const struct type_view sharing_view = {
	.options = (const struct option[]){
		OPT_BOOLEAN(0, "type-sharing", &is_asked,
			    "Show false and true sharing of the cache lines of data types"),
		OPT_END()
	},
	.setup = setup,
	.show = show,
	.keys = (const struct type_view_key[]){
		{ 'S', "Show which threads share its cache lines", update_page, .stays = false },
		{},
	},
};
