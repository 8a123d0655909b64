// SPDX-License-Identifier: GPL-2.0
/* Prints a struct in a new order as Rust. */
#include <linux/ctype.h>
#include <linux/string.h>

#include "redesign.h"

#define DEFAULT_ALLOCATOR ", alloc::alloc::Global"

/* Debug info has paths that are private to the library, and parameters that are unstable. */
static void print_without_paths(const char *name, FILE *out)
{
	while (*name) {
		size_t word = 0;

		while (isalnum(name[word]) || name[word] == '_')
			word++;
		if (strstarts(name, DEFAULT_ALLOCATOR))
			name += strlen(DEFAULT_ALLOCATOR);
		else if (word && strstarts(name + word, "::"))
			name += word + 2;
		else
			fputc(*name++, out);
	}
}

/* @bounds is as in C: "[2][3]" makes [[T; 3]; 2]. */
static void print_type(const char *element, const char *bounds, FILE *out)
{
	const char *end = *bounds == '[' ? strchr(bounds, ']') : NULL;

	if (!end) {
		print_without_paths(element, out);
		return;
	}
	fputc('[', out);
	print_type(element, end + 1, out);
	fprintf(out, "; %.*s", (int)(end - bounds), bounds + 1);
}

void redesign__declare_rust(const struct redesign *redesign, const bool *part, bool hot,
			    const char *name, FILE *out)
{
	const struct arrangement *arrangement = &redesign->advised;
	const struct struct_model *model = redesign->model;

	if (!part && arrangement->alignment >= model->line_size)
		fprintf(out, "#[repr(C, align(%u))]\n", (u32)arrangement->alignment);
	else if (!part)
		fputs("#[repr(C)]\n", out);
	fprintf(out, "struct %s {\n", name);

	for (u32 i = 0; i < model->nr_blocks; i++) {
		u32 index = arrangement->order[i];
		const struct tf_member *member = model->packing.members[model->blocks[index].first];
		const char *before, *after;

		if (part && part[index] != hot)
			continue;
		/* A field cannot have an alignment of its own. */
		if (!part && i && arrangement->starts_line[index]) {
			u32 last = arrangement->order[i - 1];

			fprintf(out, "    _padding%u: [u8; %u],\n", i, (u32)(arrangement->offsets[index] -
				arrangement->offsets[last] - model->blocks[last].size));
		}
		tf_member__spelling(member, &before, &after);
		fprintf(out, "    %s: ", member->name ?: "_");
		print_type(before, after, out);
		fputs(struct_model__is_hot(model, model->blocks[index].heat) ? ", // hot\n" : ",\n", out);
	}
	fputs("}\n", out);
}
