// SPDX-License-Identifier: GPL-2.0
/*
 * Compares the x86-64 lifter with Zydis: lengths, branch targets and each memory
 * operand's address, size and direction must agree, and the registers that we
 * write must include those that Zydis does.  It is a program of its own so that
 * perf does not link Zydis.
 *
 *	against-zydis FILE	every instruction in a file of raw code
 *	against-zydis		every opcode, with each prefix, width and kind of operand
 */
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <Zydis/Zydis.h>

#include "tests/typeflow-lifted.h"
#include "util/typeflow/arch/x86/x86.h"

#define ADDRESS 0x400000

struct theirs {
	ZydisDecodedInstruction insn;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

static ZydisDecoder decoder;
static unsigned long nr_compared, nr_unlisted, nr_different;

static u8 our_register(ZydisRegister reg)
{
	const char *name;

	if (reg == ZYDIS_REGISTER_RIP || reg == ZYDIS_REGISTER_EIP)
		return TF_REG_IMAGE;

	name = ZydisRegisterGetString(ZydisRegisterGetLargestEnclosing(decoder.machine_mode, reg));
	for (u8 i = 0; name && i < X86_NR_REGS; i++) {
		if (!strcmp(name, tf_arch_x86.reg_names[i]))
			return i;
	}
	return TF_REG_NONE;
}

static u64 written_registers(const struct tf_insn *ours)
{
	u64 regs = TF_REG_BIT(TF_REG_NONE) | TF_REG_BIT(TF_REG_IMAGE);

	for (const struct tf_uop *uop = ours->uops; uop < ours->uops + ours->nr_uops; uop++)
		regs |= uop->op == TF_OP_CLOBBER ? (u64)uop->disp : TF_REG_BIT(uop->dst);
	/* The engine itself moves the stack pointer when control leaves. */
	if (ours->flow >= TF_FLOW_CALL)
		regs |= TF_REG_BIT(X86_RSP);
	return regs;
}

static bool same_address(const struct tf_uop *uop, const struct theirs *theirs,
			 const ZydisDecodedOperandMem *mem)
{
	struct tf_sum sum = tf_sum__indexed(our_register(mem->base), our_register(mem->index),
					    mem->scale);
	u8 segment = mem->segment == ZYDIS_REGISTER_FS ? TF_REG_THREAD :
		     mem->segment == ZYDIS_REGISTER_GS ? TF_REG_PERCPU : TF_REG_NONE;

	if (mem->type == ZYDIS_MEMOP_TYPE_VSIB)
		sum = tf_sum__indexed(sum.base, X86_UNFOLLOWED, mem->scale);
	sum = tf_sum__fold(sum);
	sum.disp = mem->disp.value + (sum.base == TF_REG_IMAGE ? ADDRESS + theirs->insn.length : 0);
	return uop->base == sum.base && uop->index == sum.index && uop->scale == sum.scale &&
	       uop->disp == sum.disp && (uop->op == TF_OP_SET || uop->segment == segment);
}

/* Zydis gives a whole vector or cache line for these; we give the element or the byte. */
static bool size_is_a_convention(const struct tf_uop *uop, const struct theirs *theirs)
{
	return uop->flags & TF_UOP_PREFETCH ||
	       theirs->insn.meta.category == ZYDIS_CATEGORY_EXPAND ||
	       theirs->insn.meta.category == ZYDIS_CATEGORY_COMPRESS ||
	       theirs->insn.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR;
}

static const char *compare_access(const struct tf_insn *ours, const struct theirs *theirs,
				  const ZydisDecodedOperand *operand, enum tf_op op)
{
	for (const struct tf_uop *uop = ours->uops; uop < ours->uops + ours->nr_uops; uop++) {
		if (uop->op != op || uop->flags & TF_UOP_IMPLICIT ||
		    !same_address(uop, theirs, &operand->mem))
			continue;
		if (op != TF_OP_SET && uop->size * 8 != operand->size &&
		    !size_is_a_convention(uop, theirs))
			return "size";
		return NULL;
	}
	return "address or direction";
}

static int count_accesses(const struct tf_insn *ours)
{
	int count = 0;

	for (const struct tf_uop *uop = ours->uops; uop < ours->uops + ours->nr_uops; uop++) {
		if (uop->op == TF_OP_LOAD || uop->op == TF_OP_STORE)
			count += !(uop->flags & TF_UOP_IMPLICIT);
	}
	return count;
}

static bool is_access(const struct theirs *theirs, const ZydisDecodedOperand *operand)
{
	bool on_stack = operand->mem.base == ZYDIS_REGISTER_RSP ||
			operand->mem.base == ZYDIS_REGISTER_RBP;

	/* Hints and traps have an operand that they never touch. */
	if (theirs->insn.meta.category == ZYDIS_CATEGORY_WIDENOP ||
	    theirs->insn.meta.category == ZYDIS_CATEGORY_NOP ||
	    theirs->insn.mnemonic == ZYDIS_MNEMONIC_UD0 ||
	    theirs->insn.mnemonic == ZYDIS_MNEMONIC_UD1)
		return false;
	return operand->visibility != ZYDIS_OPERAND_VISIBILITY_HIDDEN || !on_stack;
}

static const char *compare_memory(const struct tf_insn *ours, const struct theirs *theirs)
{
	const char *fault = NULL;
	int count = 0;

	for (int i = 0; i < theirs->insn.operand_count && !fault; i++) {
		const ZydisDecodedOperand *operand = &theirs->operands[i];

		if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY || !is_access(theirs, operand))
			continue;
		if (theirs->insn.mnemonic == ZYDIS_MNEMONIC_LEA)
			fault = compare_access(ours, theirs, operand, TF_OP_SET);
		if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) {
			fault = compare_access(ours, theirs, operand, TF_OP_STORE);
			count++;
		}
		/* To Zydis a masked store, or one to part of a save area, also reads. */
		if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ && !fault &&
		    !(count && ours->uops[ours->nr_uops - 1].flags & TF_UOP_VECTOR)) {
			fault = compare_access(ours, theirs, operand, TF_OP_LOAD);
			count++;
		}
	}
	return fault ?: count != count_accesses(ours) ? "number of accesses" : NULL;
}

