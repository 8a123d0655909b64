/* SPDX-License-Identifier: GPL-2.0 */
/* One function's instructions, lifted, in address order. */
#ifndef __PERF_TYPEFLOW_IR_CODE_H
#define __PERF_TYPEFLOW_IR_CODE_H

#include "typeflow/types/debuginfo.h"

/* No instruction, or no block. */
#define TF_NOWHERE ((u32)-1)

/* A struct tf_insn, packed, with what its surroundings add. */
struct tf_instr {
	u64 address;			/* of its first byte */
	u64 target;			/* as in struct tf_insn, but past any PLT stub */
	const struct tf_uop *uops;	/* its effects */
	u32 clobbered;	/* for a call, a bit for each register that does not survive it */
	u8 nr_uops;			/* how many @uops there are */
	u8 length;			/* in bytes */
	u8 flow;	/* an enum tf_flow; a call that never returns is still a call */
	u8 via;				/* as in struct tf_insn */
	u8 flags;			/* enum tf_insn_flag bits */
	bool patched;			/* the kernel may have replaced it */
	/* It is a direct jump or branch within the function; set by tf_cfg__build(). */
	bool stays;
	bool reads_jump_table;		/* set by tf_jump_tables__find() */
};

#define tf_instr__for_each_uop(instr, uop) \
	for (const struct tf_uop *uop = (instr)->uops; uop < (instr)->uops + (instr)->nr_uops;	\
	     uop++)

/* A bit for each register that @uop writes. */
static inline u64 tf_uop__written(const struct tf_uop *uop)
{
	return uop->op == TF_OP_CLOBBER ? (u64)uop->disp : 1ULL << uop->dst;
}

/* @arena holds all that is derived from it.  @info may be NULL. */
struct tf_code {
	struct tf_arena *arena;
	struct tf_image *image;
	struct tf_debuginfo *info;
	const struct tf_arch *arch;
	const struct tf_function *function;
	struct tf_instr *instrs;
	struct tf_side_entry *sides;
	struct tf_cfa_rule *cfa_rules;
	u64 first_byte;		/* of the largest range */
	u32 *from_byte;		/* tf_code__from(), for each byte of that */
	u32 nr_bytes;
	u32 nr_instrs;
	u32 nr_sides;
	u32 nr_cfa_rules;
	u32 nr_accesses;	/* loads and stores */
	bool untracked;		/* a variable has one location, which holds only for a while */
};

/*
 * Fills in the rest of @code from its first five members.
 * Return: 0, -E2BIG, or -EINVAL if the image has no such code.
 */
int tf_code__decode(struct tf_code *code);

/* The first instruction at or after @address; nr_instrs if there is none. */
static inline u32 tf_code__from(const struct tf_code *code, u64 address)
{
	if (address - code->first_byte < code->nr_bytes)
		return code->from_byte[address - code->first_byte];
	return tf_count_below(code->instrs, code->nr_instrs, sizeof(*code->instrs), address);
}

/* The instruction that starts at @address, or TF_NOWHERE. */
u32 tf_code__at(const struct tf_code *code, u64 address);

/* Whether the next instruction in the array is also the next in memory. */
static inline bool tf_code__continues(const struct tf_code *code, u32 index)
{
	const struct tf_instr *instr = &code->instrs[index];

	return index + 1 < code->nr_instrs && instr[1].address == instr->address + instr->length;
}

/* gcc may leave an inlined function nothing but an empty range: that holds its start. */
bool tf_scope__holds(const struct tf_scope *scope, u64 address);

/* The name of the symbol that starts at @address, or "". */
const char *tf_code__symbol_at(const struct tf_code *code, u64 address);

#endif /* __PERF_TYPEFLOW_IR_CODE_H */
