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

#include "util/typeflow/typeflow.h"
#include "util/type-views/common/population.h"
#include "layout.h"

#define SHORTEST_COLD_RUN	5

struct builder {
	struct type_layout *layout;
	struct tf_arena *arena;
	u32 line_size;
	u32 start;		/* of the instances, in a cache line */
	u64 line;		/* the last cache line that was announced */
	bool fold;
};

/* One struct or union whose members are being listed. */
struct scope {
	const struct tf_type *type;
	const struct tf_member **members;
	u32 nr_members;
	struct site_span sites;	/* those that no member has taken yet */
	size_t row;
	u32 depth;
	u64 first_bit;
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
		row.parent = scope->row;
		row.depth = scope->depth + 1;
		row.first_bit += scope->first_bit;
	}
	for (size_t i = 0; i < row.sites.nr_sites; i++)
		access_tally__add_site(&row.tally, row.sites.sites[i]);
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
	u64 offset = (scope->first_bit + bit) / 8, in_lines = builder->start + offset;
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
			 const struct tf_member **run, u32 count)
{
	const char *holes = "";
	struct scope before;

	begin_member(builder, scope, run[0]);
	before = *scope;
	for (u32 i = 1; i < count; i++)
		pass_member(scope, run[i]);

	if (scope->nr_holes > before.nr_holes) {
		holes = view_text(builder->arena, ", with %s in %u hole%s",
				  amount(builder, scope->hole_bits - before.hole_bits),
				  scope->nr_holes - before.nr_holes,
				  plural(scope->nr_holes - before.nr_holes));
	}
	add_row(builder, scope, (struct layout_row){
		.kind = LAYOUT_COLD,
		.text = view_text(builder->arena, "/* %u cold members, %s ... %s%s */", count,
				  run[0]->name ?: "(anonymous)",
				  run[count - 1]->name ?: "(anonymous)", holes),
		.first_bit = member_first_bit(run[0]),
		.bits = scope->used_bits - member_first_bit(run[0]),
	});
}

/* The period of the samples on the objects that are reached through @member. */
static u64 period_behind(const struct builder *builder, const struct scope *scope,
			 const struct tf_member *member)
{
	const struct type_slice *slice = &builder->layout->slice;
	u64 start = scope->first_bit / 8 + member->offset, period = 0;

	for (const struct type_behind *behind = slice->type->behind; behind; behind = behind->next) {
		if (behind->evsel == slice->evsel && behind->offset - start < member->size)
			period += behind->count.period;
	}
	return period;
}

static bool is_pointer_or_container(const struct tf_member *member)
{
	const struct tf_type *aggregate = member_aggregate(member);

	return member->name && !(member->flags & TF_MEMBER_BASE) &&
	       (!aggregate || tf_type__is_generic(aggregate));
}

static bool is_worth_opening(const struct builder *builder, const struct scope *scope,
			     const struct tf_member *member, struct site_span sites)
{
	if (!member_aggregate(member) || scope->depth >= TF_MAX_TYPE_DEPTH)
		return false;
	return site_span__goes_below(sites, scope->depth + 1) ||
	       (!is_pointer_or_container(member) && period_behind(builder, scope, member)) ||
	       (!member->name && builder->layout->nr_rows < TF_MAX_COLD_MEMBERS);
}

static void open_member(struct builder *builder, struct scope *scope, struct layout_row row)
{
	const struct tf_member *member = row.member;
	bool named = member->name && !(member->flags & TF_MEMBER_BASE);
	struct scope inner = {
		.type = member_aggregate(member),
		.sites = row.sites,
		.row = builder->layout->nr_rows,
		.depth = scope->depth + 1,
		.first_bit = scope->first_bit + row.first_bit,
		.in_container = scope->in_container || is_pointer_or_container(member),
	};
	const char *before, *after;

	tf_member__spelling(member, &before, &after);
	if (!member->name)
		before = inner.type->kind == TF_KIND_UNION ? "union" : "struct";

	row.kind = LAYOUT_OPEN;
	row.text = view_text(builder->arena, "%s {", before);
	add_row(builder, scope, row);
	add_members(builder, &inner);
	add_row(builder, scope, (struct layout_row){
		.kind = LAYOUT_CLOSE,
		.text = named ? view_text(builder->arena, "} %s%s;", member->name, after) :
			member->name ? "} <ancestor>;" : "};",
	});
}

