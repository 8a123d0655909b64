// SPDX-License-Identifier: GPL-2.0
/*
 * Prints a struct in a new order as C that can replace the original.  Types
 * that the original defined within its braces are defined again, and its
 * attributes go on its members, so that it starts and ends plainly.
 */
#include <inttypes.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <stdlib.h>
#include <string.h>

#include "redesign.h"

#define DEEPEST_INDENT		16U
#define UNNAMED_NAMESPACE	"{anonymous}::"

/* A type whose definition must be printed; @name is how to refer to it once it is. */
struct inner_type {
	const struct tf_type *type;
	const char *name;
	u32 nr_members;		/* that are declared with it, and have names */
};

struct printer {
	FILE *out;
	struct tf_arena *arena;
	const char *tag;
	const char *access;
	struct inner_type *inner_types;
	u32 nr_inner_types;
	u32 nr_paddings;
	const bool *part;	/* for each block, whether it is hot; NULL for the whole */
	bool cxx;
};

static void print_member(struct printer *printer, const struct packing *packing, u32 index,
			 struct member_rule rule, u32 depth);

static void indent(struct printer *printer, u32 depth)
{
	for (u32 i = 0; i < min(depth, DEEPEST_INDENT); i++)
		fputc('\t', printer->out);
}

/* What is in an unnamed namespace is named without it. */
static void print_spelling(struct printer *printer, const char *text)
{
	const char *scope;

	while ((scope = strstr(text, UNNAMED_NAMESPACE))) {
		fprintf(printer->out, "%.*s", (int)(scope - text), text);
		text = scope + strlen(UNNAMED_NAMESPACE);
	}
	fputs(text, printer->out);
}

/* The struct, union or enum that the member's declaration starts with, or NULL. */
static const struct tf_type *specified_type(const struct tf_member *member)
{
	const struct tf_type *type = tf_member__type(member);
	const char *before, *after;

	for (int i = 0; type && i < TF_MAX_TYPE_DEPTH; i++) {
		if (type->kind != TF_KIND_POINTER && type->kind != TF_KIND_ARRAY &&
		    type->kind != TF_KIND_FUNCTION)
			break;
		type = tf_type__target(type);
	}
	if (!type || !(tf_type__is_aggregate(type) || (type->flags & TF_TYPE_ENUM)))
		return NULL;

	/* It is not there if a typedef stands for it. */
	tf_member__spelling(member, &before, &after);
	return strstr(before, tf_type__name(type)) ? type : NULL;
}

static struct inner_type *find_inner_type(struct printer *printer, const struct tf_type *type)
{
	for (u32 i = 0; type && i < printer->nr_inner_types; i++) {
		if (printer->inner_types[i].type == type)
			return &printer->inner_types[i];
	}
	return NULL;
}

static void collect_inner_types(struct printer *printer, const struct tf_type *owner, u32 depth)
{
	u32 count;
	const struct tf_member *members = tf_type__members(owner, &count);

	for (u32 i = 0; i < count && depth < TF_MAX_TYPE_DEPTH; i++) {
		const struct tf_type *type = specified_type(&members[i]);
		struct inner_type *inner = find_inner_type(printer, type);

		if (inner) {
			inner->nr_members += !!members[i].name;
			continue;
		}
		if (!type || (members[i].flags & TF_MEMBER_BASE))
			continue;
		if (!(type->flags & TF_TYPE_ANONYMOUS) &&
		    !tf_member__defines_type(owner, &members[i]))
			continue;

		inner = tf_arena__append(printer->arena, printer->inner_types,
					 printer->nr_inner_types);
		if (!inner)
			return;
		*inner = (struct inner_type){ .type = type, .nr_members = !!members[i].name };
		if (tf_type__is_aggregate(type))
			collect_inner_types(printer, type, depth + 1);
	}
}

static void print_enumerators(struct printer *printer, const struct tf_type *type, u32 depth)
{
	u32 count;
	const struct tf_enumerator *enumerators = tf_type__enumerators(type, &count);

	for (u32 i = 0; i < count; i++) {
		indent(printer, depth);
		fprintf(printer->out, "%s = %" PRId64 ",\n", enumerators[i].name,
			enumerators[i].value);
	}
}

