// SPDX-License-Identifier: GPL-2.0
/*
 * Prints a struct in a new order, as code that can replace the original.  Its attributes go on
 * its members, so that it starts and ends plainly.  What could not be right is not printed.
 */
#include "redesign.h"

#define UNNAMED_NAMESPACE	"{anonymous}::"
#define RUST_ALLOCATOR		", alloc::alloc::Global"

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

/* Whether it defines no enum, no tag, no type of several members, and nothing unexplained. */
static bool is_plain(const struct tf_type *owner, int depth, struct tf_arena *arena)
{
	struct packing packing;
	bool plain = packing__init(&packing, owner, arena) || !depth;

	for (u32 i = 0; plain && i < packing.nr_members; i++) {
		const struct tf_member *member = packing.members[i];
		const struct tf_type *type = specified_type(member);

		plain = !tf_member__defines_type(owner, member) &&
			(member->name || !packing.rules[i].packed) &&
			!strcmp(tf_type__source(owner, member).access, "public");
		if (plain && type && (type->flags & TF_TYPE_ANONYMOUS))
			plain = tf_type__is_aggregate(type) && depth < TF_MAX_TYPE_DEPTH &&
				!(i && type == specified_type(packing.members[i - 1])) &&
				is_plain(type, depth + 1, arena);
	}
	return plain;
}

const char *model__why_unprintable(const struct struct_model *model)
{
	const struct tf_type *type = model->type;
	struct tf_source_place place = tf_type__source(type, NULL);

	if (place.is_in_other_language)
		return "it is not written in C, C++ or Rust";
	if (strchr(tf_type__name(type), '<'))
		return "it is generic";
	for (u32 i = 0; (type->flags & TF_TYPE_RUST) && i < model->nr_groups; i++) {
		if (!strcmp(model__member(model, i)->name ?: "__0", "__0") ||
		    model->packing.rules[i].packed ||
		    strpbrk(member_declarator(model__member(model, i), model->arena), "&{"))
			return "it is packed, or debug info lacks a field's name, lifetime or type";
	}
	if (place.has_more_than_data ||
	    (!(type->flags & TF_TYPE_RUST) && !is_plain(type, 0, model->arena)))
		return "it has more than plain data members, which --type-patch would keep";
	return NULL;
}

static void print_type(FILE *out, const char *text, const char *end)
{
	while (*text && text != end) {
		if (strstarts(text, UNNAMED_NAMESPACE))
			text += strlen(UNNAMED_NAMESPACE);
		else
			fputc(*text++, out);
	}
}

