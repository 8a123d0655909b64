// SPDX-License-Identifier: GPL-2.0
/* Gives a sample to the object that a caller knows its data to lie in. */
#include "callers.h"
#include "steps.h"
#include "via.h"

/* An access, seen from one of its function's callers. */
struct caller_step {
	struct tf_trace trace;		/* the engine's state */
	struct type_site *site;		/* what the sample counts for if its chain ends here */
	struct caller_step *other;	/* at the start, the same for the load of two operands */
};

struct type_switch type_callers_option = { .on = true };

/* The samples of a type that the user has named stay its own. */
static bool is_named(const struct type_site *site)
{
	return type_conf.is_named && site->type && type_conf.is_named(site->type->type);
}

static struct caller_step *start(struct type_site *site, const struct tf_answer *known)
{
	struct tf_query query = { .late = site->stepped_back };
	struct caller_step *step = tf_arena__alloc(&site->dso->profile->arena, sizeof(*step));

	step->site = site;
	query.address = site->answer.instruction + site->sampled_ip - site->ip;
	typeflow__trace(site->flow, query, known, &step->trace);
	return step;
}

static struct caller_step *first_step(struct type_site *site)
{
	const struct tf_answer load = { .class = site->answer.class, .flags = TF_ANSWER_LOAD };
	struct caller_step **first = type_data(site, &type_callers), *step;

	if (*first)
		return *first;

	step = start(site, &site->answer);
	if (!site->answer.size && (step->trace.answer.flags & TF_ANSWER_STORE)) {
		step->other = start(site, &load);
		if (step->other->trace.operand == step->trace.operand)
			step->other = NULL;
	}
	step->trace.open &= !is_named(site);
	return *first = step;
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

	step->trace.open = caller->flow;
	if (caller->flow)
		typeflow__follow(caller->flow, caller->address, caller->unwinding, &step->trace);
	if (answer->path != old->path || answer->type != old->type || answer->via != old->via ||
	    answer->storage != old->storage)
		step->site = site_for(&before, &step->trace, caller);
	step->trace.open &= !is_named(step->site);
}

static bool is_open(const void *step)
{
	return ((const struct caller_step *)step)->trace.open;
}

static void follow_callers(struct type_sample *sample)
{
	static const struct chain_question question = { sizeof(struct caller_step), is_open, ask,
							false };
	struct type_site *site = sample->site;
	struct caller_step *first, *last;

	if (!sample->perf->callchain || !type_callers_option.on || !site->flow ||
	    !(site->type || type_site__lacks_type(site)) || site->variant == SITE_CONTRADICTED)
		return;

	first = first_step(site);
	last = type_sample__ask_callers(sample, &question, first);
	if (!last->site->type && first->other)
		last = type_sample__ask_callers(sample, &question, first->other);
	sample->site = last->site;
}

static void config(const char *key, const char *value)
{
	if (!strcmp(key, "annotate.type_callers"))
		type_switch__config(&type_callers_option, key, value);
}

const struct type_analysis type_callers = {
	.always = true,
	.data_size[PER_SITE] = sizeof(struct caller_step *),
	.config = config,
	.refine = follow_callers,
};
