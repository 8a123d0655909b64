// SPDX-License-Identifier: GPL-2.0
/*
 * Prints a struct in a new order, as code that can replace the original.  Its attributes go on
 * its members, so that it starts and ends plainly.  What could not be right is not printed.
 */
#include <linux/ctype.h>
#include <linux/string.h>
#include <stdlib.h>

#include "redesign.h"

#define UNNAMED_NAMESPACE	"{anonymous}::"
#define RUST_ALLOCATOR		", alloc::alloc::Global"

struct printer {
	FILE *out;
	const struct struct_model *model;
	u32 nr_paddings;
};

/* The struct, union or enum that the member's declaration starts with, or NULL for a typedef. */
static const struct tf_type *specified_type(const struct tf_member *member)
{
	const struct tf_type *type = tf_member__type(member);
	const char *before, *after;

	for (int i = 0; i < TF_MAX_TYPE_DEPTH && tf_type__target(type); i++)
		type = tf_type__target(type);
	tf_member__spelling(member, &before, &after);
	return type && strstr(before, tf_type__name(type)) ? type : NULL;
}

/* Whether its braces also define an enum, a tag, or a type that several members have. */
static bool defines_types(const struct tf_type *owner, int depth)
{
	u32 count;
	const struct tf_member *members = tf_type__members(owner, &count);

	for (u32 i = 0; i < count; i++) {
		const struct tf_type *type = specified_type(&members[i]);

		if (tf_member__defines_type(owner, &members[i]))
			return true;
		if (type && (type->flags & TF_TYPE_ANONYMOUS) &&
		    (!tf_type__is_aggregate(type) || depth == TF_MAX_TYPE_DEPTH ||
		     (i && type == specified_type(&members[i - 1])) || defines_types(type, depth + 1)))
			return true;
	}
	return false;
}

const char *struct_model__why_unprintable(const struct struct_model *model)
{
	const struct tf_type *type = model->subject->type;
	struct tf_source_place place = tf_type__source(type, NULL);

	if (place.is_in_other_language)
		return "it is not written in C, C++ or Rust";
	if (strchr(tf_type__name(type), '<') || !strcmp(struct_model__member(model, 0)->name ?: "", "__0"))
		return "it is generic, or its fields have no names";
	if (place.has_more_than_data || defines_types(type, 0))
		return "it defines more than data members, which --type-patch would keep";
	return NULL;
}

/* Without the paths that are private to Rust's library, or the name of an unnamed namespace. */
static void print_type(struct printer *printer, const char *text, const char *end)
{
	bool is_rust = printer->model->subject->type->flags & TF_TYPE_RUST;

	while (*text && text != end) {
		size_t word = 0;

		while (is_rust && (isalnum(text[word]) || text[word] == '_'))
			word++;
		if (strstarts(text, RUST_ALLOCATOR) || strstarts(text, UNNAMED_NAMESPACE))
			text += strlen(*text == ',' ? RUST_ALLOCATOR : UNNAMED_NAMESPACE);
		else if (word && strstarts(text + word, "::"))
			text += word + 2;
		else
			fputc(*text++, printer->out);
	}
}

/* @bounds is as in C: "[2][3]" makes [[T; 3]; 2]. */
static void print_rust_type(struct printer *printer, const char *element, const char *bounds)
{
	const char *end = *bounds == '[' ? strchr(bounds, ']') : NULL;

	if (!end)
		return print_type(printer, element, NULL);
	fputc('[', printer->out);
	print_rust_type(printer, element, end + 1);
	fprintf(printer->out, "; %.*s", (int)(end - bounds), bounds + 1);
}

static void indent(struct printer *printer, u32 depth)
{
	while (depth--)
		fputc('\t', printer->out);
}

/* Stands for the unnamed bit-fields, which DWARF leaves out. */
static void print_padding(struct printer *printer, u64 bit, u64 end, u32 depth)
{
	for (u64 bits; bit < end; bit += bits) {
		bits = bit % 8 || end - bit < 8 ? min(end - bit, 8 - bit % 8) : (end - bit) & ~7;
		indent(printer, depth);
		if (bits % 8)
			fprintf(printer->out, "unsigned char :%" PRIu64 ";\n", bits);
		else
			fprintf(printer->out, "char __padding%u[%" PRIu64 "];\n", printer->nr_paddings++, bits / 8);
	}
}

