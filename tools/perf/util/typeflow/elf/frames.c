// SPDX-License-Identifier: GPL-2.0
/*
 * Call frame information: .eh_frame, which is in the file that ran, and
 * .debug_frame, which is with the DWARF.  libdw parses the entries, but tells
 * neither the code that an FDE covers nor its LSDA, so those are indexed here.
 * It gives the rules of one address at a time, each by running the FDE from its
 * start: for whole functions that would be a twelfth of a kernel's report.
 */
#include "internal.h"

#define MAX_REMEMBERED 8

struct cfa {
	s64 offset;
	u8 reg;
};

/* Follows the CFA through an FDE's instructions. */
struct cfa_run {
	struct tf_arena *arena;
	u64 start, end;			/* of the code that was asked about */
	struct tf_cfa_rule *rules;
	size_t count;
	struct cfa now, remembered[MAX_REMEMBERED];
	u32 depth;
};

static u64 read_number(struct tf_cursor *cursor, u8 format)
{
	u8 width = format == DW_EH_PE_absptr ? DW_EH_PE_udata8 : format & ~DW_EH_PE_signed;

	if (width == DW_EH_PE_uleb128)
		return tf_cursor__leb(cursor, format & DW_EH_PE_signed);
	if (width < DW_EH_PE_udata2 || width > DW_EH_PE_udata8) {
		tf_cursor__fail(cursor);
		return 0;
	}
	width = 2 << (width - DW_EH_PE_udata2);
	return format & DW_EH_PE_signed ? (u64)tf_cursor__signed(cursor, width) :
					  tf_cursor__unsigned(cursor, width);
}

u64 tf_cursor__encoded(struct tf_cursor *cursor, u8 encoding, const struct tf_section *section)
{
	const u8 *place = cursor->at;
	u64 value = encoding == DW_EH_PE_omit ? 0 : read_number(cursor, encoding & 0x0f);

	/* Zero means "none" in every encoding. */
	if (value && (encoding & 0x70) == DW_EH_PE_pcrel)
		return value + section->address + (place - section->bytes);
	if (value && (encoding & 0x70))
		tf_cursor__fail(cursor);
	return value;
}

/* Return: whether the entry at *@at, which is moved on, and its CIE can be parsed. */
static bool read_entry(const struct tf_image *image, const struct tf_fde_index *index,
		       Dwarf_Off *at, Dwarf_CFI_Entry *entry, Dwarf_CFI_Entry *cie)
{
	Elf_Data data = { .d_buf = (void *)index->section->bytes, .d_size = index->section->size };
	const unsigned char *ident = image->code->header.e_ident;
	bool is_eh = index == &image->eh_frame;
	Dwarf_Off cie_end;

	return !dwarf_next_cfi(ident, &data, is_eh, *at, at, entry) &&
	       (dwarf_cfi_cie_p(entry) ||
		(!dwarf_next_cfi(ident, &data, is_eh, entry->fde.CIE_pointer, &cie_end, cie) &&
		 dwarf_cfi_cie_p(cie) && cie_end - entry->fde.CIE_pointer <= TF_MAX_CFI_BYTES));
}

/* Return: its instructions. */
static struct tf_cursor read_fde(const struct tf_section *section, const Dwarf_FDE *entry,
				 const Dwarf_CIE *cie, struct tf_fde *fde)
{
	struct tf_cursor data = tf_cursor(cie->augmentation_data, cie->augmentation_data_size);
	struct tf_cursor body = tf_cursor(entry->start, entry->end - entry->start);
	u8 encoding = DW_EH_PE_absptr, lsda_encoding = DW_EH_PE_omit;

	/* The CIE says how its FDEs are written. */
	for (const char *at = cie->augmentation; *cie->augmentation == 'z' && *at; at++) {
		if (*at == 'R')
			encoding = tf_cursor__byte(&data);
		else if (*at == 'L')
			lsda_encoding = tf_cursor__byte(&data);
		else if (*at == 'P')
			read_number(&data, tf_cursor__byte(&data) & 0x0f);
	}
	fde->code.start = tf_cursor__encoded(&body, encoding, section);
	fde->code.size = read_number(&body, encoding & 0x0f);
	data = tf_cursor__take(&body, *cie->augmentation == 'z' ? tf_cursor__uleb(&body) : 0);
	fde->lsda = tf_cursor__encoded(&data, lsda_encoding, section);
	return body;
}

