// SPDX-License-Identifier: GPL-2.0
/* Makes and keeps digests.  They need no debug info, and no symbols where there is .eh_frame. */
#include "typeflow/elf/image.h"
#include "digest.h"

#define MAX_PARTS 16

struct parts {
	struct tf_range ranges[MAX_PARTS];
	u32 count;
};

bool tf_cache__is_entry(struct tf_cache *cache, u64 address)
{
	struct tf_image *image = cache->context.image;
	const struct tf_symbol *symbol = tf_image__symbol(image, address);
	const struct tf_arch *arch = tf_image__arch(image);
	const struct tf_cfa_rule *rule;
	u64 start, end;

	if (symbol)
		return symbol->imported ||
		       (symbol->address == address && !strstr(symbol->name, ".cold"));
	return tf_image__code_at(image, address, &start, &end) && start == address &&
	       tf_image__cfa_rules(image, address, address + 1, &cache->scratch, &rule) &&
	       rule->reg == arch->stack_pointer && rule->offset == arch->entry_cfa;
}

static void add_part(struct tf_cache *cache, struct parts *parts, u64 address)
{
	struct tf_range range;

	if (parts->count == MAX_PARTS ||
	    !tf_image__code_at(cache->context.image, address, &range.start, &range.end))
		return;
	for (u32 i = 0; i < parts->count; i++) {
		if (parts->ranges[i].start == range.start)
			return;
	}
	parts->ranges[parts->count++] = range;
}

/* Adds what @code jumps to, but does not hold.  Return: whether there is any. */
static bool add_parts(struct tf_cache *cache, struct parts *parts, const struct tf_code *code)
{
	u32 before = parts->count;

	for (const struct tf_instr *instr = code->instrs; instr < code->instrs + code->nr_instrs;
	     instr++) {
		if ((instr->flow == TF_FLOW_JUMP || instr->flow == TF_FLOW_BRANCH) &&
		    instr->via == TF_REG_NONE && !instr->stays &&
		    !tf_cache__is_entry(cache, instr->target))
			add_part(cache, parts, instr->target);
	}
	tf_sort_by_address(parts->ranges, parts->count, sizeof(*parts->ranges));
	return parts->count > before;
}

static void add_operands(struct tf_digest *digest, const struct tf_graph *graph)
{
	const struct tf_access *access, *first = NULL;
	const struct tf_code *code = graph->code;
	struct tf_operand *operand = NULL;

	tf_graph__for_each_access(graph, access) {
		const struct tf_uop *uop = access->uop;
		u64 past = first ? tf_subtract(access->address.offset, first->address.offset) : 0;

		if (uop->flags & TF_UOP_IMPLICIT)
			continue;
		/* A read-modify-write is one operand, and so is a pair of registers. */
		if (!first || first->instr != access->instr ||
		    first->address.node != access->address.node || past > operand->size) {
			operand = tf_arena__append(code->arena, digest->operands,
						   digest->nr_operands);
			first = access;
			past = 0;
			operand->address = code->instrs[access->instr].address;
			operand->access = access - graph->accesses;
			if (!code->instrs[access->instr].patched)
				operand->origin = tf_forms__origin(digest->forms, access->address);
		}
		operand->size = max_t(u64, operand->size, past + uop->size);
		operand->flags |= uop->op == TF_OP_LOAD ? TF_ANSWER_LOAD : TF_ANSWER_STORE;
		operand->flags |= uop->flags & TF_UOP_ATOMIC ? TF_ANSWER_ATOMIC : 0;
	}
}

