// SPDX-License-Identifier: GPL-2.0
/* Prints lifted instructions, and checks them against what a test expects. */
#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "typeflow-lifted.h"

#define CASE_ADDRESS 0x1000

struct printer {
	FILE *out;
	const struct tf_arch *arch;
	const char *separator;
};

static const char *reg_name(const struct printer *p, u8 reg)
{
	static const char * const others[] = {
		"t0", "t1", "t2", "image", "thread", "percpu", "task", "_",
	};

	return reg < TF_MAX_MACHINE_REGS ? p->arch->reg_names[reg] : others[reg - TF_REG_TMP0];
}

static void start_item(struct printer *p)
{
	fputs(p->separator, p->out);
	p->separator = "; ";
}

static void print_sum(const struct printer *p, u8 base, const struct tf_uop *uop)
{
	const char *plus = "";

	if (base != TF_REG_NONE) {
		fputs(reg_name(p, base), p->out);
		plus = "+";
	}
	if (uop->index != TF_REG_NONE) {
		fprintf(p->out, "%s%s", plus, reg_name(p, uop->index));
		if (uop->scale != 1)
			fprintf(p->out, "*%d", uop->scale);
		plus = "+";
	}
	if (uop->disp < 0)
		fprintf(p->out, "-%#llx", -(unsigned long long)uop->disp);
	else if (uop->disp || !*plus)
		fprintf(p->out, "%s%#llx", plus, (unsigned long long)uop->disp);
}

static void print_operands(const struct printer *p, const struct tf_uop *uop)
{
	if (uop->op == TF_OP_SET) {
		print_sum(p, uop->base, uop);
	} else if (uop->op == TF_OP_LOAD || uop->op == TF_OP_STORE) {
		if (uop->segment != TF_REG_NONE)
			fprintf(p->out, "%s:", reg_name(p, uop->segment));
		fputc('[', p->out);
		print_sum(p, uop->base, uop);
		fputc(']', p->out);
		if (uop->op == TF_OP_STORE)
			fprintf(p->out, " = %s", reg_name(p, uop->src));
	} else {
		fprintf(p->out, "%s, ", reg_name(p, uop->base));
		print_sum(p, TF_REG_NONE, uop);
	}
}

static void print_uop(const struct printer *p, const struct tf_uop *uop)
{
	static const char * const ops[] = {
		[TF_OP_SET] = "set", [TF_OP_LOAD] = "load", [TF_OP_STORE] = "store",
		[TF_OP_SELECT] = "select", [TF_OP_AND] = "and", [TF_OP_OR] = "or",
		[TF_OP_XOR] = "xor", [TF_OP_SHR] = "shr", [TF_OP_MUL] = "mul",
		[TF_OP_NUMBER] = "number", [TF_OP_COMPARE] = "compare",
	};
	static const char * const flags[] = {
		"signed", "float", "vector", "implicit", "atomic", "prefetch",
	};

	if (uop->op == TF_OP_CLOBBER) {
		fputs("clobber", p->out);
		for (u8 reg = 0; reg < TF_NR_REGS; reg++) {
			if (uop->disp >> reg & 1)
				fprintf(p->out, " %s", reg_name(p, reg));
		}
		return;
	}

	if (uop->dst != TF_REG_NONE)
		fprintf(p->out, "%s = ", reg_name(p, uop->dst));
	fprintf(p->out, "%s%u", ops[uop->op], uop->size);
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		if (uop->flags >> i & 1)
			fprintf(p->out, ".%s", flags[i]);
	}
	fputc(' ', p->out);
	print_operands(p, uop);
}

static void print_flow(const struct printer *p, const struct tf_insn *insn)
{
	static const char * const flows[] = { "", "branch", "jump", "call", "return", "trap" };

	fputs(flows[insn->flow], p->out);
	if (insn->via != TF_REG_NONE)
		fprintf(p->out, " %s", reg_name(p, insn->via));
	else if (insn->flow < TF_FLOW_RETURN)
		fprintf(p->out, " %#llx", (unsigned long long)insn->target);
}

void lifted__print(FILE *out, const struct tf_arch *arch, const struct tf_insn *insn)
{
	static const char * const flags[] = {
		"nop", "repeats", "fuses", "unmasks-irq", "halts", "serves-caller", "unlisted",
	};
	struct printer p = { .out = out, .arch = arch, .separator = "" };

	for (int i = 0; i < insn->nr_uops; i++) {
		start_item(&p);
		print_uop(&p, &insn->uops[i]);
	}
	if (insn->flow != TF_FLOW_NEXT) {
		start_item(&p);
		print_flow(&p, insn);
	}
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		if (insn->flags >> i & 1) {
			start_item(&p);
			fputs(flags[i], out);
		}
	}
}

