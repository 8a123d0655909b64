// SPDX-License-Identifier: GPL-2.0
/*
 * Call frame information: .eh_frame, which is in the file that ran, and
 * .debug_frame, which is with the DWARF.  libdw parses the entries and runs their
 * instructions.  It tells neither the code that an FDE covers nor its LSDA, so
 * those are indexed here.
 */
#include "internal.h"

struct rule_list {
	struct tf_arena *arena;
	u64 start, end;			/* of the code that was asked about */
	struct tf_cfa_rule *rules;
	size_t count;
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

static void add_fde(struct tf_image *image, struct tf_fde_index *index, const Dwarf_FDE *entry,
		    const Dwarf_CIE *cie)
{
	struct tf_cursor data = tf_cursor(cie->augmentation_data, cie->augmentation_data_size);
	struct tf_cursor body = tf_cursor(entry->start, entry->end - entry->start);
	struct tf_fde fde = { .too_long = tf_cursor__left(&body) > TF_MAX_CFI_BYTES };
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
	fde.code.start = tf_cursor__encoded(&body, encoding, index->section);
	fde.code.size = read_number(&body, encoding & 0x0f);
	if (lsda_encoding != DW_EH_PE_omit && tf_cursor__uleb(&body))
		fde.lsda = tf_cursor__encoded(&body, lsda_encoding, index->section);

	/* The linker leaves the FDEs of discarded functions at 0 or at -1. */
	if (!body.failed && fde.code.start + fde.code.size > fde.code.start &&
	    tf_image__region(image, fde.code.start) == TF_REGION_CODE)
		tf_arena__push(&image->arena, index->entries, index->count, fde);
}

void tf_image__load_fdes(struct tf_image *image, struct tf_fde_index *index)
{
	bool is_eh = index == &image->eh_frame;
	struct tf_file *file = is_eh ? image->code : image->debug;
	const unsigned char *ident = file->header.e_ident;
	Dwarf_CFI_Entry entry, cie;
	Dwarf_Off at = 0, cie_end;
	Elf_Data data = { 0 };

	if (index->loaded)
		return;

	index->loaded = true;
	index->section = is_eh ? tf_file__section(file, ".eh_frame") :
				 tf_file__debug_section(file, "frame");
	if (!index->section || !tf_image__contents(image, file, index->section))
		return;

	data.d_buf = (void *)index->section->bytes;
	data.d_size = index->section->size;
	while (!dwarf_next_cfi(ident, &data, is_eh, at, &at, &entry)) {
		if (dwarf_cfi_cie_p(&entry))
			continue;
		if (dwarf_next_cfi(ident, &data, is_eh, entry.fde.CIE_pointer, &cie_end, &cie) ||
		    !dwarf_cfi_cie_p(&cie) || cie_end - entry.fde.CIE_pointer > TF_MAX_CFI_BYTES)
			break;
		add_fde(image, index, &entry.fde, &cie.cie);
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

static void add_rule(struct rule_list *list, struct tf_cfa_rule rule)
{
	struct tf_cfa_rule *last = list->count ? &list->rules[list->count - 1] : NULL;

	rule.address = max(rule.address, list->start);
	if (rule.address >= list->end || (last && rule.address < last->address) ||
	    (last && last->reg == rule.reg && last->offset == rule.offset))
		return;

	if (!last || last->address != rule.address)
		last = tf_arena__append(list->arena, list->rules, list->count);
	*last = rule;
}

static struct tf_cfa_rule rule_of(Dwarf_Frame *frame, u64 address)
{
	size_t count;
	Dwarf_Op *op;

	if (!frame || dwarf_frame_cfa(frame, &op, &count) || count != 1 ||
	    op->atom != DW_OP_bregx || op->number >= TF_MAX_MACHINE_REGS ||
	    (s64)op->number2 != (s32)op->number2)
		return (struct tf_cfa_rule){ .address = address, .reg = TF_REG_NONE };
	return (struct tf_cfa_rule){ address, op->number2, op->number };
}

/* @bias is what the image adds to the addresses that @cfi has. */
static void add_rules(struct rule_list *list, const struct tf_fde *fde, Dwarf_CFI *cfi, u64 bias)
{
	u64 address = fde->code.start;

	while (!fde->too_long && tf_area__holds(fde->code, address) && address < list->end) {
		Dwarf_Addr from, to;
		Dwarf_Frame *frame;
		struct tf_cfa_rule rule;

		errno = 0;
		if (dwarf_cfi_addrframe(cfi, address - bias, &frame)) {
			tf_check_errno();
			break;
		}
		dwarf_frame_info(frame, &from, &to, NULL);
		rule = rule_of(frame, address);
		free(frame);
		/* libdw may find the FDE of a discarded function, which starts earlier. */
		if (!tf_area__holds(fde->code, from + bias) || to + bias <= address)
			break;
		add_rule(list, rule);
		address = to + bias;
	}
	add_rule(list, rule_of(NULL, address));
}

size_t tf_image__cfa_rules(struct tf_image *image, u64 start, u64 end, struct tf_arena *arena,
			   const struct tf_cfa_rule **rules)
{
	struct rule_list list = { .arena = arena, .start = start, .end = end };
	const struct tf_fde *fdes = NULL;
	size_t count = tf_image__fdes(image, &image->eh_frame, start, end, &fdes);
	Dwarf_CFI *cfi = NULL;
	u64 bias = 0;

	if (count) {
		if (!image->eh_cfi && !image->is_clone)
			image->eh_cfi = dwarf_getcfi_elf(image->code->elf);
		cfi = image->eh_cfi;
		bias = tf_image__is_module(image) ? image->eh_frame.section->address :
						    image->code->bias;
	} else {
		count = tf_image__fdes(image, &image->debug_frame, start, end, &fdes);
		if (count)
			cfi = dwarf_getcfi(tf_image__dwarf(image));
	}
	for (size_t i = 0; i < count; i++)
		add_rules(&list, &fdes[i], cfi, bias);
	*rules = list.rules;
	return list.count;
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
	struct tf_cfa_rule cfa;
	Dwarf_Frame *frame;

	image->eh_cfi = image->eh_cfi ?: dwarf_getcfi_elf(image->code->elf);
	if (dwarf_cfi_addrframe(image->eh_cfi, address - image->code->bias, &frame))
		return false;

	cfa = rule_of(frame, address);
	rule->offset = cfa.offset;
	rule->from_fp = cfa.reg == arch->frame_pointer;
	rule->link = dwarf_frame_info(frame, NULL, NULL, &is_signal);
	is_simple = !is_signal && (cfa.reg == arch->stack_pointer || rule->from_fp) &&
		    find_saved(frame, arch->frame_pointer, &rule->saved_fp, &is_undefined) &&
		    find_saved(frame, rule->link, &rule->saved_ra, &rule->is_outermost);
	free(frame);
	return is_simple;
}
