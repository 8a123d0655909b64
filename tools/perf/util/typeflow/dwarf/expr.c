// SPDX-License-Identifier: GPL-2.0
/*
 * Runs a location expression symbolically.  Each value on the stack is a sum of
 * a constant and up to two scaled unknowns, or a word loaded from such a sum.
 * Any other operation makes its piece unknown, but not the pieces after it.
 * For why libdw does not parse them, see list.c.
 */
#include "typeflow/arch/arch.h"
#include "typeflow/elf/image.h"
#include "list.h"

#define STACK_DEPTH	8
#define MAX_TERMS	2

struct term {
	u64 factor;
	u8 root;
	u8 reg;
};

/* A value on the stack: @constant plus the unknown @terms. */
struct sum {
	struct term terms[MAX_TERMS];
	u64 constant;
	u64 addend;	/* added to the loaded word */
	int nr_terms;
	int addresses;	/* in the image, that were added to @constant, less those subtracted */
	bool loaded;	/* the value is the word at the sum */
};

struct machine {
	struct tf_pieces *pieces;
	struct sum stack[STACK_DEPTH];
	int depth;
	bool is_value;
	bool failed;
};

static bool is_constant(const struct sum *sum)
{
	return !sum->nr_terms && !sum->addresses && !sum->loaded;
}

static bool push_constant(struct machine *machine, u64 constant, int addresses)
{
	struct sum *sum = &machine->stack[machine->depth];

	if (machine->depth == STACK_DEPTH)
		return false;
	machine->depth++;
	*sum = (struct sum){ .constant = constant, .addresses = addresses };
	return true;
}

static bool push_unknown(struct machine *machine, enum tf_root root, u64 reg, u64 offset)
{
	struct sum *sum = &machine->stack[machine->depth];

	if (root != TF_ROOT_CFA && reg >= machine->pieces->unit->dwarf->arch->nr_regs)
		return false;
	if (!push_constant(machine, offset, 0))
		return false;
	sum->terms[sum->nr_terms++] = (struct term){ 1, root, reg };
	return true;
}

static bool push_copy(struct machine *machine, int below)
{
	if (below >= machine->depth || machine->depth == STACK_DEPTH)
		return false;
	machine->stack[machine->depth] = machine->stack[machine->depth - 1 - below];
	machine->depth++;
	return true;
}

static bool multiply(struct sum *sum, u64 factor)
{
	if (factor == 1)
		return true;
	if (sum->loaded || (sum->addresses && factor != -1ULL))
		return false;

	sum->addresses = -sum->addresses;
	sum->constant *= factor;
	for (int i = 0; i < sum->nr_terms; i++)
		sum->terms[i].factor *= factor;
	if (!factor)
		sum->nr_terms = 0;
	return true;
}

static bool add_term(struct sum *sum, const struct term *term)
{
	for (int i = 0; i < sum->nr_terms; i++) {
		if (sum->terms[i].root != term->root || sum->terms[i].reg != term->reg)
			continue;
		sum->terms[i].factor += term->factor;
		if (!sum->terms[i].factor)
			sum->terms[i] = sum->terms[--sum->nr_terms];
		return true;
	}
	if (sum->nr_terms == MAX_TERMS)
		return false;
	sum->terms[sum->nr_terms++] = *term;
	return true;
}

static bool add(struct sum *sum, const struct sum *other)
{
	if (sum->loaded || other->loaded) {
		u64 addend = sum->loaded ? other->constant : sum->constant;

		if (!is_constant(sum->loaded ? other : sum))
			return false;
		if (other->loaded)
			*sum = *other;
		sum->addend += addend;
		return true;
	}

	sum->constant += other->constant;
	sum->addresses += other->addresses;
	for (int i = 0; i < other->nr_terms; i++) {
		if (!add_term(sum, &other->terms[i]))
			return false;
	}
	return sum->addresses >= -1 && sum->addresses <= 1;
}

static bool run_binary(struct machine *machine, u8 op)
{
	struct sum *left, *right, swapped;

	if (machine->depth < 2)
		return false;
	right = &machine->stack[machine->depth - 1];
	left = right - 1;

	if (op == DW_OP_swap || (op == DW_OP_mul && is_constant(left))) {
		swapped = *left;
		*left = *right;
		*right = swapped;
	}
	if (op == DW_OP_swap)
		return true;

	machine->depth--;
	if (op == DW_OP_plus || op == DW_OP_minus)
		return multiply(right, op == DW_OP_plus ? 1 : -1) && add(left, right);
	if (!is_constant(right))
		return false;
	if (op == DW_OP_mul)
		return multiply(left, right->constant);
	return right->constant < 64 && multiply(left, 1ULL << right->constant);
}

