/* SPDX-License-Identifier: GPL-2.0 */
/* What nearly every file of the engine and of its users needs. */
#ifndef __PERF_TYPEFLOW_BASE_BASE_H
#define __PERF_TYPEFLOW_BASE_BASE_H

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "arena.h"
#include "budget.h"
#include "log.h"
#include "sort.h"
#include "table.h"

#endif /* __PERF_TYPEFLOW_BASE_BASE_H */
