// SPDX-License-Identifier: GPL-2.0
/*
 * Prints a struct in a new order, as code that can replace the original.  Its attributes go on
 * its members, so that it starts and ends plainly.  What could not be right is not printed.
 */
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
	if (strchr(tf_type__name(type), '<') || !strcmp(model__member(model, 0)->name ?: "", "__0"))
		return "it is generic, or its fields have no names";
	if (place.has_more_than_data ||
	    (!(type->flags & TF_TYPE_RUST) && !is_plain(type, 0, model->arena)))
		return "it has more than plain data members, which --type-patch would keep";
	return NULL;
}

/* Without the paths that are private to Rust's library, or the name of an unnamed namespace. */
static void print_type(struct printer *pr, const char *text, const char *end)
{
	bool is_rust = pr->model->type->flags & TF_TYPE_RUST;

	while (*text && text != end) {
		size_t word = 0;

		while (is_rust && (isalnum(text[word]) || text[word] == '_'))
			word++;
		if (strstarts(text, RUST_ALLOCATOR) || strstarts(text, UNNAMED_NAMESPACE))
			text += strlen(*text == ',' ? RUST_ALLOCATOR : UNNAMED_NAMESPACE);
		else if (word && strstarts(text + word, "::"))
			text += word + 2;
		else
			fputc(*text++, pr->out);
	}
}

/* @bounds is as in C: "[2][3]" makes [[T; 3]; 2]. */
static void print_rust_type(struct printer *pr, const char *element, const char *bounds)
{
	const char *end = *bounds == '[' ? strchr(bounds, ']') : NULL;

	if (!end)
		return print_type(pr, element, NULL);
	fputc('[', pr->out);
	print_rust_type(pr, element, end + 1);
	fprintf(pr->out, "; %.*s", (int)(end - bounds), bounds + 1);
}

static void indent(struct printer *pr, u32 depth)
{
	while (depth--)
		fputc('\t', pr->out);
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

static void print_member(struct printer *pr, const struct tf_member *member,
			 struct member_rule rule, u32 depth)
{
	const struct tf_type *inner = specified_type(member);
	u64 natural = member_natural_alignment(member);
	const char *before, *after;
	struct packing packing;

	tf_member__spelling(member, &before, &after);
	indent(pr, depth);
	if (!member->name && rule.alignment > natural)
		fprintf(pr->out, "%s(%" PRIu64 ") ",
			member->owner->flags & TF_TYPE_CXX ? "alignas" : "_Alignas",
			rule.alignment);
	if (inner && (inner->flags & TF_TYPE_ANONYMOUS)) {
		print_type(pr, before, strstr(before, tf_type__name(inner)));
		fputs(inner->kind == TF_KIND_UNION ? "union {\n" : "struct {\n", pr->out);
		packing__init(&packing, inner, pr->model->arena);
		for (u32 i = 0; i < packing.nr_members; i++) {
			print_member(pr, packing.members[i], rule_of(&packing, i, !i), depth + 1);
			fputc('\n', pr->out);
		}
		indent(pr, depth);
		fputc('}', pr->out);
		before = strstr(before, tf_type__name(inner)) + strlen(tf_type__name(inner));
	}
	print_type(pr, before, NULL);
	if (member->name)
		fprintf(pr->out, "%s%s%s", space_after(*before ? before : "}"), member->name,
			after);
	if (member->bit_size)
		fprintf(pr->out, ":%u", member->bit_size);
	if (rule.packed)
		fputs(" __attribute__((packed))", pr->out);
	if (member->name && rule.alignment > (rule.packed ? 1 : natural))
		fprintf(pr->out, " __attribute__((aligned(%" PRIu64 ")))", rule.alignment);
	fputc(';', pr->out);
}

static void print_head(struct printer *pr, u64 alignment)
{
	const struct struct_model *model = pr->model;
	const struct tf_type *type = model->type;
	const char *tag = type->flags & TF_TYPE_ANONYMOUS ? "" : tf_type__bare_name(type),
		   *joint = " :";

	if (type->flags & TF_TYPE_RUST)
		fprintf(pr->out, alignment < model->line_size ? "#[repr(C)]\n" :
			"#[repr(C, align(%" PRIu64 "))]\n", alignment);
	else if (*tag && !strchr(tf_type__name(type), ' '))
		fprintf(pr->out, "typedef struct %s %s;\n", tag, tag);
	fprintf(pr->out, "struct %s", tag);
	for (u32 i = 0; i < model->first_movable; i++) {
		const struct tf_member *base = model->packing.members[i];
		const char *name = tf_type__name(tf_member__type(base));

		if (!(base->flags & TF_MEMBER_BASE))
			continue;
		fprintf(pr->out, "%s ", joint);
		name += strstarts(name, "struct ") || strstarts(name, "class ") ?
				strcspn(name, " ") + 1 :
				0;
		print_type(pr, name, NULL);
		joint = ",";
	}
	fputs(" {\n", pr->out);
}

/* A field cannot have an alignment of its own, so @gap bytes come before it. */
static void print_field(struct printer *pr, const struct tf_member *member, u64 gap, bool is_hot)
{
	const char *before, *after;

	if (gap)
		fprintf(pr->out, "    _padding%u: [u8; %" PRIu64 "],\n", pr->nr_paddings++, gap);
	tf_member__spelling(member, &before, &after);
	fprintf(pr->out, "    %s: ", member->name ?: "_");
	print_rust_type(pr, before, after);
	fputs(is_hot ? ", // hot\n" : ",\n", pr->out);
}

static void print_struct(const struct redesign *redesign, FILE *out)
{
	const struct arrangement *advised = &redesign->advised;
	const struct struct_model *model = redesign->model;
	const struct tf_type *type = model->type;
	struct printer pr = { .out = out, .model = model };
	u64 line = 0, end = 0;

	print_head(&pr, advised->alignment);
	for (u32 i = model->first_movable; i < model->nr_groups; i++) {
		u32 index = advised->order[i];
		const struct member_group *group = &model->groups[index];
		bool is_hot = model__is_hot(model, group->heat);
		u64 offset = advised->offsets[index];

		if (type->flags & TF_TYPE_RUST) {
			print_field(&pr, model__member(model, index),
				    advised->starts_line[index] ? offset - end : 0, is_hot);
			end = offset + group->size;
			continue;
		}
		if (offset / model->line_size > line) {
			line = offset / model->line_size;
			fprintf(out, "\t/* --- in cacheline %" PRIu64 " --- */\n", line);
		}
		for (u32 k = group->first; k < group->first + group->count; k++) {
			const struct tf_member *member = model->packing.members[k];
			struct member_rule rule = rule_of(&model->packing, k,
							  k == group->first && !i);

			if (k == group->first && advised->starts_line[index])
				rule.alignment = max_t(u64, rule.alignment, model->line_size);
			print_member(&pr, member, rule, 1);
			fputs(is_hot ? " /* hot */\n" : "\n", out);
		}
		if (advised->has_gap[index])
			fprintf(out, "\t%s\n", model__gap(model, index));
	}
	fputs(type->flags & TF_TYPE_RUST ? "}\n" : "};\n", out);
}

const char *redesign__declare(const struct redesign *redesign)
{
	char *text = NULL, *kept;
	size_t length;
	FILE *out = tf_allocated(open_memstream(&text, &length));

	print_struct(redesign, out);
	if (ferror(out) | fclose(out))
		tf_out_of_memory();
	kept = tf_arena__strdup(redesign->model->arena, text);
	free(text);
	return kept;
}
