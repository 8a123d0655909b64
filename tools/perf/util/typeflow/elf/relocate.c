// SPDX-License-Identifier: GPL-2.0
/* Links one section of a module, code or DWARF, to the addresses that the image has chosen. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "typeflow/base/cursor.h"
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

int tf_image__relocate(struct tf_image *image, const struct tf_file *file,
		       struct tf_section *section)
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
		u8 *copy = malloc(section->size);

		if (!copy)
			return -ENOMEM;
		tf_section__replace(section, memcpy(copy, section->bytes, section->size),
				    section->size);
	}
	for (int i = 0; gelf_getrela(entries, i, &entry); i++) {
		if (!apply(image, &symbols, section, &entry))
			return -EINVAL;
	}
	return 0;
}
