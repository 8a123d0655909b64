// SPDX-License-Identifier: GPL-2.0
/*
 * Makes the side entries for a function: from its exception tables or, in a kernel, from
 * the patch sites.  Most alternatives swap one barrier or nop for another, which
 * changes no answer.  So the original and each replacement are lifted, and a site
 * is marked only where they differ in what they access, in where their instructions
 * start, or in their effect on interrupts.
 */
#include "internal.h"

#define INTERRUPT_FLAGS (TF_INSN_UNMASKS_IRQ | TF_INSN_HALTS)

/* The entries that have been found so far. */
struct side_list {
	struct tf_image *image;
	struct tf_arena *arena;
	struct tf_area code;
	struct tf_side_entry *sides;
	size_t count;
};

/* What a run of instructions does, as far as it matters here. */
struct summary {
	u64 accesses;	/* a hash of each one's place in the run and its address */
	u64 last_operand;
	u64 starts;	/* a bit for each offset, modulo 64, at which an instruction starts */
	u64 jump;	/* where it goes, if its first instruction is a direct jump */
	u8 first_length;
	u8 flags;
};

static void add_side(struct side_list *list, enum tf_side_kind kind, u64 address, u64 length,
		     u64 target)
{
	if (tf_area__holds(list->code, address) && length && length <= TF_MAX_FUNCTION_BYTES)
		tf_arena__push(list->arena, list->sides, list->count,
			       (struct tf_side_entry){ address, target, length, kind });
}

/*
 * A landing pad runs when a call throws, and no branch leads to it.  The LSDA lists
 * them, in the same form for C++, for Rust and for C's cleanup attribute.
 */
static void read_lsda(struct side_list *list, const struct tf_fde *fde)
{
	const struct tf_section *section = tf_image__section_at(list->image, fde->lsda);
	u64 origin = fde->code.start;
	size_t available;
	const u8 *bytes = tf_image__bytes(list->image, fde->lsda, &available);
	struct tf_cursor cursor = tf_cursor(bytes, available), sites;
	u8 encoding = tf_cursor__byte(&cursor);

	if (encoding != DW_EH_PE_omit)
		origin = tf_cursor__encoded(&cursor, encoding, section);
	if (tf_cursor__byte(&cursor) != DW_EH_PE_omit)
		tf_cursor__uleb(&cursor);	/* the way to the table of types */
	encoding = tf_cursor__byte(&cursor);
	sites = tf_cursor__take(&cursor, tf_cursor__uleb(&cursor));

	/* Sites are in order, and cannot outnumber the bytes of code. */
	for (u64 n = 0; tf_cursor__more(&sites) && n < fde->code.size; n++) {
		u64 offset = tf_cursor__encoded(&sites, encoding, section);
		u64 length = tf_cursor__encoded(&sites, encoding, section);
		u64 pad = tf_cursor__encoded(&sites, encoding, section);

		tf_cursor__uleb(&sites);	/* the action */
		if (sites.failed || offset >= fde->code.size)
			break;
		if (pad)
			add_side(list, TF_SIDE_LANDING_PAD, fde->code.start + offset,
				 length, origin + pad);
	}
}

/* Further accesses to one address do not count: an exclusive loop equals one atomic instruction. */
static void note_accesses(struct summary *summary, const struct tf_insn *insn, u64 offset)
{
	for (const struct tf_uop *uop = insn->uops; uop < insn->uops + insn->nr_uops; uop++) {
		u64 registers = uop->segment << 16 | uop->base << 8 | uop->index;
		u64 operand = tf_hash__mix(tf_hash__mix(0, registers << 32 | (u32)uop->scale),
					   uop->disp);

		if ((uop->op != TF_OP_LOAD && uop->op != TF_OP_STORE) ||
		    (uop->flags & TF_UOP_IMPLICIT) || operand == summary->last_operand)
			continue;

		summary->accesses = tf_hash__mix(tf_hash__mix(summary->accesses, offset), operand);
		summary->last_operand = operand;
	}
}

static struct summary summarise(struct tf_image *image, u64 address, u64 length)
{
	struct summary summary = { 0 };
	struct tf_insn insn;

	for (u64 at = 0; at < length && tf_image__lift(image, address + at, &insn);
	     at += insn.length) {
		note_accesses(&summary, &insn, at);
		summary.starts |= 1ULL << at % 64;
		summary.flags |= insn.flags & INTERRUPT_FLAGS;
		if (at)
			continue;

		summary.first_length = insn.length;
		if (insn.flow == TF_FLOW_JUMP && insn.via == TF_REG_NONE)
			summary.jump = insn.target;
	}
	return summary;
}

