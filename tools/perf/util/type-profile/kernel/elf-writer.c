// SPDX-License-Identifier: GPL-2.0
/* The engine reads ELF files, so kallsyms becomes a symbol table.  A size reaches to the next. */
#include <errno.h>
#include <gelf.h>
#include <linux/kernel.h>
#include <string.h>
#include <symbol/kallsyms.h>

#include "util/strbuf.h"
#include "util/typeflow/base/sort.h"
#include "internal.h"

struct writer {
	Elf *elf;
	struct strbuf strings;
	bool failed;
};

static int add_symbol(void *context, const char *name, char type, u64 address)
{
	struct kernel_symbols *symbols = context;
	struct kernel_symbol *symbol;

	/* A module's name follows a tab. */
	if (strchr(name, '\t'))
		return 0;
	symbol = tf_arena__append(&symbols->arena, symbols->all, symbols->count);
	if (symbol)
		*symbol = (struct kernel_symbol){ address, tf_arena__strdup(&symbols->arena, name), type };
	return symbols->arena.exhausted ? -ENOMEM : 0;
}

int kernel_symbols__read(struct kernel_symbols *symbols, const char *path)
{
	if (kallsyms__parse(path, symbols, add_symbol) == -ENOMEM)
		return -ENOMEM;
	tf_sort_by_address(symbols->all, symbols->count, sizeof(*symbols->all));
	return kernel_symbols__find(symbols, "_stext") ? 0 : -EPERM;
}

u64 kernel_symbols__find(const struct kernel_symbols *symbols, const char *name)
{
	for (size_t i = 0; i < symbols->count; i++) {
		if (!strcmp(symbols->all[i].name, name))
			return symbols->all[i].address;
	}
	return 0;
}

static u32 add_string(struct writer *writer, const char *text)
{
	u32 offset = writer->strings.len;

	writer->failed |= strbuf_add(&writer->strings, text, strlen(text) + 1) < 0;
	return offset;
}

static Elf64_Shdr *add_section(struct writer *writer, const struct kernel_section *section, u32 name)
{
	Elf_Scn *handle = elf_newscn(writer->elf);
	Elf64_Shdr *header = elf64_getshdr(handle);
	Elf_Data *data = elf_newdata(handle);

	writer->failed |= !header || !data;
	if (writer->failed)
		return NULL;

	*header = (Elf64_Shdr){
		.sh_name = name,
		.sh_type = section->type ?: section->bytes ? SHT_PROGBITS : SHT_NOBITS,
		.sh_flags = section->flags,
		.sh_addr = section->address,
	};
	data->d_buf = section->bytes;
	data->d_size = section->size;
	data->d_align = section->type == SHT_NOTE ? sizeof(u32) : sizeof(u64);
	return header;
}

/* Per-CPU variables may have their offsets for addresses, and those do not slide. */
static void fill_table(struct writer *writer, const struct kernel_symbols *symbols, u64 slide,
		       Elf64_Sym *table)
{
	u64 text_end = kernel_symbols__find(symbols, "_etext"), next = 0;

	for (size_t i = symbols->count; i--;) {
		const struct kernel_symbol *symbol = &symbols->all[i];
		bool function = kallsyms__is_function(symbol->type) && symbol->address < text_end;

		if (i + 1 < symbols->count && symbol[1].address != symbol->address)
			next = symbol[1].address;
		table[i] = (Elf64_Sym){
			.st_name = add_string(writer, symbol->name),
			.st_info = ELF64_ST_INFO(kallsyms2elf_binding(symbol->type),
						 function ? STT_FUNC : STT_OBJECT),
			.st_shndx = 1,
			.st_value = symbol->address - ((s64)symbol->address < 0 ? slide : 0),
			.st_size = next - symbol->address <= UINT32_MAX ? next - symbol->address : 0,
		};
	}
}

int kernel_symbols__write_elf(struct kernel_symbols *symbols, u64 slide, u16 machine,
			      const struct kernel_section *sections, size_t nr_sections, int fd)
{
	Elf64_Sym *table = tf_arena__array(&symbols->arena, symbols->count + 1, sizeof(*table));
	struct writer writer = { .elf = elf_begin(fd, ELF_C_WRITE, NULL), .strings = STRBUF_INIT };
	Elf64_Ehdr *header = table ? elf64_newehdr(writer.elf) : NULL;
	u32 none = add_string(&writer, "");
	Elf64_Shdr *table_header = NULL;

	errno = 0;
	if (header) {
		fill_table(&writer, symbols, slide, table + 1);
		for (size_t i = 0; i < nr_sections; i++)
			add_section(&writer, &sections[i], add_string(&writer, sections[i].name));
		table_header = add_section(&writer, &(struct kernel_section){
			.type = SHT_SYMTAB, .bytes = table, .size = (symbols->count + 1) * sizeof(*table),
		}, none);
		add_section(&writer, &(struct kernel_section){
			.type = SHT_STRTAB, .bytes = writer.strings.buf, .size = writer.strings.len,
		}, none);
	}
	if (table_header && !writer.failed) {
		header->e_ident[EI_DATA] = ELFDATA2LSB;
		header->e_type = ET_EXEC;
		header->e_machine = machine;
		header->e_version = EV_CURRENT;
		header->e_shstrndx = table_header->sh_link = nr_sections + 2;
	}
	writer.failed |= !table_header || writer.failed || elf_update(writer.elf, ELF_C_WRITE) < 0;
	elf_end(writer.elf);
	strbuf_release(&writer.strings);
	return writer.failed ? -(errno ?: ENOMEM) : 0;
}
