// SPDX-License-Identifier: GPL-2.0
/* Where data flow ends: the C library, the C++ ABI, and their like in a kernel. */
#include "watch.h"

struct known_routines {
	struct tf_routine routine;
	const char *names;	/* without leading underscores; a '*' stands for any rest */
};

static const struct known_routines everywhere[] = {
	{ { TF_RELIES_FILL, 0, -1, 2, 0 }, "memset" },
	{ { TF_RELIES_FILL, 0, -1, 1, 0 }, "bzero explicit_bzero" },
	{ { TF_RELIES_FILL, 0, 1, 2, 0 }, "memcpy memmove mempcpy bcopy" },
	{ { TF_RELIES_COMPARE, 0, 1, 2, 0 }, "memcmp bcmp" },
	{ { .flags = TF_ROUTINE_IGNORES }, "asan_* tsan_* msan_* ubsan_*" },
	{},
};

static const struct known_routines in_programs[] = {
	{ { TF_RELIES_OUTSIDE, 1, -1, 2, 0 },
	  "read write pread pwrite send sendto recv recvfrom mq_send mq_receive" },
	{ { TF_RELIES_OUTSIDE, 0, -1, 1, TF_ROUTINE_COUNTS }, "fread fwrite" },
	{ { TF_RELIES_OUTSIDE, .flags = TF_ROUTINE_LOOSE },
	  "syscall ioctl fcntl prctl ptrace msgsnd msgrcv" },
	{ { TF_RELIES_OUTSIDE, TF_RESULT, -1, -1, TF_ROUTINE_MAPS }, "mmap" },
	{ { TF_RELIES_OUTSIDE, TF_RESULT, -1, -1, 0 }, "shmat" },
	{ { TF_RELIES_MALLOC, TF_RESULT, -1, -1, 0 },
	  "malloc calloc realloc reallocarray Znwm Znam" },
	{ { .flags = TF_ROUTINE_IGNORES },
	  "free aligned_alloc memalign posix_memalign malloc_usable_size munmap mremap madvise" },
	{ { .flags = TF_ROUTINE_IGNORES },
	  "mlock munlock mprotect qsort qsort_r bsearch tsearch tfind tdelete GOMP_* kmpc_*" },
	{ { .flags = TF_ROUTINE_IGNORES },
	  "pthread_* thrd_create tss_set cxa_* dynamic_cast Znw* Zna* Zdl* Zda*" },
	{ { .flags = TF_ROUTINE_IGNORES }, "rust_alloc* rust_dealloc rust_realloc" },
	{},
};

static const struct known_routines in_kernels[] = {
	{ { TF_RELIES_OUTSIDE, 1, -1, 2, 0 }, "copy_to_user" },
	{ { TF_RELIES_OUTSIDE, 0, -1, 2, 0 }, "copy_from_user" },
	{ { .flags = TF_ROUTINE_IGNORES },
	  "kmalloc* kvmalloc* krealloc* vmalloc* vzalloc* kmem_cache_* kfree* kvfree*" },
	{ { .flags = TF_ROUTINE_IGNORES }, "vfree pcpu_alloc* free_percpu check_object_size" },
	{},
};

/* glibc has further forms of each, which take the same first arguments. */
static bool is_among(const char *symbol, const char *names)
{
	for (size_t length; *names; names += length + strspn(names + length, "* ")) {
		const char *rest;

		length = strcspn(names, "* ");
		if (strncmp(symbol, names, length))
			continue;
		rest = symbol + length + (strstarts(symbol + length, "64") ? 2 : 0);
		if (names[length] == '*' || !*rest || !strcmp(rest, "_chk") ||
		    !strcmp(rest, "_unlocked"))
			return true;
	}
	return false;
}

static const struct tf_routine *find(const struct known_routines *row, const char *symbol)
{
	while (row->names && !is_among(symbol, row->names))
		row++;
	return row->names ? &row->routine : NULL;
}

const struct tf_routine *tf_routine__find(const char *symbol, bool in_kernel)
{
	symbol += strspn(symbol, "_");
	symbol += strstarts(symbol, "libc_") ? strlen("libc_") : 0;
	return find(everywhere, symbol) ?: find(in_kernel ? in_kernels : in_programs, symbol);
}
