// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the tables of switch statements and computed gotos.
 *
 * There is no control-flow graph yet, so this reads the code in address order
 * and guesses that a register still holds the last address put into it.  A
 * wrong guess is harmless: a table counts only as far as its entries lead to
 * instructions of this function.
 */
#include "typeflow/arch/arch.h"
#include "typeflow/elf/image.h"
#include "cfg.h"

/* An entry of the table at @address holds (target - @origin) / @scale. */
struct layout {
	u64 address;
	u64 origin;
	u64 scale;
	u32 limit;		/* on its entries, or 0 */
	u8 entry_size;
	bool is_signed;
};

struct guess {
	u64 address;		/* the last constant address that it held */
	u32 address_set_at;
	u32 limit;		/* it was checked to be below this, or 0 */
	u32 loaded_at;
	struct layout entry;	/* it holds an entry of this table, if entry_size */
};

struct jump {
	struct layout table;
	u32 instr;
	u32 loaded_at;
};

struct scan {
	struct tf_code *code;
	struct guess regs[TF_NR_REGS];
	u32 last_limit;
	struct jump *jumps;
	u32 nr_jumps;
};

static bool is_constant_memory(const struct scan *scan, u64 address)
{
	enum tf_region region = tf_image__region(scan->code->image, address);

	return region == TF_REGION_CONSTANT || region == TF_REGION_CODE;
}

static u64 guess_table(const struct scan *scan, const struct tf_uop *load)
{
	const struct guess *base = &scan->regs[load->base], *index = &scan->regs[load->index];

	if (load->base == TF_REG_NONE)
		return load->disp;
	if (load->index != TF_REG_NONE && load->scale == 1 &&
	    index->address_set_at > base->address_set_at)
		base = index;
	return base->address ? base->address + load->disp : 0;
}

static void scan_load(struct scan *scan, const struct tf_uop *load, u32 at, struct guess *result)
{
	u32 limit = scan->regs[load->index].limit;

	if (load->size > 8)
		return;
	result->loaded_at = at;
	result->entry = (struct layout){
		.address = guess_table(scan, load),
		.scale = 1,
		/* Any value of a short entry may look right, so some limit is needed. */
		.limit = limit ?: load->size < 4 ? scan->last_limit : 0,
		.entry_size = load->size,
		.is_signed = load->size == 4 || (load->flags & TF_UOP_SIGNED),
	};
}

static void scan_set(struct scan *scan, const struct tf_uop *set, u32 at, struct guess *result)
{
	const struct guess *base = &scan->regs[set->base], *index = &scan->regs[set->index];
	bool absolute = set->base == TF_REG_IMAGE || set->base == TF_REG_NONE;

	if (set->index != TF_REG_NONE) {
		bool index_is_newer = !base->entry.entry_size || index->loaded_at > base->loaded_at;
		const struct guess *entry = base;

		if (index->entry.entry_size && index_is_newer)
			entry = index;
		result->entry = entry->entry;
		result->loaded_at = entry->loaded_at;
		result->entry.origin = (entry == index ? base : index)->address;
		result->entry.scale *= entry == index ? set->scale : 1;
	} else if (absolute || (set->disp && base->address && base->address_set_at + 8 > at)) {
		u64 address = (absolute ? 0 : base->address) + set->disp;

		if (set->base == TF_REG_IMAGE || is_constant_memory(scan, address)) {
			result->address = address;
			result->address_set_at = at;
		}
	} else if (!set->disp) {
		result->entry = base->entry;
		result->loaded_at = base->loaded_at;
		result->limit = base->limit;
		result->entry.is_signed |= (set->flags & TF_UOP_SIGNED) &&
					   set->size == base->entry.entry_size;
	}
}

static void scan_uop(struct scan *scan, const struct tf_uop *uop, u32 at)
{
	struct guess *dst = &scan->regs[uop->dst];
	struct guess result = { .address = dst->address, .address_set_at = dst->address_set_at };
	bool small_constant = uop->index == TF_REG_NONE && uop->disp > 0 && uop->disp < 0x10000;

	if (uop->op == TF_OP_COMPARE && small_constant && uop->base != TF_REG_NONE)
		scan->last_limit = scan->regs[uop->base].limit = uop->disp + 1;
	else if (uop->op == TF_OP_AND && small_constant)
		result.limit = uop->disp + 1;
	else if (uop->op == TF_OP_LOAD)
		scan_load(scan, uop, at, &result);
	else if (uop->op == TF_OP_SET)
		scan_set(scan, uop, at, &result);

	if (uop->dst != TF_REG_NONE)
		*dst = result;
}