void tf_image__load_fdes(struct tf_image *image, struct tf_fde_index *index)
{
	bool is_eh = index == &image->eh_frame;
	struct tf_file *file = is_eh ? image->code : image->debug;
	Dwarf_CFI_Entry entry, cie;
	struct tf_fde fde = {};

	if (index->loaded)
		return;

	index->loaded = true;
	index->section = is_eh ? tf_file__section(file, ".eh_frame") :
				 tf_file__debug_section(file, "frame");
	if (!index->section || !tf_image__contents(image, file, index->section))
		return;

	for (Dwarf_Off at = 0; read_entry(image, index, &at, &entry, &cie); fde.offset = at) {
		/* The linker leaves the FDEs of discarded functions at 0 or at -1. */
		if (!dwarf_cfi_cie_p(&entry) &&
		    !read_fde(index->section, &entry.fde, &cie.cie, &fde).failed &&
		    fde.code.start + fde.code.size > fde.code.start &&
		    tf_image__region(image, fde.code.start) == TF_REGION_CODE)
			tf_arena__push(&image->arena, index->entries, index->count, fde);
	}
	tf_sort_by_address(index->entries, index->count, sizeof(*index->entries));
}

size_t tf_image__fdes(struct tf_image *image, struct tf_fde_index *index, u64 start, u64 end,
		      const struct tf_fde **fdes)
{
	size_t first, last;

	tf_image__load_fdes(image, index);
	first = tf_count_below(index->entries, index->count, sizeof(**fdes), start);
	last = tf_count_below(index->entries, index->count, sizeof(**fdes), end);
	if (first && tf_area__holds(index->entries[first - 1].code, start))
		first--;
	*fdes = first < last ? &index->entries[first] : NULL;
	return *fdes ? last - first : 0;
}

bool tf_image__code_at(struct tf_image *image, u64 address, u64 *start, u64 *end)
{
	const struct tf_symbol *symbol = tf_image__symbol(image, address);
	bool named = symbol && symbol->size && tf_image__region(image, address) == TF_REGION_CODE;
	const struct tf_fde *fde = NULL;

	if (!named && !tf_image__fdes(image, &image->eh_frame, address, address + 1, &fde))
		return false;

	*start = named ? symbol->address : fde->code.start;
	*end = *start + (named ? symbol->size : fde->code.size);
	return true;
}

static void add_rule(struct cfa_run *run, u64 address, struct cfa cfa)
{
	struct tf_cfa_rule *last = run->count ? &run->rules[run->count - 1] : NULL;
	struct tf_cfa_rule rule = { max(address, run->start), 0, TF_REG_NONE };

	if (cfa.reg != TF_REG_NONE && cfa.offset == (s32)cfa.offset)
		rule = (struct tf_cfa_rule){ rule.address, cfa.offset, cfa.reg };
	if (rule.address >= run->end || (last && rule.address < last->address) ||
	    (last && last->reg == rule.reg && last->offset == rule.offset))
		return;

	if (!last || last->address != rule.address)
		last = tf_arena__append(run->arena, run->rules, run->count);
	*last = rule;
}

/* Of the instructions that leave the CFA alone: u is a LEB128 number, and b a block. */
static const char * const operands[DW_CFA_advance_loc] = {
	[DW_CFA_nop] = "", [DW_CFA_GNU_window_save] = "", [DW_CFA_GNU_args_size] = "u",
	[DW_CFA_restore_extended ... DW_CFA_same_value] = "u", [DW_CFA_register] = "uu",
	[DW_CFA_offset_extended] = "uu", [DW_CFA_offset_extended_sf] = "uu",
	[DW_CFA_val_offset ... DW_CFA_val_offset_sf] = "uu",
	[DW_CFA_expression] = "ub", [DW_CFA_val_expression] = "ub",
};

/* Return: by how many units of code the instruction advances. */
static u64 step(struct cfa_run *run, struct tf_cursor *program, const Dwarf_CIE *cie)
{
	struct cfa *now = &run->now;
	u8 op = tf_cursor__byte(program);
	u64 number;

	if (op >= DW_CFA_advance_loc) {
		if ((op & 0xc0) == DW_CFA_offset)
			tf_cursor__uleb(program);
		return op < DW_CFA_offset ? op - DW_CFA_advance_loc : 0;
	}
	if (op >= DW_CFA_advance_loc1 && op <= DW_CFA_advance_loc4)
		return tf_cursor__unsigned(program, 1 << (op - DW_CFA_advance_loc1));

	if (op == DW_CFA_def_cfa || op == DW_CFA_def_cfa_sf || op == DW_CFA_def_cfa_register) {
		number = tf_cursor__uleb(program);
		now->reg = number < TF_MAX_MACHINE_REGS ? number : TF_REG_NONE;
	}
	if (op == DW_CFA_def_cfa || op == DW_CFA_def_cfa_offset) {
		now->offset = tf_cursor__uleb(program);
	} else if (op == DW_CFA_def_cfa_sf || op == DW_CFA_def_cfa_offset_sf) {
		now->offset = (u64)tf_cursor__sleb(program) * cie->data_alignment_factor;
	} else if (op == DW_CFA_def_cfa_expression) {
		tf_cursor__skip(program, tf_cursor__uleb(program));
		now->reg = TF_REG_NONE;
	} else if (op == DW_CFA_remember_state && run->depth < MAX_REMEMBERED) {
		run->remembered[run->depth++] = *now;
	} else if (op == DW_CFA_restore_state && run->depth) {
		*now = run->remembered[--run->depth];
	} else if (!operands[op] && op != DW_CFA_def_cfa_register) {
		tf_cursor__fail(program);
	}
	for (const char *kind = operands[op]; kind && *kind; kind++) {
		number = tf_cursor__uleb(program);
		tf_cursor__skip(program, *kind == 'b' ? number : 0);
	}
	return 0;
}

