// SPDX-License-Identifier: GPL-2.0
/*
 * Gives a section's bytes: uncompressed and, in a module, relocated to the addresses
 * that the image has chosen.  libdwfl would relocate the DWARF, but not the code.
 */
#include "internal.h"

#define PAGE_OF(address) ((address) & ~0xfffULL)

const struct tf_relocation_type *tf_image__relocation_type(const struct tf_image *image, u64 info)
{
	static const struct tf_relocation_type unknown;
	const struct tf_elf_arch *arch = image->arch->elf;
	u32 type = GELF_R_TYPE(info);

	return type < arch->nr_relocations ? &arch->relocations[type] : &unknown;
}

static void store(const struct tf_relocation_type *type, u8 *place, u64 value)
{
	u64 mask = ((1ULL << type->bits) - 1) << type->position;

	value >>= type->shift;
	if (type->scatter)
		value = type->scatter(tf_read_le(place, type->size), value);
	else if (type->bits)
		value = (tf_read_le(place, type->size) & ~mask) | (value << type->position & mask);

	for (int i = 0; i < type->size; i++)
		place[i] = value >> 8 * i;
}

static bool apply(struct tf_image *image, const struct tf_symtab *symbols,
		  struct tf_section *section, const GElf_Rela *entry)
{
	const struct tf_relocation_type *type = tf_image__relocation_type(image, entry->r_info);
	u64 place = section->address + entry->r_offset, target;

	if (type->kind == TF_RELOC_IGNORED)
		return true;
	if (entry->r_offset > section->size || section->size - entry->r_offset < type->size)
		return false;

	/* DWARF may name a symbol that the code never came to use. */
	if (!tf_image__resolve(image, symbols, GELF_R_SYM(entry->r_info), &target))
		return !(section->flags & SHF_ALLOC);

	target += entry->r_addend;
	if (type->kind == TF_RELOC_PC)
		target -= place;
	else if (type->kind == TF_RELOC_PAGE)
		target = PAGE_OF(target) - PAGE_OF(place);
	else if (type->kind != TF_RELOC_ABSOLUTE)
		return false;

	store(type, section->copy + entry->r_offset, target);
	return true;
}

static int relocate(struct tf_image *image, const struct tf_file *file, struct tf_section *section)
{
	struct tf_symtab symbols = tf_file__symtab(file, SHT_SYMTAB);
	Elf_Data *entries = elf_getdata(section->relocations->scn, NULL);
	GElf_Rela entry;

	if (!entries || entries->d_type != ELF_T_RELA ||
	    section->type == SHT_STRTAB || section->type == SHT_SYMTAB)
		return -EINVAL;
	if (!section->size)
		return 0;

	if (!section->copy) {
		section->copy = tf_allocated(memdup(section->bytes, section->size));
		tf_section__redirect(section, section->copy, section->size);
	}
	for (int i = 0; gelf_getrela(entries, i, &entry); i++) {
		if (!apply(image, &symbols, section, &entry))
			return -EINVAL;
	}
	return 0;
}

const u8 *tf_image__contents(struct tf_image *image, const struct tf_file *file,
			     struct tf_section *section)
{
	int error = 0;

	if (section->ready || section->type == SHT_NOBITS)
		return section->bytes;

	section->ready = true;
	if (!section->bytes)
		error = -EINVAL;
	else if (!(section->flags & SHF_ALLOC))
		error = tf_section__make_room(section) ?: tf_section__unpack(section);
	if (!error && section->relocations)
		error = relocate(image, file, section);
	if (error == -ENOTSUP)
		tf_log__warn(image->log, TF_WARN_UNREADABLE,
			     "%s is compressed with zstd; build perf with libzstd", section->name);
	else if (error)
		tf_log__warn(image->log, TF_WARN_DAMAGED,
			     "section %s is damaged; rebuild or reinstall the file", section->name);
	if (error)
		section->bytes = NULL;
	return section->bytes;
}

static struct tf_section *filled_section(const struct tf_file *file, const char *name)
{
	struct tf_section *section = tf_file__section(file, name);

	return section && section->size && section->type != SHT_NOBITS ? section : NULL;
}

bool tf_image__has_section(const struct tf_image *image, const char *name)
{
	return filled_section(image->code, name) || filled_section(image->debug, name);
}

const u8 *tf_image__section(struct tf_image *image, const char *name, size_t *size)
{
	struct tf_file *file = filled_section(image->code, name) ? image->code : image->debug;
	struct tf_section *section = filled_section(file, name);
	const u8 *bytes = section ? tf_image__contents(image, file, section) : NULL;

	*size = bytes ? section->size : 0;
	return bytes;
}

const u8 *tf_image__bytes(struct tf_image *image, u64 address, size_t *available)
{
	struct tf_section *section = tf_image__section_at(image, address);

	*available = 0;
	if (!section || !tf_image__contents(image, image->code, section))
		return NULL;

	*available = section->size - (address - section->address);
	return section->bytes + (address - section->address);
}

bool tf_image__lift(struct tf_image *image, u64 address, struct tf_insn *insn)
{
	size_t available;
	const u8 *code = tf_image__bytes(image, address, &available);

	return code && !image->arch->lift(code, available, address, insn);
}