static bool run_unary(struct machine *machine, u8 op)
{
	const struct tf_unit *unit = machine->pieces->unit;
	struct sum *top;

	if (!machine->depth)
		return false;
	top = &machine->stack[machine->depth - 1];

	switch (op) {
	case DW_OP_drop:
		machine->depth--;
		return true;
	case DW_OP_neg:
		return multiply(top, -1);
	case DW_OP_not:
		top->constant++;
		return multiply(top, -1);
	case DW_OP_deref:
		top->loaded = !top->loaded;
		return top->loaded;
	default:
		if (top->constant >= unit->tls_bias)
			top->constant -= unit->tls_bias;
		top->constant = tf_image__tls_address(unit->dwarf->image, top->constant);
		top->addresses = 1;
		return !top->nr_terms && !top->loaded;
	}
}

static bool push_entry_value(struct machine *machine, struct tf_cursor inner)
{
	u8 op = tf_cursor__byte(&inner);
	u64 reg = op == DW_OP_regx ? tf_cursor__uleb(&inner) : op - (u64)DW_OP_reg0;

	return (op == DW_OP_regx || (op >= DW_OP_reg0 && op <= DW_OP_reg31)) &&
	       !tf_cursor__left(&inner) && push_unknown(machine, TF_ROOT_ENTRY, reg, 0);
}

/* The operands of what is only stepped over: a size, a LEB128, an offset or a block. */
static const char *operands_of(u8 op)
{
	switch (op) {
	case DW_OP_abs: case DW_OP_and: case DW_OP_div: case DW_OP_mod: case DW_OP_or:
	case DW_OP_shr: case DW_OP_shra: case DW_OP_xor: case DW_OP_rot: case DW_OP_xderef:
	case DW_OP_eq ... DW_OP_ne: case DW_OP_push_object_address:
		return "";
	case DW_OP_xderef_size:
		return "1";
	case DW_OP_bra: case DW_OP_skip: case DW_OP_call2:
		return "2";
	case DW_OP_call4: case DW_OP_GNU_parameter_ref:
		return "4";
	case DW_OP_convert: case DW_OP_GNU_convert:
	case DW_OP_reinterpret: case DW_OP_GNU_reinterpret:
		return "l";
	case DW_OP_regval_type: case DW_OP_GNU_regval_type:
		return "ll";
	case DW_OP_deref_type: case DW_OP_GNU_deref_type: case DW_OP_xderef_type:
		return "1l";
	case DW_OP_const_type: case DW_OP_GNU_const_type:
		return "lb";
	case DW_OP_implicit_value:
		return "b";
	case DW_OP_call_ref: case DW_OP_GNU_variable_value:
		return "o";
	case DW_OP_implicit_pointer: case DW_OP_GNU_implicit_pointer:
		return "ol";
	default:
		return NULL;
	}
}

static void skip_operands(struct tf_pieces *pieces, u8 op)
{
	const char *operand = operands_of(op);
	struct tf_cursor *bytes = &pieces->bytes;

	if (!operand)
		tf_cursor__fail(bytes);

	for (; operand && *operand; operand++) {
		if (*operand == 'l')
			tf_cursor__uleb(bytes);
		else if (*operand == 'b')
			tf_cursor__skip(bytes, tf_cursor__uleb(bytes));
		else if (*operand == 'o')
			tf_cursor__skip(bytes, tf_unit__form_size(pieces->unit, DW_FORM_ref_addr));
		else
			tf_cursor__skip(bytes, *operand - '0');
	}
}

/* DW_OP_const1u to DW_OP_const8s alternate between unsigned and signed. */
static u64 read_constant(struct tf_cursor *bytes, u8 op)
{
	unsigned int size = 1 << (op - DW_OP_const1u) / 2;

	if ((op - DW_OP_const1u) % 2)
		return tf_cursor__signed(bytes, size);
	return tf_cursor__unsigned(bytes, size);
}