/*
 * A paravirt call goes through a slot that starts out with the native function.
 * That is a few instructions, which may skip a mitigation on the way.
 */
static u8 flags_of_default_function(struct tf_image *image, u64 site)
{
	struct tf_insn insn;
	bool is_address;
	u64 slot, address;
	u8 flags = 0;

	if (!tf_image__lift(image, site, &insn) || insn.via == TF_REG_NONE ||
	    !tf_image__first_slot(image, site, &slot) ||
	    !tf_image__word(image, slot, &address, &is_address))
		return 0;

	for (int n = 0; n < TF_MAX_STUB_INSNS && tf_image__lift(image, address, &insn); n++) {
		flags |= insn.flags & INTERRUPT_FLAGS;
		if (insn.flow == TF_FLOW_RETURN || insn.flow == TF_FLOW_TRAP ||
		    insn.via != TF_REG_NONE)
			break;
		address = insn.flow == TF_FLOW_JUMP ? insn.target : address + insn.length;
	}
	return flags;
}

static void mark_patched(struct side_list *list, u64 address, u8 length, u8 flags)
{
	flags |= flags_of_default_function(list->image, address);
	add_side(list, flags & TF_INSN_HALTS ? TF_SIDE_PATCHED_HALT :
		       flags & TF_INSN_UNMASKS_IRQ ? TF_SIDE_PATCHED_UNMASK : TF_SIDE_PATCHED,
		 address, length, 0);
}

/* Takes all sites at one address together: a site has an entry for each replacement. */
static void mark_replacements(struct side_list *list, const struct tf_patch_site *site,
			      const struct tf_patch_site *end, u8 length, bool differs)
{
	struct summary original = summarise(list->image, site->address, length);
	u64 address = site->address, jump = 0;
	u8 flags = 0;

	for (; site < end; site++) {
		struct summary other;

		if (!site->length)
			continue;

		other = summarise(list->image, site->target, site->replacement_length);
		differs |= other.accesses != original.accesses || other.flags != original.flags ||
			   (other.starts & ~original.starts);
		flags |= other.flags;
		jump = other.jump ?: jump;
	}
	if (differs)
		mark_patched(list, address, length, flags | original.flags);
	/* A test for a CPU feature is patched into a jump or a nop, like a static key. */
	if (jump || original.jump)
		add_side(list, TF_SIDE_STATIC_KEY, address, original.first_length,
			 jump ?: original.jump);
}

static void mark_address(struct side_list *list, const struct tf_patch_site *first,
			 const struct tf_patch_site *end)
{
	u64 address = first->address;
	struct tf_insn insn;
	bool is_call = false;
	u8 replaced = 0;

	if (!tf_image__lift(list->image, address, &insn))
		return;

	for (const struct tf_patch_site *site = first; site < end; site++) {
		if (site->kind == TF_SIDE_PATCHED)
			is_call |= !site->length;
		else if (site->kind != TF_SIDE_WARNING || insn.flow == TF_FLOW_TRAP)
			add_side(list, site->kind, address, insn.length, site->target);
		replaced = max(replaced, site->length);
	}
	if (replaced)
		mark_replacements(list, first, end, replaced, is_call);
	else if (is_call)
		mark_patched(list, address, insn.length, 0);
}

static void add_kernel_entries(struct side_list *list)
{
	const struct tf_patch_site_index *index = tf_image__sites(list->image);
	const struct tf_patch_site *sites = index->entries;
	size_t i = tf_count_below(sites, index->count, sizeof(*sites), list->code.start);

	while (i < index->count && tf_area__holds(list->code, sites[i].address)) {
		size_t first = i;

		while (i < index->count && sites[i].address == sites[first].address)
			i++;
		mark_address(list, sites + first, sites + i);
	}
}

size_t tf_image__side_entries(struct tf_image *image, u64 start, u64 end, struct tf_arena *arena,
			      const struct tf_side_entry **sides)
{
	struct side_list list = { .image = image, .arena = arena, .code = { start, end - start } };
	const struct tf_fde *fdes = NULL;
	size_t nr_fdes = image->kernel ? 0 :
			 tf_image__fdes(image, &image->eh_frame, start, end, &fdes);

	if (image->kernel)
		add_kernel_entries(&list);
	for (size_t i = 0; i < nr_fdes; i++) {
		if (fdes[i].lsda)
			read_lsda(&list, &fdes[i]);
	}
	tf_sort_by_address(list.sides, list.count, sizeof(*list.sides));
	*sides = list.sides;
	return list.count;
}
