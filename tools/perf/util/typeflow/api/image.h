/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A program, library, kernel or module as it would be in memory.
 *
 * Everything has an address in one space, that of the ELF file.  What has none
 * there is given one that collides with nothing else: a module's sections,
 * thread-local data, and each symbol that the file imports.
 */
#ifndef __PERF_TYPEFLOW_API_IMAGE_H
#define __PERF_TYPEFLOW_API_IMAGE_H

#include "typeflow/base/base.h"

struct Dwarf;
struct tf_image;

enum tf_region {
	TF_REGION_NONE,
	TF_REGION_CODE,
	TF_REGION_CONSTANT,	/* .rodata, .data.rel.ro and their like */
	TF_REGION_DATA,
	TF_REGION_GOT,
	TF_REGION_PERCPU,	/* may start at address 0 */
	TF_REGION_TLS,
	TF_REGION_IMPORT,
};

struct tf_symbol {
	u64 address;
	const char *name;	/* as linked, without a version */
	u64 size;		/* of an import: the room that it was given */
	bool function;
	bool imported;
	bool exported;		/* other files may bind to it */
};

/*
 * The CFA is @offset from the stack pointer, or @from_fp.  The caller's frame pointer and the
 * return address are saved that far from it; with 0 they are in registers, the latter in @link.
 */
struct tf_frame_rule {
	s32 offset;
	s32 saved_fp;
	s32 saved_ra;
	u8 link;
	bool from_fp;
	bool is_outermost;
};

/* The numbers that a sample has for the registers of a frame. */
struct tf_frame_regs {
	u8 ip, sp, fp;
};

/* @name is as perf_env__arch() has it.  Return: false if the engine lacks that architecture. */
bool tf_frame_regs__init(struct tf_frame_regs *regs, const char *name);

/**
 * tf_image__new - open a file
 * @path: the file that ran
 * @debug_path: the file with its DWARF and full symbol table, or NULL if that is @path
 * @log: for warnings; it must outlive the image
 *
 * Return: the image, or NULL after a warning.
 */
struct tf_image *tf_image__new(const char *path, const char *debug_path, struct tf_log *log);
void tf_image__delete(struct tf_image *image);

/**
 * struct tf_finder - knows more places where a dwz file may be
 * @find: gives the @attempt'th path, from 0 on, at which the file called @name
 *	with this build-id may be, for the caller to free; or NULL after the last
 * @context: passed to @find
 */
struct tf_finder {
	char *(*find)(void *context, int attempt, const char *name, const u8 *id, size_t id_size);
	void *context;
};

/*
 * The image's DWARF, with its sections uncompressed, its dwz file attached and,
 * in a module, relocated to the image's addresses; or NULL, after a warning
 * unless there is none.  The image owns it, and only the first call opens it.
 */
struct Dwarf *tf_image__open_dwarf(struct tf_image *image, const struct tf_finder *finder,
				   bool use_thread);

static inline struct Dwarf *tf_image__dwarf(struct tf_image *image)
{
	return tf_image__open_dwarf(image, /*finder=*/NULL, /*use_thread=*/false);
}

/* Does on this thread what is otherwise done at first use; another may then take the image. */
void tf_image__preload(struct tf_image *image);
struct tf_image *tf_image__hand_over(struct tf_image *image, struct tf_log *log);

/* The address of the code at @offset in the file that ran, or in a loaded module's text. */
bool tf_image__address_of_offset(const struct tf_image *image, u64 offset, u64 *address);

bool tf_image__has_dwarf(const struct tf_image *image);
/* vmlinux or a module. */
bool tf_image__is_kernel(const struct tf_image *image);
bool tf_image__is_module(const struct tf_image *image);
/* A shared object, whatever its name, and not a program. */
bool tf_image__is_library(const struct tf_image *image);
enum tf_region tf_image__region(const struct tf_image *image, u64 address);

/* The symbol whose bytes hold @address, or that has no size and is right there; or NULL. */
const struct tf_symbol *tf_image__symbol(struct tf_image *image, u64 address);
const struct tf_symbol *tf_image__symbol_named(struct tf_image *image, const char *name);

/* Return: false unless .eh_frame has a rule of that simple kind for @address. */
bool tf_image__frame_rule(struct tf_image *image, u64 address, struct tf_frame_rule *rule);

#endif /* __PERF_TYPEFLOW_API_IMAGE_H */
