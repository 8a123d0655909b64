/* SPDX-License-Identifier: GPL-2.0 */
/* A line on the terminal while the analysis of data types takes long. */
#ifndef __PERF_ANNOTATE_PROGRESS_H
#define __PERF_ANNOTATE_PROGRESS_H

/* Counts one more instruction, and shows the count if it is time to. */
void type_progress__step(void);
/* Takes the line away, so that something else can be printed. */
void type_progress__hide(void);
/* No line from now on: for a command that prints as it goes. */
void type_progress__disable(void);

#endif /* __PERF_ANNOTATE_PROGRESS_H */
