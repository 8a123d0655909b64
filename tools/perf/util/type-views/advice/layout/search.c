// SPDX-License-Identifier: GPL-2.0
/*
 * Looks through every function of the binaries, sampled or not, for code that relies
 * on a layout without naming its members: a range that is cleared or copied, a cast,
 * or a struct that leaves the program.
 */
#include <errno.h>
#include <linux/kernel.h>
#include <stdlib.h>
#include <string.h>

#include "util/session.h"
#include "util/symbol.h"
#include "util/type-profile/progress.h"
#include "util/type-views/common/source-lines.h"
#include "util/type-views/advice/subjects.h"

#define MOST_PINS 256

struct search {
	struct subjects *subjects;
	struct typeflow *flow;
	struct tf_contacts list;
	struct tf_table seen;		/* types, by identity */
	struct tf_table sampled;	/* functions, by function_key() */
	struct tf_arena arena;		/* for one function */
};

static const char * const memory_routines[] = {
	"memset", "memcpy", "mempcpy", "memmove", "memcmp", "bcmp", "bzero", "memzero", NULL
};
/* These take a size, and yet do not care what is in the bytes.  Two are C++'s delete. */
static const char * const opaque_routines[] = {
	"alloc", "free", "_Zdl", "_Zda", "munmap", "madvise", "dup", "sort", "search", NULL
};
static const char * const system_calls[] = { "ioctl", "syscall", "prctl", "fcntl", NULL };

static const char *function_name(struct search *search)
{
	const struct tf_symbol *symbol = tf_image__symbol(typeflow__image(search->flow),
							  search->list.entry);
	char *demangled = symbol ? dso__demangle_sym(NULL, /*kmodule=*/0, symbol->name) : NULL;
	const char *name = symbol ? function_title(&search->arena, demangled ?: symbol->name) :
				    "a function";

	free(demangled);
	return name;
}

static void add_pin(struct search *search, struct subject *subject, struct pin pin)
{
	struct pin *entry;

	for (u32 i = 0; i < subject->nr_pins; i++) {
		entry = &subject->pins[i];
		if (entry->kind == PIN_WHOLE ||
		    (entry->kind == pin.kind && entry->start == pin.start && entry->end == pin.end))
			return;
	}
	if (subject->nr_pins == MOST_PINS)
		pin = (struct pin){ .kind = PIN_WHOLE, .reason = "much code relies on its order" };
	pin.reason = view_text(search->subjects->arena, "%s", pin.reason);
	entry = tf_arena__append(search->subjects->arena, subject->pins, subject->nr_pins);
	if (entry)
		*entry = pin;
}

/* With all that it holds by value. */
static void pin_whole(struct search *search, const struct tf_type *type, struct pin pin, int depth)
{
	struct subject *subject = subjects__find(search->subjects, type);
	u64 key = ~tf_type__identity(type) + pin.kind;
	const struct tf_member *members;
	u32 count;

	if (depth > TF_MAX_TYPE_DEPTH || tf_table__get(&search->seen, key))
		return;
	search->arena.exhausted |= !tf_table__set(&search->seen, key, true);
	if (subject)
		add_pin(search, subject, pin);

	members = tf_type__members(type, &count);
	for (u32 i = 0; i < count; i++) {
		if (member_aggregate(&members[i]))
			pin_whole(search, member_aggregate(&members[i]), pin, depth + 1);
	}
}

/* Whether @length bytes from @answer on go past a member of @nesting, and are not all of it. */
static bool spans_members(const struct tf_answer *answer, struct nesting nesting, u64 length)
{
	u64 start = answer->offset - nesting.base;
	const struct tf_member *member;

	if (nesting.depth >= answer->path->depth || (!start && length >= nesting.type->size))
		return false;
	member = answer->path->members[nesting.depth];
	return member->size && length > member->offset + member->size - start;
}

static void pin_bytes(struct search *search, const struct tf_answer *answer, enum pin_kind kind,
		      u64 length)
{
	tf_answer__for_each_nesting(answer, nesting) {
		struct subject *subject = subjects__find(search->subjects, nesting.type);
		u64 start = answer->offset - nesting.base;

		if (subject && spans_members(answer, nesting, length))
			add_pin(search, subject, (struct pin){
				kind, start, start + min(length, nesting.type->size),
				view_text(&search->arena, "%s() clears or copies them as one range",
					  function_name(search)),
			});
	}
}

