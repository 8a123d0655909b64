// SPDX-License-Identifier: GPL-2.0
/* Takes one function through the engine's stages, to one answer for each instruction. */
#include "analysis.h"

static bool is_canary_address(const struct tf_solver *solver, struct tf_term address)
{
	struct tf_value value = tf_solver__value(solver, address);

	if (value.stride)
		return false;
	if (value.base == TF_BASE_PERCPU)
		return value.offset && value.offset == solver->code->arch->canary_offset;
	return value.base == TF_BASE_IMAGE &&
	       tf_image__role(solver->code->image, value.offset) == TF_ROLE_CANARY;
}

/* The canary itself, or the function's copy of it. */
static bool touches_canary(const struct tf_solver *solver, const struct tf_access *access)
{
	if (access->uop->size != 8)
		return false;
	if (!tf_term__is(access->address, TF_NODE_FRAME))
		return is_canary_address(solver, access->address);
	return tf_term__is(access->value, TF_NODE_LOAD) &&
	       is_canary_address(solver, access->value.node->inputs[0]);
}

static enum tf_class class_without_type(const struct tf_solver *solver,
					const struct tf_access *access,
					const struct tf_choice *choice)
{
	const struct tf_code *code = solver->code;

	if (code->instrs[access->instr].reads_jump_table)
		return TF_CLASS_JUMP_TABLE;
	if (tf_term__is(access->address, TF_NODE_FRAME))
		return TF_CLASS_STACK_OPERATION;
	if (tf_term__is(access->address, TF_NODE_IMAGE) &&
	    tf_term__equal(access->address, access->value) &&
	    (u64)access->address.offset == tf_image__thread_pointer(code->image))
		return TF_CLASS_CONSTANT;
	/* Offsets to virtual bases, and the type's info, lie before a vtable's functions. */
	if (solver->facts[access->address.node->id].vptr_of && access->address.offset < 0)
		return TF_CLASS_CONSTANT;
	if (choice->region == TF_REGION_GOT)
		return TF_CLASS_GOT;
	if (choice->region == TF_REGION_CONSTANT && choice->reason == TF_REASON_NO_GLOBAL)
		return TF_CLASS_CONSTANT;
	return TF_CLASS_UNKNOWN;
}

static enum tf_class classify(struct tf_solver *solver, const struct tf_access *access,
			      struct tf_choice *choice)
{
	if (solver->code->instrs[access->instr].patched)
		return TF_CLASS_PATCHED_CODE;
	if (access->uop->flags & TF_UOP_IMPLICIT)
		return TF_CLASS_STACK_OPERATION;
	if (touches_canary(solver, access))
		return TF_CLASS_STACK_CANARY;
	if (tf_solver__choose(solver, access, choice))
		return TF_CLASS_TYPED;
	return class_without_type(solver, access, choice);
}

struct tf_answer tf_analysis__blank_answer(const struct tf_analysis *analysis, u32 instr)
{
	const struct tf_block *block = tf_cfg__block(&analysis->cfg, instr);
	const struct tf_block *above =
		block->dominator == TF_NOWHERE ? block : &analysis->cfg.blocks[block->dominator];
	u32 back = block->tree_first - above->tree_first;

	return (struct tf_answer){
		.above = above->nr_succs <= 2 && back <= UINT16_MAX ? back : 0,
		.instruction = analysis->code.instrs[instr].address,
		.block = block->tree_first,
		.nr_dominated = block->tree_size,
		.loop_depth = block->loop_depth,
	};
}

void tf_answer__describe_place(struct tf_answer *answer, const struct tf_place *place, u64 stride)
{
	const struct tf_type *type = place->type;

	answer->class = TF_CLASS_TYPED;
	answer->type = type;
	answer->offset = place->offset;
	answer->stride = min_t(u64, stride, UINT_MAX);
	answer->distance = min_t(u64, place->top_offset, TF_UNKNOWN_DISTANCE);
	if (stride && (!type->size || stride % type->size || tf_type__is_flexible(type)))
		answer->distance = TF_UNKNOWN_DISTANCE;
	answer->flags |= stride ? TF_ANSWER_FLOATING : 0;
	answer->doubts |= place->guessed << TF_DOUBT_OVERLAP;
}

