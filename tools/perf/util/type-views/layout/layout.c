// SPDX-License-Identifier: GPL-2.0
/*
 * Turns a type into rows in the manner of pahole: members, holes, padding and
 * cache-line boundaries.  Only members with samples in them, and anonymous
 * ones, are opened, so the rows grow with the profile and not with the type.
 */
#include "layout.h"

#define SHORTEST_COLD_RUN	5
#define LINES_BEHIND		2
#define DIAGNOSED_PERCENT	1
#define NEARLY_ALL_PERCENT	90

/* One struct or union whose members are being listed.  @behind has the sites that they lead to. */
struct scope {
	struct type_layout *layout;
	struct tf_arena *arena;
	struct member_node *node;
	struct member_node *behind;
	u64 used_bits;		/* up to the end of the members so far */
	u64 hole_bits;
	u32 nr_holes;
	bool in_container;	/* whose holder has the note on what is behind it */
};

#define add_row(scope, row, ...) \
	type_layout__add((scope)->layout, row, (scope)->node->depth + 1, \
			 view_text((scope)->arena, __VA_ARGS__))
#define add_note(scope, ...) add_row(scope, (struct layout_row){}, __VA_ARGS__)

static void add_members(struct scope *scope);

static struct layout_row extent(const struct scope *scope, u64 bit, u64 bits)
{
	return (struct layout_row){ .first_bit = scope->node->offset * 8 + bit, .bits = bits };
}

