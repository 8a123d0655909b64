// SPDX-License-Identifier: GPL-2.0
/*
 * Gives every section its address and its region, and finds room for what a
 * file leaves to the loader: a module's sections, imports and thread-local data.
 */
#include "internal.h"

/* No program is linked here, and no mask or magic number looks like these. */
#define TLS_START		0x00f1a50000000000ULL
#define TLS_ROOM		(1ULL << 40)
#define IMPORTS_START		0x00f2a50000000000ULL
#define IMPORTS_ROOM		(1ULL << 48)

/*
 * A module's code reaches everything with sign-extended 32-bit addresses, and
 * its imports with branches, which on some machines span only 128 MiB.
 */
#define MODULE_START		0xffffffffa8400000ULL
#define MODULE_IMPORTS_ROOM	(96 << 20)

/* Keeps the address just past one section from being that of the next. */
#define MODULE_GAP		4096

bool tf_image__is_module(const struct tf_image *image)
{
	return image->code->header.e_type == ET_REL;
}

static enum tf_region region_of(const struct tf_section *section)
{
	const char *name = section->name;

	if (section->flags & SHF_EXECINSTR)
		return TF_REGION_CODE;
	if (!strcmp(name, ".got") || !strcmp(name, ".got.plt") || !strcmp(name, ".igot.plt"))
		return TF_REGION_GOT;
	if (strstarts(name, ".data..percpu"))
		return TF_REGION_PERCPU;
	/* The loader, or a kernel as it boots, writes to these and then protects them. */
	if (strstarts(name, ".rodata") || strstarts(name, ".data.rel.ro"))
		return TF_REGION_CONSTANT;
	return section->flags & SHF_WRITE ? TF_REGION_DATA : TF_REGION_CONSTANT;
}

static bool is_in_memory(const struct tf_section *section)
{
	return (section->flags & (SHF_ALLOC | SHF_TLS)) == SHF_ALLOC;
}

/*
 * Stripping renumbers sections but keeps their order.  A section that is not
 * found among the next few was stripped away, or is not from this module.
 */
static void copy_placement(struct tf_file *debug, const struct tf_file *code)
{
	size_t next = 0;

	tf_file__for_each_section(debug, section) {
		section->address = 0;
		if (!is_in_memory(section))
			continue;

		for (size_t j = next; j < min(code->nr_sections, next + 256); j++) {
			if (!strcmp(section->name, code->sections[j].name)) {
				section->address = code->sections[j].address;
				next = j + 1;
				break;
			}
		}
	}
}

static void attach_relocations(struct tf_file *file)
{
	tf_file__for_each_section(file, section) {
		if (section->type == SHT_RELA && section->header.sh_info < file->nr_sections &&
		    file->sections[section->header.sh_info].type != SHT_RELA)
			file->sections[section->header.sh_info].relocations = section;
	}
}

static bool lay_out_module(struct tf_image *image)
{
	u64 used = 0;

	tf_file__for_each_section(image->code, section) {
		section->address = 0;
		if (!is_in_memory(section))
			continue;
		if (section->size > TF_MAX_MODULE_BYTES || used > TF_MAX_MODULE_BYTES) {
			tf_log__warn(image->log, TF_WARN_LIMIT,
				     "the module is over the limit of %d MiB; %s",
				     TF_MAX_MODULE_BYTES >> 20, "check that the file is sound");
			return false;
		}
		section->address = MODULE_START + used;
		used = round_up(used + section->size + MODULE_GAP, (u64)MODULE_GAP);
	}
	attach_relocations(image->code);
	if (image->debug != image->code) {
		copy_placement(image->debug, image->code);
		attach_relocations(image->debug);
	}
	image->imports.span.start = MODULE_START - MODULE_IMPORTS_ROOM;
	image->imports.span.size = MODULE_IMPORTS_ROOM;
	return true;
}

/* prelink moves a library but not its debug file.  The DWARF's addresses are the ones to keep. */
static void undo_prelink(struct tf_file *code, const struct tf_file *debug)
{
	const struct tf_section *moved = tf_file__section(code, ".text");
	const struct tf_section *original = tf_file__section(debug, ".text");

	if (!moved || !original)
		return;

	code->bias = original->address - moved->address;
	for (size_t i = 0; i < code->nr_sections; i++)
		code->sections[i].address += code->bias;
}

