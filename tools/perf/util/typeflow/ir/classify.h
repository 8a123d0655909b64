/* SPDX-License-Identifier: GPL-2.0 */
/* How a calling convention passes a value of some type. */
#ifndef __PERF_TYPEFLOW_IR_CLASSIFY_H
#define __PERF_TYPEFLOW_IR_CLASSIFY_H

#include "typeflow/arch/arch.h"
#include "typeflow/arch/passing.h"
#include "typeflow/types/types.h"

struct tf_passing tf_abi__classify(const struct tf_abi *abi, const struct tf_type *type,
				   bool is_result);

#endif /* __PERF_TYPEFLOW_IR_CLASSIFY_H */