/* Stands for the unnamed bit-fields, which DWARF leaves out. */
static void print_padding(struct printer *printer, u64 bit, u64 end, u32 depth)
{
	while (bit < end) {
		u64 bytes = bit % 8 ? 0 : (end - bit) / 8;
		u64 bits = bytes ? bytes * 8 : min(end - bit, 8 - bit % 8);

		indent(printer, depth);
		if (bytes)
			fprintf(printer->out, "char __padding%u[%" PRIu64 "];\n",
				printer->nr_paddings++, bytes);
		else
			fprintf(printer->out, "unsigned char :%" PRIu64 ";\n", bits);
		bit += bits;
	}
}

/* The first member carries what the type asks for beyond its members' alignments. */
static struct member_rule leading_rule(const struct packing *packing, u32 index)
{
	struct member_rule rule = packing->rules[index];

	for (u32 i = 0; i < packing->nr_members; i++) {
		if (packing->rules[i].alignment == packing->alignment)
			return rule;
	}
	rule.alignment = packing->alignment;
	return rule;
}

/* An inner struct or union keeps its layout exactly. */
static void print_inner_members(struct printer *printer, const struct tf_type *type, u64 limit,
				u32 depth)
{
	struct packing packing;
	u64 bit = 0;

	if (packing__init(&packing, type, limit, printer->arena))
		return;

	for (u32 i = 0; i < packing.nr_members; i++) {
		const struct tf_member *member = packing.members[i];

		if (packing__place(&packing, i, bit) < member_first_bit(member))
			print_padding(printer, bit, member_first_bit(member), depth);
		print_member(printer, &packing, i, i ? packing.rules[i] : leading_rule(&packing, 0),
			     depth);
		fputc('\n', printer->out);
		bit = max(bit, member_first_bit(member) + member_bits(member));
	}
	if (bit && align_up(bytes_for_bits(bit), packing.alignment) < type->size)
		print_padding(printer, type->kind == TF_KIND_UNION ? 0 : bit, type->size * 8,
			      depth);
}

static void print_definition(struct printer *printer, struct inner_type *inner,
			     const struct tf_member *member, u64 limit, u32 depth)
{
	const struct tf_type *type = inner->type;
	const char *keyword = type->kind == TF_KIND_UNION ? "union" :
			      type->kind == TF_KIND_STRUCT ? "struct" : "enum";
	const char *head = keyword;

	/* Members that were declared together may now be apart, and so need a tag. */
	if (!(type->flags & TF_TYPE_ANONYMOUS))
		head = view_text(printer->arena, "%s %s", keyword, tf_type__bare_name(type));
	else if (member->name && inner->nr_members > 1)
		head = view_text(printer->arena, "%s %s_%s", keyword, printer->tag, member->name);
	inner->name = head == keyword ? NULL : head;

	fprintf(printer->out, "%s {\n", head);
	if (tf_type__is_aggregate(type))
		print_inner_members(printer, type, limit, depth + 1);
	else
		print_enumerators(printer, type, depth + 1);
	indent(printer, depth);
	fputc('}', printer->out);
	if (!tf_type__is_aggregate(type) && type->size < sizeof(int))
		fputs(" __attribute__((packed))", printer->out);
}

/* Prints what comes before the member's name.  Return: the last piece of that. */
static const char *print_specifier(struct printer *printer, const struct tf_member *member,
				   const char *before, u64 limit, u32 depth)
{
	struct inner_type *inner = find_inner_type(printer, specified_type(member));
	const char *name, *place;

	if (!inner) {
		print_spelling(printer, before);
		return before;
	}

	name = tf_type__name(inner->type);
	place = strstr(before, name);
	fprintf(printer->out, "%.*s", (int)(place - before), before);
	if (inner->name && member->name)
		fputs(inner->name, printer->out);
	else
		print_definition(printer, inner, member, limit, depth);
	place += strlen(name);
	fputs(place, printer->out);
	return *place ? place : "}";
}

