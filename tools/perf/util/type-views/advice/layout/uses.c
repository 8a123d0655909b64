// SPDX-License-Identifier: GPL-2.0
/* Finds which members are used together, and which are kept apart by the threads that use them. */
#include "model.h"

#define MOST_USES		128U
#define RARE_OUTSIDE_LOOP	20

/* What is on the stack is cached whatever its layout.  To pass a struct on uses no member. */
static void add_access(struct subjects *subjects, const struct sampled_function *function,
		       const struct tf_answer *answer, const struct type_site *site)
{
	bool is_passed = !(answer->flags & (TF_ANSWER_LOAD | TF_ANSWER_STORE));

	tf_answer__for_each_nesting(answer, nesting) {
		struct subject *subject = subjects__find(subjects, nesting.type);

		if (subject && subject->wanted && answer->storage != TF_STORAGE_STACK &&
		    !(is_passed && (answer->size >= nesting.type->size ||
				    (answer->size <= 1 && answer->offset == nesting.base))))
			tf_arena__push(subjects->arena, subject->accesses, subject->nr_accesses,
				       (struct subject_access){ function, answer, site, nesting });
	}
}

/* Samples show only the access that missed the cache, and not those that then hit the line. */
static void add_likely(struct subjects *subjects, const struct sampled_function *function,
		       struct site_span sites, const struct tf_answer *answers, size_t count)
{
	for (const struct tf_answer *answer = answers; answer != answers + count; answer++) {
		size_t i = 0;

		while (i < sites.nr_sites && !tf_answer__is_near(answer, &sites.sites[i]->answer))
			i++;
		if (i < sites.nr_sites)
			add_access(subjects, function, answer, NULL);
	}
}

/* One with no sample on a wanted type still matters to conflicts, if it is busy. */
static void add_function(struct subjects *subjects, struct site_span sites)
{
	struct sampled_function *function = tf_arena__alloc(subjects->arena, sizeof(*function));
	const struct type_site *site = *sites.sites;
	const struct tf_answer *accesses;
	struct tf_answer *passed;
	double percent = 0;
	size_t count;

	*function = (struct sampled_function){
		.sym = site->sym, .flow = site->flow, .address = site->answer.instruction,
	};
	site_span__for_each(sites, site) {
		function->nr_samples += site->count.nr_samples;
		percent += type_site__percent(site, site->count.period);
		tf_answer__for_each_nesting(&site->answer, nesting) {
			if (subjects__find(subjects, nesting.type) &&
			    subjects__find(subjects, nesting.type)->wanted)
				percent = 100;
		}
		if (site->type)
			add_access(subjects, function, &site->answer, site);
	}
	if (percent < ADVICE_LEAST_PERCENT)
		return;
	typeflow__accesses(function->flow, function->address, &accesses, &count);
	add_likely(subjects, function, sites, accesses, count);
	typeflow__passed_members(function->flow, function->address, subjects->arena, &passed,
				 &count);
	add_likely(subjects, function, sites, passed, count);
}

static int by_function(const struct type_site *a, const struct type_site *b)
{
	return compare_values((uintptr_t)a->flow, (uintptr_t)b->flow) ?:
		       compare_values(a->sym->start, b->sym->start);
}

static int by_use(const void *left, const void *right)
{
	const struct subject_access *a = left, *b = right;

	return compare_values((uintptr_t)a->function, (uintptr_t)b->function) ?:
	       compare_values(a->answer->object, b->answer->object) ?:
	       compare_values(a->nesting.base, b->nesting.base);
}

void subjects__find_accesses(struct subjects *subjects)
{
	struct site_span all = {};
	struct site_groups functions;

	for_each_type_site(subjects->profile, site) {
		if (site->sym && site->flow && site->dso->nr_typed)
			site_span__add(&all, site, subjects->arena);
	}
	functions = site_span__group(all, by_function, subjects->arena);
	for (size_t i = 0; i < functions.count; i++)
		add_function(subjects, functions.all[i]);
	for (size_t i = 0; i < subjects->count; i++)
		sort_array(subjects->all[i]->accesses, subjects->all[i]->nr_accesses, by_use);
}

static bool is_in_long_array(const struct struct_model *model, const struct subject_access *access)
{
	return path_array_size_from(access->answer->path, access->nesting.depth) > model->line_size;
}

/* A wide access may run on into the groups that follow. */
static void add_touches(struct struct_model *model, struct access_group *use,
			const struct subject_access *access, double weight)
{
	const struct tf_answer *answer = access->answer;
	const struct member_group *group = model__group_of(model, answer, access->nesting);
	u64 start = answer->offset - access->nesting.base;
	u64 end = start +
		  (answer->flags & (TF_ANSWER_LOAD | TF_ANSWER_STORE) ? answer->size ?: 1 : 1);
	struct touch touch = {
		.weight = weight,
		.store = answer->flags & TF_ANSWER_STORE,
		.scattered = (answer->flags & TF_ANSWER_FLOATING) &&
			     is_in_long_array(model, access),
	};

	if (!group)
		return;
	/* An index may lead to any byte of its array. */
	if ((answer->flags & TF_ANSWER_FLOATING) && !touch.scattered)
		end = max(end, min(group->offset + group->size,
			      start + path_array_size_from(answer->path, access->nesting.depth)));
	do {
		u64 group_end = group->offset + group->size;

		touch.group = group - model->groups;
		touch.offset = start > group->offset ? start - group->offset : 0;
		touch.size = min(end, group_end) > group->offset + touch.offset ?
			     min(end, group_end) - group->offset - touch.offset : 1;
		tf_arena__push(model->arena, use->touches, use->nr_touches, touch);
		touch.weight = 0;
	} while (!touch.scattered && ++group < model->groups + model->nr_groups &&
		 group->offset < end);
}