static void add_rules(struct cfa_run *run, const struct tf_image *image,
		      const struct tf_fde_index *index, struct tf_fde fde)
{
	u64 address = fde.code.start, end = address + fde.code.size;
	const struct cfa unknown = { .reg = TF_REG_NONE };
	Dwarf_CFI_Entry entry, cie;
	struct tf_cursor program;

	run->now = unknown;
	run->depth = 0;
	if (!read_entry(image, index, &fde.offset, &entry, &cie))
		return;

	program = (struct tf_cursor){ cie.cie.initial_instructions,
				      cie.cie.initial_instructions_end, false };
	while (tf_cursor__more(&program))
		step(run, &program, &cie.cie);
	if (!program.failed)
		program = read_fde(index->section, &entry.fde, &cie.cie, &fde);
	if (tf_cursor__left(&program) > TF_MAX_CFI_BYTES)
		tf_cursor__fail(&program);
	while (address < min(end, run->end) && !program.failed) {
		u64 left = end - address, length = !tf_cursor__more(&program) ? left :
			   step(run, &program, &cie.cie) * cie.cie.code_alignment_factor;

		if (length)
			add_rule(run, address, run->now);
		address += min(length, left);
	}
	add_rule(run, address, unknown);
}

size_t tf_image__cfa_rules(struct tf_image *image, u64 start, u64 end, struct tf_arena *arena,
			   const struct tf_cfa_rule **rules)
{
	struct cfa_run run = { .arena = arena, .start = start, .end = end };
	struct tf_fde_index *index = &image->eh_frame;
	const struct tf_fde *fdes;
	size_t count = tf_image__fdes(image, index, start, end, &fdes);

	if (!count) {
		index = &image->debug_frame;
		count = tf_image__fdes(image, index, start, end, &fdes);
	}
	for (size_t i = 0; i < count; i++)
		add_rules(&run, image, index, fdes[i]);
	*rules = run.rules;
	return run.count;
}

static bool find_saved(Dwarf_Frame *frame, int reg, s32 *offset, bool *is_undefined)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	if (dwarf_frame_register(frame, reg, room, &ops, &count))
		return false;
	*is_undefined = !count && ops;
	*offset = count == 2 ? (s32)ops[1].number : 0;
	return !count || (count == 2 && ops[0].atom == DW_OP_call_frame_cfa &&
			  ops[1].atom == DW_OP_plus_uconst);
}

bool tf_image__frame_rule(struct tf_image *image, u64 address, struct tf_frame_rule *rule)
{
	const struct tf_arch *arch = tf_image__arch(image);
	bool is_signal, is_undefined, is_simple;
	Dwarf_Frame *frame;
	size_t count;
	Dwarf_Op *cfa;

	image->eh_cfi = image->eh_cfi ?: dwarf_getcfi_elf(image->code->elf);
	if (dwarf_cfi_addrframe(image->eh_cfi, address - image->code->bias, &frame))
		return false;

	rule->link = dwarf_frame_info(frame, NULL, NULL, &is_signal);
	is_simple = !is_signal && !dwarf_frame_cfa(frame, &cfa, &count) && count == 1 &&
		    cfa->atom == DW_OP_bregx && (s64)cfa->number2 == (s32)cfa->number2 &&
		    (cfa->number == arch->stack_pointer || cfa->number == arch->frame_pointer) &&
		    find_saved(frame, arch->frame_pointer, &rule->saved_fp, &is_undefined) &&
		    find_saved(frame, rule->link, &rule->saved_ra, &rule->is_outermost);
	rule->offset = is_simple ? cfa->number2 : 0;
	rule->from_fp = is_simple && cfa->number == arch->frame_pointer;
	free(frame);
	return is_simple;
}
