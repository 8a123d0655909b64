// SPDX-License-Identifier: GPL-2.0
/*
 * Turns a type into rows in the manner of pahole: members, holes, padding and
 * cache-line boundaries.  Only members with samples in them, and anonymous
 * ones, are opened, so the rows grow with the profile and not with the type.
 */
#include <errno.h>
#include <inttypes.h>
#include <linux/kernel.h>
#include <string.h>

#include "util/type-views/diagnosis/diagnosis.h"
#include "util/type-views/common/source-lines.h"
#include "layout.h"

#define SHORTEST_COLD_RUN	5
#define LINES_BEHIND		2

struct builder {
	struct type_layout *layout;
	struct tf_arena *arena;
	u32 line_size;
	u32 start;		/* of the instances, in a cache line */
	u64 line;		/* the last cache line that was announced */
	bool fold;
};

/* One struct or union whose members are being listed.  @behind has the sites that they lead to. */
struct scope {
	struct member_node *node;
	struct member_node *behind;
	u64 used_bits;		/* up to the end of the members so far */
	u64 hole_bits;
	u32 nr_holes;
	bool in_container;	/* whose holder has the note on what is behind it */
};

static void add_members(struct builder *builder, struct scope *scope);

static void add_row(struct builder *builder, const struct scope *scope, struct layout_row row)
{
	struct type_layout *layout = builder->layout;
	struct layout_row *entry = tf_arena__append(builder->arena, layout->rows, layout->nr_rows);

	if (!entry)
		return;
	if (scope) {
		row.depth = scope->node->depth + 1;
		row.first_bit += scope->node->offset * 8;
	}
	if (row.node)
		row.tally = site_span__tally(row.node->sites);
	*entry = row;
}

static void add_note(struct builder *builder, const struct scope *scope, const char *text)
{
	add_row(builder, scope, (struct layout_row){ .kind = LAYOUT_NOTE, .text = text });
}

static const char *amount(struct builder *builder, u64 bits)
{
	const char *bytes = view_text(builder->arena, "%" PRIu64 " byte%s", bits / 8,
				      plural(bits / 8));

	if (bits % 8 == 0)
		return bytes;
	return view_text(builder->arena, "%s%s%" PRIu64 " bit%s", bits < 8 ? "" : bytes,
			 bits < 8 ? "" : " ", bits % 8, plural(bits % 8));
}

static void announce_line(struct builder *builder, const struct scope *scope, u64 bit)
{
	u64 offset = scope->node->offset + bit / 8, in_lines = builder->start + offset;
	u64 line = in_lines / builder->line_size, past = in_lines % builder->line_size;

	if (line > builder->line) {
		struct tf_arena *arena = builder->arena;
		const char *text = view_text(arena, "cacheline %" PRIu64 " boundary (%s)", line,
					     amount(builder, (offset - past) * 8));

		if (past)
			text = view_text(arena, "%s was %s ago", text, amount(builder, past * 8));
		add_note(builder, scope, view_text(arena, "/* --- %s --- */", text));
	}
	/* The next arm of a union goes back. */
	builder->line = line;
}

/* Moves past @member.  Return: the bits of the hole before it. */
static u64 pass_member(struct scope *scope, const struct tf_member *member)
{
	u64 start = member_first_bit(member);
	u64 hole = start > scope->used_bits ? start - scope->used_bits : 0;

	scope->nr_holes += hole > 0;
	scope->hole_bits += hole;
	scope->used_bits = max(scope->used_bits, start + member_bits(member));
	return hole;
}

static void begin_member(struct builder *builder, struct scope *scope,
			 const struct tf_member *member)
{
	u64 hole = pass_member(scope, member);

	if (hole) {
		add_row(builder, scope, (struct layout_row){
			.kind = LAYOUT_HOLE,
			.text = view_text(builder->arena, "/* XXX %s hole */",
					  amount(builder, hole)),
			.first_bit = member_first_bit(member) - hole,
			.bits = hole,
		});
	}
	announce_line(builder, scope, member_first_bit(member));
}

