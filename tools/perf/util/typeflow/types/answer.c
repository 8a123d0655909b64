// SPDX-License-Identifier: GPL-2.0
/* The words for the parts of an answer. */
#include "typeflow/api/answer.h"

const char * const tf_class_names[TF_NR_CLASSES] = {
	[TF_CLASS_UNKNOWN]		= "(unknown)",
	[TF_CLASS_NO_ACCESS]		= "(no memory access)",
	[TF_CLASS_STACK_OPERATION]	= "(stack operation)",
	[TF_CLASS_STACK_CANARY]		= "(stack canary)",
	[TF_CLASS_CONSTANT]		= "(constant)",
	[TF_CLASS_GOT]			= "(GOT)",
	[TF_CLASS_JUMP_TABLE]		= "(jump table)",
	[TF_CLASS_PATCHED_CODE]		= "(patched code)",
	[TF_CLASS_INTERRUPTS_OFF]	= "(interrupts off)",
	[TF_CLASS_IDLE]			= "(idle)",
	[TF_CLASS_ASSEMBLY]		= "(assembly)",
	[TF_CLASS_NO_DEBUG_INFO]	= "(no debug info)",
};

const char * const tf_evidence_names[TF_NR_EVIDENCE] = {
	[TF_EVIDENCE_LOCATION]	= "a variable's location",
	[TF_EVIDENCE_GLOBAL]	= "a global's address",
	[TF_EVIDENCE_FORWARD]	= "forward flow",
	[TF_EVIDENCE_BACKWARD]	= "backward flow",
	[TF_EVIDENCE_SCOPE]	= "the only type in scope that fits",
	[TF_EVIDENCE_UNIT]	= "other uses in the compile unit",
};

const char * const tf_reason_names[TF_NR_REASONS] = {
	[TF_REASON_NONE]		= "none",
	[TF_REASON_NO_VARIABLE]		= "nothing describes the pointer",
	[TF_REASON_UNTYPED_MEMBER]	= "pointer loaded from a void* or an integer",
	[TF_REASON_UNION]		= "pointer loaded from an unknown arm of a union",
	[TF_REASON_UNTYPED_RESULT]	= "pointer returned without a type",
	[TF_REASON_COMPUTED]		= "pointer computed in a way that is not followed",
	[TF_REASON_CONFLICT]		= "paths disagree about the pointer",
	[TF_REASON_MISFIT]		= "access does not fit the pointer's type",
	[TF_REASON_NO_GLOBAL]		= "no variable at the address",
	[TF_REASON_REFUSED]		= "code damaged, too large or not as in the file",
	[TF_REASON_TRAP_AFTER_JUMP]	= "breakpoint hit by a call, a return or a jump",
};

const struct tf_doubt_words tf_doubts[TF_NR_DOUBTS] = {
	[TF_DOUBT_OVERLAP]	= { "overlap", "several union arms or bit-fields fit" },
	[TF_DOUBT_CAST]		= { "cast", "the pointer may have been cast to another type" },
	[TF_DOUBT_GUESS]	= { "guess", "the pointer's type is a guess" },
	[TF_DOUBT_JOIN]		= { "join", "several instructions lead to the sample" },
	[TF_DOUBT_LATE]		= { "late", "the hardware took the sample late" },
	[TF_DOUBT_FOLDED]	= { "folded", "functions with other types share this code" },
	[TF_DOUBT_LIMIT]	= { "limit", "a limit cut the analysis short" },
	[TF_DOUBT_DEBUG_INFO]	= { "debug_info", "the debug info says too little" },
};
