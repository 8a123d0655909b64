// SPDX-License-Identifier: GPL-2.0
/* Gives a sample to the object that a caller knows its data to lie in. */
#include "callers.h"
#include "steps.h"
#include "via.h"

/* An access, seen from one of its function's callers. */
struct caller_step {
	struct tf_trace trace;		/* the engine's state */
	struct type_site *site;		/* what the sample counts for if its chain ends here */
};

struct type_switch type_callers_option = { .on = true };

/* The samples of a type that the user has named stay its own. */
static bool is_named(const struct type_site *site)
{
	return type_conf.is_named && site->type && type_conf.is_named(site->type->type);
}

/* With @second, this is about the load of two operands, and has no site if there is just one. */
static void start(void *context, const struct type_sample *sample, int second)
{
	struct type_site *site = sample->sampled;
	const struct tf_answer load = { .class = site->answer.class, .flags = TF_ANSWER_LOAD };
	struct caller_step *step = context;

	typeflow__trace(site->flow, type_site__query(site), second ? &load : &site->answer,
			&step->trace);
	step->site = second && !step->trace.operand ? NULL : site;
	step->trace.frame.open &= step->site && !is_named(site);
}

/* The site for @trace, which @caller has just improved. */
static struct type_site *site_for(const struct caller_step *before, const struct tf_trace *trace,
				  const struct chain_caller *caller)
{
	const struct tf_answer *answer = &trace->answer, *old = &before->trace.answer;
	struct type_profile *profile = caller->profile;
	const struct type_site *inner = type_site__sampled(before->site);
	struct type_site model = *before->site, **site = type_profile__keep(
		profile, sizeof(*site), NULL, answer->instruction, (uintptr_t)trace->flow,
		(uintptr_t)answer->path, answer->offset, (uintptr_t)answer->via, answer->flags,
		answer->doubts, (uintptr_t)inner, answer->via != old->via ? caller->address : 0);

	if (*site)
		return *site;

	model.inner = inner;
	model.answer = *answer;
	if (answer->type)
		model.outcome = TF_CLASS_TYPED;
	if (answer->type &&
	    (trace->flow != before->trace.flow || answer->instruction != old->instruction)) {
		/* A call that the chain lacks is in the caller's file, or in the callee's. */
		if (caller->flow == trace->flow) {
			model.dso = type_profile__findnew_dso(profile, caller->al);
			model.map = caller->al->map;
			model.ip = caller->al->addr + answer->instruction - caller->address;
		} else {
			model.dso = model.inner->dso;
			model.map = model.inner->map;
			model.ip = model.inner->ip + answer->instruction -
				   model.inner->answer.instruction;
		}
		model.flow = trace->flow;
		model.sym = map__find_symbol(model.map, model.ip);
	}
	*site = type_site__new(&model);
	*type_site__call(*site) = answer->via != old->via ?
					  (struct site_call){ caller->flow, caller->address } :
					  *type_site__call(before->site);
	return *site;
}

static void ask(void *context, const struct chain_caller *caller)
{
	struct caller_step *step = context, before = *step;
	const struct tf_answer *answer = &step->trace.answer, *old = &before.trace.answer;

	typeflow__follow(caller->flow, caller->address, caller->unwinding, &step->trace.frame);
	if (answer->path != old->path || answer->type != old->type || answer->via != old->via ||
	    answer->storage != old->storage)
		step->site = site_for(&before, &step->trace, caller);
	step->trace.frame.open &= !is_named(step->site);
}

static void follow_callers(struct type_sample *sample)
{
	static const struct chain_question question = {
		.size = sizeof(struct caller_step), .start = start, .ask = ask,
	};
	struct type_site *site = sample->site;
	struct caller_step *last;

	if (!sample->perf->callchain || !type_callers_option.on || !site->flow ||
	    !(site->type || type_site__lacks_type(site)) || site->variant == SITE_CONTRADICTED)
		return;

	last = type_sample__ask_callers(sample, &question, /*second=*/false);
	sample->site = last->site;
	if (last->site->type || site->answer.size)
		return;
	last = type_sample__ask_callers(sample, &question, /*second=*/true);
	sample->site = last->site ?: sample->site;
}

static void config(const char *key, const char *value)
{
	if (!strcmp(key, "annotate.type_callers"))
		type_switch__config(&type_callers_option, key, value);
}

const struct type_analysis type_callers = {
	.always = true,
	.config = config,
	.refine = follow_callers,
};