static const char *compare_flow(const struct tf_insn *ours, const struct theirs *theirs)
{
	static const u8 flows[ZYDIS_CATEGORY_MAX_VALUE + 1] = {
		[ZYDIS_CATEGORY_COND_BR] = TF_FLOW_BRANCH,
		[ZYDIS_CATEGORY_UNCOND_BR] = TF_FLOW_JUMP,
		[ZYDIS_CATEGORY_CALL] = TF_FLOW_CALL,
		[ZYDIS_CATEGORY_RET] = TF_FLOW_RETURN,
		[ZYDIS_CATEGORY_SYSRET] = TF_FLOW_RETURN,
	};
	const ZydisDecodedOperand *first = &theirs->operands[0];
	u8 flow = flows[theirs->insn.meta.category];

	/* Zydis counts the end of a transaction as a branch. */
	if (theirs->insn.meta.isa_ext == ZYDIS_ISA_EXT_RTM &&
	    theirs->insn.mnemonic != ZYDIS_MNEMONIC_XBEGIN)
		flow = TF_FLOW_NEXT;
	if (ours->flow != flow && !(ours->flow == TF_FLOW_TRAP && flow == TF_FLOW_NEXT))
		return "flow";
	if (flow && first->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && first->imm.is_relative &&
	    ours->target != ADDRESS + theirs->insn.length + first->imm.value.u)
		return "target";
	return NULL;
}

static const char *compare(const struct tf_insn *ours, const struct theirs *theirs)
{
	u64 written = written_registers(ours);

	if (ours->length != theirs->insn.length)
		return "length";

	for (int i = 0; i < theirs->insn.operand_count; i++) {
		const ZydisDecodedOperand *operand = &theirs->operands[i];

		if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
		    operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE &&
		    !(written & TF_REG_BIT(our_register(operand->reg.value))))
			return "written registers";
	}
	if (ours->flags & TF_INSN_UNLISTED) {
		nr_unlisted++;
		return NULL;
	}
	return compare_flow(ours, theirs) ?: compare_memory(ours, theirs);
}

static void report(const char *fault, const u8 *code, const struct tf_insn *ours,
		   const struct theirs *theirs)
{
	nr_different++;
	printf("%s: %s:", fault, ZydisMnemonicGetString(theirs->insn.mnemonic));
	for (int i = 0; i < theirs->insn.length; i++)
		printf(" %02x", code[i]);
	printf(": ");
	lifted__print(stdout, &tf_arch_x86, ours);
	printf("\n");
}

