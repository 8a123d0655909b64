// SPDX-License-Identifier: GPL-2.0
/* Chooses among the formats of debug info, and opens each at most once for an image. */
#include "typeflow/elf/image.h"
#include "typeflow/types/debuginfo.h"
#include "typeflow/types/formats.h"

const struct tf_reader *tf_reader__named(const char *name)
{
	const struct tf_reader * const *reader = tf_readers;

	while (*reader && strcmp((*reader)->name, name))
		reader++;
	return *reader;
}

const struct tf_reader *tf_reader__choose(const struct tf_image *image,
					  const struct tf_reader *preferred)
{
	const struct tf_reader * const *reader = tf_readers;

	if (preferred && preferred->finds(image))
		return preferred;
	while (*reader && !(*reader)->finds(image))
		reader++;
	return *reader;
}

struct tf_debuginfo *tf_formats__open(struct tf_formats *formats, const struct tf_reader *reader,
				      struct tf_formats *kernel)
{
	struct tf_debuginfo *base = kernel ? tf_formats__open(kernel, reader, NULL) : NULL;
	int row = 0;

	if (!reader) {
		tf_image__warn_no_dwarf(formats->image);
		return NULL;
	}
	while (tf_readers[row] != reader)
		row++;
	if (!formats->tried[row] && reader->finds(formats->image))
		formats->opened[row] = reader->open(formats->image, base, formats->log);
	formats->tried[row] = true;
	return formats->opened[row];
}

void tf_formats__exit(struct tf_formats *formats)
{
	for (int row = 0; row < TF_MAX_READERS; row++) {
		if (formats->opened[row])
			formats->opened[row]->ops->delete(formats->opened[row]);
	}
}