void tf_answer__describe_object(struct tf_answer *answer, const struct tf_access *access,
				const struct tf_cand *cand)
{
	answer->variable = cand->variable;
	answer->evidence = cand->evidence;
	answer->doubts |= cand->doubts;
	answer->storage = cand->storage;
	/* An import is in no section that would tell. */
	if (cand->global && access->uop->segment != TF_REG_NONE)
		answer->storage = access->uop->segment == TF_REG_PERCPU ? TF_STORAGE_PERCPU :
									  TF_STORAGE_TLS;
	answer->object = cand->node->id;
	/* The frame and the image are one node each, with many objects. */
	if (cand->global)
		answer->object = cand->global->address | 1U << 31;
	else if (cand->node->kind == TF_NODE_FRAME)
		answer->object = cand->constraint->object.offset | 1U << 30;

	if (cand->global && answer->storage == TF_STORAGE_GLOBAL) {
		answer->global_address = cand->global->address;
		answer->global_size = cand->global->size;
	}
	if (!cand->inside)
		answer->flags |= TF_ANSWER_FLOATING;
}

/* In these three, [@first, @end) are one instruction's accesses. */
static void describe_operand(const struct tf_analysis *analysis, const struct tf_access *first,
			     const struct tf_access *end, const struct tf_access *operand,
			     enum tf_class class, const struct tf_choice *choice,
			     struct tf_answer *answer)
{
	*answer = tf_analysis__blank_answer(analysis, first->instr);
	answer->class = class;
	for (const struct tf_access *access = first; access < end; access++) {
		u64 past = tf_subtract(access->address.offset, operand->address.offset);

		/* The second of a pair starts where the first ends. */
		if (access->address.node != operand->address.node || past > answer->size ||
		    (past && access->uop->op != operand->uop->op))
			continue;
		answer->size = max_t(u64, answer->size, past + access->uop->size);
		answer->flags |= access->uop->op == TF_OP_LOAD ? TF_ANSWER_LOAD : TF_ANSWER_STORE;
		answer->flags |= access->uop->flags & TF_UOP_ATOMIC ? TF_ANSWER_ATOMIC : 0;
	}
	if (class == TF_CLASS_TYPED) {
		tf_answer__describe_object(answer, operand, &choice->cand);
		tf_answer__describe_place(answer, &choice->place, choice->cand.object.stride);
		/* Its registers have moved on from the member that it starts at. */
		if (analysis->code.instrs[first->instr].flags &
		    (TF_INSN_REPEATS | TF_INSN_DISPLACED))
			answer->distance = TF_UNKNOWN_DISTANCE;
	}
}

/* An access that is neither to the same place as @operand, nor the rest of its pair; or NULL. */
static const struct tf_access *other_operand(const struct tf_access *first,
					     const struct tf_access *end,
					     const struct tf_access *operand)
{
	for (const struct tf_access *access = first; access < end; access++) {
		u64 past = tf_subtract(access->address.offset, operand->address.offset);

		if (access->address.node != operand->address.node ||
		    (past && access->uop->op != operand->uop->op) ||
		    min(past, -past) > operand->uop->size)
			return access;
	}
	return NULL;
}

/* Return: the one that it is known by. */
static const struct tf_access *answer_for(struct tf_analysis *analysis,
					  const struct tf_access *first, struct tf_answer *answer,
					  struct tf_choice *choice)
{
	const struct tf_access *end = tf_graph__end_of_instr(&analysis->graph, first);
	const struct tf_access *known_by = NULL, *access, *other;
	enum tf_class class = TF_NR_CLASSES;
	u8 reason = TF_REASON_NONE;