/* Encodings that no compiler emits, and where we make no claim to agree. */
static bool is_exotic(const ZydisDecodedInstruction *insn)
{
	static const char * const sets[] = { "KNC", "AVX512_4" };
	static const char * const mnemonics[] = {
		"extrq", "insertq", "ud0", "lfs", "lgs", "lss", "sysenter", "encodekey",
	};
	bool has_modrm = insn->attributes & ZYDIS_ATTRIB_HAS_MODRM;

	for (size_t i = 0; i < ARRAY_SIZE(sets); i++) {
		if (strstarts(ZydisISASetGetString(insn->meta.isa_set), sets[i]))
			return true;
	}
	for (size_t i = 0; i < ARRAY_SIZE(mnemonics); i++) {
		if (strstarts(ZydisMnemonicGetString(insn->mnemonic), mnemonics[i]))
			return true;
	}
	/* A REX prefix counts only when it is the last. */
	for (int i = 0; i + 1 < insn->raw.prefix_count; i++) {
		if ((insn->raw.prefixes[i].value & 0xf0) == 0x40)
			return true;
	}
	/* The 16-bit forms of x87 and of movsxd, and a control register in "memory". */
	if (insn->opcode_map == ZYDIS_OPCODE_MAP_DEFAULT && insn->operand_width == 16)
		return insn->opcode == 0x63 || (insn->opcode & 0xf8) == 0xd8;
	return insn->opcode_map == ZYDIS_OPCODE_MAP_0F && (insn->opcode & 0xfc) == 0x20 &&
	       has_modrm && insn->raw.modrm.mod != 3;
}

/* Returns the instruction's length, or 1 if Zydis finds none. */
static size_t check(const u8 *code, size_t size, bool is_real_code)
{
	struct theirs theirs;
	struct tf_insn ours;
	const char *fault;

	tf_arch_x86.lift(code, size, ADDRESS, &ours);
	if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code, size, &theirs.insn,
						 theirs.operands)))
		return 1;
	if (!is_real_code && is_exotic(&theirs.insn))
		return theirs.insn.length;

	nr_compared++;
	fault = compare(&ours, &theirs);
	if (!fault && is_real_code && ours.flags & TF_INSN_UNLISTED)
		fault = "unlisted";
	if (fault)
		report(fault, code, &ours, &theirs);
	return theirs.insn.length;
}

static void check_file(const char *path)
{
	static u8 code[64 << 20];
	FILE *file = fopen(path, "rb");
	size_t size;

	if (!file) {
		perror(path);
		exit(EXIT_FAILURE);
	}
	size = fread(code, 1, sizeof(code), file);
	fclose(file);
	for (size_t at = 0; at < size;)
		at += check(code + at, size - at, true);
}

/* After these leading bytes, each opcode and ModRM.reg with a register and with memory. */
static void check_opcodes(const u8 *leading, size_t count)
{
	static const u8 operands[][2] = { { 0xc3, 0x01 }, { 0x44, 0x9e }, { 0x05, 0x10 } };
	u8 code[32];

	memset(code, 0xfd, sizeof(code));
	memcpy(code, leading, count);
	for (unsigned int i = 0; i < 256 * 8 * ARRAY_SIZE(operands); i++) {
		code[count] = i % 256;
		memcpy(code + count + 1, operands[i / 256 / 8], 2);
		code[count + 1] |= i / 256 % 8 << 3;
		check(code, sizeof(code), false);
	}
}

static void check_every_opcode(void)
{
	static const char * const prefixes[] = { "", "\x66", "\xf3", "\xf2", "\xf0\x65" };
	static const char * const rexes[] = { "", "\x48", "\x47" };
	static const char * const escapes[] = { "", "\x0f", "\x0f\x38", "\x0f\x3a" };
	char legacy[8];

	for (unsigned int i = 0; i < 5 * 3 * 4; i++) {
		check_opcodes((u8 *)legacy, snprintf(legacy, sizeof(legacy), "%s%s%s",
						     prefixes[i % 5], rexes[i / 5 % 3],
						     escapes[i / 15]));
	}
	for (unsigned int i = 0; i < 3 * 4 * 2 * 4; i++) {
		static const u8 evex_lengths[] = { 0x00, 0x20, 0x40, 0x50 /* broadcast */ };
		u8 map = 1 + i % 3, w_vvvv_pp = (i / 12 % 2) << 7 | 0x78 | i / 3 % 4;
		unsigned int length = i / 24;

		if (length < 2)
			check_opcodes((u8[]){ 0xc4, 0xe0 | map, w_vvvv_pp | length << 2 }, 3);
		check_opcodes((u8[]){ 0x62, 0xf0 | map, w_vvvv_pp | 4,
				      evex_lengths[length] | 0x08 | (length & 1) }, 4);
	}
}

int main(int argc, char **argv)
{
	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	ZydisDecoderEnableMode(&decoder, ZYDIS_DECODER_MODE_MPX, false);
	if (argc > 1)
		check_file(argv[1]);
	else
		check_every_opcode();

	printf("%lu compared, %lu unlisted, %lu different\n", nr_compared, nr_unlisted,
	       nr_different);
	return nr_different || !nr_compared;
}