static int by_place(const void *left, const void *right)
{
	const struct touch *a = left, *b = right;

	return compare_values(a->group, b->group) ?: compare_values(a->offset, b->offset);
}

static void merge_touches(struct access_group *use)
{
	u32 kept = 0;

	sort_array(use->touches, use->nr_touches, by_place);
	for (u32 i = 0; i < use->nr_touches; i++) {
		struct touch touch = use->touches[i];

		if (kept && !by_place(&use->touches[kept - 1], &touch)) {
			const struct touch *same = &use->touches[--kept];

			touch.weight += same->weight;
			touch.store |= same->store;
			touch.scattered |= same->scattered;
			touch.size = max(touch.size, same->size);
		}
		use->touches[kept++] = touch;
	}
	use->nr_touches = kept;
}

/* Code around the loop that has the samples is no part of a use. */
static void add_use(struct struct_model *model, const struct subject_access *accesses, size_t count)
{
	struct access_group use = { accesses->function, .base = accesses->nesting.base };
	const struct subject_access *access, *hottest = NULL;

	for (access = accesses; access < accesses + count; access++) {
		if (access->site &&
		    (!hottest || access->site->count.period > hottest->site->count.period))
			hottest = access;
	}
	for (access = accesses; access < accesses + count; access++) {
		const struct type_site *site = access->site;
		double percent = site ? type_site__percent(site, site->count.period) : 0;

		if (hottest && access->answer->loop_depth < hottest->answer->loop_depth &&
		    (!site || site->count.period * RARE_OUTSIDE_LOOP < hottest->site->count.period))
			continue;
		add_touches(model, &use, access, percent);
		use.weight += percent;
		use.nr_samples += site ? site->count.nr_samples : 0;
	}
	use.scans = hottest &&
		    type_pattern__scans(type_site__patterns(hottest->site), model->type->size) &&
		    !is_in_long_array(model, hottest) &&
		    (!hottest->nesting.depth || path_array_size(hottest->answer->path));
	merge_touches(&use);
	if (use.nr_touches)
		model__add(model, uses, use);
}

static int by_falling_weight(const void *left, const void *right)
{
	const struct access_group *a = left, *b = right;

	return compare_values(b->weight, a->weight) ?:
		       compare_values(b->function->nr_samples, a->function->nr_samples) ?:
		       strcmp(a->function->sym->name, b->function->sym->name) ?:
		       by_place(a->touches, b->touches) ?:
		       compare_values(a->nr_touches, b->nr_touches);
}

static bool calls(const struct sampled_function *caller, const struct sampled_function *callee)
{
	return caller->flow == callee->flow &&
	       typeflow__calls(caller->flow, caller->address, callee->address);
}

/* What a caller reads of the object that a look-up found is free only while it is in that line. */
static void join_uses(struct struct_model *model, const struct access_group *use,
		      const struct access_group *other)
{
	struct access_group joint = *use;

	if (use->function == other->function || use->base != other->base ||
	    !(calls(use->function, other->function) || calls(other->function, use->function)))
		return;
	joint.nr_touches += other->nr_touches;
	joint.touches = tf_arena__array(model->arena, joint.nr_touches, sizeof(*joint.touches));
	memcpy(mempcpy(joint.touches, use->touches, use->nr_touches * sizeof(*use->touches)),
	       other->touches, other->nr_touches * sizeof(*other->touches));
	merge_touches(&joint);
	model__add(model, joint_uses, joint);
}

static bool use_stores(const struct access_group *use, u32 group)
{
	for (u32 i = 0; i < use->nr_touches; i++) {
		if (use->touches[i].group == group && use->touches[i].store)
			return true;
	}
	return false;
}

/* Stores draw few samples, so this goes by the code that each thread runs, and a doubt counts. */
static void add_conflicts(struct struct_model *model, const struct access_group *writer,
			  const struct touch *written, struct tf_table *known)
{
	const struct sampled_type *type = model->subject->sampled;

	model__for_each(model, uses, reader) {
		if (use_stores(reader, written->group) ||
		    type_sharing__could_meet(type_profile__sharing(type->profile), type,
					     writer->function->sym,
					     reader->function->sym) == SHARING_ABSENT)
			continue;
		model__for_each(reader, touches, touch) {
			struct conflict pair = { written->group, touch->group };
			u64 key = (u64)pair.written << 32 | pair.used;

			if (pair.written == pair.used || tf_table__get(known, key))
				continue;
			model__add(model, conflicts, pair);
			tf_table__set(known, key, true);
		}
	}
}

void model__find_uses(struct struct_model *model)
{
	const struct subject_access *accesses = model->subject->accesses;
	size_t count = model->subject->nr_accesses;
	struct tf_table known = {};

	for (size_t first = 0, end = 1; first < count; end++) {
		if (end < count && !by_use(&accesses[first], &accesses[end]))
			continue;
		add_use(model, &accesses[first], end - first);
		first = end;
	}
	sort_array(model->uses, model->nr_uses, by_falling_weight);
	model->nr_uses = min(model->nr_uses, MOST_USES);

	model__for_each(model, uses, use) {
		model->weight += use->weight;
		model__for_each(use, touches, touch) {
			model->groups[touch->group].weight += touch->weight;
			if (touch == use->touches || touch->group != touch[-1].group)
				model->groups[touch->group].heat += use->weight;
			if (touch->store)
				add_conflicts(model, use, touch, &known);
		}
	}
	tf_table__exit(&known);

	for (u32 i = 0; i < model->nr_uses && model__is_hot(model, model->uses[i].weight); i++) {
		for (u32 k = i + 1; k < model->nr_uses; k++)
			join_uses(model, &model->uses[i], &model->uses[k]);
	}
}
