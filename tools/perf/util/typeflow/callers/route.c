// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the calls that can have led from a frame of a chain to the frame below it.  A
 * chain does not show tail calls, and one that is made from frame pointers lacks the
 * caller of a function that has none.  Such steps are filled in from the code.
 */
#include "typeflow/elf/image.h"
#include "route.h"

/* Functions that are looked at for one frame. */
#define MAX_VISITS 256

/* A search for the ways to the place of @start, which lies in the function @own. */
struct search {
	const struct tf_digest *own;
	const struct tf_caller_frame *start;
	void *end;
	struct tf_route route;
	u32 nr_found;
	int visits;
};

/* Several functions may share a tail. */
static bool holds(const struct tf_digest *function, const struct search *search)
{
	return function->cache == search->own->cache &&
	       tf_digest__site(function, search->start->place);
}

/* An IFUNC's resolver takes the address of each function that it may choose. */
static const struct tf_digest *choose_ifunc(struct tf_cache *cache, u64 resolver,
					    const struct search *search)
{
	const struct tf_digest *chooser = tf_cache__digest(cache, resolver);

	for (u32 i = 0; cache == search->own->cache && i < chooser->nr_mentions; i++) {
		if (chooser->mentions[i] == search->own->entry)
			return search->own;
	}
	for (u32 i = 0; cache == search->own->cache && i < chooser->nr_mentions; i++) {
		if (holds(tf_cache__digest(cache, chooser->mentions[i]), search))
			return tf_cache__digest(cache, chooser->mentions[i]);
	}
	/* It is some other routine, and which version of it does not matter. */
	return chooser->nr_mentions ? tf_cache__digest(cache, chooser->mentions[0]) : NULL;
}

/* Where a direct @call goes, or NULL.  An import is looked for in the place's own file only. */
static const struct tf_digest *callee_of(struct tf_cache *cache, const struct tf_call *call,
					 const struct search *search)
{
	const struct tf_symbol *symbol = tf_image__symbol(cache->context.image, call->target);

	if (!call->target)
		return NULL;
	if (!symbol || !symbol->imported)
		return tf_cache__digest(cache, call->target);

	if (!tf_symbol__resolver(symbol)) {
		cache = search->own->cache;
		symbol = tf_image__symbol_named(cache->context.image, symbol->name);
	}
	if (symbol && tf_symbol__resolver(symbol))
		return choose_ifunc(cache, tf_symbol__resolver(symbol), search);
	return symbol && !symbol->imported ? tf_cache__digest(cache, symbol->address) : NULL;
}

/* Whether @call may get to the place without a frame that a chain would show. */
static bool may_hide(struct search *search, const struct tf_digest *caller,
		     const struct tf_call *call, int depth)
{
	const struct tf_digest *callee = callee_of(caller->cache, call, search);

	/* Another file may call a library's functions, but a file's imports do not call back. */
	if (!callee)
		return !call->target || caller->cache != search->own->cache;
	if (holds(callee, search) || depth == TF_MAX_STEPS - 1 || --search->visits < 0)
		return true;

	tf_digest__for_each_call(callee, next) {
		if ((next->is_tail || !tf_digest__has_frame(callee, next->address)) &&
		    may_hide(search, callee, next, depth + 1))
			return true;
	}
	return false;
}

static bool enter(struct search *search, const struct tf_digest *caller, const struct tf_call *call,
		  u32 depth, bool lacks_frame);

/* Tries a @call of the function whose frame the chain lacks. */
static bool enter_hidden(struct search *search, const struct tf_digest *caller,
			 const struct tf_call *call, u32 depth)
{
	u32 before = search->nr_found;

	if (!call->target || !enter(search, caller, call, depth, /*lacks_frame=*/false))
		return false;
	return search->nr_found > before ? tf_digest__has_frame(caller, call->address) :
					   !may_hide(search, caller, call, depth - 1);
}

/* Visits the routes that have @call as their step number @depth.  Return: false to give up. */
static bool enter(struct search *search, const struct tf_digest *caller, const struct tf_call *call,
		  u32 depth, bool lacks_frame)
{
	const struct tf_digest *callee = search->own;

	if (depth == TF_MAX_STEPS || --search->visits < 0)
		return true;
	if (call->target)
		callee = callee_of(caller->cache, call, search);
	else if (lacks_frame)
		return false;
	else if (!tf_cache__is_entry(callee->cache, callee->entry))
		return true;
	if (!callee)
		return true;

	search->route.steps[depth] = (struct tf_step){ caller, call, callee };
	search->route.count = depth + 1;
	if (!lacks_frame && holds(callee, search)) {
		search->nr_found++;
		if (!search->start->question->take(search->start, &search->route, search->end))
			return false;
	}
	/* A function that holds the place may still leave by a tail call, and be entered again. */
	tf_digest__for_each_call(callee, next) {
		if (call->target &&
		    (next->is_tail ? !enter(search, callee, next, depth + 1, lacks_frame) :
				     lacks_frame && !enter_hidden(search, callee, next, depth + 1)))
			return false;
	}
	return true;
}

static bool calls_itself(const struct tf_digest *function)
{
	tf_digest__for_each_call(function, call) {
		if (call->target == function->entry)
			return true;
	}
	return false;
}

bool tf_caller_frame__follow(const struct tf_caller_frame *start, struct tf_cache *caller,
			     u64 address, enum tf_unwinding unwinding, void *end)
{
	struct search search = {
		tf_cache__digest_at(start->cache, start->place), start, end, .visits = MAX_VISITS,
	};
	bool has_frame = tf_digest__has_frame(search.own, start->place);
	bool lacks_frame = unwinding == TF_BY_FRAME_POINTERS && !has_frame;
	const struct tf_digest *function;
	const struct tf_call *call;

	/* The chain then has the caller itself, and the register may be from a later call. */
	if (unwinding == TF_BY_LINK_REGISTER && has_frame)
		return start->question->take(start, &search.route, end);

	function = tf_cache__digest_at(caller, address);
	call = tf_digest__call(function, address);
	if (!call || call->is_tail || !search.own->cache)
		return false;
	/* Either a frame was not recognised, or the function is its own hidden caller. */
	if (lacks_frame && callee_of(caller, call, &search) == search.own)
		return !calls_itself(search.own) && enter(&search, function, call, 0, false);
	return enter(&search, function, call, 0, lacks_frame);
}

void typeflow__follow(struct typeflow *caller, u64 address, enum tf_unwinding unwinding,
		      struct tf_caller_frame *frame)
{
	const struct tf_question *question = frame->question;
	struct tf_caller_frame *end;

	if (caller && question->follow)
		return question->follow(frame, &caller->cache, address, unwinding);

	end = tf_allocated(calloc(1, question->size));
	if (caller && tf_caller_frame__follow(frame, &caller->cache, address, unwinding, end) &&
	    end->question)
		memcpy(frame, end, question->size);
	else
		frame->open = false;
	free(end);
}