static const char *amount(const struct scope *scope, u64 bits)
{
	const char *bytes =
		view_text(scope->arena, "%" PRIu64 " byte%s", bits / 8, plural(bits / 8));

	if (bits % 8 == 0)
		return bytes;
	return view_text(scope->arena, "%s%s%" PRIu64 " bit%s", bits < 8 ? "" : bytes,
			 bits < 8 ? "" : " ", bits % 8, plural(bits % 8));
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

/* Adds the hole and the boundary of a cache line that come before @member. */
static void begin_member(struct scope *scope, const struct tf_member *member)
{
	struct type_layout *layout = scope->layout;
	u64 hole = pass_member(scope, member);
	u64 offset = scope->node->offset + member_first_bit(member) / 8;
	u64 line = (layout->start + offset) / layout->line_size;
	u64 past = (layout->start + offset) % layout->line_size;

	if (hole)
		add_row(scope, extent(scope, member_first_bit(member) - hole, hole),
			"/* XXX %s hole */", amount(scope, hole));
	if (line > layout->line)
		add_note(scope, "/* --- cacheline %" PRIu64 " boundary (%s)%s --- */", line,
			 amount(scope, (offset - past) * 8),
			 past ? view_text(layout->arena, " was %s ago", amount(scope, past * 8)) :
			 "");
	/* The next arm of a union goes back. */
	layout->line = line;
}

static void add_cold_run(struct scope *scope, const struct member_node *run, u32 count)
{
	struct layout_row row;
	struct scope before;
	u32 nr_holes;

	begin_member(scope, run->member);
	before = *scope;
	for (u32 i = 1; i < count; i++)
		pass_member(scope, run[i].member);

	nr_holes = scope->nr_holes - before.nr_holes;
	row = extent(scope, member_first_bit(run->member),
		     scope->used_bits - member_first_bit(run->member));
	row.is_cold = true;
	add_row(scope, row, "/* %u cold members, %s ... %s%s */", count,
		run->member->name ?: "(anonymous)", run[count - 1].member->name ?: "(anonymous)",
		nr_holes ? view_text(scope->arena, ", with %s in %u hole%s",
				     amount(scope, scope->hole_bits - before.hole_bits), nr_holes,
				     plural(nr_holes)) : "");
}

static bool has_sites_below(const struct member_node *node, struct tf_arena *arena)
{
	return member_node__own_sites(node, arena).nr_sites < node->sites.nr_sites;
}

static void open_member(struct scope *scope, struct scope *inner, struct layout_row row)
{
	const struct tf_member *member = inner->node->member;
	const char *before, *after;

	tf_member__spelling(member, &before, &after);
	if (!member->name)
		before = inner->node->aggregate->kind == TF_KIND_UNION ? "union" : "struct";

	add_row(scope, row, "%s {", before);
	add_members(inner);
	if (member_is_named(member))
		add_note(scope, "} %s%s;", member->name, after);
	else
		add_note(scope, "}%s;", member->name ? " <ancestor>" : "");
}

static void add_behind(const struct scope *scope, const char *name, struct site_span sites)
{
	struct tf_arena *arena = scope->arena;
	struct layout_row row = { .behind = sites };
	struct diagnosis diagnosis;
	struct source_lines lines;

	diagnosis__init(&diagnosis, sites, arena);
	source_lines__init(&lines, sites, arena);
	add_row(scope, row, "/* behind %s: %.2f%% of the profile, at %s */", name,
		diagnosis.percent, source_lines__text(&lines, LINES_BEHIND, arena));
	if (diagnosis.percent < DIAGNOSED_PERCENT)
		return;

	add_row(scope, row, "/*   %s */", diagnosis__text(&diagnosis, arena));
	site_span__allocating_lines(sites, &lines, arena);
	if (lines.count)
		add_row(scope, row, "/*   allocated at %s */",
			source_lines__text(&lines, LINES_BEHIND, arena));
}

static void add_member(struct scope *scope, u32 index)
{
	struct member_node *node = &scope->node->children[index];
	struct member_node *behind = &scope->behind->children[index];
	const struct tf_member *member = node->member;
	bool leads_on = member_is_named(member) &&
			(!node->aggregate || tf_type__is_generic(node->aggregate));
	struct scope inner = { scope->layout, scope->arena, node, .behind = behind };
	struct layout_row row = extent(scope, member_first_bit(member), member_bits(member));
	struct tf_arena *arena = scope->arena;
	struct site_span owned = leads_on ? behind->sites : member_node__own_sites(behind, arena);

	row.node = node;
	inner.in_container = scope->in_container || leads_on;
	begin_member(scope, member);
	if (node->aggregate &&
	    (has_sites_below(node, arena) || (!leads_on && has_sites_below(behind, arena)) ||
	     (!member->name && scope->layout->page->nr_rows < TF_MAX_COLD_MEMBERS)))
		open_member(scope, &inner, row);
	else
		add_row(scope, row, "%s;", member_declarator(member, arena));
	if (owned.nr_sites && !scope->in_container)
		add_behind(scope, member->name ?: "it", owned);
}

static void add_cold_members(struct scope *scope, u32 first, u32 end)
{
	if (scope->layout->fold && end - first >= SHORTEST_COLD_RUN) {
		add_cold_run(scope, &scope->node->children[first], end - first);
		return;
	}
	for (u32 i = first; i < end; i++)
		add_member(scope, i);
}

static void add_members(struct scope *scope)
{
	bool has_bases = tf_type__has_virtual_bases(scope->node->aggregate);
	u32 first_cold = 0;
	u32 count = member_node__expand(scope->node, scope->arena);
	u64 bits = scope->node->aggregate->size * 8;

	member_node__expand(scope->behind, scope->arena);
	for (u32 i = 0; i < count; i++) {
		if (!scope->node->children[i].sites.nr_sites &&
		    !scope->behind->children[i].sites.nr_sites)
			continue;
		add_cold_members(scope, first_cold, i);
		add_member(scope, i);
		first_cold = i + 1;
	}
	add_cold_members(scope, first_cold, count);

	if (bits > scope->used_bits)
		add_row(scope, extent(scope, scope->used_bits, bits - scope->used_bits),
			"/* %s: %s */", has_bases ? "virtual bases" : "padding",
			amount(scope, bits - scope->used_bits));
}

static void add_summary(const struct scope *scope)
{
	const struct type_layout *layout = scope->layout;
	u64 size = scope->node->aggregate->size;

	add_note(scope, "/* size: %" PRIu64 ", cachelines: %" PRIu64 ", members: %u */", size,
		 DIV_ROUND_UP(layout->start + size, layout->line_size), scope->node->nr_children);
	if (scope->nr_holes)
		add_note(scope, "/* holes: %u, sum holes: %s */", scope->nr_holes,
			 amount(scope, scope->hole_bits));
	if (layout->start)
		add_note(scope, "/* instances start at byte %u of a line */", layout->start);
}

static const struct tf_path *owner_path(const struct type_site *site)
{
	return site->answer.via->path;
}

void type_page__draw_layout(struct type_page *page, struct site_span sites,
			    struct site_groups owners, bool fold)
{
	const struct sampled_type *type = sites.sites[0]->type;
	struct tf_arena *arena = &page->texts;
	struct population population = sampled_type__population(type, arena);
	struct type_layout layout = {
		.page = page,
		.arena = arena,
		.measure = evsel__measure(sites.sites[0]->evsel),
		.whole = site_span__tally(sites),
		.line_size = type->profile->cacheline_size,
		.start = population.start_percent >= NEARLY_ALL_PERCENT ? population.start : 0,
		.fold = fold,
	};
	struct scope scope = {
		.layout = &layout,
		.arena = arena,
		.node = member_node__new(type->type, sites, type_site__path, arena),
		.behind = member_node__new(type->type,
					   site_groups__behind(owners, type, layout.measure, arena),
					   owner_path, arena),
	};

	type_layout__begin(&layout, sites);
	type_layout__add(&layout,
			 (struct layout_row){ .node = scope.node, .bits = type->type->size * 8 }, 0,
			 view_text(arena, scope.node->aggregate ? "%s {" : "%s;", type->name));
	if (scope.node->aggregate) {
		add_members(&scope);
		add_summary(&scope);
		type_layout__add(&layout, (struct layout_row){}, 0, "};");
	}
	type_layout__end(&layout, sites);
}
