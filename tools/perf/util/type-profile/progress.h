/* SPDX-License-Identifier: GPL-2.0 */
/* A line on the terminal while the analysis of data types takes long. */
#ifndef __PERF_TYPE_PROFILE_PROGRESS_H
#define __PERF_TYPE_PROFILE_PROGRESS_H

#include <stddef.h>

/* So many instructions are about to be analysed before the next sample is read. */
void type_progress__expect(size_t steps);
/* Counts more instructions, and shows the count if it is time to. */
void type_progress__step(size_t steps);
/* Takes the line away, so that something else can be printed. */
void type_progress__hide(void);

#endif /* __PERF_TYPE_PROFILE_PROGRESS_H */