static void add_cold_run(struct builder *builder, struct scope *scope,
			 const struct member_node *run, u32 count)
{
	const char *holes = "";
	struct scope before;

	begin_member(builder, scope, run[0].member);
	before = *scope;
	for (u32 i = 1; i < count; i++)
		pass_member(scope, run[i].member);

	if (scope->nr_holes > before.nr_holes) {
		holes = view_text(builder->arena, ", with %s in %u hole%s",
				  amount(builder, scope->hole_bits - before.hole_bits),
				  scope->nr_holes - before.nr_holes,
				  plural(scope->nr_holes - before.nr_holes));
	}
	add_row(builder, scope, (struct layout_row){
		.kind = LAYOUT_COLD,
		.text = view_text(builder->arena, "/* %u cold members, %s ... %s%s */", count,
				  run[0].member->name ?: "(anonymous)",
				  run[count - 1].member->name ?: "(anonymous)", holes),
		.first_bit = member_first_bit(run[0].member),
		.bits = scope->used_bits - member_first_bit(run[0].member),
	});
}

static bool is_pointer_or_container(const struct member_node *node)
{
	return member_is_named(node->member) &&
	       (!node->aggregate || tf_type__is_generic(node->aggregate));
}

static bool is_worth_opening(const struct builder *builder, const struct member_node *node,
			     const struct member_node *behind)
{
	if (!node->aggregate)
		return false;
	return member_node__own_sites(node, builder->arena).nr_sites < node->sites.nr_sites ||
	       (!is_pointer_or_container(node) &&
		member_node__own_sites(behind, builder->arena).nr_sites < behind->sites.nr_sites) ||
	       (!node->member->name && builder->layout->nr_rows < TF_MAX_COLD_MEMBERS);
}

static void open_member(struct builder *builder, struct scope *scope, struct scope *inner,
			struct layout_row row)
{
	const struct tf_member *member = inner->node->member;
	const char *before, *after;

	tf_member__spelling(member, &before, &after);
	if (!member->name)
		before = inner->node->aggregate->kind == TF_KIND_UNION ? "union" : "struct";

	row.text = view_text(builder->arena, "%s {", before);
	add_row(builder, scope, row);
	add_members(builder, inner);
	add_note(builder, scope,
		 member_is_named(member) ? view_text(builder->arena, "} %s%s;", member->name, after) :
		 member->name ? "} <ancestor>;" : "};");
}

static void add_behind(struct builder *builder, const struct scope *scope, const char *name,
		       struct site_span sites)
{
	struct access_tally tally = site_span__tally(sites);
	struct source_lines lines;

	source_lines__init(&lines, sites, builder->arena);
	add_row(builder, scope, (struct layout_row){
		.kind = LAYOUT_NOTE,
		.behind = sites,
		.text = view_text(builder->arena, "/* behind %s: %.2f%% of the profile, at %s */", name,
				  evsel__percent(builder->layout->slice.evsel,
						 access_tally__total(&tally).period),
				  source_lines__text(&lines, LINES_BEHIND, builder->arena)),
	});
}

static void add_member(struct builder *builder, struct scope *scope, u32 index)
{
	struct member_node *node = &scope->node->children[index];
	struct scope inner = {
		.node = node,
		.behind = &scope->behind->children[index],
		.in_container = scope->in_container || is_pointer_or_container(node),
	};
	struct layout_row row = {
		.kind = LAYOUT_MEMBER,
		.node = node,
		.behind = inner.behind->sites,
		.first_bit = member_first_bit(node->member),
		.bits = member_bits(node->member),
	};

	begin_member(builder, scope, node->member);
	if (is_worth_opening(builder, node, inner.behind)) {
		open_member(builder, scope, &inner, row);
	} else {
		row.text = view_text(builder->arena, "%s;",
				     member_declarator(node->member, builder->arena));
		add_row(builder, scope, row);
	}
	if (!inner.in_container)
		row.behind = member_node__own_sites(inner.behind, builder->arena);
	if (row.behind.nr_sites && !scope->in_container)
		add_behind(builder, scope, node->member->name ?: "it", row.behind);
}

