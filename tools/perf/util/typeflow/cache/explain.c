// SPDX-License-Identifier: GPL-2.0
/*
 * Tells how an answer came about: from where the type was first known, through
 * each instruction that carried it, to the access.  Without an answer, the same
 * walk ends where the trail was lost.
 */
#include <stdarg.h>

#include "typeflow/api/typeflow.h"
#include "typeflow/api/explain.h"
#include "cache.h"

#define MAX_TRAIL 24

struct explainer {
	struct tf_analysis *analysis;
	struct tf_solver *solver;
	struct tf_cache *cache;
	FILE *out;
	const struct tf_node *trail[MAX_TRAIL];
	u32 depth;
	char where[160];
	char what[1024];
};

/* Each of these gives text that lasts until its next call. */

static const char *symbol_of(struct explainer *explainer, u64 address)
{
	const struct tf_symbol *symbol = tf_image__symbol(explainer->analysis->code.image, address);

	if (symbol)
		snprintf(explainer->where, sizeof(explainer->where), "%.128s+%#" PRIx64,
			 symbol->name, (uint64_t)(address - symbol->address));
	else
		snprintf(explainer->where, sizeof(explainer->where), "%#" PRIx64,
			 (uint64_t)address);
	tf_make_printable(explainer->where);
	return explainer->where;
}

static const char *place_of(struct explainer *explainer, const struct tf_choice *choice)
{
	const struct tf_place *place = &choice->place;
	const struct tf_path *path = tf_paths__intern(explainer->analysis->paths, place);

	snprintf(explainer->what, sizeof(explainer->what), "%.500s +%#" PRIx64 " (%.400s%s)",
		 tf_type__name(place->type), (uint64_t)place->offset,
		 *path->text ? path->text : "no field",
		 place->guessed || choice->cand.doubts ? "?" : "");
	return explainer->what;
}

static const char *object_of(struct explainer *explainer, struct tf_value object)
{
	int length = snprintf(explainer->what, sizeof(explainer->what), "%.900s %c%#" PRIx64,
			      tf_type__name(object.type), object.offset < 0 ? '-' : '+',
			      (uint64_t)tf_distance(object.offset, 0));

	if (object.stride)
		snprintf(explainer->what + length, sizeof(explainer->what) - length,
			 " + n * %" PRIu64, (uint64_t)object.stride);
	return explainer->what;
}

static __printf(3, 4) void step(struct explainer *explainer, u32 instr, const char *format, ...)
{
	va_list args;

	fprintf(explainer->out, "  %-28s ",
		symbol_of(explainer, explainer->analysis->code.instrs[instr].address));
	va_start(args, format);
	vfprintf(explainer->out, format, args);
	va_end(args);
	fputc('\n', explainer->out);
}

static void explain_constraint(struct explainer *explainer, const struct tf_constraint *constraint,
			       u32 instr, struct tf_value object)
{
	static const char * const says[] = {
		[TF_SOURCE_VARIABLE]	= "DWARF locates variable",
		[TF_SOURCE_PARAMETER]	= "a parameter, by the ABI, of",
		[TF_SOURCE_ARGUMENT]	= "an argument of",
		[TF_SOURCE_RETURN]	= "returned from",
		[TF_SOURCE_INLINE]	= "the result of inlining",
		[TF_SOURCE_MEMBER]	= "kept in",
		[TF_SOURCE_MERGE]	= "goes on to become",
		[TF_SOURCE_SCOPE]	= "used in a way that fits only the type of",
		[TF_SOURCE_UNIT]	= "typed like this unit's other uses of",
	};
	const struct tf_span *spans = constraint->spans, *nearest = spans;

	for (u32 i = 0; i < constraint->nr_spans; i++) {
		if (tf_distance(spans[i].first, instr) <= tf_distance(nearest->first, instr))
			nearest = &spans[i];
	}
	if (nearest && nearest->first < explainer->analysis->code.nr_instrs)
		instr = nearest->first;
	step(explainer, instr, constraint->name ? "%s '%s': %s" : "%s %s: %s",
	     says[constraint->source], constraint->name ?: "something unnamed",
	     object_of(explainer, object));
}

