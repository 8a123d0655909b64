// SPDX-License-Identifier: GPL-2.0
/*
 * Tells how an answer came about: from where the type was first known, through
 * each instruction that carried it, to the access.  Without an answer, the same
 * walk ends where the trail was lost.
 */
#include <inttypes.h>
#include <linux/kernel.h>
#include <stdarg.h>

#include "analysis.h"
#include "image.h"
#include "log.h"
#include "nesting.h"
#include "path.h"

#define MAX_TRAIL 24

struct teller {
	struct tf_analysis *analysis;
	struct tf_solver *solver;
	FILE *out;
	const struct tf_node *trail[MAX_TRAIL];
	u32 depth;
	char where[160];
	char what[1024];
};

/* Each of these gives text that lasts until its next call. */

static const char *symbol_of(struct teller *teller, u64 address)
{
	const struct tf_symbol *symbol = tf_image__symbol(teller->analysis->code.image, address);

	if (symbol)
		snprintf(teller->where, sizeof(teller->where), "%.128s+%#" PRIx64, symbol->name,
			 (uint64_t)(address - symbol->address));
	else
		snprintf(teller->where, sizeof(teller->where), "%#" PRIx64, (uint64_t)address);
	tf_make_printable(teller->where);
	return teller->where;
}

static const char *place_of(struct teller *teller, const struct tf_place *place)
{
	const struct tf_path *path = tf_paths__intern(teller->analysis->paths, place);

	snprintf(teller->what, sizeof(teller->what), "%.500s +%#" PRIx64 " (%.400s%s)",
		 tf_type__name(place->type), (uint64_t)place->offset,
		 path && *path->text ? path->text : "no field", place->guessed ? "?" : "");
	return teller->what;
}

static const char *object_of(struct teller *teller, struct tf_value object)
{
	int length = snprintf(teller->what, sizeof(teller->what), "%.900s %c%#" PRIx64,
			      tf_type__name(object.type), object.offset < 0 ? '-' : '+',
			      (uint64_t)tf_distance(object.offset, 0));

	if (object.stride)
		snprintf(teller->what + length, sizeof(teller->what) - length, " + n * %" PRIu64,
			 (uint64_t)object.stride);
	return teller->what;
}

static __printf(3, 4) void step(struct teller *teller, u32 instr, const char *format, ...)
{
	va_list args;

	fprintf(teller->out, "  %-28s ",
		symbol_of(teller, teller->analysis->code.instrs[instr].address));
	va_start(args, format);
	vfprintf(teller->out, format, args);
	va_end(args);
	fputc('\n', teller->out);
}

static void tell_hint(struct teller *teller, const struct tf_hint *hint, u32 instr,
		      struct tf_value object)
{
	static const char * const says[] = {
		[TF_SOURCE_VARIABLE]	= "DWARF locates variable",
		[TF_SOURCE_PARAMETER]	= "a parameter, by the ABI, of",
		[TF_SOURCE_ARGUMENT]	= "an argument of",
		[TF_SOURCE_RETURN]	= "returned from",
		[TF_SOURCE_INLINE]	= "the result of inlined",
		[TF_SOURCE_MEMBER]	= "kept in",
		[TF_SOURCE_MERGE]	= "goes on to become",
		[TF_SOURCE_TWIN]	= "typed like this function's other uses of",
		[TF_SOURCE_SHAPE]	= "used in a way that fits only the type of",
		[TF_SOURCE_UNIT]	= "typed like this unit's other uses of",
	};
	const struct tf_hint_span *span, *nearest = hint->spans;

	for (span = hint->spans; span; span = span->next) {
		if (tf_distance(span->first, instr) < tf_distance(nearest->first, instr))
			nearest = span;
	}
	if (nearest && nearest->first < teller->analysis->code.nr_instrs)
		instr = nearest->first;
	step(teller, instr, "%s '%s': %s", says[hint->source], hint->name ?: "(unnamed)",
	     object_of(teller, object));
}