static void add_call(struct tf_digest *digest, const struct tf_graph *graph,
		     const struct tf_node *result)
{
	const struct tf_code *code = graph->code;
	const struct tf_instr *instr = &code->instrs[result->instr];
	struct tf_call *call = tf_arena__append(code->arena, digest->calls, digest->nr_calls);

	call->address = instr->address;
	call->length = instr->length;
	call->is_tail = instr->flow != TF_FLOW_CALL;
	/* The kernel may have replaced a call with one to somewhere else. */
	if (tf_term__is(result->inputs[0], TF_NODE_IMAGE) && (!instr->patched || call->is_tail))
		call->target = tf_image__call_target(code->image, result->inputs[0].offset);

	for (u32 i = 0; i < TF_NR_PASSED; i++)
		call->origins[i] = tf_forms__origin(digest->forms,
						    tf_graph__argument(graph, i, result->instr));
}

static void add_mentions(struct tf_digest *digest, const struct tf_graph *graph)
{
	const struct tf_code *code = graph->code;

	for (u32 reg = 0; reg < code->arch->nr_regs; reg++) {
		for (u32 i = 0; i < graph->registers[reg].count; i++) {
			struct tf_term term = graph->registers[reg].holdings[i].term;

			if (term.node && term.node->kind <= TF_NODE_IMAGE &&
			    tf_image__region(code->image, term.offset) == TF_REGION_CODE)
				tf_arena__push(code->arena, digest->mentions, digest->nr_mentions,
					       term.offset);
		}
	}
}

/* Accesses are in the order of the blocks.  Of one instruction's, the store comes first. */
static int compare_operands(const void *left, const void *right)
{
	const struct tf_operand *a = left, *b = right;

	return tf_compare_addresses(a, b) ?:
		       (b->flags & TF_ANSWER_STORE) - (a->flags & TF_ANSWER_STORE);
}

static void fill(struct tf_digest *digest, struct tf_analysis *analysis, struct tf_arena *kept)
{
	const struct tf_graph *graph = &analysis->graph;
	struct tf_results *results = &analysis->results;

	digest->has_frame = tf_arena__array(kept, analysis->code.nr_instrs, sizeof(bool));
	tf_analysis__list_sites(analysis);
	for (u32 i = 0; i < results->nr_sites; i++) {
		digest->has_frame[i] =
			tf_term__is(tf_graph__register(graph, graph->code->arch->frame_pointer, i),
				    TF_NODE_FRAME);
		if (results->sites[i].answer != TF_NOWHERE)
			results->sites[i].class = TF_CLASS_UNKNOWN;
	}
	tf_analysis__blame(analysis);
	digest->results = (struct tf_results){ results->sites, .nr_sites = results->nr_sites };

	add_operands(digest, graph);
	tf_graph__for_each_call(graph, node)
		add_call(digest, graph, node);
	add_mentions(digest, graph);
	sort_array(digest->operands, digest->nr_operands, compare_operands);
	tf_sort_by_address(digest->calls, digest->nr_calls, sizeof(*digest->calls));

	tf_arena__keep(kept, digest->results.sites, digest->results.nr_sites);
	tf_arena__keep(kept, digest->operands, digest->nr_operands);
	tf_arena__keep(kept, digest->calls, digest->nr_calls);
	tf_arena__keep(kept, digest->mentions, digest->nr_mentions);
}

/* The chapters that have been asked for in a file, up to a NULL. */
static tf_chapter_writer *writers_of(struct tf_cache *cache)
{
	return tf_cache__keeps(cache, writers_of, 0,
			       (TF_MAX_CHAPTERS + 1) * sizeof(tf_chapter_writer), NULL);
}

/* Adds all that @digest lacks. */
static void complete(struct tf_digest *digest)
{
	struct tf_cache *cache = digest->cache;
	const tf_chapter_writer *writers = writers_of(cache);
	struct tf_analysis analysis;
	struct parts parts = {};
	int err;

	add_part(cache, &parts, digest->entry);
	do
		err = tf_analysis__start_bare(&analysis, &cache->context, digest->entry,
					      parts.ranges, parts.count);
	while (!err && add_parts(cache, &parts, &analysis.code));

	digest->forms = err ? NULL : tf_graph__forms(&analysis.graph);
	if (!err && !digest->results.nr_sites)
		fill(digest, &analysis, &cache->kept);
	for (u32 i = 0; !err && writers[i]; i++)
		digest->chapters[i] = digest->chapters[i] ?:
					      writers[i](digest, &analysis.graph, &cache->kept);
	tf_arena__reset(&cache->scratch);
}

