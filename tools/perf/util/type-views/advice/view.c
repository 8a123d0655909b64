// SPDX-License-Identifier: GPL-2.0
/* --type-advice, on standard output and as pages of the TUI. */
#include <linux/err.h>

#include "util/type-views/common/report.h"
#include "findings.h"

static bool is_asked;
static const char *pins, *unpins;

static int make(struct type_report *report, void *result)
{
	const struct type_sharing *sharing = type_profile__sharing(report->profile);
	struct advice_report *advice = result;

	advice->named = report->name;
	advice->pins = pins;
	advice->unpins = unpins;
	return advice_report__init(advice, report, sharing);
}

const struct advice_report *type_report__advice(struct type_report *report)
{
	return type_report__result(report, make, sizeof(struct advice_report));
}

static int print(struct type_report *report, FILE *out)
{
	const struct advice_report *advice = type_report__advice(report);

	if (IS_ERR(advice))
		return PTR_ERR(advice);
	if (report->ranking.nr_types)
		advice_report__fprintf(advice, out, &report->arena);
	advice_report__fprintf_types(advice, out, &report->arena);
	return 0;
}

static int setup(struct type_request *request)
{
	/* An export has the advice too. */
	is_asked |= (pins || unpins) && !request->writes;
	if (is_asked || request->may_browse) {
		diagnosis__want();
		type_analysis__want(&type_contention);
	}
	request->prints |= is_asked;
	request->needs_stdio |= is_asked;
	return 0;
}

static int show(struct type_report *report)
{
	return is_asked ? print(report, stdout) : 0;
}

static int update_advice(struct type_page *page, int key)
{
	return key ? 0 : type_page__print(page, "Advice", page->type, print);
}

static int update_findings(struct type_page *page, int key)
{
	return key ? 0 : type_page__print(page, "Findings", NULL, print);
}

const struct type_view advice_view = {
	.options = (const struct option[]){
		OPT_BOOLEAN(0, "type-advice", &is_asked,
			    "Rank the changes to data types that would save most"),
		OPT_STRING(0, "type-pin", &pins, "member[,member...]",
			   "Have the advice keep these members where they are"),
		OPT_STRING(0, "type-unpin", &unpins, "name[,name...]",
			   "Let the advice move these members, or any of these types'"),
		OPT_END()
	},
	.setup = setup,
	.show = show,
	.keys = (const struct type_view_key[]){
		{ 'A', "Show the advice for this type", update_advice, .stays = false },
		{ 'F', "Show the findings for all types, best first", update_findings,
		  .stays = false },
		{},
	},
};