	/* A string instruction, or a push from memory, goes by the access that says most. */
	for (access = first; access < end && class != TF_CLASS_TYPED; access++) {
		enum tf_class own;

		if (known_by && (tf_term__equal(access->address, known_by->address) ||
				 (access->uop->flags & TF_UOP_IMPLICIT)))
			continue;
		own = classify(&analysis->solver, access, choice);
		if (!known_by || own == TF_CLASS_TYPED ||
		    (known_by->uop->flags & TF_UOP_IMPLICIT)) {
			known_by = access;
			class = own;
			reason = own == TF_CLASS_UNKNOWN ? choice->reason : TF_REASON_NONE;
		}
	}

	describe_operand(analysis, first, end, known_by, class, choice, answer);
	answer->reason = reason;
	other = other_operand(first, end, known_by);
	if (other && !(other->uop->flags & TF_UOP_IMPLICIT))
		answer->flags |= TF_ANSWER_ALSO_MEMORY;
	else if (other || (analysis->code.instrs[first->instr].flow == TF_FLOW_CALL &&
			   analysis->code.arch->entry_cfa))
		answer->flags |= TF_ANSWER_ALSO_STACK;
	return known_by;
}

const struct tf_access *tf_graph__end_of_instr(const struct tf_graph *graph,
					       const struct tf_access *first)
{
	const struct tf_access *end = first;

	while (end < graph->accesses + graph->nr_accesses && end->instr == first->instr)
		end++;
	return end;
}

const struct tf_access *tf_analysis__answer(struct tf_analysis *analysis, u64 address,
					    struct tf_answer *answer, struct tf_choice *choice)
{
	const struct tf_graph *graph = &analysis->graph;
	const struct tf_access *first;

	tf_graph__for_each_access(graph, first) {
		if (analysis->code.instrs[first->instr].address == address)
			return answer_for(analysis, first, answer, choice);
	}
	return NULL;
}

void tf_analysis__other_operand(struct tf_analysis *analysis, const struct tf_answer *known,
				struct tf_answer *answer)
{
	const struct tf_access *first, *end, *operand;
	struct tf_choice choice;

	first = operand = tf_analysis__answer(analysis, known->instruction, answer, &choice);
	while (first > analysis->graph.accesses && first[-1].instr == operand->instr)
		first--;
	end = tf_graph__end_of_instr(&analysis->graph, first);

	/* With its unit's summary, the instruction may have been known by the other one. */
	if (!((answer->flags ^ known->flags) & TF_ANSWER_STORE)) {
		operand = other_operand(first, end, operand) ?: operand;
		describe_operand(analysis, first, end, operand,
				 classify(&analysis->solver, operand, &choice), &choice, answer);
		if (answer->class == TF_CLASS_UNKNOWN)
			answer->reason = choice.reason;
	}
	if (answer->type)
		answer->path = tf_paths__intern(analysis->paths, &choice.place);
}

void tf_analysis__list_sites(struct tf_analysis *analysis)
{
	struct tf_results *results = &analysis->results;
	const struct tf_code *code = &analysis->code;
	const struct tf_access *access;

	*results = (struct tf_results){
		.sites = tf_arena__array(code->arena, code->nr_instrs, sizeof(*results->sites)),
		.answers = tf_arena__take_array(code->arena, analysis->graph.nr_accesses,
						sizeof(*results->answers)),
	};
	tf_graph__for_each_access(&analysis->graph, access)
		results->sites[access->instr].answer = TF_NOWHERE;

	for (u32 i = 0; i < code->nr_instrs; i++) {
		const struct tf_instr *instr = &code->instrs[i];
		struct tf_site *site = &results->sites[results->nr_sites++];

		site->address = instr->address;
		site->answer = site->answer == TF_NOWHERE ? results->nr_answers++ : TF_NOWHERE;
		if (instr->patched)
			site->class = TF_CLASS_PATCHED_CODE;
		else if (instr->flow == TF_FLOW_CALL || instr->flow == TF_FLOW_RETURN)
			site->class = tf_arch__class_of_call(code->arch);
		else
			site->class = TF_CLASS_NO_ACCESS;
	}
}