static void place_tls(struct tf_image *image)
{
	u64 header = image->arch->elf->thread_header, mask;
	GElf_Phdr segment = {};

	for (int i = 0; segment.p_type != PT_TLS && gelf_getphdr(image->code->elf, i, &segment);)
		i++;
	if (segment.p_type != PT_TLS || segment.p_memsz > TLS_ROOM || segment.p_align > TLS_ROOM)
		segment = (GElf_Phdr){ .p_align = 1 };

	/* The thread pointer is aligned, and the block keeps its misalignment in the file. */
	mask = segment.p_align ? segment.p_align - 1 : 0;
	image->tls = (struct tf_area){ TLS_START, segment.p_memsz };
	if (header)
		image->thread_pointer = TLS_START - header - ((segment.p_vaddr - header) & mask);
	else
		image->thread_pointer = TLS_START + segment.p_memsz +
					(-(segment.p_vaddr + segment.p_memsz) & mask);
}

static int compare_sections(const void *a, const void *b)
{
	const struct tf_section *const *left = a, *const *right = b;

	return compare_values((*left)->address, (*right)->address);
}

static void list_sections(struct tf_image *image)
{
	struct tf_file *file = image->code;

	image->layout = tf_arena__array(&image->arena, file->nr_sections, sizeof(*image->layout));
	tf_file__for_each_section(file, section) {
		if (!is_in_memory(section) || !section->size ||
		    section->address + section->size < section->address)
			continue;

		section->region = region_of(section);
		image->layout[image->nr_layout++] = section;
		/* Kernels live in the upper half of the address space. */
		if (section->region == TF_REGION_PERCPU ||
		    (section->region == TF_REGION_CODE && (s64)section->address < 0))
			image->kernel = true;
	}
	qsort(image->layout, image->nr_layout, sizeof(*image->layout), compare_sections);
}

bool tf_image__lay_out(struct tf_image *image)
{
	if (!tf_image__is_module(image)) {
		undo_prelink(image->code, image->debug);
		image->imports.span = (struct tf_area){ IMPORTS_START, IMPORTS_ROOM };
	} else if (!lay_out_module(image)) {
		return false;
	}
	place_tls(image);
	list_sections(image);
	return true;
}

/* The kernel packs the code that stays loaded in the order of its sections. */
static bool address_in_module(const struct tf_file *file, u64 offset, u64 *address)
{
	u64 start = 0;

	tf_file__for_each_section(file, section) {
		if (!is_in_memory(section) || !(section->flags & SHF_EXECINSTR) ||
		    strstarts(section->name, ".init"))
			continue;
		/* The kernel decides how large this is; perf takes it to come last. */
		if (!strcmp(section->name, ".plt")) {
			if (start)
				break;
			continue;
		}
		start = round_up(start, section->header.sh_addralign ?: 1);
		if (offset - start < section->size) {
			*address = section->address + offset - start;
			return true;
		}
		start += section->size;
	}
	return false;
}

bool tf_image__address_of_offset(const struct tf_image *image, u64 offset, u64 *address)
{
	if (tf_image__is_module(image))
		return address_in_module(image->code, offset, address);

	for (size_t i = 0; i < image->nr_layout; i++) {
		const struct tf_section *section = image->layout[i];
		u64 within = offset - section->header.sh_offset;

		if (section->region == TF_REGION_CODE && within < section->size) {
			*address = section->address + within;
			return true;
		}
	}
	return false;
}

u64 tf_image__tls_address(const struct tf_image *image, u64 offset)
{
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
		return tf_area__holds(image->set_at_boot, address) ? TF_REGION_DATA :
								     section->region;
	if (tf_area__holds(image->tls, address))
		return TF_REGION_TLS;
	return tf_area__holds(image->imports.span, address) ? TF_REGION_IMPORT : TF_REGION_NONE;
}

bool tf_image__has_absolute_addresses(const struct tf_image *image)
{
	return image->code->header.e_type != ET_DYN;
}
