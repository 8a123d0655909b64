// SPDX-License-Identifier: GPL-2.0
/*
 * Opens, clones and closes an image.  Opening reads little more than the section
 * headers and the imports' names.
 */
#include "internal.h"

/* Whoever names the files has made sure that they are of one build. */
static struct tf_file *open_file(struct tf_image *image, const char *path)
{
	struct tf_file *file = tf_file__open(path);
	const GElf_Ehdr *header = file ? &file->header : NULL;
	const struct tf_arch *arch = file ? tf_arch__find(header->e_machine) : NULL;

	if (!file) {
		tf_log__warn(image->log, TF_WARN_UNREADABLE,
			     "%s is unreadable or not a sound ELF file; restore it", path);
	} else if (!arch || header->e_ident[EI_CLASS] != ELFCLASS64 ||
		   header->e_ident[EI_DATA] != ELFDATA2LSB) {
		tf_log__warn(image->log, TF_WARN_ARCHITECTURE,
			     "unsupported architecture (%d-bit ELF machine %u); see perf-data-type(1)",
			     header->e_ident[EI_CLASS] == ELFCLASS64 ? 64 : 32, header->e_machine);
	} else if (image->code && (arch != image->arch ||
				   (header->e_type == ET_REL) != tf_image__is_module(image))) {
		tf_log__warn(image->log, TF_WARN_BUILD_ID,
			     "%s is from another build; install the matching debug file", path);
	} else {
		image->arch = arch;
		return file;
	}
	tf_file__close(file);
	return NULL;
}

static bool is_library(const struct tf_image *image)
{
	const struct tf_section *section = tf_file__section(image->code, ".dynamic");
	Elf_Data *entries = section ? elf_getdata(section->scn, NULL) : NULL;
	GElf_Dyn entry;

	for (int i = 0; gelf_getdyn(entries, i, &entry); i++) {
		if (entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_PIE))
			return false;
	}
	return image->code->header.e_type == ET_DYN;
}

struct tf_image *tf_image__new(const char *path, const char *debug_path, struct tf_log *log)
{
	struct tf_image *image = tf_allocated(calloc(1, sizeof(*image)));

	image->log = log;
	image->code = image->debug = open_file(image, path);
	if (image->code && debug_path && strcmp(path, debug_path)) {
		tf_file__detach(image->code);
		image->debug = open_file(image, debug_path);
	}
	if (!image->debug || !tf_image__lay_out(image)) {
		tf_image__delete(image);
		return NULL;
	}
	tf_image__load_imports(image);
	image->library = is_library(image);
	if (image->kernel && !tf_image__is_module(image))
		image->set_at_boot = tf_image__between(image, "__start_ro_after_init",
						       "__end_ro_after_init");
	return image;
}

void tf_image__delete(struct tf_image *image)
{
	if (!image)
		return;

	dwarf_cfi_end(image->eh_cfi);
	dwarf_end(image->dwarf);
	dwarf_end(image->shared_dwarf);
	if (!image->is_clone) {
		tf_table__exit(&image->symbols.by_name);
		tf_file__close(image->shared);
		if (image->debug != image->code)
			tf_file__close(image->debug);
		tf_file__close(image->code);
	}
	tf_arena__exit(&image->arena);
	free(image);
}

void tf_image__drop_pages(struct tf_image *image)
{
	tf_file__drop_pages(image->debug);
	tf_file__drop_pages(image->shared);
}

const struct tf_arch *tf_image__arch(const struct tf_image *image)
{
	return image->arch;
}

bool tf_image__has_dwarf(const struct tf_image *image)
{
	return tf_file__has_dwarf(image->debug);
}

bool tf_image__is_kernel(const struct tf_image *image)
{
	return image->kernel;
}

bool tf_image__is_library(const struct tf_image *image)
{
	return image->library;
}

/* Each handle would map the .dwo files for itself, and take their names with it. */
static bool is_split(struct tf_image *image)
{
	Dwarf_CU *unit = NULL;
	u8 type;

	/* A walk over the units maps most of the file, so first see if there can be any. */
	if (!tf_file__debug_section(image->debug, "addr"))
		return false;
	while (!dwarf_get_units(image->dwarf, unit, &unit, NULL, &type, NULL, NULL)) {
		if (type == DW_UT_skeleton)
			return true;
	}
	return false;
}

/* Builds all that is built on first use.  Return: whether clones can share that. */
static bool load_all(struct tf_image *image)
{
	if (tf_image__is_module(image) || (tf_image__dwarf(image) && is_split(image)))
		return false;

	for (size_t i = 0; i < image->nr_layout; i++) {
		/* It is cut short, which deserves a warning only if it is needed. */
		if (!image->layout[i]->bytes && image->layout[i]->type != SHT_NOBITS)
			return false;
		tf_image__contents(image, image->code, image->layout[i]);
	}
	tf_image__load_names(image);
	tf_image__load_relocations(image);
	tf_image__load_fdes(image, &image->eh_frame);
	tf_image__load_fdes(image, &image->debug_frame);
	if (image->kernel)
		tf_image__sites(image);
	return true;
}

void tf_image__preload(struct tf_image *image)
{
	tf_image__open_dwarf(image, /*finder=*/NULL, /*use_thread=*/true);
	load_all(image);
}

struct tf_image *tf_image__hand_over(struct tf_image *image, struct tf_log *log)
{
	image->log = log;
	return image;
}

struct tf_image *tf_image__clone(struct tf_image *image, struct tf_log *log)
{
	struct tf_image *clone;

	if (!load_all(image))
		return NULL;

	clone = tf_allocated(memdup(image, sizeof(*image)));
	clone->is_clone = true;
	clone->log = log;
	clone->arena = (struct tf_arena){};
	/* libdw's handles change as they are read, so a clone has its own. */
	clone->eh_cfi = NULL;
	if (image->dwarf)
		clone->dwarf = dwarf_begin_elf(image->debug->elf, DWARF_C_READ, NULL);
	if (image->shared_dwarf)
		clone->shared_dwarf = dwarf_begin_elf(image->shared->elf, DWARF_C_READ, NULL);
	if (clone->dwarf && clone->shared_dwarf)
		dwarf_setalt(clone->dwarf, clone->shared_dwarf);
	if (!clone->dwarf == !image->dwarf && !clone->shared_dwarf == !image->shared_dwarf)
		return clone;

	tf_image__delete(clone);
	return NULL;
}
