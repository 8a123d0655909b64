// SPDX-License-Identifier: GPL-2.0
/* The engine's interface: from an address to what is kept of its function. */
#include "typeflow/api/typeflow.h"
#include "typeflow/cache/cache.h"
#include "typeflow/dwarf/reader.h"
#include "typeflow/elf/image.h"

struct typeflow *typeflow__new(struct tf_image *image, struct tf_log *log,
			       const struct tf_reader *preferred, struct typeflow *kernel)
{
	struct typeflow *flow = tf_allocated(calloc(1, sizeof(*flow)));

	flow->image = image;
	flow->formats = (struct tf_formats){ .image = image, .log = log };
	flow->reader = tf_reader__choose(image, preferred);
	flow->info = tf_formats__open(&flow->formats, flow->reader,
				      kernel ? &kernel->formats : NULL);
	tf_cache__init(&flow->cache, image, flow->info, log);
	flow->cache.flow = flow;
	return flow;
}

void typeflow__delete(struct typeflow *flow)
{
	if (!flow)
		return;

	tf_table__exit(&flow->prepared);
	tf_cache__exit(&flow->cache);
	tf_formats__exit(&flow->formats);
	tf_image__delete(flow->image);
	free(flow);
}

struct tf_image *typeflow__image(struct typeflow *flow)
{
	return flow->image;
}

const char *typeflow__file_name(const struct typeflow *flow)
{
	return flow->cache.log->file;
}

const struct tf_reader *typeflow__reader(const struct typeflow *flow)
{
	return flow->info ? flow->reader : NULL;
}

void typeflow__expect(struct typeflow *flow, u64 address, u64 nr_samples)
{
	struct tf_table *landings = &flow->cache.landings;

	tf_table__set(landings, address, tf_table__get(landings, address) + nr_samples);
}

void typeflow__dies(struct typeflow *flow, u64 address, Dwarf_Die *unit, Dwarf_Die *function)
{
	struct tf_debuginfo *dwarf = tf_formats__open(&flow->formats, &tf_reader_dwarf, NULL);

	if (dwarf)
		tf_dwarf__dies(dwarf, address, unit, function);
}
