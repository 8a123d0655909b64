/* SPDX-License-Identifier: GPL-2.0 */
/* What data types need of a kernel that has no debug package: its text, symbols and BTF. */
#ifndef __PERF_TYPE_PROFILE_KERNEL_SNAPSHOT_H
#define __PERF_TYPE_PROFILE_KERNEL_SNAPSHOT_H

#include <linux/types.h>
#include <stdbool.h>

/* Beside "kallsyms" in the kernel's folder of the build-id cache. */
#define KERNEL_SNAPSHOT_NAME	"text-and-btf"
#define KERNEL_VMLINUZ_NAME	"vmlinuz"

/*
 * Writes the running kernel as an ELF file.  Return: 0, or a negative error; @lack
 * is then set to a cause, a semicolon and a remedy, unless the fault is with @fd.
 */
int kernel_snapshot__write(int fd, const char **lack);

/* For perf record: keeps that, or else the installed vmlinuz, in @folder; once, and if it can. */
#ifdef HAVE_LIBDW_SUPPORT
void kernel_snapshot__cache(const char *folder);
#else
#define kernel_snapshot__cache(folder) ((void)(folder))
#endif

/* In vmlinuz.c. */

/* The @attempt'th place, from 0 on, of the image of a kernel @release.  Return: false at the end. */
bool vmlinuz__path(char *path, size_t size, const char *release, int attempt);

/* Writes the ELF file that the x86 boot image at @path holds.  Return: 0 or a negative error. */
int vmlinuz__unpack(const char *path, int fd);

/* Writes an ELF file with the symbols of @kallsyms, for the @vmlinux that came out of that. */
int vmlinuz__write_symbols(const char *vmlinux, const char *kallsyms, int fd, const char **lack);

#define KALLSYMS_LACK \
	"kallsyms shows no addresses; run as root, or set kernel.kptr_restrict to 0"

#endif /* __PERF_TYPE_PROFILE_KERNEL_SNAPSHOT_H */
