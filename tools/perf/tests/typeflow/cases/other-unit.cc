// SPDX-License-Identifier: GPL-2.0
#include "classes.h"

void Remote::key_function() {}