/* objdump prints bytes for x86, and a number where instructions have one size. */
static size_t parse_code(unsigned int e_machine, const char *hex, u8 *code)
{
	size_t size = strlen(hex) / 2;

	for (size_t i = 0; i < size; i++) {
		char digits[] = { hex[2 * i], hex[2 * i + 1], '\0' };

		code[e_machine == EM_X86_64 ? i : size - 1 - i] = strtoul(digits, NULL, 16);
	}
	return size;
}

static bool check_case(unsigned int e_machine, const struct lifted_case *expected)
{
	const struct tf_arch *arch = tf_arch__find(e_machine);
	char effects[256] = "";
	struct tf_insn insn;
	u8 code[32];
	size_t size = parse_code(e_machine, expected->code, code);
	int err = arch->lift(code, size, CASE_ADDRESS, &insn);
	FILE *out = fmemopen(effects, sizeof(effects), "w");

	if (!out)
		return false;
	if (insn.target)
		arch->lift_thunk(expected->name, &insn);
	lifted__print(out, arch, &insn);
	fclose(out);

	if (expected->effects ? !err && insn.length == size && !strcmp(effects, expected->effects) :
				err == -EINVAL && insn.flow == TF_FLOW_TRAP)
		return true;

	fprintf(stderr, "%s: %d bytes that lift to '%s'; expected '%s'\n", expected->name,
		insn.length, effects, expected->effects ?: "an error");
	return false;
}

bool lifted__check(unsigned int e_machine, const struct lifted_case *cases, size_t count)
{
	bool ok = true;

	for (size_t i = 0; i < count; i++)
		ok &= check_case(e_machine, &cases[i]);
	return ok;
}

static bool is_register(const struct tf_arch *arch, u8 reg)
{
	return reg < arch->nr_regs || (reg >= TF_REG_TMP0 && reg < TF_NR_REGS);
}

/* Its registers exist, it writes only those that can be, and sets a scratch one before use. */
static bool keeps_contract(const struct tf_arch *arch, const struct tf_insn *insn)
{
	const u64 read_only = 0xfULL << TF_REG_IMAGE;
	u64 unset = 7ULL << TF_REG_TMP0;

	for (const struct tf_uop *uop = insn->uops; uop < insn->uops + insn->nr_uops; uop++) {
		u8 read[] = { uop->base, uop->index, uop->src, uop->segment };
		u64 written = uop->op == TF_OP_CLOBBER ? (u64)uop->disp : 1ULL << uop->dst;

		for (size_t i = 0; i < ARRAY_SIZE(read); i++) {
			if (!is_register(arch, read[i]) || unset >> read[i] & 1)
				return false;
		}
		if (!is_register(arch, uop->dst) || written & read_only || !uop->size)
			return false;
		unset &= ~written;
	}
	return insn->length && is_register(arch, insn->via) && !(unset >> insn->via & 1);
}

/* A lifter may take a short cut where there are bytes to spare. */
static bool lifts_alike_alone(const struct tf_arch *arch, const u8 *code, u64 address,
			      const struct tf_insn *insn)
{
	struct tf_insn alone;

	if (arch->lift(code, insn->length, address, &alone) || alone.length != insn->length ||
	    alone.target != insn->target || alone.nr_uops != insn->nr_uops)
		return false;

	for (int i = 0; i < alone.nr_uops; i++) {
		if (memcmp(&alone.uops[i], &insn->uops[i], offsetof(struct tf_uop, segment) + 1))
			return false;
	}
	return true;
}

static bool is_sound(const struct tf_arch *arch, const u8 *code, size_t size, u64 address,
		     struct tf_insn *insn)
{
	if (arch->lift(code, size, address, insn))
		return insn->flow == TF_FLOW_TRAP && keeps_contract(arch, insn);
	return insn->length <= size && keeps_contract(arch, insn) &&
	       lifts_alike_alone(arch, code, address, insn);
}

bool lifted__check_any_bytes(unsigned int e_machine)
{
	const struct tf_arch *arch = tf_arch__find(e_machine);
	unsigned int seed = 1;
	struct tf_insn insn;
	u8 code[24];

	for (int round = 0; round < 300000; round++) {
		size_t size = 1 + round % sizeof(code);
		u8 *start = code + sizeof(code) - size;

		for (size_t i = 0; i < size; i++)
			start[i] = rand_r(&seed);
		if (!is_sound(arch, start, size, -4ULL * round, &insn)) {
			fprintf(stderr, "Round %d breaks the contract: ", round);
			lifted__print(stderr, arch, &insn);
			return false;
		}
	}
	return true;
}
