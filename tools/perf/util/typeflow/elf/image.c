// SPDX-License-Identifier: GPL-2.0
/*
 * Opens an image, and says what is at an address: which region, which bytes.
 * Opening reads little more than the section headers and the imports' names.
 */
#include <errno.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <stdlib.h>
#include <string.h>

#include "typeflow/arch/arch.h"
#include "typeflow/base/log.h"
#include "internal.h"

void *tf_image__check_memory(struct tf_image *image, void *memory)
{
	if (!memory)
		image->log->out_of_memory = true;
	return memory;
}

static struct tf_file *open_file(const char *path, struct tf_log *log)
{
	struct tf_file *file = tf_file__open(path);
	char reason[128];

	if (file)
		return file;

	if (errno == ENOMEM)
		log->out_of_memory = true;
	else
		tf_log__warn(log, TF_WARN_UNREADABLE, "cannot read %s: %s; restore the file", path,
			     errno == ENOEXEC ? "not a sound ELF file" :
			     str_error_r(errno, reason, sizeof(reason)));
	return NULL;
}

static bool is_elf64_lsb(const struct tf_file *file)
{
	return file->header.e_ident[EI_CLASS] == ELFCLASS64 &&
	       file->header.e_ident[EI_DATA] == ELFDATA2LSB;
}

static bool find_arch(struct tf_image *image)
{
	unsigned int machine = image->code->header.e_machine;

	image->arch = tf_arch__find(machine);
	if (image->arch && is_elf64_lsb(image->code))
		return true;

	tf_log__warn(image->log, TF_WARN_ARCHITECTURE,
		     "unsupported architecture (ELF machine %u); data types need %s", machine,
		     "a 64-bit little-endian build for x86-64 or arm64");
	return false;
}

static bool same_build(const struct tf_file *code, const struct tf_file *debug)
{
	const u8 *code_id, *debug_id;
	size_t code_size = tf_file__build_id(code, &code_id);
	size_t debug_size = tf_file__build_id(debug, &debug_id);

	if (!is_elf64_lsb(debug) || code->header.e_machine != debug->header.e_machine ||
	    (code->header.e_type == ET_REL) != (debug->header.e_type == ET_REL))
		return false;
	return !code_size || !debug_size ||
	       (code_size == debug_size && !memcmp(code_id, debug_id, code_size));
}

static bool open_files(struct tf_image *image, const char *path, const char *debug_path)
{
	image->code = open_file(path, image->log);
	if (!image->code || !find_arch(image))
		return false;

	if (!tf_file__has_code(image->code)) {
		tf_log__warn(image->log, TF_WARN_UNREADABLE,
			     "%s is cut short or holds only debug info; supply the file that ran",
			     path);
		return false;
	}
	if (!debug_path || !strcmp(path, debug_path)) {
		image->debug = image->code;
		return true;
	}

	tf_file__detach(image->code);
	image->debug = open_file(debug_path, image->log);
	if (!image->debug)
		return false;
	if (same_build(image->code, image->debug))
		return true;

	tf_log__warn(image->log, TF_WARN_BUILD_ID,
		     "build-id mismatch: %s is from another build; install the matching debug file",
		     debug_path);
	return false;
}

struct tf_image *tf_image__new(const char *path, const char *debug_path, struct tf_log *log)
{
	struct tf_image *image = calloc(1, sizeof(*image));

	if (!image) {
		log->out_of_memory = true;
		return NULL;
	}
	image->log = log;
	if (!open_files(image, path, debug_path) || !tf_image__lay_out(image) ||
	    !tf_image__load_imports(image)) {
		tf_image__delete(image);
		return NULL;
	}
	if (image->kernel && !tf_image__is_module(image))
		image->set_at_boot = tf_image__between(image, "__start_ro_after_init",
						       "__end_ro_after_init");
	return image;
}

void tf_image__delete(struct tf_image *image)
{
	if (!image)
		return;

	dwarf_end(image->dwarf);
	dwarf_end(image->shared_dwarf);
	if (!image->is_clone) {
		tf_file__close(image->shared);
		if (image->debug != image->code)
			tf_file__close(image->debug);
		tf_file__close(image->code);
	}
	tf_arena__exit(&image->arena);
	free(image);
}

void tf_image__set_finder(struct tf_image *image, struct tf_finder finder)
{
	image->finder = finder;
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

bool tf_image__is_kernel(const struct tf_image *image)
{
	return image->kernel;
}

bool tf_image__has_absolute_addresses(const struct tf_image *image)
{
	return image->code->header.e_type != ET_DYN;
}

u64 tf_image__tls_address(const struct tf_image *image, u64 offset)
{
	/* In split DWARF, gcc gives the address of the variable's initial value instead. */
	if (offset >= image->tls.size && offset - image->tls_template < image->tls.size)
		offset -= image->tls_template;
	return image->tls.start + offset;
}

u64 tf_image__thread_pointer(const struct tf_image *image)
{
	return image->thread_pointer;
}

struct tf_section *tf_image__section_at(const struct tf_image *image, u64 address)
{
	size_t low = 0, high = image->nr_layout;

	while (low < high) {
		size_t middle = (low + high) / 2;
		struct tf_section *section = image->layout[middle];

		if (address < section->address)
			high = middle;
		else if (address - section->address >= section->size)
			low = middle + 1;
		else
			return section;
	}
	return NULL;
}

enum tf_region tf_image__region(const struct tf_image *image, u64 address)
{
	const struct tf_section *section = tf_image__section_at(image, address);

	if (section)
		return tf_span__holds(image->set_at_boot, address) ? TF_REGION_DATA :
								     section->region;
	if (tf_span__holds(image->tls, address))
		return TF_REGION_TLS;
	return tf_span__holds(image->imports.span, address) ? TF_REGION_IMPORT : TF_REGION_NONE;
}

static void warn_about_section(struct tf_image *image, const struct tf_section *section, int error)
{
	if (error == -ENOMEM)
		image->log->out_of_memory = true;
	else if (error == -ENOTSUP)
		tf_log__warn(image->log, TF_WARN_UNREADABLE,
			     "%s is compressed with zstd; build perf with libzstd", section->name);
	else
		tf_log__warn(image->log, TF_WARN_DAMAGED,
			     "section %s is damaged; rebuild or reinstall the file", section->name);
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
		error = tf_section__uncompress(section);
	if (!error && section->relocations)
		error = tf_image__relocate(image, file, section);
	if (error) {
		warn_about_section(image, section, error);
		section->bytes = NULL;
	}
	return section->bytes;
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