/* Consumes the operands in any case.  Return: whether the stack is still right. */
static bool run(struct machine *machine, u8 op)
{
	const struct tf_frame_base *frame = machine->pieces->frame;
	const struct tf_unit *unit = machine->pieces->unit;
	struct tf_cursor *bytes = &machine->pieces->bytes;
	u64 number;

	switch (op) {
	case DW_OP_reg0 ... DW_OP_reg31: case DW_OP_regx:
		number = op == DW_OP_regx ? tf_cursor__uleb(bytes) : op - (u64)DW_OP_reg0;
		machine->is_value = true;
		return push_unknown(machine, TF_ROOT_REGISTER, number, 0);
	case DW_OP_breg0 ... DW_OP_breg31: case DW_OP_bregx:
		number = op == DW_OP_bregx ? tf_cursor__uleb(bytes) : op - (u64)DW_OP_breg0;
		return push_unknown(machine, TF_ROOT_REGISTER, number, tf_cursor__sleb(bytes));
	case DW_OP_fbreg:
		number = tf_cursor__sleb(bytes);
		return frame && frame->known &&
		       push_unknown(machine, frame->root, frame->reg, frame->offset + number);
	case DW_OP_call_frame_cfa:
		return push_unknown(machine, TF_ROOT_CFA, TF_REG_NONE, 0);
	case DW_OP_entry_value: case DW_OP_GNU_entry_value:
		return push_entry_value(machine, tf_cursor__take(bytes, tf_cursor__uleb(bytes)));
	case DW_OP_addr:
		return push_constant(machine, tf_cursor__unsigned(bytes, TF_WORD), 1);
	case DW_OP_addrx: case DW_OP_GNU_addr_index:
		return push_constant(machine, tf_unit__address(unit, tf_cursor__uleb(bytes)), 1);
	case DW_OP_constx: case DW_OP_GNU_const_index:
		return push_constant(machine, tf_unit__address(unit, tf_cursor__uleb(bytes)), 0);
	case DW_OP_lit0 ... DW_OP_lit31:
		return push_constant(machine, op - DW_OP_lit0, 0);
	case DW_OP_const1u ... DW_OP_const8s:
		return push_constant(machine, read_constant(bytes, op), 0);
	case DW_OP_constu: case DW_OP_consts:
		return push_constant(machine, tf_cursor__leb(bytes, op == DW_OP_consts), 0);
	case DW_OP_plus_uconst:
		return push_constant(machine, tf_cursor__uleb(bytes), 0) &&
		       run_binary(machine, DW_OP_plus);
	case DW_OP_plus: case DW_OP_minus: case DW_OP_mul: case DW_OP_shl: case DW_OP_swap:
		return run_binary(machine, op);
	case DW_OP_deref_size:
		return tf_cursor__byte(bytes) == TF_WORD && run_unary(machine, DW_OP_deref);
	case DW_OP_deref: case DW_OP_drop: case DW_OP_neg: case DW_OP_not:
	case DW_OP_form_tls_address: case DW_OP_GNU_push_tls_address:
		return run_unary(machine, op);
	case DW_OP_dup: case DW_OP_over: case DW_OP_pick:
		return push_copy(machine,
				 op == DW_OP_pick ? tf_cursor__byte(bytes) : op == DW_OP_over);
	case DW_OP_stack_value:
		machine->is_value = true;
		return true;
	case DW_OP_nop: case DW_OP_GNU_uninit:
		return true;
	default:
		skip_operands(machine->pieces, op);
		return false;
	}
}

/* Of two unknowns, the index is the scaled one, or else the second that is a register. */
static const struct term *pick_index(const struct sum *sum)
{
	if (sum->addresses)
		return sum->nr_terms ? &sum->terms[0] : NULL;
	if (sum->nr_terms < 2)
		return NULL;
	return &sum->terms[sum->terms[0].factor == 1 && sum->terms[1].root == TF_ROOT_REGISTER];
}

static bool to_location(const struct machine *machine, struct tf_location *location)
{
	const struct sum *sum;
	const struct term *index, *root;

	if (machine->failed || !machine->depth)
		return false;
	sum = &machine->stack[machine->depth - 1];
	if (sum->addresses < 0 || sum->addresses + sum->nr_terms > 2 ||
	    sum->addresses + sum->nr_terms == 0 || (s64)sum->addend != (s32)sum->addend)
		return false;

	index = pick_index(sum);
	root = sum->addresses ? NULL : &sum->terms[index == &sum->terms[0]];
	if (root && root->factor != 1)
		return false;
	if (index && (index->root != TF_ROOT_REGISTER || (s64)index->factor != (s32)index->factor))
		return false;

	*location = (struct tf_location){
		.root = root ? root->root : TF_ROOT_IMAGE,
		.reg = root ? root->reg : TF_REG_NONE,
		.index = index ? index->reg : TF_REG_NONE,
		.scale = index ? index->factor : 0,
		.offset = sum->constant,
		.deref = sum->loaded,
		.addend = sum->addend,
		.is_value = machine->is_value,
	};
	return true;
}

/* Ends a piece.  Return: whether it is made of whole bytes, and @location has room for it. */
static bool place_piece(struct tf_pieces *pieces, u8 op, struct tf_location *location)
{
	u64 size = tf_cursor__uleb(&pieces->bytes), start = pieces->bit;
	u64 shift = op == DW_OP_bit_piece ? tf_cursor__uleb(&pieces->bytes) : 0;

	if (size > UINT32_MAX || start / 8 > UINT32_MAX) {
		tf_cursor__fail(&pieces->bytes);
		return false;
	}
	if (op == DW_OP_piece)
		size *= 8;
	pieces->bit += size;

	location->piece_offset = start / 8;
	location->piece_size = size / 8;
	return size && !shift && !(start % 8) && !(size % 8) && !pieces->bytes.failed;
}

bool tf_pieces__next(struct tf_pieces *pieces, struct tf_location *location)
{
	struct tf_cursor *bytes = &pieces->bytes;
	struct machine machine;

	machine.pieces = pieces;
	while (tf_cursor__left(bytes)) {
		bool found;
		u8 op = 0;

		machine.depth = 0;
		machine.is_value = false;
		machine.failed = false;
		while (tf_cursor__left(bytes)) {
			op = tf_cursor__byte(bytes);
			if (op == DW_OP_piece || op == DW_OP_bit_piece)
				break;
			machine.failed |= !run(&machine, op);
		}

		found = !bytes->failed && to_location(&machine, location);
		if (op != DW_OP_piece && op != DW_OP_bit_piece)
			return found && !pieces->bit;
		if (place_piece(pieces, op, location) && found)
			return true;
	}
	return false;
}