static void explain_term(struct explainer *explainer, struct tf_term term, u32 instr,
			 const struct tf_cand *cand);

static void explain_best(struct explainer *explainer, struct tf_term term, u32 instr)
{
	struct tf_cand cand;
	bool typed = tf_solver__best_cand(explainer->solver, term, instr, &cand);

	explain_term(explainer, term, instr, typed ? &cand : NULL);
}

static void explain_load(struct explainer *explainer, const struct tf_node *node)
{
	const struct tf_access *access = &explainer->analysis->graph.accesses[node->link];
	struct tf_choice choice;

	if (tf_solver__choose(explainer->solver, access, &choice)) {
		explain_term(explainer, access->address, access->instr, &choice.cand);
		step(explainer, node->instr, "loaded from %s, which is %s",
		     place_of(explainer, &choice), tf_type__name(choice.place.leaf));
	} else {
		explain_best(explainer, access->address, node->instr);
		step(explainer, node->instr, "loaded from memory with no type: %s",
		     tf_reason_names[choice.reason]);
	}
}

static bool is_on_trail(const struct explainer *explainer, const struct tf_node *node)
{
	for (u32 i = 0; i < explainer->depth; i++) {
		if (explainer->trail[i] == node)
			return true;
	}
	return false;
}

static void explain_merge(struct explainer *explainer, const struct tf_node *node)
{
	const struct tf_fact *fact = &explainer->solver->facts[node->id];
	const struct tf_term *followed = NULL;
	struct tf_cand cand;

	tf_node__for_each_input(node, input) {
		if (!input->node || is_on_trail(explainer, input->node))
			continue;
		if (tf_solver__best_cand(explainer->solver, *input, node->instr, &cand)) {
			followed = input;
			break;
		}
		followed = followed ?: input;
	}
	if (followed)
		explain_best(explainer, *followed, node->instr);
	step(explainer, node->instr, "one of %u values that meet here%s", node->nr_inputs,
	     fact->reason == TF_REASON_CONFLICT ? ", which disagree" : "");
}

static void explain_result(struct explainer *explainer, const struct tf_node *node)
{
	struct tf_value value = explainer->solver->facts[node->id].cand.object;
	struct tf_term target = node->inputs[0];
	char callee[sizeof(explainer->where)] = "a function pointer";

	if (tf_term__is(target, TF_NODE_IMAGE))
		snprintf(callee, sizeof(callee), "%s", symbol_of(explainer, target.offset));
	else
		explain_best(explainer, target, node->instr);
	step(explainer, node->instr, "returned by %s: %s", callee,
	     value.base == TF_BASE_OBJECT ? object_of(explainer, value) : "no pointer type");
}

static void explain_node(struct explainer *explainer, const struct tf_node *node, u32 instr)
{
	const struct tf_arch *arch = explainer->analysis->code.arch;

	switch (node->kind) {
	case TF_NODE_ZERO ... TF_NODE_PERCPU:
		step(explainer, instr, "an address %s, where no variable is",
		     node->kind == TF_NODE_FRAME ? "in the frame" : "in the image");
		break;
	case TF_NODE_TASK:
		step(explainer, instr, "the running task");
		break;
	case TF_NODE_ENTRY:
		step(explainer, node->instr, "in %s on entry, which no parameter describes",
		     arch->reg_names[node->reg]);
		break;
	case TF_NODE_LOAD:
		explain_load(explainer, node);
		break;
	case TF_NODE_RESULT:
		explain_result(explainer, node);
		break;
	case TF_NODE_SELECT:
	case TF_NODE_PHI:
		explain_merge(explainer, node);
		break;
	case TF_NODE_SUM:
		explain_best(explainer, node->inputs[tf_term__is(node->inputs[0], TF_NODE_ZERO)],
			     node->instr);
		step(explainer, node->instr, "added to another value");
		break;
	default:
		step(explainer, node->instr, "written by an instruction that ends its type");
	}
}

