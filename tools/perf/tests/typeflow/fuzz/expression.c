// SPDX-License-Identifier: GPL-2.0
/* Fuzzes locations: the input is read as one expression, and as a list in each format. */
#include <elf.h>

#include "fuzz.h"
#include "util/typeflow/arch/arch.h"
#include "util/typeflow/dwarf/unit-index.h"
#include "util/typeflow/base/log.h"

static void read_locations(struct tf_locations *locations)
{
	const struct tf_arch *arch = locations->pieces.unit->dwarf->arch;
	struct tf_location at;

	while (tf_locations__next(locations, &at)) {
		bool has_register = at.root == TF_ROOT_REGISTER || at.root == TF_ROOT_ENTRY;

		REQUIRE(at.start <= at.end && at.root <= TF_ROOT_IMAGE);
		REQUIRE(has_register ? at.reg < arch->nr_regs : at.reg == TF_REG_NONE);
		REQUIRE(at.index == TF_REG_NONE ? !at.scale : at.index < arch->nr_regs);
		REQUIRE(at.deref || !at.addend);
		REQUIRE(at.piece_size || !at.piece_offset);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct tf_frame_base frame = { -16, TF_ROOT_CFA, TF_REG_NONE, true };
	static struct tf_dwarf dwarf;
	static struct tf_log log;
	struct tf_unit unit = {
		.dwarf = &dwarf,
		.addresses = tf_cursor(data, size),
		.version = 5,
		.offset_size = size % 2 ? 8 : 4,
	};

	/* Thread-local addresses need an image, and any will do. */
	if (!dwarf.image) {
		dwarf.image = tf_image__new("/proc/self/exe", NULL, &log);
		dwarf.arch = tf_arch__find(EM_X86_64);
		dwarf.log = &log;
		REQUIRE(dwarf.image);
	}

	for (int format = TF_LIST_DONE; format <= TF_LIST_TAGGED; format++) {
		struct tf_locations locations = {
			.list = { .unit = &unit, .format = format, .has_expressions = true },
			.pieces = { .unit = &unit, .frame = &frame },
		};

		if (format == TF_LIST_DONE)
			locations.pieces.bytes = tf_cursor(data, size);
		else
			locations.list.bytes = tf_cursor(data, size);
		read_locations(&locations);
	}
	return 0;
}