static bool is_boundary(const struct tf_type *type, u64 offset)
{
	u32 count;
	const struct tf_member *members = tf_type__members(type, &count);

	for (u32 i = 0; i < count; i++) {
		if (offset == members[i].offset || offset == members[i].offset + members[i].size)
			return true;
	}
	return offset == type->size;
}

/* An unknown length from a member that is no array may reach any of those that follow. */
static void examine_memory_call(struct search *search, const struct tf_contact *contact)
{
	const struct tf_answer *answer = &contact->answer;
	u32 argument = strstr(contact->call->name, "zero") ? 1 : 2;
	u64 length = contact->call->constants[argument];

	if (contact->argument < argument &&
	    (length != TF_NOT_CONSTANT || !path_array_size(answer->path)))
		pin_bytes(search, answer, PIN_RANGE, length);
}

/* Any other function that takes bytes, and one of whose next arguments fits as their number. */
static void examine_sized_call(struct search *search, const struct tf_contact *contact)
{
	const struct tf_answer *answer = &contact->answer;
	const struct tf_call_site *call = contact->call;

	for (int i = contact->argument + 1; i < min(contact->argument + 3, TF_NR_CALL_ARGUMENTS); i++) {
		u64 length = call->constants[i];

		tf_answer__for_each_nesting(answer, nesting) {
			if (answer->offset == nesting.base && length == nesting.type->size)
				pin_whole(search, nesting.type, (struct pin){
					.kind = PIN_WHOLE,
					.reason = view_text(&search->arena, "%s() passes its bytes to %s()",
							    function_name(search), call->name),
				}, 0);
		}
		if (length <= answer->type->size && is_boundary(answer->type, answer->offset + length))
			pin_bytes(search, answer, PIN_RANGE, length);
	}
}

static void examine_argument(struct search *search, const struct tf_contact *contact)
{
	const struct tf_call_site *call = contact->call;
	const struct tf_type *shared = contact->other;

	if (has_any_word(call->name, memory_routines) ||
	    (strstr(call->name, "copy") && !strstr(call->name, "user") &&
	     call->constants[2] != TF_NOT_CONSTANT)) {
		examine_memory_call(search, contact);
		return;
	}
	if (*call->name && (!shared || shared->size <= 1) && !has_any_word(call->name, opaque_routines))
		examine_sized_call(search, contact);

	if (!shared && !contact->answer.offset && has_any_word(call->name, system_calls))
		shared = contact->answer.type;
	/* A kernel's modules are built with it. */
	if (call->imported && tf_type__is_aggregate(shared) &&
	    !tf_image__is_kernel(typeflow__image(search->flow)))
		pin_whole(search, shared, (struct pin){
			.kind = PIN_EXPORTED,
			.reason = view_text(&search->arena, "it goes to %s() in another binary",
					    call->name),
		}, 0);
}

/* Plug-ins that were not even loaded may be built against such a variable. */
static void examine_variable(struct search *search, const struct tf_answer *answer)
{
	const struct tf_symbol *symbol = tf_image__symbol(typeflow__image(search->flow),
							  answer->global_address);

	if (symbol && symbol->exported)
		pin_whole(search, answer->type, (struct pin){
			.kind = PIN_VISIBLE,
			.reason = view_text(&search->arena, "other binaries may use the exported `%s`",
					    answer->variable ?: symbol->name),
		}, 0);
}

/* Where the leading members that two structs have alike end.  Return: how many there are. */
static u32 common_start(const struct tf_type *type, const struct tf_type *other, bool by_name,
			u64 *end)
{
	u32 count, nr_others, alike = 0;
	const struct tf_member *own = tf_type__members(type, &count);
	const struct tf_member *others = tf_type__members(other, &nr_others);

	for (; alike < min(count, nr_others); alike++, own++, others++) {
		if (own->offset != others->offset || own->size != others->size ||
		    (by_name && (!own->name || strcmp(own->name, others->name ?: ""))))
			break;
		*end = own->offset + own->size;
	}
	return alike;
}

