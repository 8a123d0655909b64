// SPDX-License-Identifier: GPL-2.0
/* The engine reads ELF files, so kallsyms becomes a symbol table.  A size reaches to the next. */
#include <gelf.h>
#include <symbol/kallsyms.h>

#include "util/strbuf.h"
#include "internal.h"

static int add_symbol(void *context, const char *name, char type, u64 address)
{
	struct kernel_symbols *symbols = context;
	const char *copy = tf_arena__strdup(&symbols->arena, name);

	/* A module's name follows a tab. */
	if (!strchr(name, '\t'))
		tf_arena__push(&symbols->arena, symbols->all, symbols->count,
			       (struct kernel_symbol){ address, copy, type });
	return 0;
}

int kernel_symbols__read(struct kernel_symbols *symbols, const char *path)
{
	kallsyms__parse(path, symbols, add_symbol);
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

static u32 add_string(struct strbuf *strings, const char *text)
{
	u32 offset = strings->len;

	if (strbuf_add(strings, text, strlen(text) + 1))
		tf_out_of_memory();
	return offset;
}

static Elf64_Shdr *add_section(Elf *elf, const struct kernel_section *section, u32 name)
{
	Elf_Scn *handle = tf_allocated(elf_newscn(elf));
	Elf64_Shdr *header = tf_allocated(elf64_getshdr(handle));
	Elf_Data *data = tf_allocated(elf_newdata(handle));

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
static void fill_table(struct strbuf *strings, const struct kernel_symbols *symbols, u64 slide,
		       Elf64_Sym *table)
{
	u64 text_end = kernel_symbols__find(symbols, "_etext"), next = 0;

	for (size_t i = symbols->count; i--;) {
		const struct kernel_symbol *symbol = &symbols->all[i];
		bool function = kallsyms__is_function(symbol->type) && symbol->address < text_end;

		if (i + 1 < symbols->count && symbol[1].address != symbol->address)
			next = symbol[1].address;
		table[i] = (Elf64_Sym){
			.st_name = add_string(strings, symbol->name),
			.st_info = ELF64_ST_INFO(kallsyms2elf_binding(symbol->type),
						 function ? STT_FUNC : STT_OBJECT),
			.st_shndx = 1,
			.st_value = symbol->address - ((s64)symbol->address < 0 ? slide : 0),
			.st_size = (next - symbol->address) >> 32 ? 0 : next - symbol->address,
		};
	}
}

int kernel_symbols__write_elf(struct kernel_symbols *symbols, u64 slide, u16 machine,
			      const struct kernel_section *sections, size_t nr_sections, int fd)
{
	Elf64_Sym *table = tf_arena__array(&symbols->arena, symbols->count + 1, sizeof(*table));
	Elf *elf = tf_allocated(elf_begin(fd, ELF_C_WRITE, NULL));
	Elf64_Ehdr *header = tf_allocated(elf64_newehdr(elf));
	struct strbuf strings = STRBUF_INIT;
	u32 none = add_string(&strings, "");
	int err;

	header->e_ident[EI_DATA] = ELFDATA2LSB;
	header->e_type = ET_EXEC;
	header->e_machine = machine;
	header->e_version = EV_CURRENT;
	header->e_shstrndx = nr_sections + 2;

	fill_table(&strings, symbols, slide, table + 1);
	for (size_t i = 0; i < nr_sections; i++)
		add_section(elf, &sections[i], add_string(&strings, sections[i].name));
	add_section(elf, &(struct kernel_section){
		.type = SHT_SYMTAB, .bytes = table, .size = (symbols->count + 1) * sizeof(*table),
	}, none)->sh_link = header->e_shstrndx;
	add_section(elf, &(struct kernel_section){
		.type = SHT_STRTAB, .bytes = strings.buf, .size = strings.len,
	}, none);

	err = elf_update(elf, ELF_C_WRITE) < 0 ? -EIO : 0;
	elf_end(elf);
	strbuf_release(&strings);
	return err;
}