/* The first member carries what the type asks for beyond its members' alignments. */
static struct member_rule rule_of(const struct packing *packing, u32 index, bool leads)
{
	struct member_rule rule = packing->rules[index];

	for (u32 i = 0; i < packing->nr_members; i++)
		leads &= packing->rules[i].alignment < packing->alignment;
	rule.alignment = leads ? packing->alignment : rule.alignment;
	return rule;
}

static void print_member(struct printer *printer, const struct tf_member *member,
			 struct member_rule rule, u64 limit, u32 depth);

/* An inner struct or union keeps its layout exactly. */
static void print_inner_type(struct printer *printer, const struct tf_type *type, u64 limit, u32 depth)
{
	struct packing packing;
	u64 bit = 0;

	packing__init(&packing, type, limit, printer->model->arena);
	fputs(type->kind == TF_KIND_UNION ? "union {\n" : "struct {\n", printer->out);
	for (u32 i = 0; i < packing.nr_members; i++) {
		const struct tf_member *member = packing.members[i];

		if (packing__place(&packing, i, bit) < member_first_bit(member))
			print_padding(printer, bit, member_first_bit(member), depth + 1);
		print_member(printer, member, rule_of(&packing, i, !i), packing.rules[i].alignment, depth + 1);
		fputc('\n', printer->out);
		bit = max(bit, member_first_bit(member) + member_bits(member));
	}
	if (bit && align_up(bytes_for_bits(bit), packing.alignment) < type->size)
		print_padding(printer, type->kind == TF_KIND_UNION ? 0 : bit, type->size * 8, depth + 1);
	indent(printer, depth);
	fputc('}', printer->out);
}

/* After the brace of an anonymous member an attribute would change its size, so @limit packs that. */
static void print_member(struct printer *printer, const struct tf_member *member,
			 struct member_rule rule, u64 limit, u32 depth)
{
	const struct tf_type *inner = specified_type(member);
	u64 natural = member_natural_alignment(member);
	const char *before, *after;

	tf_member__spelling(member, &before, &after);
	indent(printer, depth);
	limit = !member->name && rule.packed ? limit : 0;
	if (!member->name && rule.alignment > (limit ?: natural))
		fprintf(printer->out, "%s(%" PRIu64 ") ",
			member->owner->flags & TF_TYPE_CXX ? "alignas" : "_Alignas", rule.alignment);
	if (inner && (inner->flags & TF_TYPE_ANONYMOUS)) {
		print_type(printer, before, strstr(before, tf_type__name(inner)));
		print_inner_type(printer, inner, limit, depth);
		before = strstr(before, tf_type__name(inner)) + strlen(tf_type__name(inner));
	}
	print_type(printer, before, NULL);
	if (member->name)
		fprintf(printer->out, "%s%s%s", space_after(*before ? before : "}"), member->name, after);
	if (member->bit_size)
		fprintf(printer->out, ":%u", member->bit_size);
	if (member->name && rule.packed)
		fputs(" __attribute__((packed))", printer->out);
	if (member->name && rule.alignment > (rule.packed ? 1 : natural))
		fprintf(printer->out, " __attribute__((aligned(%" PRIu64 ")))", rule.alignment);
	fputc(';', printer->out);
}