static void explain_term(struct explainer *explainer, struct tf_term term, u32 instr,
			 const struct tf_cand *cand)
{
	const struct tf_node *node = term.node;
	const struct tf_fact *fact = &explainer->solver->facts[node->id];

	if (explainer->depth == MAX_TRAIL || is_on_trail(explainer, node))
		return;

	explainer->trail[explainer->depth++] = node;
	if (fact->through && (!cand || cand->node != node)) {
		explain_term(explainer, (struct tf_term){ (struct tf_node *)fact->through, 0 },
			     node->instr, cand);
		step(explainer, node->instr, node->kind == TF_NODE_SUM ? "indexed" :
		     node->kind == TF_NODE_PHI ? "carried round a loop" : "stripped of a tag");
	} else if (cand && cand->constraint) {
		explain_constraint(explainer, cand->constraint, instr,
				   cand->node->kind < TF_NR_FIXED_NODES ? cand->object :
									  cand->constraint->object);
	} else if (cand && cand->global && cand->node->kind == TF_NODE_IMAGE) {
		step(explainer, instr, "the address of global '%s': %s",
		     cand->variable ?: "(unnamed)", object_of(explainer, cand->object));
	} else {
		explain_node(explainer, node, instr);
	}
	explainer->depth--;
}

static void explain_candidates(struct explainer *explainer, const struct tf_access *access,
			       const struct tf_cand *chosen)
{
	static const char * const dominances[] = {
		[TF_DOM_NONE]		= "on another path",
		[TF_DOM_DOMINATED]	= "further on",
		[TF_DOM_LATER_IN_BLOCK]	= "later in this block",
		[TF_DOM_DOMINATES]	= "earlier",
		[TF_DOM_LIVE]		= "here",
	};
	const struct tf_cand *cand;
	struct tf_cands cands;
	struct tf_place place;
	struct tf_trial trial = {
		.solver = explainer->solver, .access = access, .cands = &cands, .place = &place,
		.probe = tf_solver__probe(explainer->solver, access),
	};
	FILE *out = explainer->out;
	bool any = false;

	tf_solver__access_cands(explainer->solver, access, &cands);
	tf_cands__for_each(&cands, cand) {
		if (chosen && tf_value__equal(cand->object, chosen->object))
			continue;
		if (!any)
			fputs(chosen ? "Other candidates:\n" : "Candidates that do not fit:\n",
			      out);
		any = true;
		fprintf(out, "  %s, from %s", object_of(explainer, cand->object),
			tf_evidence_names[cand->evidence]);
		if (cand->variable)
			fprintf(out, " '%s'", cand->variable);
		fprintf(out, ", known %s%s%s", dominances[cand->dominance],
			cand->weak ? ", weakly" : "",
			cand->inside ? "" : "; the access is outside it");
		trial.cand = cand;
		if (!tf_trial__run(&trial) && trial.rejected_by)
			fprintf(out, "; rejected by rule %s", trial.rejected_by->name);
		fputc('\n', out);
	}
	if (!any)
		fputs("Other candidates: none\n", out);
}

static const char *answer_of(struct explainer *explainer, const struct tf_answer *answer,
			     const struct tf_choice *choice)
{
	return answer->type ? place_of(explainer, choice) : tf_class_names[answer->class];
}

