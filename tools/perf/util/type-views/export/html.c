// SPDX-License-Identifier: GPL-2.0
/*
 * --data-type-html: the files in page/, and among them the JSON export.  The
 * scripts draw only what is being looked at.  Names never become markup.
 */
#include "export.h"

/* The path is from tools/perf, where the compiler runs. */
#define PART(name) ".incbin \"util/type-views/export/page/" name "\"\n"
#define EMBED(symbol, parts) \
	asm(".pushsection .rodata\n" #symbol ":\n" parts ".byte 0\n.popsection")

EMBED(page_head, PART("head.html") PART("style.css") PART("body.html"));
EMBED(page_script, PART("common.js") PART("model.js") PART("heat-map.js") PART("findings.js")
		   PART("type.js") PART("owner.js") PART("overview.js") PART("list.js")
		   PART("route.js"));

int type_report__write_html(FILE *out, void *report)
{
	fprintf(out, "%s<script id=\"profile\" type=\"application/json\">\n", page_head);
	type_report__write_json(report, out, /*in_html=*/true);
	fprintf(out, "</script>\n<script>\n%s</script>\n</body>\n</html>\n", page_script);
	return 0;
}
