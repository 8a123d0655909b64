// SPDX-License-Identifier: GPL-2.0
/*
 * Lifts every instruction of a function, and notes what the image's side
 * tables and the variables' locations say about single instructions.
 */
#include "typeflow/arch/arch.h"
#include "typeflow/elf/image.h"
#include "code.h"

#define MAX_LEAF_BYTES 512
#define MAX_STEPS_AFTER_CALL 16

u32 tf_code__at(const struct tf_code *code, u64 address)
{
	u32 index = tf_code__from(code, address);

	return index < code->nr_instrs && code->instrs[index].address == address ?
	       index : TF_NOWHERE;
}

bool tf_scope__holds(const struct tf_scope *scope, u64 address)
{
	const struct tf_range *ranges = scope->ranges;
	size_t started = tf_count_below(ranges, scope->nr_ranges, sizeof(*ranges), address + 1);

	return started &&
	       (ranges[started - 1].start == address || address < ranges[started - 1].end);
}

const char *tf_code__symbol_at(const struct tf_code *code, u64 address)
{
	const struct tf_symbol *symbol = tf_image__symbol(code->image, address);

	return symbol && symbol->address == address ? symbol->name : "";
}

static void follow_stubs(const struct tf_code *code, const struct tf_range *range,
			 struct tf_insn *insn)
{
	if (insn->flow != TF_FLOW_CALL && insn->flow != TF_FLOW_JUMP &&
	    insn->flow != TF_FLOW_BRANCH)
		return;
	if (insn->via != TF_REG_NONE || (insn->target >= range->start && insn->target < range->end))
		return;

	insn->target = tf_image__call_target(code->image, insn->target);
	if (code->arch->lift_thunk)
		code->arch->lift_thunk(tf_code__symbol_at(code, insn->target), insn);
}

static void add_instr(struct tf_code *code, u64 address, const struct tf_insn *insn)
{
	struct tf_instr *instr = tf_arena__append(code->arena, code->instrs, code->nr_instrs);
	struct tf_uop *uops = tf_arena__take(code->arena, insn->nr_uops * sizeof(*uops));
	bool clobbers = insn->flow == TF_FLOW_CALL && !(insn->flags & TF_INSN_SERVES_CALLER);

	for (u32 i = 0; i < insn->nr_uops; i++) {
		uops[i] = insn->uops[i];
		code->nr_accesses += uops[i].op == TF_OP_LOAD || uops[i].op == TF_OP_STORE;
	}
	*instr = (struct tf_instr){
		.address = address,
		.target = insn->target,
		.uops = uops,
		.clobbered = clobbers ? code->arch->abi.clobbered : 0,
		.nr_uops = insn->nr_uops,
		.length = insn->length,
		.flow = insn->flow,
		.via = insn->via,
		.flags = insn->flags,
	};
}

/* Every location and every jump is looked up by its address. */
static void index_bytes(struct tf_code *code, u32 first, u32 size)
{
	u32 *from_byte = tf_arena__array(code->arena, size + 1, sizeof(*from_byte));

	code->first_byte = code->instrs[first].address;
	for (u32 i = first; i < code->nr_instrs; i++)
		from_byte[code->instrs[i].address - code->first_byte + 1] = 1;
	for (u32 byte = 0; byte < size; byte++)
		from_byte[byte] = first += from_byte[byte];
	code->from_byte = from_byte;
	code->nr_bytes = size;
}

static void decode_range(struct tf_code *code, const struct tf_range *range)
{
	size_t size, done = 0;
	const u8 *bytes = tf_image__bytes(code->image, range->start, &size);
	u32 first = code->nr_instrs;
	struct tf_insn insn;

	if (!bytes)
		return;

	size = min_t(u64, size, range->end - range->start);
	for (; done < size; done += insn.length ?: 1) {
		code->arch->lift(bytes + done, size - done, range->start + done, &insn);
		follow_stubs(code, range, &insn);
		add_instr(code, range->start + done, &insn);
	}
	if (size > code->nr_bytes)
		index_bytes(code, first, size);
}

