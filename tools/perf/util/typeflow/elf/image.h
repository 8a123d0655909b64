/* SPDX-License-Identifier: GPL-2.0 */
/* What the engine itself asks of an image. */
#ifndef __PERF_TYPEFLOW_ELF_IMAGE_H
#define __PERF_TYPEFLOW_ELF_IMAGE_H

#include "typeflow/api/image.h"

struct tf_arch;

/* From @address on, up to the next rule, CFA = @reg + @offset; @reg may be TF_REG_NONE. */
struct tf_cfa_rule {
	u64 address;
	s32 offset;
	u8 reg;
};

enum tf_side_kind {
	TF_SIDE_STATIC_KEY,	/* a nop or a jump that may go to @target, or on */
	TF_SIDE_FIXUP,		/* an instruction that goes to @target if it faults */
	TF_SIDE_LANDING_PAD,	/* calls in these bytes go to @target if they throw */
	TF_SIDE_WARNING,	/* a trap that execution resumes after */
	TF_SIDE_PATCHED,	/* bytes that the kernel may replace: alternatives, paravirt */
	TF_SIDE_PATCHED_UNMASK,	/* the same, and a replacement may enable interrupts */
	TF_SIDE_PATCHED_HALT,	/* the same, and a replacement waits for an interrupt */
};

/* What a side table says about @length bytes of code. */
struct tf_side_entry {
	u64 address;
	u64 target;
	u32 length;
	u8 kind;
};

/**
 * tf_image__clone - make a second handle on an image, which another thread may use
 * @image: the original, which no other thread is using now; it must outlive the clone
 * @log: the clone's own
 *
 * Bytes, names and symbols are at the same addresses in both, and last as long as @image.
 *
 * Return: the clone; or NULL, silently, for a module or split DWARF.
 */
struct tf_image *tf_image__clone(struct tf_image *image, struct tf_log *log);

/* This comes before libdw is asked for a source file or a line. */
void tf_image__load_lines(struct tf_image *image);
void tf_image__warn_no_dwarf(struct tf_image *image);

/* Gives the files' pages back to the kernel.  Every pointer into them stays good. */
void tf_image__drop_pages(struct tf_image *image);

const struct tf_arch *tf_image__arch(const struct tf_image *image);
/* Whether a plain constant in the code can be an address: not in a PIE or a library. */
bool tf_image__has_absolute_addresses(const struct tf_image *image);

bool tf_image__has_section(const struct tf_image *image, const char *name);
/* The bytes of the section with this @name, in either of its files; or NULL. */
const u8 *tf_image__section(struct tf_image *image, const char *name, size_t *size);

/* The bytes at @address, relocated in a module, and how many follow; or NULL. */
const u8 *tf_image__bytes(struct tf_image *image, u64 address, size_t *available);

/*
 * The 8 bytes at @address as the loader would leave them.  @is_address tells
 * an address from a number, such as an offset from the thread pointer.
 */
bool tf_image__word(struct tf_image *image, u64 address, u64 *value, bool *is_address);

/* The symbol that stands for the lowest address above @address, or NULL. */
const struct tf_symbol *tf_image__next_symbol(struct tf_image *image, u64 address);
/* The next of the symbols at the address of one that tf_image__symbol() gave, or NULL. */
const struct tf_symbol *tf_image__next_alias(struct tf_image *image,
					     const struct tf_symbol *symbol);
/* Whether several addresses have a symbol with this name, as static functions may. */
bool tf_image__has_namesakes(struct tf_image *image, const char *name);

/* Finds the function, or the part of one, that holds @address: by its symbol or its FDE. */
bool tf_image__code_at(struct tf_image *image, u64 address, u64 *start, u64 *end);

/* The function that chooses an IFUNC's code, or 0 if @symbol is no IFUNC of this file. */
u64 tf_symbol__resolver(const struct tf_symbol *symbol);

/* What the compiler or the kernel keeps at an address, whatever type it is declared with. */
enum tf_role {
	TF_ROLE_NONE,
	TF_ROLE_CANARY,		/* the stack protector's value */
	TF_ROLE_PERCPU_OFFSET,	/* the offset of some CPU's per-CPU data */
};

enum tf_role tf_image__role(struct tf_image *image, u64 address);

/* Where a call to @address ends up: past a PLT stub, at a function or an import. */
u64 tf_image__call_target(struct tf_image *image, u64 address);

/* The address of the thread-local data that DWARF places at @offset. */
u64 tf_image__tls_address(const struct tf_image *image, u64 offset);
/* The address that the thread pointer stands for, also in a file without such data. */
u64 tf_image__thread_pointer(const struct tf_image *image);

enum tf_tls_slot {
	TF_TLS_NONE,
	TF_TLS_INDEX,		/* an argument for __tls_get_addr() */
	TF_TLS_DESCRIPTOR,
};

/* What the GOT entry at @slot is, and the @address of the thread-local data that it names. */
enum tf_tls_slot tf_image__tls_slot(struct tf_image *image, u64 slot, u64 *address);

/*
 * These give what concerns the code in [@start, @end), sorted by address, in
 * memory from @arena or from the image, and return how many there are.
 */
size_t tf_image__cfa_rules(struct tf_image *image, u64 start, u64 end, struct tf_arena *arena,
			   const struct tf_cfa_rule **rules);
size_t tf_image__side_entries(struct tf_image *image, u64 start, u64 end, struct tf_arena *arena,
			      const struct tf_side_entry **sides);

#endif /* __PERF_TYPEFLOW_ELF_IMAGE_H */