static void indent(FILE *out, u32 depth)
{
	while (depth--)
		fputc('\t', out);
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

static void print_member(FILE *out, const struct tf_member *member, struct member_rule rule,
			 u32 depth, struct tf_arena *arena)
{
	const struct tf_type *inner = specified_type(member);
	u64 natural = member_natural_alignment(member);
	const char *before, *after;
	struct packing packing;

	tf_member__spelling(member, &before, &after);
	indent(out, depth);
	if (!member->name && rule.alignment > natural)
		fprintf(out, "%s(%" PRIu64 ") ",
			member->owner->flags & TF_TYPE_CXX ? "alignas" : "_Alignas", rule.alignment);
	if (inner && (inner->flags & TF_TYPE_ANONYMOUS)) {
		print_type(out, before, strstr(before, tf_type__name(inner)));
		fputs(inner->kind == TF_KIND_UNION ? "union {\n" : "struct {\n", out);
		packing__init(&packing, inner, arena);
		for (u32 i = 0; i < packing.nr_members; i++) {
			print_member(out, packing.members[i], rule_of(&packing, i, !i), depth + 1,
				     arena);
			fputc('\n', out);
		}
		indent(out, depth);
		fputc('}', out);
		before = strstr(before, tf_type__name(inner)) + strlen(tf_type__name(inner));
	}
	print_type(out, before, NULL);
	if (member->name)
		fprintf(out, "%s%s%s", space_after(*before ? before : "}"), member->name, after);
	if (member->bit_size)
		fprintf(out, ":%u", member->bit_size);
	if (rule.packed)
		fputs(" __attribute__((packed))", out);
	if (member->name && rule.alignment > (rule.packed ? 1 : natural))
		fprintf(out, " __attribute__((aligned(%" PRIu64 ")))", rule.alignment);
	fputc(';', out);
}

/* Debug info has paths that are private to the library.  "[2][3]" makes [[T; 3]; 2]. */
static void print_rust_type(FILE *out, const char *text, const char *bounds)
{
	const char *end = *bounds == '[' ? strchr(bounds, ']') : NULL;

	if (end) {
		fputc('[', out);
		print_rust_type(out, text, end + 1);
		fprintf(out, "; %.*s", (int)(end - bounds), bounds + 1);
	}
	while (!end && *text) {
		size_t word = strcspn(text, ":<>()[],; *");

		if (strstarts(text, RUST_ALLOCATOR) || strstarts(text + word, "::"))
			text += strstarts(text, RUST_ALLOCATOR) ? strlen(RUST_ALLOCATOR) : word + 2;
		else
			fputc(*text++, out);
	}
}

/* A field cannot have an alignment of its own, so padding brings it to its line. */
static void print_rust_struct(const struct struct_model *model, FILE *out)
{
	const struct arrangement *plan = &model->advised;
	const char *before, *after;
	u64 end = 0;

	fprintf(out, plan->alignment <= sizeof(u64) ? "#[repr(C)]\n" :
		"#[repr(C, align(%" PRIu64 "))]\n", plan->alignment);
	fprintf(out, "struct %s {\n", tf_type__bare_name(model->type));
	for (const u32 *at = plan->order; at < plan->order + model->nr_groups; at++) {
		u64 gap = plan->offsets[*at] - end;

		if (gap >= model->groups[*at].alignment)
			fprintf(out, "    _padding%u: [u8; %" PRIu64 "],\n", *at, gap);
		tf_member__spelling(model__member(model, *at), &before, &after);
		fprintf(out, "    %s: ", model__member(model, *at)->name);
		print_rust_type(out, before, after);
		fputs(model__is_hot(model, model->groups[*at].heat) ? ", // hot\n" : ",\n", out);
		end = plan->offsets[*at] + model->groups[*at].size;
	}
	if (plan->end > end)
		fprintf(out, "    _padding: [u8; %" PRIu64 "],\n", plan->end - end);
	fputs("}\n", out);
}

static void print_struct(const struct struct_model *model, FILE *out)
{
	const struct arrangement *advised = &model->advised;
	const struct tf_type *type = model->type;
	const char *tag = type->flags & TF_TYPE_ANONYMOUS ? "" : tf_type__bare_name(type);
	u64 line = 0;

	if (*tag && !strchr(tf_type__name(type), ' '))
		fprintf(out, "typedef struct %s %s;\n", tag, tag);
	if (model->first_movable && model->packing.alignment > sizeof(u64))
		tag = view_text(model->arena, "alignas(%" PRIu64 ") %s", advised->alignment, tag);
	fprintf(out, "struct %s", tag);
	for (u32 i = 0; i < model->first_movable; i++) {
		const char *base = tf_type__name(tf_member__type(model__member(model, i)));

		fputs(i ? ", " : " : ", out);
		print_type(out, base + (strstarts(base, "struct ") || strstarts(base, "class ") ?
					strcspn(base, " ") + 1 : 0), NULL);
	}
	fputs(" {\n", out);
	for (u32 i = model->first_movable; i < model->nr_groups; i++) {
		u32 index = advised->order[i];
		const struct member_group *group = &model->groups[index];
		bool is_hot = model__is_hot(model, group->heat);
		u64 offset = advised->offsets[index];

		if (offset / model->line_size > line) {
			line = offset / model->line_size;
			fprintf(out, "\t/* --- in cacheline %" PRIu64 " --- */\n", line);
		}
		for (u32 k = group->first; k < group->first + group->count; k++) {
			const struct tf_member *member = model->packing.members[k];
			struct member_rule rule = rule_of(&model->packing, k,
							  k == group->first && !i);

			if (k == group->first && advised->edits[index].starts_line)
				rule.alignment = max_t(u64, rule.alignment, model->line_size);
			print_member(out, member, rule, 1, model->arena);
			fputs(is_hot ? " /* hot */\n" : "\n", out);
		}
		if (advised->edits[index].has_gap)
			fprintf(out, "\t%s\n", model__gap(model, index));
	}
	fputs("};\n", out);
}

const char *model__declare(const struct struct_model *model)
{
	char *text = NULL, *kept;
	size_t length;
	FILE *out = tf_allocated(open_memstream(&text, &length));

	(model->type->flags & TF_TYPE_RUST ? print_rust_struct : print_struct)(model, out);
	if (ferror(out) | fclose(out))
		tf_out_of_memory();
	kept = tf_arena__strdup(model->arena, text);
	free(text);
	return kept;
}