static void apply_side_entry(struct tf_code *code, const struct tf_side_entry *side)
{
	for (u32 i = tf_code__from(code, side->address);
	     i < code->nr_instrs && code->instrs[i].address - side->address < side->length; i++) {
		struct tf_instr *instr = &code->instrs[i];

		instr->patched = true;
		if (side->kind == TF_SIDE_PATCHED_UNMASK)
			instr->flags |= TF_INSN_UNMASKS_IRQ;
		if (side->kind == TF_SIDE_PATCHED_HALT)
			instr->flags |= TF_INSN_HALTS;
	}
}

static void read_side_entries(struct tf_code *code, const struct tf_range *range)
{
	const struct tf_side_entry *sides;
	size_t count = tf_image__side_entries(code->image, range->start, range->end, code->arena,
					      &sides);

	for (const struct tf_side_entry *side = sides; count--; side++) {
		if (side->kind == TF_SIDE_PATCHED || side->kind == TF_SIDE_PATCHED_UNMASK ||
		    side->kind == TF_SIDE_PATCHED_HALT)
			apply_side_entry(code, side);
		else
			tf_arena__push(code->arena, code->sides, code->nr_sides, *side);
	}
}

/* Each range starts without a rule, so that none reaches over from the one before. */
static void read_cfa_rules(struct tf_code *code, const struct tf_range *range)
{
	const struct tf_cfa_rule none = { .address = range->start, .reg = TF_REG_NONE }, *rules;
	size_t count = tf_image__cfa_rules(code->image, range->start, range->end, code->arena,
					   &rules);

	for (size_t i = 0; i <= count; i++)
		tf_arena__push(code->arena, code->cfa_rules, code->nr_cfa_rules,
			       i ? rules[i - 1] : none);
}

/*
 * A location that lasts across a call shows that the compiler knew the callee
 * to leave that register alone.  Locations are sorted by their start.
 */
static void keep_located_registers(struct tf_code *code)
{
	const struct tf_location *location = code->function->locations;
	const struct tf_location *last = location ? location + code->function->nr_locations : NULL;
	u64 located_until[TF_MAX_MACHINE_REGS] = {};

	for (struct tf_instr *instr = code->instrs; instr < code->instrs + code->nr_instrs;
	     instr++) {
		if (!instr->clobbered)
			continue;

		for (; location < last && location->start <= instr->address; location++) {
			const struct tf_variable *variable =
				&code->function->variables[location->variable];

			if (location->root != TF_ROOT_REGISTER ||
			    location->reg >= code->arch->nr_regs)
				continue;
			/* Other code, with calls of its own, may lie between a scope's ranges. */
			if (location->whole_scope &&
			    code->function->scopes[variable->scope].nr_ranges > 1)
				continue;
			located_until[location->reg] =
				max(located_until[location->reg], location->end);
		}
		for (u32 regs = instr->clobbered; regs; regs &= regs - 1) {
			u32 reg = __builtin_ctz(regs);

			if (located_until[reg] > instr->address + instr->length &&
			    reg != code->arch->abi.results[0])
				instr->clobbered &= ~(1U << reg);
		}
	}
}

/* Which of @regs are read from instruction @index on, before they are written. */
static u32 read_next(const struct tf_code *code, u32 index, u32 regs, u32 *passed_again)
{
	u32 read = 0, call = index - 1;

	for (int steps = 0; regs && index < code->nr_instrs && steps < MAX_STEPS_AFTER_CALL;
	     steps++) {
		const struct tf_instr *instr = &code->instrs[index];

		tf_instr__for_each_uop(instr, uop) {
			read |= regs & (1ULL << uop->base | 1ULL << uop->index);
			regs &= ~tf_uop__written(uop);
		}
		if (instr->flow == TF_FLOW_BRANCH && instr->target < instr->address)
			index = tf_code__at(code, instr->target);
		else
			index = instr->flow <= TF_FLOW_BRANCH ? index + 1 : TF_NOWHERE;
		if (index == call)
			*passed_again = regs;
	}
	return read;
}