static const struct tf_digest empty;

const struct tf_digest *tf_cache__digest(struct tf_cache *cache, u64 entry)
{
	struct tf_digest *digest = tf_cache__keeps(cache, &empty, entry, sizeof(*digest), NULL);

	if (!digest->cache) {
		*digest = (struct tf_digest){ .entry = entry, .cache = cache };
		complete(digest);
	}
	return digest;
}

const void *tf_digest__chapter(const struct tf_digest *digest, tf_chapter_writer write)
{
	tf_chapter_writer *writers = digest->results.nr_sites ? writers_of(digest->cache) : NULL;

	for (u32 i = 0; writers && i < TF_MAX_CHAPTERS; i++) {
		if (writers[i] && writers[i] != write)
			continue;
		writers[i] = write;
		if (!digest->chapters[i])
			complete((struct tf_digest *)digest);
		return digest->chapters[i];
	}
	return NULL;
}

const struct tf_digest *tf_cache__digest_at(struct tf_cache *cache, u64 address)
{
	struct tf_debuginfo *info = cache->context.info;
	u64 entry, end, described;

	if (!tf_image__code_at(cache->context.image, address, &entry, &end))
		return &empty;
	/* Only debug info tells whose a cold part is. */
	if (info && !tf_cache__is_entry(cache, entry) &&
	    info->ops->find_function(info, address, &described) == TF_CODE_DESCRIBED)
		entry = described;
	return tf_cache__digest(cache, entry);
}

const struct tf_site *tf_digest__site(const struct tf_digest *digest, u64 address)
{
	return tf_find_address(digest->results.sites, digest->results.nr_sites, address);
}

bool tf_digest__has_frame(const struct tf_digest *digest, u64 address)
{
	const struct tf_site *site = tf_digest__site(digest, address);

	return site && digest->has_frame[site - digest->results.sites];
}

const struct tf_operand *tf_digest__operand(const struct tf_digest *digest, u64 address)
{
	return tf_find_address(digest->operands, digest->nr_operands, address);
}

const struct tf_call *tf_digest__call(const struct tf_digest *digest, u64 address)
{
	size_t started = tf_count_below(digest->calls, digest->nr_calls, sizeof(*digest->calls),
					address + 1);
	const struct tf_call *call = started ? &digest->calls[started - 1] : NULL;

	return call && address - call->address < call->length ? call : NULL;
}

bool typeflow__calls(struct typeflow *flow, u64 from, u64 to)
{
	const struct tf_digest *caller = tf_cache__digest_at(&flow->cache, from);
	u64 entry = tf_cache__digest_at(&flow->cache, to)->entry;

	tf_digest__for_each_call(caller, call) {
		if (call->target && call->target == entry)
			return true;
	}
	return false;
}

const struct tf_operand *tf_digest__sampled(const struct tf_digest *digest, struct tf_query query,
					    const struct tf_answer *known)
{
	const struct tf_site *site = tf_digest__site(digest, query.address);
	const struct tf_operand *operand;
	u64 address = known->instruction;

	/* Code without debug info has had no answer of its own, so no step back either. */
	if (!known->size) {
		if (!site || (query.late && site->before == TF_NOWHERE))
			return NULL;
		address = query.late ? digest->results.sites[site->before].address : site->address;
	}
	operand = tf_digest__operand(digest, address);
	if (operand && operand + 1 < digest->operands + digest->nr_operands &&
	    operand[1].address == address &&
	    (known->flags & (TF_ANSWER_LOAD | TF_ANSWER_STORE)) == TF_ANSWER_LOAD)
		operand++;
	return operand;
}