static void scan_code(struct scan *scan, bool note_jumps)
{
	for (u32 i = 0; i < scan->code->nr_instrs; i++) {
		const struct tf_instr *instr = &scan->code->instrs[i];
		const struct guess *via = &scan->regs[instr->via];

		for (u32 k = 0; k < instr->nr_uops; k++)
			scan_uop(scan, &instr->uops[k], i);

		if (note_jumps && instr->flow == TF_FLOW_JUMP && via->entry.entry_size &&
		    via->entry.address)
			tf_arena__push(scan->code->arena, scan->jumps, scan->nr_jumps,
				       (struct jump){ via->entry, i, via->loaded_at });
	}
}

static bool read_target(const struct tf_code *code, const struct layout *table,
			u64 address, u64 *target)
{
	int unused_bits = 64 - 8 * table->entry_size;
	const u8 *bytes;
	bool is_address;
	size_t available;
	u64 entry = 0;

	if (table->entry_size == 8) {
		if (!tf_image__word(code->image, address, &entry, &is_address))
			return false;
	} else {
		bytes = tf_image__bytes(code->image, address, &available);
		if (!bytes || available < table->entry_size)
			return false;
		for (int i = 0; i < table->entry_size; i++)
			entry |= (u64)bytes[i] << 8 * i;
		if (table->is_signed)
			entry = (s64)(entry << unused_bits) >> unused_bits;
	}
	*target = table->origin + entry * table->scale;
	return true;
}

static void read_table(const struct tf_code *code, const struct layout *table, u64 next_table,
		       struct tf_jump_table *found)
{
	u64 count = (next_table - table->address) / table->entry_size, target;

	count = min_t(u64, count, table->limit ?: table->entry_size < 4 ? 0 : 0x10000);
	for (u64 i = 0; i < count; i++) {
		u32 instr;

		if (!read_target(code, table, table->address + i * table->entry_size, &target))
			return;
		instr = tf_code__at(code, target);
		if (instr == TF_NOWHERE) {
			/* A case that cannot happen may point just past the function. */
			if (table->limit && found->nr_targets)
				continue;
			return;
		}
		tf_arena__push(code->arena, found->targets, found->nr_targets, instr);
	}
}

static int compare_jumps(const void *left, const void *right)
{
	const struct jump *a = left, *b = right;

	if (a->table.address != b->table.address)
		return a->table.address < b->table.address ? -1 : 1;
	return (int)a->instr - (int)b->instr;
}

/* Jumps [@first, @end) share one table. */
static struct tf_jump_table table_of(struct scan *scan, u32 first, u32 end)
{
	struct tf_jump_table table = {};
	struct tf_code *code = scan->code;

	read_table(code, &scan->jumps[first].table,
		   end < scan->nr_jumps ? scan->jumps[end].table.address : -1ULL, &table);
	for (u32 i = first; i < end && table.nr_targets; i++) {
		tf_arena__push(code->arena, table.jumps, table.nr_jumps, scan->jumps[i].instr);
		code->instrs[scan->jumps[i].loaded_at].reads_jump_table = true;
	}
	return table;
}

u32 tf_code__find_jump_tables(struct tf_code *code, struct tf_jump_table **tables)
{
	struct scan scan = { .code = code };
	u32 i, first, count = 0;

	for (i = 0; i < code->nr_instrs; i++) {
		if (code->instrs[i].flow == TF_FLOW_JUMP && code->instrs[i].via != TF_REG_NONE)
			break;
	}
	if (i == code->nr_instrs)
		return 0;

	/* A table's address may be set up below the jump that uses it. */
	scan_code(&scan, false);
	for (i = 0; i < TF_NR_REGS; i++)
		scan.regs[i] = (struct guess){ .address = scan.regs[i].address };
	scan_code(&scan, true);
	if (!scan.nr_jumps)
		return 0;

	qsort(scan.jumps, scan.nr_jumps, sizeof(*scan.jumps), compare_jumps);
	for (first = 0, i = 1; i <= scan.nr_jumps; i++) {
		if (i == scan.nr_jumps ||
		    scan.jumps[i].table.address != scan.jumps[first].table.address) {
			tf_arena__push(code->arena, *tables, count, table_of(&scan, first, i));
			first = i;
		}
	}
	return count;
}