static bool returns_nothing(const struct tf_code *code, const struct tf_instr *call)
{
	const struct tf_signature *callee =
		code->info ? code->info->ops->callee(code->info, code->function, call->target) :
			     NULL;

	/* gcc declares its built-in functions, as operator new, with no type at all. */
	return callee && callee->type && !tf_type__target(callee->type) &&
	       tf_image__region(code->image, call->target) != TF_REGION_IMPORT &&
	       !(callee->type->flags & (TF_TYPE_VARIADIC | TF_TYPE_FOREIGN | TF_TYPE_RETURNS_WORD));
}

/* Which of @regs the function at @address leaves alone, if it is short and calls nothing. */
static u32 left_alone(const struct tf_code *code, u64 address, u32 regs)
{
	struct tf_insn insn;
	u64 start, end;
	size_t size;

	if (!tf_image__code_at(code->image, address, &start, &end) || end - start > MAX_LEAF_BYTES)
		return 0;

	for (; regs && address < end; address += insn.length) {
		const u8 *bytes = tf_image__bytes(code->image, address, &size);

		if (!bytes || code->arch->lift(bytes, size, address, &insn) ||
		    insn.flow == TF_FLOW_CALL ||
		    ((insn.flow == TF_FLOW_JUMP || insn.flow == TF_FLOW_BRANCH) &&
		     (insn.via != TF_REG_NONE || insn.target - start >= end - start)))
			return 0;
		for (u32 i = 0; i < insn.nr_uops; i++)
			regs &= ~tf_uop__written(&insn.uops[i]);
	}
	return regs;
}

/* Without a variable, the code shows the same by going on to read the register. */
static void keep_used_registers(struct tf_code *code)
{
	const struct tf_abi *abi = &code->arch->abi;
	u32 results = 1U << abi->results[0] | 1U << abi->results[1], arguments = 0;

	for (u32 i = 0; i < abi->nr_args; i++)
		arguments |= 1U << abi->args[i];
	for (u32 i = 0; i < code->nr_instrs; i++) {
		struct tf_instr *instr = &code->instrs[i];
		u32 unsure = 0, read = instr->via == TF_REG_NONE ?
				       read_next(code, i + 1, instr->clobbered, &unsure) : 0;

		instr->clobbered &= ~(
			(read & results) && !returns_nothing(code, instr) ? read & ~results : read);
		unsure = ((unsure & arguments) | read) & instr->clobbered;
		/* A callee may return its argument as it is, and so give it a type. */
		if (code->info)
			unsure &= ~(1U << abi->results[0]);
		if (unsure)
			instr->clobbered &= ~left_alone(code, instr->target, unsure);
	}
}

/*
 * gcc gives up on tracking variables in a huge function or with an odd stack frame, and then
 * writes no location lists.  A tracked function that needs none loses little by looking the same.
 */
static bool is_untracked(const struct tf_code *code)
{
	for (u32 i = 0; i < code->function->nr_locations; i++) {
		if (!code->function->locations[i].whole_scope)
			return false;
	}
	return true;
}

int tf_code__decode(struct tf_code *code)
{
	const struct tf_scope *body = &code->function->scopes[0];
	u64 bytes = 0, decoded_until = 0;

	for (u32 i = 0; i < body->nr_ranges; i++) {
		const struct tf_range *range = &body->ranges[i];

		if (range->start < decoded_until || range->end <= range->start)
			continue;
		if (range->end - range->start > TF_MAX_FUNCTION_BYTES - bytes)
			return -E2BIG;

		bytes += range->end - range->start;
		decode_range(code, range);
		read_side_entries(code, range);
		read_cfa_rules(code, range);
		decoded_until = range->end;
	}
	if (tf_code__at(code, code->function->entry) == TF_NOWHERE)
		return -EINVAL;

	code->untracked = is_untracked(code);
	keep_located_registers(code);
	keep_used_registers(code);
	return 0;
}