static void print_head(struct printer *printer, u64 alignment, const char *suffix)
{
	const struct struct_model *model = printer->model;
	const struct tf_type *type = model->subject->type;
	const char *tag = type->flags & TF_TYPE_ANONYMOUS ? "" : tf_type__bare_name(type), *joint = " :";

	if (type->flags & TF_TYPE_RUST)
		fprintf(printer->out, alignment < model->line_size ? "#[repr(C)]\n" :
			"#[repr(C, align(%" PRIu64 "))]\n", alignment);
	else if (*tag && !strchr(tf_type__name(type), ' '))
		fprintf(printer->out, "typedef struct %s%s %s%s;\n", tag, suffix, tag, suffix);
	fprintf(printer->out, "struct %s%s", tag, suffix);
	for (u32 i = 0; i < model->first_movable; i++) {
		const struct tf_member *base = model->packing.members[i];
		const char *name = tf_type__name(tf_member__type(base));

		if (!(base->flags & TF_MEMBER_BASE))
			continue;
		fprintf(printer->out, "%s ", joint);
		if (strcmp(tf_type__source(type, base).access, "public"))
			fprintf(printer->out, "%s ", tf_type__source(type, base).access);
		name += strstarts(name, "struct ") || strstarts(name, "class ") ? strcspn(name, " ") + 1 : 0;
		print_type(printer, name, NULL);
		joint = ",";
	}
	fputs(" {\n", printer->out);
}

/* A field cannot have an alignment of its own, so @gap bytes come before it. */
static void print_field(struct printer *printer, const struct tf_member *member, u64 gap, bool is_hot)
{
	const char *before, *after;

	if (gap)
		fprintf(printer->out, "    _padding%u: [u8; %" PRIu64 "],\n", printer->nr_paddings++, gap);
	tf_member__spelling(member, &before, &after);
	fprintf(printer->out, "    %s: ", member->name ?: "_");
	print_rust_type(printer, before, after);
	fputs(is_hot ? ", // hot\n" : ",\n", printer->out);
}

/* Of a struct that is split, this prints the @part that is @hot, or the other. */
static void print_struct(const struct redesign *redesign, const bool *part, bool hot, FILE *out)
{
	const struct arrangement *advised = &redesign->advised;
	const struct struct_model *model = redesign->model;
	const struct tf_type *type = model->subject->type;
	struct printer printer = { .out = out, .model = model };
	const char *access = "public";
	u64 line = 0, end = 0;

	print_head(&printer, part ? 1 : advised->alignment, !part ? "" : hot ? "_hot" : "_cold");
	for (u32 i = model->first_movable; i < model->nr_blocks; i++) {
		u32 index = advised->order[i];
		const struct block *block = &model->blocks[index];
		bool is_hot = struct_model__is_hot(model, block->heat);
		u64 offset = advised->offsets[index];

		if (part && part[index] != hot)
			continue;
		if (type->flags & TF_TYPE_RUST) {
			print_field(&printer, struct_model__member(model, index),
				    !part && advised->starts_line[index] ? offset - end : 0, is_hot);
			end = offset + block->size;
			continue;
		}
		if (!part && offset / model->line_size > line) {
			line = offset / model->line_size;
			fprintf(out, "\t/* --- in cacheline %" PRIu64 " --- */\n", line);
		}
		for (u32 k = block->first; k < block->first + block->count; k++) {
			const struct tf_member *member = model->packing.members[k];
			struct member_rule rule = rule_of(&model->packing, k, k == block->first && !i && !part);

			if (k == block->first && advised->starts_line[index])
				rule.alignment = max_t(u64, rule.alignment, model->line_size);
			if (strcmp(access, tf_type__source(type, member).access))
				fprintf(out, "%s:\n", access = tf_type__source(type, member).access);
			print_member(&printer, member, rule, model->packing.rules[k].alignment, 1);
			fputs(is_hot ? " /* hot */\n" : "\n", out);
		}
		if (!part && advised->has_gap[index])
			fprintf(out, "\t%s\n", struct_model__gap(model, index));
	}
	fputs(type->flags & TF_TYPE_RUST ? "}\n" : "};\n", out);
}

const char *redesign__declare(const struct redesign *redesign)
{
	char *text = NULL, *kept;
	size_t length;
	FILE *out = tf_allocated(open_memstream(&text, &length));

	if (redesign->is_changed)
		print_struct(redesign, NULL, /*hot=*/false, out);
	if (redesign->split) {
		print_struct(redesign, redesign->split, /*hot=*/true, out);
		print_struct(redesign, redesign->split, /*hot=*/false, out);
	}
	if (ferror(out) | fclose(out))
		tf_out_of_memory();
	kept = tf_arena__strdup(redesign->model->arena, text);
	free(text);
	return kept;
}
