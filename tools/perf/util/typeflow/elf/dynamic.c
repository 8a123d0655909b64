// SPDX-License-Identifier: GPL-2.0
/*
 * Does the dynamic loader's work on one word at a time: what a GOT entry or a
 * pointer in the data holds, and so where a PLT stub leads.
 */
#include "internal.h"

#ifndef SHT_RELR
#define SHT_RELR 19
#endif

struct tf_relocation {
	u64 address;
	u64 addend;
	u32 symbol;
	u8 kind;
};

static bool read_word(struct tf_image *image, u64 address, u64 *value)
{
	size_t available;
	const u8 *bytes = tf_image__bytes(image, address, &available);

	if (available >= sizeof(*value))
		*value = tf_read_le(bytes, sizeof(*value));
	return available >= sizeof(*value);
}

static void add(struct tf_image *image, struct tf_relocation relocation)
{
	struct tf_relocation_index *index = &image->relocations;

	if (index->count < TF_MAX_RELOCATIONS && relocation.kind != TF_RELOC_IGNORED)
		tf_arena__push(&image->arena, index->entries, index->count, relocation);
}

static void read_rela(struct tf_image *image, const struct tf_section *section)
{
	Elf_Data *entries = elf_getdata(section->scn, NULL);
	GElf_Rela entry;

	for (int i = 0; gelf_getrela(entries, i, &entry); i++)
		add(image, (struct tf_relocation){
			.address = entry.r_offset + image->code->bias,
			.addend = entry.r_addend,
			.symbol = GELF_R_SYM(entry.r_info),
			.kind = tf_image__relocation_type(image, entry.r_info)->kind,
		});
}

/* An even entry is an address; an odd one has a bit for each of the next 63 words. */
static void read_relr(struct tf_image *image, const struct tf_section *section)
{
	struct tf_relocation next = { .kind = TF_RELOC_REBASED };

	for (u64 at = 0; at + 8 <= section->size; at += 8) {
		u64 entry = tf_read_le(section->bytes + at, 8), bits = entry & 1 ? entry >> 1 : 1;

		if (!(entry & 1))
			next.address = entry + image->code->bias;
		for (int left = entry & 1 ? 63 : 1; left--; bits >>= 1, next.address += 8) {
			if ((bits & 1) && read_word(image, next.address, &next.addend))
				add(image, next);
		}
	}
}

void tf_image__load_relocations(struct tf_image *image)
{
	struct tf_relocation_index *index = &image->relocations;

	if (index->loaded)
		return;

	index->loaded = true;
	index->symbols = tf_file__symtab(image->code, SHT_DYNSYM);
	for (size_t i = 0; i < image->nr_layout; i++) {
		const struct tf_section *section = image->layout[i];

		if (section->bytes && section->type == SHT_RELA)
			read_rela(image, section);
		else if (section->bytes && section->type == SHT_RELR)
			read_relr(image, section);
	}
	if (index->count == TF_MAX_RELOCATIONS)
		tf_log__warn(image->log, TF_WARN_LIMIT, "it has over %d relocations; is it sound?",
			     TF_MAX_RELOCATIONS);
	tf_sort_by_address(index->entries, index->count, sizeof(*index->entries));
}

static const struct tf_relocation *relocation_at(struct tf_image *image, u64 address)
{
	if (tf_image__is_module(image))
		return NULL;

	tf_image__load_relocations(image);
	return tf_find_address(image->relocations.entries, image->relocations.count, address);
}

/* The symbol plus the addend.  Without a symbol, the addend counts from @origin. */
static bool target_of(struct tf_image *image, const struct tf_relocation *relocation, u64 origin,
		      u64 *target)
{
	if (relocation->symbol &&
	    !tf_image__resolve(image, &image->relocations.symbols, relocation->symbol, &origin))
		return false;

	*target = origin + relocation->addend;
	return true;
}

bool tf_image__word(struct tf_image *image, u64 address, u64 *value, bool *is_address)
{
	const struct tf_relocation *relocation = relocation_at(image, address);
	const struct tf_section *section;
	const struct tf_symbol *import;

	if (!relocation) {
		if (!read_word(image, address, value))
			return false;
		/* Per-CPU data that starts at 0 would make an address of every small number. */
		section = tf_image__section_at(image, *value);
		*is_address = tf_image__has_absolute_addresses(image) &&
			(section ? section->address : tf_area__holds(image->imports.span, *value));
		return true;
	}

	*is_address = true;
	switch (relocation->kind) {
	case TF_RELOC_ABSOLUTE:
	case TF_RELOC_REBASED:
		return target_of(image, relocation, image->code->bias, value);
	case TF_RELOC_IFUNC:
		import = tf_image__import_chosen_by(image, relocation->addend + image->code->bias);
		*value = import ? import->address : 0;
		return import;
	case TF_RELOC_TLS_OFFSET:
	case TF_RELOC_TLS_FROM_THREAD:
		*is_address = false;
		if (!target_of(image, relocation, image->tls.start, value))
			return false;
		*value -= relocation->kind == TF_RELOC_TLS_OFFSET ? image->tls.start :
								    image->thread_pointer;
		return true;
	default:
		return false;
	}
}

enum tf_tls_slot tf_image__tls_slot(struct tf_image *image, u64 slot, u64 *address)
{
	const struct tf_relocation *relocation = relocation_at(image, slot);
	bool is_address;
	u64 offset;

	if (!relocation)
		return TF_TLS_NONE;
	if (relocation->kind == TF_RELOC_TLS_DESCRIPTOR &&
	    target_of(image, relocation, image->tls.start, address))
		return TF_TLS_DESCRIPTOR;
	if (relocation->kind != TF_RELOC_TLS_MODULE ||
	    !tf_image__word(image, slot + 8, &offset, &is_address))
		return TF_TLS_NONE;

	*address = tf_image__tls_address(image, offset);
	return TF_TLS_INDEX;
}

bool tf_image__first_slot(struct tf_image *image, u64 address, u64 *slot)
{
	u64 known = 1ULL << TF_REG_IMAGE | 1ULL << TF_REG_NONE, values[TF_NR_REGS] = { 0 };
	struct tf_insn insn;

	for (int n = 0; n < TF_MAX_STUB_INSNS && tf_image__lift(image, address, &insn); n++) {
		for (const struct tf_uop *uop = insn.uops; uop < insn.uops + insn.nr_uops; uop++) {
			bool fixed = (known >> uop->base & 1) && uop->index == TF_REG_NONE;

			*slot = values[uop->base] + uop->disp;
			if (uop->op == TF_OP_LOAD)
				return fixed && uop->size == 8 && uop->segment == TF_REG_NONE;
			if (uop->dst >= TF_REG_IMAGE)
				continue;

			values[uop->dst] = *slot;
			known &= ~(1ULL << uop->dst);
			known |= (u64)(fixed && uop->op == TF_OP_SET) << uop->dst;
		}
		if (insn.flow != TF_FLOW_NEXT)
			break;
		address += insn.length;
	}
	return false;
}

/* Every linker's stub, whatever its shape, starts by loading its target from the GOT. */
u64 tf_image__call_target(struct tf_image *image, u64 address)
{
	const struct tf_section *section = tf_image__section_at(image, address);
	bool is_address;
	u64 slot, target;

	if (section && (strstarts(section->name, ".plt") || !strcmp(section->name, ".iplt")) &&
	    tf_image__first_slot(image, address, &slot) &&
	    tf_image__word(image, slot, &target, &is_address) && is_address)
		return target;
	return address;
}