/* The graph has no nodes for moves, but the registers' timelines show them. */
static void tell_moves(struct teller *teller, const struct tf_node *node, u32 used_at)
{
	const struct tf_graph *graph = &teller->analysis->graph;
	const struct tf_code *code = graph->code;

	for (u32 i = 0; node->kind >= TF_NR_FIXED_NODES && i + 1 < code->nr_instrs; i++) {
		const struct tf_instr *instr = &code->instrs[i];

		if (i == used_at || (i == node->instr && node->kind != TF_NODE_ENTRY) ||
		    !tf_cfg__dominates(graph->cfg, i, used_at))
			continue;
		tf_instr__for_each_uop(instr, uop) {
			struct tf_term held = {};

			if (uop->dst < code->arch->nr_regs)
				held = tf_graph__register(graph, uop->dst, i + 1);
			if (held.node == node)
				step(teller, i, "%s into %s%s",
				     uop->op == TF_OP_LOAD ? "reloaded" : "moved",
				     code->arch->reg_names[uop->dst],
				     held.offset ? ", with a constant added" : "");
		}
	}
}

static void tell_term(struct teller *teller, struct tf_term term, u32 instr,
		      const struct tf_view *view);

static void tell_best(struct teller *teller, struct tf_term term, u32 instr)
{
	struct tf_view view;
	bool typed = tf_solver__best_view(teller->solver, term, instr, &view);

	tell_term(teller, term, instr, typed ? &view : NULL);
}

static void tell_load(struct teller *teller, const struct tf_node *node)
{
	const struct tf_access *access = &teller->analysis->graph.accesses[node->link];
	struct tf_choice choice;

	if (tf_solver__choose(teller->solver, access, &choice)) {
		tell_term(teller, access->address, access->instr, &choice.view);
		step(teller, node->instr, "loaded from %s, which is %s",
		     place_of(teller, &choice.place), tf_type__name(choice.place.leaf));
	} else {
		tell_best(teller, access->address, node->instr);
		step(teller, node->instr, "loaded from memory with no type: %s",
		     tf_reason__name(choice.reason));
	}
}

static bool is_on_trail(const struct teller *teller, const struct tf_node *node)
{
	for (u32 i = 0; i < teller->depth; i++) {
		if (teller->trail[i] == node)
			return true;
	}
	return false;
}

static void tell_merge(struct teller *teller, const struct tf_node *node)
{
	const struct tf_fact *fact = &teller->solver->facts[node->id];
	const struct tf_term *followed = NULL;
	struct tf_view view;

	tf_node__for_each_input(node, input) {
		if (!input->node || is_on_trail(teller, input->node))
			continue;
		if (tf_solver__best_view(teller->solver, *input, node->instr, &view)) {
			followed = input;
			break;
		}
		followed = followed ?: input;
	}
	if (followed)
		tell_best(teller, *followed, node->instr);
	step(teller, node->instr, "one of %u values that meet here%s", node->nr_inputs,
	     fact->reason == TF_REASON_CONFLICT ? ", which disagree" : "");
}

static void tell_result(struct teller *teller, const struct tf_node *node)
{
	struct tf_value value = teller->solver->facts[node->id].view.object;
	struct tf_term target = node->inputs[0];
	char callee[sizeof(teller->where)] = "a function pointer";

	if (tf_term__is(target, TF_NODE_IMAGE))
		snprintf(callee, sizeof(callee), "%s", symbol_of(teller, target.offset));
	else
		tell_best(teller, target, node->instr);
	step(teller, node->instr, "returned by %s: %s", callee,
	     value.base == TF_BASE_OBJECT ? object_of(teller, value) : "no pointer type");
}