static void add_member(struct builder *builder, struct scope *scope,
		       const struct tf_member *member, struct site_span sites)
{
	struct layout_row row = {
		.kind = LAYOUT_MEMBER,
		.member = member,
		.first_bit = member_first_bit(member),
		.bits = member_bits(member),
		.sites = sites,
		.period_behind = period_behind(builder, scope, member),
	};

	begin_member(builder, scope, member);
	if (is_worth_opening(builder, scope, member, sites)) {
		open_member(builder, scope, row);
	} else {
		row.text = view_text(builder->arena, "%s;", member_declarator(member, builder->arena));
		add_row(builder, scope, row);
	}
	if (is_pointer_or_container(member) && row.period_behind && !scope->in_container) {
		u64 all = type_profile__totals(builder->layout->slice.evsel)->all.period;

		add_note(builder, scope, view_text(builder->arena, "/* behind %s: %.2f%% of the profile */",
						   member->name, percent_of(row.period_behind, all)));
	}
}

static void add_cold_members(struct builder *builder, struct scope *scope, u32 first, u32 end)
{
	if (builder->fold && end - first >= SHORTEST_COLD_RUN) {
		add_cold_run(builder, scope, &scope->members[first], end - first);
		return;
	}
	for (u32 i = first; i < end; i++)
		add_member(builder, scope, scope->members[i], (struct site_span){});
}

static void add_padding(struct builder *builder, const struct scope *scope)
{
	u64 bits = scope->type->size * 8 - scope->used_bits;
	u32 nr_virtual_bases;

	if (scope->type->size * 8 <= scope->used_bits)
		return;

	tf_type__virtual_bases(scope->type, &nr_virtual_bases);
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
	u32 first_cold = 0;

	scope->members = ordered_members(scope->type, &scope->nr_members, builder->arena);
	for (u32 i = 0; i < scope->nr_members && !builder->arena->exhausted; i++) {
		const struct tf_member *member = scope->members[i];
		struct site_span sites = site_span__take(&scope->sites, member, scope->depth);

		if (!sites.nr_sites && !period_behind(builder, scope, member))
			continue;
		add_cold_members(builder, scope, first_cold, i);
		add_member(builder, scope, member, sites);
		first_cold = i + 1;
	}
	add_cold_members(builder, scope, first_cold, scope->nr_members);
	add_padding(builder, scope);
}

static void add_summary(struct builder *builder, const struct scope *scope)
{
	const char *population = sampled_type__population(builder->layout->slice.type, builder->arena);
	u64 size = scope->type->size;

	add_note(builder, scope,
		 view_text(builder->arena,
			   "/* size: %" PRIu64 ", cachelines: %" PRIu64 ", members: %u */",
			   size, DIV_ROUND_UP(builder->start + size, builder->line_size),
			   scope->nr_members));
	if (scope->nr_holes) {
		add_note(builder, scope, view_text(builder->arena, "/* holes: %u, sum holes: %s */",
						   scope->nr_holes,
						   amount(builder, scope->hole_bits)));
	}
	if (population)
		add_note(builder, scope, view_text(builder->arena, "/* %s */", population));
}

int type_layout__init(struct type_layout *layout, const struct type_slice *slice, bool fold,
		      struct tf_arena *arena)
{
	struct builder builder = {
		.layout = layout,
		.arena = arena,
		.line_size = type_profile__cacheline_size(),
		.start = sampled_type__start(slice->type),
		.fold = fold,
	};
	struct scope scope = { .type = slice->type->type };
	bool aggregate = tf_type__is_aggregate(scope.type);

	*layout = (struct type_layout){ .slice = *slice, .arena = arena };
	if (site_span__init(&scope.sites, slice->type, slice, /*dso=*/NULL, arena))
		return -ENOMEM;

	add_row(&builder, NULL, (struct layout_row){
		.kind = aggregate ? LAYOUT_OPEN : LAYOUT_MEMBER,
		.text = view_text(arena, aggregate ? "%s {" : "%s;", slice->type->name),
		.bits = scope.type->size * 8,
		.sites = scope.sites,
	});
	if (aggregate) {
		add_members(&builder, &scope);
		add_summary(&builder, &scope);
		add_row(&builder, NULL, (struct layout_row){ .kind = LAYOUT_CLOSE, .text = "};" });
	}
	return arena->exhausted ? -ENOMEM : 0;
}

const char *type_layout__path(const struct type_layout *layout, const struct layout_row *row)
{
	const char *path = NULL;

	if (!row->member)
		return layout->slice.type->name;

	for (; row->member; row = &layout->rows[row->parent]) {
		const struct tf_member *member = row->member;
		bool array = member_aggregate(member) != tf_member__type(member);
		const char *joint = member->flags & TF_MEMBER_BASE ? "::" : array ? "[]." : ".";

		if (member->name && path)
			path = view_text(layout->arena, "%s%s%s", member->name, joint, path);
		else if (member->name)
			path = member->name;
	}
	return path ?: "(anonymous)";
}