static void examine_cast(struct search *search, const struct tf_contact *contact)
{
	struct subject *subject = subjects__find(search->subjects, contact->answer.type);
	struct pin pin = { .kind = PIN_OFFSETS };
	u32 count;

	/* To be the first member of another struct asks nothing of this one's order. */
	for (const struct tf_type *inner = contact->other; subject && inner;) {
		const struct tf_member *first = tf_type__members(inner, &count);

		if (inner == contact->answer.type)
			return;
		inner = count ? member_aggregate(first) : NULL;
	}
	if (!subject || !common_start(subject->type, contact->other, /*by_name=*/false, &pin.end))
		return;
	pin.reason = view_text(&search->arena, "%s() also takes it as a %s", function_name(search),
			       tf_type__name(contact->other));
	add_pin(search, subject, pin);
}

/* C code repeats a header in several structs, and its casts may leave no trace. */
static void compare_starts(struct search *search, const struct tf_type *type)
{
	if (type->kind != TF_KIND_STRUCT || (type->flags & (TF_TYPE_CXX | TF_TYPE_RUST)) ||
	    tf_table__get(&search->seen, tf_type__identity(type)))
		return;
	search->arena.exhausted |= !tf_table__set(&search->seen, tf_type__identity(type), true);

	for (size_t i = 0; i < search->subjects->count; i++) {
		struct subject *subject = search->subjects->all[i];
		struct pin pin = { .kind = PIN_OFFSETS };

		if (!subject->is_weighed || subject->type->kind != TF_KIND_STRUCT ||
		    common_start(subject->type, type, /*by_name=*/true, &pin.end) < 2 ||
		    !strcmp(tf_type__name(subject->type), tf_type__name(type)))
			continue;
		pin.reason = view_text(&search->arena, "%s starts with the same members",
				       tf_type__name(type));
		add_pin(search, subject, pin);
	}
}

static int compare_runs(const struct tf_answer *a, const struct tf_answer *b)
{
	return compare_values(a->type->id, b->type->id) ?: compare_values(a->object, b->object) ?:
	       compare_values(a->block, b->block) ?:
	       compare_values(a->flags & TF_ANSWER_STORE, b->flags & TF_ANSWER_STORE);
}

static int by_run(const void *left, const void *right)
{
	const struct tf_answer *const *a = left, *const *b = right;

	return compare_runs(*a, *b) ?: compare_values((*a)->offset, (*b)->offset);
}

static bool concerns_subject(const struct search *search, const struct tf_answer *answer, u64 length)
{
	tf_answer__for_each_nesting(answer, nesting) {
		if (subjects__find(search->subjects, nesting.type) &&
		    spans_members(answer, nesting, length))
			return true;
	}
	return false;
}

/* Assignments to neighbours make a run too, but an inlined memset() is on one source line. */
static bool shares_source_line(struct search *search, const struct tf_answer **run, size_t count)
{
	const char *last = NULL;

	for (size_t i = 0; i < count; i++) {
		const char *line = source_lines__find(search->flow, run[i]->instruction,
						      &search->arena);

		if (last && !strcmp(line, last))
			return true;
		last = line;
	}
	return false;
}

static void examine_runs(struct search *search, const struct tf_answer **bulk, size_t count)
{
	sort_array(bulk, count, by_run);
	for (size_t first = 0, end; first < count; first = end) {
		u64 start = bulk[first]->offset, reach = start;

		for (end = first; end < count && !compare_runs(bulk[first], bulk[end]) &&
		     bulk[end]->offset <= reach; end++)
			reach = max(reach, bulk[end]->offset + bulk[end]->size);
		if (end > first + 1 && concerns_subject(search, bulk[first], reach - start) &&
		    shares_source_line(search, &bulk[first], end - first))
			pin_bytes(search, bulk[first], PIN_RUN, reach - start);
	}
}

static u64 function_key(const struct typeflow *flow, u64 entry)
{
	return tf_hash__mix((uintptr_t)flow, entry);
}

static struct sampled_function *find_sampled(const struct search *search, u64 entry)
{
	return tf_table__pointer(&search->sampled, function_key(search->flow, entry));
}

static void count_calls(struct search *search)
{
	for (size_t i = 0; i < search->list.nr_calls; i++) {
		const struct tf_call_site *call = search->list.calls[i];
		struct sampled_function *callee = find_sampled(search, call->target);

		if (callee && !callee->nr_calls++)
			callee->first_call = call->instruction;
	}
}

/*
 * A loop around a slow function may get no sample, whatever the rest of its function gets.
 * It has run if it makes the only call.
 */
