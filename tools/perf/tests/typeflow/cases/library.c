// SPDX-License-Identifier: GPL-2.0
/* A shared library's data, which globals.c reaches through the GOT or a copy relocation. */
#include "cases.h"

struct config imported;
__thread struct config thread_imported;
