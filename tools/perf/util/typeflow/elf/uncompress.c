// SPDX-License-Identifier: GPL-2.0
/*
 * Unpacks compressed sections, which is most of the cost of a distribution's debug file.
 * libelf can do that, but only at once, on the thread that has its handle, at half of
 * libdeflate's speed, and for zstd only from version 0.189 on.
 */
#include <sys/mman.h>

#include "internal.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

#define HUGE_PAGE (2UL << 20)

#ifdef HAVE_LIBDEFLATE_SUPPORT
#include <libdeflate.h>

static int unpack_zlib(u8 *out, size_t size, const u8 *in, size_t length)
{
	struct libdeflate_decompressor *state = tf_allocated(libdeflate_alloc_decompressor());
	bool failed = libdeflate_zlib_decompress(state, in, length, out, size, NULL);

	libdeflate_free_decompressor(state);
	return failed ? -EINVAL : 0;
}
#endif

#ifdef HAVE_ZSTD_SUPPORT
#include <zstd.h>

static int unpack_zstd(u8 *out, size_t size, const u8 *in, size_t length)
{
	return ZSTD_decompress(out, size, in, length) == size ? 0 : -EINVAL;
}
#endif

static int (* const unpackers[ELFCOMPRESS_ZSTD + 1])(u8 *, size_t, const u8 *, size_t) = {
	[0] = NULL,
#ifdef HAVE_LIBDEFLATE_SUPPORT
	[ELFCOMPRESS_ZLIB] = unpack_zlib,
#endif
#ifdef HAVE_ZSTD_SUPPORT
	[ELFCOMPRESS_ZSTD] = unpack_zstd,
#endif
};

/* Takes over what libelf has uncompressed, if its @status says that it has. */
static int take_from_libelf(struct tf_section *section, int status)
{
	Elf_Data *data = status < 0 ? NULL : elf_getdata(section->scn, NULL);

	tf_check_errno();
	if (!data)
		return -EINVAL;

	section->flags &= ~SHF_COMPRESSED;
	section->bytes = data->d_buf;
	section->size = data->d_size;
	return 0;
}

int tf_section__make_room(struct tf_section *section)
{
	GElf_Chdr header;
	int error;

	errno = 0;
	if (strstarts(section->name, ".zdebug_"))
		return take_from_libelf(section, elf_compress_gnu(section->scn, 0, 0));
	if (!(section->flags & SHF_COMPRESSED))
		return 0;

	if (!section->bytes || section->size < sizeof(Elf64_Chdr) ||
	    !gelf_getchdr(section->scn, &header) ||
	    header.ch_size / TF_MAX_COMPRESSION > section->size)
		return -EINVAL;

	if (header.ch_type >= ARRAY_SIZE(unpackers) || !unpackers[header.ch_type]) {
		error = take_from_libelf(section, elf_compress(section->scn, 0, 0));
		return error == -EINVAL && header.ch_type == ELFCOMPRESS_ZSTD ? -ENOTSUP : error;
	}
	/* Pages cost nothing until they are filled, and small ones then cost ten times as much. */
	section->copy = tf_allocated(calloc(1, header.ch_size + 1));
	if (header.ch_size > 2 * HUGE_PAGE)
		madvise(section->copy + -(uintptr_t)section->copy % HUGE_PAGE,
			header.ch_size - HUGE_PAGE, MADV_HUGEPAGE);

	section->packed = tf_cursor(section->bytes, section->size);
	tf_section__redirect(section, section->copy, header.ch_size);
	return 0;
}

int tf_section__unpack(struct tf_section *section)
{
	struct tf_cursor stream = tf_cursor__from(section->packed, sizeof(Elf64_Chdr));

	if (stream.at && unpackers[tf_read_le(section->packed.at, sizeof(Elf64_Word))](
			section->copy, section->size, stream.at, tf_cursor__left(&stream)))
		return -EINVAL;
	section->packed = (struct tf_cursor){};
	return 0;
}
