// SPDX-License-Identifier: GPL-2.0
/* An x86 boot image holds all of vmlinux but its symbols, compressed; see the boot protocol. */
#include <api/fs/fs.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef HAVE_LZMA_SUPPORT
#include <lzma.h>
#endif
#ifdef HAVE_ZLIB_SUPPORT
#include <zlib.h>
#endif
#ifdef HAVE_ZSTD_SUPPORT
#include <zstd.h>
#endif

#include "util/symbol.h"
#include "elf-writer.h"
#include "snapshot.h"

#define SECTOR			512
#define SETUP_SECTORS_AT	0x1f1
#define MAGIC_AT		0x202
#define PAYLOAD_AT		0x248
#define LARGEST_KERNEL		(1U << 30)

bool vmlinuz__path(char *path, size_t size, const char *release, int attempt)
{
	return attempt < 2 && release &&
	       scnprintf(path, size, attempt ? "/lib/modules/%s/vmlinuz" : "/boot/vmlinuz-%s", release);
}

#ifdef HAVE_ZLIB_SUPPORT
static bool gunzip(u8 *out, size_t size, u8 *in, size_t length)
{
	z_stream stream = { .next_in = in, .avail_in = length, .next_out = out, .avail_out = size };
	bool done = inflateInit2(&stream, 16 + MAX_WBITS) == Z_OK &&
		    inflate(&stream, Z_FINISH) == Z_STREAM_END;

	inflateEnd(&stream);
	return done;
}
#endif

/* The payload ends in its uncompressed size, which only gzip takes to be a part of it. */
static bool uncompress_payload(u8 *out __maybe_unused, size_t size __maybe_unused,
			       u8 *in __maybe_unused, size_t length __maybe_unused)
{
#ifdef HAVE_ZSTD_SUPPORT
	if (ZSTD_decompress(out, size, in, length - sizeof(u32)) == size)
		return true;
#endif
#ifdef HAVE_LZMA_SUPPORT
	if (lzma_stream_buffer_decode(&(uint64_t){ LARGEST_KERNEL }, 0, NULL, in, &(size_t){ 0 }, length,
				      out, &(size_t){ 0 }, size) == LZMA_OK)
		return true;
#endif
#ifdef HAVE_ZLIB_SUPPORT
	if (gunzip(out, size, in, length))
		return true;
#endif
	return false;
}

static u32 read_le32(const u8 *bytes)
{
	u32 value;

	memcpy(&value, bytes, sizeof(value));
	return le32toh(value);
}

static int unpack(u8 *image, size_t size, int fd)
{
	u64 start, length, unpacked;
	u8 *vmlinux;
	int err;

	if (size < PAYLOAD_AT + 2 * sizeof(u32) || memcmp(image + MAGIC_AT, "HdrS", 4))
		return -ENOEXEC;
	start = (image[SETUP_SECTORS_AT] + 1) * SECTOR + (u64)read_le32(image + PAYLOAD_AT);
	length = read_le32(image + PAYLOAD_AT + sizeof(u32));
	if (length < sizeof(u32) || start + length > size)
		return -ENOEXEC;
	unpacked = read_le32(image + start + length - sizeof(u32));
	if (unpacked > LARGEST_KERNEL)
		return -ENOEXEC;

	vmlinux = malloc(unpacked + 1);
	if (!vmlinux)
		return -ENOMEM;
	err = !uncompress_payload(vmlinux, unpacked, image + start, length) ? -ENOEXEC :
	      writen(fd, vmlinux, unpacked) < 0 ? -errno : 0;
	free(vmlinux);
	return err;
}

int vmlinuz__unpack(const char *path, int fd)
{
	char *image;
	size_t size;
	int err = filename__read_str(path, &image, &size);

	if (err)
		return err;
	err = unpack((u8 *)image, size, fd);
	free(image);
	return err;
}

static int note_first_address(u64 start, u64 length __maybe_unused, u64 offset __maybe_unused,
			      void *address)
{
	*(u64 *)address = start;
	return 1;
}

int vmlinuz__write_symbols(const char *vmlinux, const char *kallsyms, int fd, const char **lack)
{
	struct kernel_symbols symbols = {};
	int code = open(vmlinux, O_RDONLY | O_CLOEXEC), err = kernel_symbols__read(&symbols, kallsyms);
	u64 text = 0;

	file__read_maps(code, /*exe=*/true, note_first_address, &text, NULL);
	close(code);
	if (err)
		*lack = KALLSYMS_LACK;
	else
		err = kernel_symbols__write_elf(&symbols, kernel_symbols__find(&symbols, "_text") - text,
						EM_X86_64, NULL, 0, fd);
	tf_arena__exit(&symbols.arena);
	return err;
}