static int add_only_caller(struct search *search, const struct sampled_function *callee)
{
	struct subjects *subjects = search->subjects;
	struct sampled_function *caller, **entry;

	if (callee->nr_calls != 1 || callee->nr_samples < ADVICE_LEAST_SAMPLES)
		return 0;

	search->flow = callee->flow;
	search->list = (struct tf_contacts){
		.entry = callee->first_call,
		.sampled = &callee->first_call,
		.nr_sampled = 1,
		.arena = subjects->arena,
	};
	if (typeflow__contacts(search->flow, &search->list))
		return -ENOMEM;

	caller = tf_arena__alloc(subjects->arena, sizeof(*caller));
	entry = tf_arena__append(subjects->arena, subjects->functions, subjects->nr_functions);
	if (!caller || !entry)
		return -ENOMEM;
	caller->name = view_text(subjects->arena, "%s", function_name(search));
	caller->flow = search->flow;
	caller->contacts = search->list;
	*entry = caller;
	return 0;
}

static int examine_function(struct search *search, u64 entry)
{
	const struct tf_answer **bulk = NULL, **slot;
	struct tf_contacts *list = &search->list;
	size_t nr_bulk = 0;

	tf_arena__reset(&search->arena);
	*list = (struct tf_contacts){ .entry = entry, .arena = &search->arena };
	if (typeflow__contacts(search->flow, list))
		return -ENOMEM;

	for (const struct tf_contact *contact = list->contacts;
	     contact != list->contacts + list->count; contact++) {
		compare_starts(search, contact->answer.type);
		if (contact->answer.storage == TF_STORAGE_GLOBAL)
			examine_variable(search, &contact->answer);
		if (contact->kind == TF_CONTACT_ARGUMENT) {
			examine_argument(search, contact);
		} else if (contact->kind == TF_CONTACT_CAST) {
			examine_cast(search, contact);
		} else if (contact->length) {
			pin_bytes(search, &contact->answer, PIN_RANGE, contact->length);
		} else if (contact->in_bulk) {
			slot = tf_arena__append(&search->arena, bulk, nr_bulk);
			if (slot)
				*slot = &contact->answer;
		}
	}
	examine_runs(search, bulk, nr_bulk);
	count_calls(search);
	type_progress__step(list->count);
	if (search->arena.exhausted || search->subjects->arena->exhausted)
		return -ENOMEM;
	return session_done() ? -EINTR : 0;
}

/* The engine of @dso, if some struct that is weighed has samples there. */
static struct typeflow *engine_to_search(const struct subjects *subjects,
					 const struct sampled_dso *dso)
{
	for (size_t i = 0; dso->analysed && i < subjects->count; i++) {
		const struct subject *subject = subjects->all[i];

		if (subject->is_weighed && subject->type->kind == TF_KIND_STRUCT &&
		    sampled_type__part(subject->sampled, dso))
			return dso->analysed->flow;
	}
	return NULL;
}

size_t subjects__count_functions(const struct subjects *subjects, size_t most)
{
	const struct sampled_dso *dso;
	size_t count = 0;

	list_for_each_entry(dso, &type_profile.dsos, node) {
		struct typeflow *flow = engine_to_search(subjects, dso);

		for (u64 entry = 0; flow && count <= most && typeflow__next_function(flow, &entry);)
			count++;
	}
	return count;
}

int subjects__search(struct subjects *subjects)
{
	struct search search = { .subjects = subjects };
	const struct sampled_dso *dso;
	size_t nr_sampled = subjects->nr_functions;
	int err = 0;

	for (size_t i = 0; !err && i < nr_sampled; i++) {
		const struct sampled_function *function = subjects->functions[i];

		if (!tf_table__set(&search.sampled, function_key(function->flow, function->contacts.entry),
				   (uintptr_t)function))
			err = -ENOMEM;
	}
	list_for_each_entry(dso, &type_profile.dsos, node) {
		search.flow = engine_to_search(subjects, dso);
		for (u64 entry = 0; !err && search.flow && typeflow__next_function(search.flow, &entry);)
			err = examine_function(&search, entry);
	}
	for (size_t i = 0; !err && i < nr_sampled; i++)
		err = add_only_caller(&search, subjects->functions[i]);
	tf_table__exit(&search.sampled);
	tf_table__exit(&search.seen);
	tf_arena__exit(&search.arena);
	return err;
}