const struct tf_access *tf_analysis__answer_site(struct tf_analysis *analysis,
						 const struct tf_access *first,
						 struct tf_choice *choice)
{
	struct tf_site *site = &analysis->results.sites[first->instr];
	struct tf_answer *answer = &analysis->results.answers[site->answer];
	const struct tf_access *known_by;

	known_by = answer_for(analysis, first, answer, choice);
	site->class = answer->class;
	if (answer->type)
		answer->path = tf_paths__intern(analysis->paths, &choice->place);
	if (analysis->via_finder && (answer->type || answer->class == TF_CLASS_UNKNOWN))
		answer->via = analysis->via_finder->find(analysis, known_by->address,
							 answer->type ? &choice->cand : NULL);
	return known_by;
}

const struct tf_site *tf_results__site(const struct tf_results *results, u64 address)
{
	const struct tf_site *sites = results->sites;
	size_t started = tf_count_below(sites, results->nr_sites, sizeof(*sites), address + 1);

	return started ? &sites[started - 1] : NULL;
}

/*
 * Which accesses go to the frame is known only from a graph.  So a first one
 * follows the registers alone, and a second the spills that it shows as well.
 */
static int build_graph(struct tf_analysis *analysis)
{
	struct tf_slots slots = { .found_in = &analysis->graph };
	struct tf_graph without_slots;
	struct tf_constraints constraints = { .graph = &without_slots };
	int err = tf_graph__build(&analysis->graph, &analysis->cfg, &slots);

	if (err)
		return err;

	without_slots = analysis->graph;
	tf_slots__find(&slots, &without_slots);
	if (!slots.count)
		return 0;

	tf_constraints__from_locations(&constraints, true);
	tf_slots__find_exposed(&slots, &constraints.frame);
	return tf_graph__build(&analysis->graph, &analysis->cfg, &slots);
}

static void init(struct tf_analysis *analysis, const struct tf_context *context)
{
	*analysis = (struct tf_analysis){
		.code = {
			.arena = context->scratch,
			.image = context->image,
			.arch = tf_image__arch(context->image),
			.function = &analysis->function,
		},
		.paths = context->paths,
		.rules = &context->rules,
		.landings = context->landings,
		.via_finder = context->vias,
	};
}

static int lift(struct tf_analysis *analysis)
{
	int err = tf_code__decode(&analysis->code);

	if (err)
		return err;
	tf_cfg__build(&analysis->cfg, &analysis->code);
	err = build_graph(analysis);
	if (!err && analysis->code.info)
		tf_uses__find(&analysis->uses, &analysis->graph);
	return err;
}

int tf_analysis__start(struct tf_analysis *analysis, const struct tf_context *context,
		       u64 address)
{
	struct tf_debuginfo *info = context->info;

	init(analysis, context);
	analysis->code.info = info;
	if (info->ops->read_function(info, address, context->scratch, &analysis->function) !=
	    TF_CODE_DESCRIBED)
		return -EINVAL;
	return lift(analysis);
}

int tf_analysis__start_bare(struct tf_analysis *analysis, const struct tf_context *context,
			    u64 entry, const struct tf_range *ranges, u32 nr_ranges)
{
	struct tf_scope body = { .ranges = ranges, .nr_ranges = nr_ranges };

	init(analysis, context);
	analysis->function = (struct tf_function){
		.entry = entry,
		.scopes = tf_arena__dup(context->scratch, &body, sizeof(body)),
		.nr_scopes = 1,
	};
	return lift(analysis);
}

int tf_analysis__solve(struct tf_analysis *analysis)
{
	const struct tf_guesser *guesser = analysis->rules->guesser;
	struct tf_choice choice;

	analysis->vias = NULL;
	analysis->solver = (struct tf_solver){
		.rules = analysis->rules,
		.graph = &analysis->graph,
		.uses = analysis->uses,
	};
	tf_solver__solve(&analysis->solver);
	tf_analysis__list_sites(analysis);
	if (guesser) {
		guesser->answer(analysis);
	} else {
		tf_graph__for_each_instr(&analysis->graph, first)
			tf_analysis__answer_site(analysis, first, &choice);
	}
	tf_analysis__blame(analysis);
	return 0;
}
