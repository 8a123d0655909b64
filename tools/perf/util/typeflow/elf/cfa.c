// SPDX-License-Identifier: GPL-2.0
/*
 * Runs an FDE's instructions once and keeps only the rule for the CFA, at each
 * address where it changes.  libdw would start again for every address.
 */
#include <dwarf.h>
#include <linux/kernel.h>

#include "typeflow/base/budget.h"
#include "frames.h"

struct cfa {
	u64 reg;
	u64 offset;
};

static const struct cfa unknown = { .reg = TF_REG_NONE };

struct machine {
	struct tf_image *image;
	struct tf_arena *arena;
	u64 start, end;			/* of the code that was asked about */
	struct tf_cfa_rule *rules;
	size_t nr_rules;
	struct tf_frame frame;
	u64 location;
	struct cfa cfa;
	struct cfa remembered[TF_MAX_CFA_DEPTH];
	int depth;
};

/* The operands of the instructions that leave the CFA alone: n is a number, b a block. */
static const char * const ignored[] = {
	[DW_CFA_nop]				= "",
	[DW_CFA_offset_extended]		= "nn",
	[DW_CFA_restore_extended]		= "n",
	[DW_CFA_undefined]			= "n",
	[DW_CFA_same_value]			= "n",
	[DW_CFA_register]			= "nn",
	[DW_CFA_expression]			= "nb",
	[DW_CFA_offset_extended_sf]		= "nn",
	[DW_CFA_val_offset]			= "nn",
	[DW_CFA_val_offset_sf]			= "nn",
	[DW_CFA_val_expression]			= "nb",
	[DW_CFA_GNU_window_save - 1]		= "",	/* these two toggle pointer signing */
	[DW_CFA_GNU_window_save]		= "",
	[DW_CFA_GNU_args_size]			= "n",
	[DW_CFA_GNU_negative_offset_extended]	= "nn",
};

/* From @address on, the rule is @cfa. */
static void emit(struct machine *machine, u64 address, struct cfa cfa)
{
	struct tf_cfa_rule *rule = NULL;

	if (machine->nr_rules)
		rule = &machine->rules[machine->nr_rules - 1];
	if (cfa.reg >= TF_MAX_MACHINE_REGS || (s64)cfa.offset != (s32)cfa.offset)
		cfa = unknown;
	address = max(address, machine->start);
	if (address >= machine->end || (rule && address < rule->address))
		return;
	if (rule && rule->reg == cfa.reg && rule->offset == (s32)cfa.offset)
		return;

	if (!rule || rule->address != address)
		rule = tf_image__append(machine->image, machine->arena, machine->rules,
					machine->nr_rules);
	if (rule)
		*rule = (struct tf_cfa_rule){ address, cfa.offset, cfa.reg };
}

static void move_to(struct machine *machine, u64 location)
{
	if (tf_span__holds(machine->frame.code, machine->location))
		emit(machine, machine->location, machine->cfa);
	machine->location = location;
}

static void advance(struct machine *machine, u64 steps)
{
	move_to(machine, machine->location + steps * machine->frame.code_factor);
}

static void skip_operands(struct tf_cursor *cursor, u8 op)
{
	if (op >= ARRAY_SIZE(ignored) || !ignored[op]) {
		tf_cursor__fail(cursor);
		return;
	}
	for (const char *operand = ignored[op]; *operand; operand++) {
		u64 number = tf_cursor__uleb(cursor);

		if (*operand == 'b')
			tf_cursor__skip(cursor, number);
	}
}

static void run_extended(struct machine *machine, struct tf_cursor *cursor, u8 op)
{
	const struct tf_frame *frame = &machine->frame;
	struct cfa *cfa = &machine->cfa;

	if (op == DW_CFA_def_cfa || op == DW_CFA_def_cfa_sf || op == DW_CFA_def_cfa_register)
		cfa->reg = tf_cursor__uleb(cursor);

	switch (op) {
	case DW_CFA_def_cfa_register:
		break;
	case DW_CFA_def_cfa:
	case DW_CFA_def_cfa_offset:
		cfa->offset = tf_cursor__uleb(cursor);
		break;
	case DW_CFA_def_cfa_sf:
	case DW_CFA_def_cfa_offset_sf:
		cfa->offset = (u64)tf_cursor__sleb(cursor) * frame->data_factor;
		break;
	case DW_CFA_def_cfa_expression:
		tf_cursor__skip(cursor, tf_cursor__uleb(cursor));
		cfa->reg = TF_REG_NONE;
		break;
	case DW_CFA_set_loc:
		move_to(machine, tf_cursor__encoded(cursor, frame->encoding, frame->section));
		break;
	case DW_CFA_advance_loc1 ... DW_CFA_advance_loc4:
		advance(machine, tf_cursor__unsigned(cursor, 1 << (op - DW_CFA_advance_loc1)));
		break;
	case DW_CFA_remember_state:
		if (machine->depth == TF_MAX_CFA_DEPTH)
			tf_cursor__fail(cursor);
		else
			machine->remembered[machine->depth++] = *cfa;
		break;
	case DW_CFA_restore_state:
		if (machine->depth)
			*cfa = machine->remembered[--machine->depth];
		else
			tf_cursor__fail(cursor);
		break;
	default:
		skip_operands(cursor, op);
	}
}

static bool run(struct machine *machine, struct tf_cursor cursor)
{
	while (tf_cursor__more(&cursor) && machine->location < machine->end) {
		u8 op = tf_cursor__unsigned(&cursor, 1);

		if ((op & 0xc0) == DW_CFA_advance_loc)
			advance(machine, op & 0x3f);
		else if ((op & 0xc0) == DW_CFA_offset)
			tf_cursor__uleb(&cursor);
		else if ((op & 0xc0) != DW_CFA_restore)
			run_extended(machine, &cursor, op);
	}
	return !cursor.failed;
}

static void run_frames(struct machine *machine, struct tf_frame_index *index)
{
	struct tf_frame_walk walk = tf_image__walk_frames(machine->image, index, machine->start,
							  machine->end);
	struct tf_frame *frame = &machine->frame;

	while (tf_frame_walk__next(&walk, frame)) {
		machine->location = frame->code.start;
		machine->cfa = unknown;
		machine->depth = 0;
		if (!run(machine, frame->common) || !run(machine, frame->own))
			machine->cfa = unknown;
		move_to(machine, frame->code.start + frame->code.size);
		emit(machine, machine->location, unknown);
	}
}

size_t tf_image__cfa_rules(struct tf_image *image, u64 start, u64 end, struct tf_arena *arena,
			   const struct tf_cfa_rule **rules)
{
	struct machine machine = { .image = image, .arena = arena, .start = start, .end = end };

	run_frames(&machine, &image->eh_frame);
	if (!machine.nr_rules)
		run_frames(&machine, &image->debug_frame);
	*rules = machine.rules;
	return machine.nr_rules;
}