static void add_cold_members(struct builder *builder, struct scope *scope, u32 first, u32 end)
{
	if (builder->fold && end - first >= SHORTEST_COLD_RUN) {
		add_cold_run(builder, scope, &scope->node->children[first], end - first);
		return;
	}
	for (u32 i = first; i < end; i++)
		add_member(builder, scope, i);
}

static void add_padding(struct builder *builder, const struct scope *scope)
{
	u64 bits = scope->node->aggregate->size * 8 - scope->used_bits;
	u32 nr_virtual_bases;

	if (scope->node->aggregate->size * 8 <= scope->used_bits)
		return;

	tf_type__virtual_bases(scope->node->aggregate, &nr_virtual_bases);
	add_row(builder, scope, (struct layout_row){
		.kind = nr_virtual_bases ? LAYOUT_COLD : LAYOUT_HOLE,
		.text = view_text(builder->arena, "/* %s: %s */",
				  nr_virtual_bases ? "virtual bases" : "padding",
				  amount(builder, bits)),
		.first_bit = scope->used_bits,
		.bits = bits,
	});
}

static void add_members(struct builder *builder, struct scope *scope)
{
	u32 first_cold = 0, count = member_node__expand(scope->node, builder->arena);

	if (member_node__expand(scope->behind, builder->arena) != count)
		return;
	for (u32 i = 0; i < count; i++) {
		if (!scope->node->children[i].sites.nr_sites &&
		    !scope->behind->children[i].sites.nr_sites)
			continue;
		add_cold_members(builder, scope, first_cold, i);
		add_member(builder, scope, i);
		first_cold = i + 1;
	}
	add_cold_members(builder, scope, first_cold, count);
	add_padding(builder, scope);
}

static void add_summary(struct builder *builder, const struct scope *scope)
{
	struct diagnosis diagnosis;
	u64 size = scope->node->aggregate->size;

	add_note(builder, scope,
		 view_text(builder->arena,
			   "/* size: %" PRIu64 ", cachelines: %" PRIu64 ", members: %u */",
			   size, DIV_ROUND_UP(builder->start + size, builder->line_size),
			   scope->node->nr_children));
	if (scope->nr_holes) {
		add_note(builder, scope, view_text(builder->arena, "/* holes: %u, sum holes: %s */",
						   scope->nr_holes,
						   amount(builder, scope->hole_bits)));
	}
	if (builder->start)
		add_note(builder, scope, view_text(builder->arena, "/* instances start at byte %u of a line */",
						   builder->start));
	diagnosis__init(&diagnosis, scope->node->sites, builder->arena);
	add_note(builder, scope, view_text(builder->arena, "/* %s */", diagnosis__text(&diagnosis, builder->arena)));
}

int type_layout__init(struct type_layout *layout, const struct type_slice *slice,
		      const struct owner_list *owners, bool fold, struct tf_arena *arena)
{
	struct builder builder = {
		.layout = layout,
		.arena = arena,
		.line_size = slice->type->profile->cacheline_size,
		.start = sampled_type__start(slice->type, arena),
		.fold = fold,
	};
	const struct tf_type *type = slice->type->type;
	struct site_span behind = owner_list__sites_behind(owners, slice->type, arena);
	struct scope scope = {
		.node = member_node__new(type, type_slice__sites(slice, arena), type_site__path, arena),
		.behind = member_node__new(type, site_span__of_measure(behind, slice->evsel, arena),
					   type_site__owner_path, arena),
	};

	*layout = (struct type_layout){ .slice = *slice, .arena = arena };
	if (arena->exhausted)
		return -ENOMEM;

	add_row(&builder, NULL, (struct layout_row){
		.kind = LAYOUT_MEMBER,
		.text = view_text(arena, scope.node->aggregate ? "%s {" : "%s;", slice->type->name),
		.node = scope.node,
		.bits = type->size * 8,
	});
	if (scope.node->aggregate) {
		add_members(&builder, &scope);
		add_summary(&builder, &scope);
		add_note(&builder, NULL, "};");
	}
	return arena->exhausted ? -ENOMEM : 0;
}