static void print_attributes(struct printer *printer, const struct tf_member *member,
			     struct member_rule rule)
{
	bool aligned = rule.alignment > (rule.packed ? 1 : member_natural_alignment(member));

	if (!aligned && !rule.packed)
		return;
	fprintf(printer->out, " __attribute__((%s%s", rule.packed ? "packed" : "",
		rule.packed && aligned ? ", " : "");
	if (aligned)
		fprintf(printer->out, "aligned(%" PRIu64 ")", rule.alignment);
	fputs("))", printer->out);
}

static void print_member(struct printer *printer, const struct packing *packing, u32 index,
			 struct member_rule rule, u32 depth)
{
	const struct tf_member *member = packing->members[index];
	u64 natural = member_natural_alignment(member), limit = 0;
	const char *before, *after;

	tf_member__spelling(member, &before, &after);
	indent(printer, depth);

	/* After the brace of an anonymous member, an attribute would change its type's size. */
	if (!member->name && rule.packed)
		limit = packing->rules[index].alignment;
	if (!member->name && rule.alignment > (limit ?: natural))
		fprintf(printer->out, "%s(%" PRIu64 ") ", printer->cxx ? "alignas" : "_Alignas",
			max(rule.alignment, limit ?: natural));

	before = print_specifier(printer, member, before, limit, depth);
	if (member->name)
		fprintf(printer->out, "%s%s%s", space_after(before), member->name, after);
	if (member->bit_size)
		fprintf(printer->out, ":%u", member->bit_size);
	if (member->name)
		print_attributes(printer, member, rule);
	fputc(';', printer->out);
}

static const char *access_of(const struct tf_member *member)
{
	return tf_type__source(member->owner, member).access;
}

static void print_access(struct printer *printer, const struct tf_member *member)
{
	if (!printer->cxx || !strcmp(access_of(member), printer->access))
		return;
	printer->access = access_of(member);
	fprintf(printer->out, "%s:\n", printer->access);
}

/* The empty members that were declared next after @previous, or first of all if that is NULL. */
static void print_empty_members(struct printer *printer, const struct struct_model *model,
				const struct tf_member *previous)
{
	u32 count, index = previous ? previous->index + 1 : model->first_movable;
	const struct tf_member *members = tf_type__members(model->subject->type, &count);

	for (u32 i = 0; count > model->packing.nr_members && i < count; i++) {
		if (members[i].index != index || !member_takes_no_room(&members[i]))
			continue;
		print_access(printer, &members[i]);
		fputs("\t[[no_unique_address]] ", printer->out);
		print_spelling(printer, member_declarator(&members[i], printer->arena));
		fputs(";\n", printer->out);
		print_empty_members(printer, model, &members[i]);
	}
}

static void print_head(struct printer *printer, const struct struct_model *model, const char *suffix)
{
	const char *name = model->advice->name, *joint = " :";
	bool anonymous = (model->subject->type->flags & TF_TYPE_ANONYMOUS) && !*suffix;

	printer->tag = view_text(printer->arena, "%s%s", model->subject->type->flags & TF_TYPE_ANONYMOUS ?
				 "anonymous" : tf_type__bare_name(model->subject->type), suffix);
	if (!anonymous && !strstarts(name, "struct ") && !strstarts(name, "class "))
		fprintf(printer->out, "typedef struct %s %s;\n", printer->tag, printer->tag);

	fprintf(printer->out, "struct%s%s", anonymous ? "" : " ", anonymous ? "" : printer->tag);
	for (u32 i = 0; i < model->first_movable; i++) {
		const struct tf_member *base = model->packing.members[i];
		const char *spelling = tf_type__name(tf_member__type(base));

		if (!(base->flags & TF_MEMBER_BASE))
			continue;
		if (strstarts(spelling, "struct ") || strstarts(spelling, "class "))
			spelling = strchr(spelling, ' ') + 1;
		fprintf(printer->out, "%s ", joint);
		if (strcmp(access_of(base), "public"))
			fprintf(printer->out, "%s ", access_of(base));
		print_spelling(printer, spelling);
		joint = ",";
	}
	fputs(" {\n", printer->out);
}