static void tell_node(struct teller *teller, const struct tf_node *node, u32 instr)
{
	const struct tf_arch *arch = teller->analysis->code.arch;

	switch (node->kind) {
	case TF_NODE_ZERO ... TF_NODE_PERCPU:
		step(teller, instr, "an address %s, where no variable is",
		     node->kind == TF_NODE_FRAME ? "in the frame" : "in the image");
		break;
	case TF_NODE_TASK:
		step(teller, instr, "the running task");
		break;
	case TF_NODE_ENTRY:
		step(teller, node->instr, "in %s on entry, which no parameter describes",
		     arch->reg_names[node->reg]);
		break;
	case TF_NODE_LOAD:
		tell_load(teller, node);
		break;
	case TF_NODE_RESULT:
		tell_result(teller, node);
		break;
	case TF_NODE_SELECT:
	case TF_NODE_PHI:
		tell_merge(teller, node);
		break;
	case TF_NODE_SUM:
		tell_best(teller, node->inputs[tf_term__is(node->inputs[0], TF_NODE_ZERO)],
			  node->instr);
		step(teller, node->instr, "added to another value");
		break;
	default:
		step(teller, node->instr, "written by an instruction that ends its type");
	}
}

static void tell_term(struct teller *teller, struct tf_term term, u32 instr,
		      const struct tf_view *view)
{
	const struct tf_node *node = term.node;
	const struct tf_fact *fact = &teller->solver->facts[node->id];

	if (teller->depth == MAX_TRAIL || is_on_trail(teller, node))
		return;

	teller->trail[teller->depth++] = node;
	if (fact->through && (!view || view->node != node)) {
		tell_term(teller, (struct tf_term){ (struct tf_node *)fact->through, 0 },
			  node->instr, view);
		step(teller, node->instr, node->kind == TF_NODE_SUM ? "indexed" :
		     node->kind == TF_NODE_PHI ? "carried round a loop" : "stripped of a tag");
	} else if (view && view->hint) {
		tell_hint(teller, view->hint, instr,
			  view->node->kind < TF_NR_FIXED_NODES ? view->object : view->hint->object);
	} else if (view && view->global && view->node->kind == TF_NODE_IMAGE) {
		step(teller, instr, "the address of global '%s': %s", view->variable ?: "(unnamed)",
		     object_of(teller, view->object));
	} else {
		tell_node(teller, node, instr);
	}
	tell_moves(teller, node, instr);
	teller->depth--;
}

static void tell_candidates(struct teller *teller, const struct tf_access *access,
			    const struct tf_view *chosen)
{
	static const char * const standings[] = {
		[TF_STANDING_ELSEWHERE]	= "on another path",
		[TF_STANDING_AHEAD]	= "further on",
		[TF_STANDING_SOON]	= "later in this block",
		[TF_STANDING_HOLDS]	= "earlier",
		[TF_STANDING_LIVE]	= "here",
	};
	const struct tf_view *view;
	struct tf_views views;
	bool any = false;

	tf_solver__access_views(teller->solver, access, &views);
	tf_views__for_each(&views, view) {
		if (chosen && tf_value__equal(view->object, chosen->object))
			continue;
		if (!any)
			fputs(chosen ? "Other candidates:\n" : "Candidates that do not fit:\n",
			      teller->out);
		any = true;
		fprintf(teller->out, "  %s, from %s%s%s%s, known %s%s%s\n",
			object_of(teller, view->object), tf_evidence__name(view->evidence),
			view->variable ? " '" : "", view->variable ?: "", view->variable ? "'" : "",
			standings[view->standing], view->weak ? ", weakly" : "",
			view->inside ? "" : "; the access is outside it");
	}
	if (!any)
		fputs("Other candidates: none\n", teller->out);
}

void tf_analysis__explain(struct tf_analysis *analysis, u64 address, FILE *out)
{
	struct teller teller = { .analysis = analysis, .solver = &analysis->solver, .out = out };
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
		answer.type ? place_of(&teller, &choice.place) : tf_class__name(answer.class));
	if (answer.type) {
		fprintf(out, "Evidence: %s\nTrail:\n", tf_evidence__name(answer.evidence));
		tell_term(&teller, access->address, instr, &choice.view);
	} else if (answer.class == TF_CLASS_UNKNOWN) {
		fprintf(out, "Reason: %s\nTrail, up to where it was lost:\n",
			tf_reason__name(answer.reason));
		tell_best(&teller, access->address, instr);
	} else {
		return;
	}
	step(&teller, instr, "the access");
	tell_candidates(&teller, access, answer.type ? &choice.view : NULL);
}