/* A rule decides if the answer is another without it.  This uses up the solver. */
static void explain_rules(struct explainer *explainer, u64 address, const char *text)
{
	struct tf_analysis *analysis = explainer->analysis;
	struct tf_arena *kept = analysis->code.arena, arena = {};
	char own[sizeof(explainer->what)];
	struct tf_choice choice;
	struct tf_answer answer;
	struct tf_rules rules;
	bool any = false;

	snprintf(own, sizeof(own), "%s", text);
	analysis->code.arena = &arena;
	analysis->rules = &rules;
	for (unsigned int i = 0; typeflow__rule_name(i); i++, tf_arena__reset(&arena)) {
		tf_rules__init(&rules, 1ULL << i);
		tf_analysis__solve(analysis);
		if (explainer->cache)
			rules.guesser->settle(analysis, explainer->cache);
		tf_analysis__answer(analysis, address, &answer, &choice);
		text = answer_of(explainer, &answer, &choice);
		if (!strcmp(text, own))
			continue;
		fprintf(explainer->out, "%s  %-28s without it: %s\n",
			any ? "" : "Rules that decided:\n", typeflow__rule_name(i), text);
		any = true;
	}
	if (!any)
		fputs("Rules that decided: no single one\n", explainer->out);
	analysis->code.arena = kept;
	tf_arena__exit(&arena);
}

/* There is a @cache if the answer takes other functions. */
static void explain(struct tf_analysis *analysis, struct tf_cache *cache, u64 address, FILE *out)
{
	struct explainer explainer = {
		.analysis = analysis, .solver = &analysis->solver, .cache = cache, .out = out,
	};
	const struct tf_access *access;
	u32 instr = tf_code__at(&analysis->code, address);
	struct tf_choice choice;
	struct tf_answer answer;

	access = tf_analysis__answer(analysis, address, &answer, &choice);
	if (!access) {
		fputs(instr == TF_NOWHERE ? "No instruction starts at this address.\n" :
					    "The instruction has no memory operand.\n", out);
		return;
	}

	fprintf(out, "%s of %u bytes: %s\n", !(answer.flags & TF_ANSWER_STORE) ? "Load" :
		answer.flags & TF_ANSWER_LOAD ? "Load and store" : "Store", answer.size,
		answer_of(&explainer, &answer, &choice));
	if (answer.type) {
		for (int i = 0; i < TF_NR_DOUBTS; i++) {
			if (answer.doubts & 1 << i)
				fprintf(out, "Not sure: %s\n", tf_doubts[i].name);
		}
		fprintf(out, "Evidence: %s\nTrail:\n", tf_evidence_names[answer.evidence]);
		explain_term(&explainer, access->address, instr, &choice.cand);
	} else if (answer.class == TF_CLASS_UNKNOWN) {
		fprintf(out, "Reason: %s\nTrail, up to where it was lost:\n",
			tf_reason_names[answer.reason]);
		explain_best(&explainer, access->address, instr);
	} else {
		return;
	}
	step(&explainer, instr, "the access");
	explain_candidates(&explainer, access, answer.type ? &choice.cand : NULL);
	explain_rules(&explainer, address, answer_of(&explainer, &answer, &choice));
}

/* Only the answers were kept, not the graph that they came from. */
int typeflow__explain(struct typeflow *flow, u64 address, FILE *out)
{
	struct tf_cache *cache = &flow->cache, *siblings;
	struct tf_analysis analysis;
	const struct tf_site *site;
	struct tf_answer why;
	struct tf_record *record = tf_cache__find(cache, address, &why);

	if (!record) {
		fprintf(out, "%s: %s\n", tf_class_names[why.class],
			why.reason ? tf_reason_names[why.reason] :
				     "debug info describes no function here");
		return 0;
	}

	site = tf_results__site(&record->results, address);
	siblings = site && site->provisional ? cache : NULL;
	if (!tf_analysis__run(&analysis, &cache->context, record->entry)) {
		if (siblings)
			analysis.rules->guesser->settle(&analysis, siblings);
		explain(&analysis, siblings, address, out);
	}
	tf_arena__reset(&cache->scratch);
	return 0;
}
