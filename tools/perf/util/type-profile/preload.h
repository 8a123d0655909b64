/* SPDX-License-Identifier: GPL-2.0 */
/* Opens a kernel for the engine while perf loads its symbols. */
#ifndef __PERF_TYPE_PROFILE_PRELOAD_H
#define __PERF_TYPE_PROFILE_PRELOAD_H

struct tf_image;
struct tf_log;

/*
 * These go around the reading of @vmlinux's symbols.  The thread must not outlive that:
 * beside it, perf could not enter a container's mount namespace.
 */
#ifdef HAVE_LIBDW_SUPPORT
void type_preload__start(const char *vmlinux);
void type_preload__wait(void);
#else
#define type_preload__start(vmlinux) ((void)(vmlinux))
#define type_preload__wait() ((void)0)
#endif

/* As tf_image__new(), with the DWARF open, if these files were preloaded; or else NULL. */
struct tf_image *type_preload__take(const char *path, const char *debug_path, struct tf_log *log);

void type_preload__exit(void);

#endif /* __PERF_TYPE_PROFILE_PRELOAD_H */
