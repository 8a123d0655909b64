/* SPDX-License-Identifier: GPL-2.0 */
/* What the views that work something out for a whole report have in common. */
#ifndef __PERF_TYPE_VIEWS_COMMON_REPORT_H
#define __PERF_TYPE_VIEWS_COMMON_REPORT_H

#include "view.h"

/* These return 0, or a negative error after a message. */
typedef int (*type_result_maker_t)(struct type_report *report, void *result);
typedef int (*type_printer_t)(struct type_report *report, FILE *out);

/* What @make works out, in @size zeroed bytes, once for each report.  Return: it, or an ERR_PTR. */
void *type_report__result(struct type_report *report, type_result_maker_t make, size_t size);

/* Fills @page with what @print says of @type, or of all types if that is NULL. */
int type_page__print(struct type_page *page, const char *title, struct sampled_type *type,
		     type_printer_t print);

/* Adds a line of text, in as many rows as the screen needs. */
void type_page__add_wrapped(struct type_page *page, const char *line, void *data);

#endif /* __PERF_TYPE_VIEWS_COMMON_REPORT_H */