static void print_block(struct printer *printer, const struct struct_model *model,
			const struct arrangement *arrangement, u32 position)
{
	u32 index = arrangement->order[position];
	const struct block *block = &model->blocks[index];
	const struct packing *packing = &model->packing;

	for (u32 i = block->first; i < block->first + block->count; i++) {
		bool leads = i == block->first;
		struct member_rule rule = leads && !position && !printer->part ?
					  leading_rule(packing, i) : packing->rules[i];

		if (leads && arrangement->starts_line[index])
			rule.alignment = max_t(u64, rule.alignment, model->line_size);
		print_access(printer, packing->members[i]);
		print_member(printer, packing, i, rule, 1);
		fputs(struct_model__is_hot(model, block->heat) ? " /* hot */\n" : "\n", printer->out);
		print_empty_members(printer, model, packing->members[i]);
	}
}

/* Of a struct that is split, this prints the part that is @hot, or the other. */
static void print_struct(const struct redesign *redesign, const bool *part, bool hot, FILE *out)
{
	const struct arrangement *arrangement = &redesign->advised;
	const struct struct_model *model = redesign->model;
	const char *suffix = !part ? "" : hot ? "_hot" : "_cold";
	struct printer printer = {
		.out = out,
		.arena = model->arena,
		.access = "public",
		.part = part,
		.cxx = model->subject->type->flags & TF_TYPE_CXX,
	};
	u64 line = 0;

	if (model->subject->type->flags & TF_TYPE_RUST) {
		redesign__declare_rust(redesign, part, hot, view_text(model->arena, "%s%s",
				       tf_type__bare_name(model->subject->type), suffix), out);
		return;
	}

	collect_inner_types(&printer, model->subject->type, 0);
	print_head(&printer, model, suffix);
	if (!hot)
		print_empty_members(&printer, model, NULL);
	for (u32 i = model->first_movable; i < model->nr_blocks; i++) {
		u32 index = arrangement->order[i];
		u64 boundary = model->blocks[index].boundary;

		if (part && part[index] != hot)
			continue;
		if (!part && arrangement->offsets[index] / model->line_size > line) {
			line = arrangement->offsets[index] / model->line_size;
			fprintf(out, "\t/* --- in cacheline %" PRIu64 " --- */\n", line);
		}
		if (boundary > 1)
			fprintf(out, "\tunsigned %s :0;\n", boundary == 2 ? "short" : boundary == 4 ? "int" : "long");
		print_block(&printer, model, arrangement, i);
		if (!part && arrangement->has_gap[index])
			fprintf(out, "\t%s\n", struct_model__gap(model, index));
	}
	fputs("};\n", out);
}

const char *struct_model__why_unprintable(const struct struct_model *model)
{
	const struct tf_type *type = model->subject->type;
	struct tf_source_place place = tf_type__source(type, NULL);

	if (place.is_in_other_language)
		return "it is not written in C, C++ or Rust";
	if (strchr(tf_type__name(type), '<') ||
	    ((type->flags & TF_TYPE_RUST) && !strcmp(model->packing.members[0]->name ?: "", "__0")))
		return "it is generic, or its fields have no names";
	return place.has_more_than_data ? "it has more than data members, which --type-patch would keep" : NULL;
}

const char *redesign__declare(const struct redesign *redesign)
{
	struct tf_arena *arena = redesign->model->arena;
	const char *kept = NULL;
	char *text = NULL;
	size_t length;
	FILE *out = open_memstream(&text, &length);

	if (out && redesign->is_changed)
		print_struct(redesign, NULL, /*hot=*/false, out);
	if (out && redesign->split) {
		print_struct(redesign, redesign->split, /*hot=*/true, out);
		print_struct(redesign, redesign->split, /*hot=*/false, out);
	}
	if (out && !(ferror(out) | fclose(out)))
		kept = tf_arena__strdup(arena, text);
	free(text);
	arena->exhausted |= !kept;
	return kept;
}
