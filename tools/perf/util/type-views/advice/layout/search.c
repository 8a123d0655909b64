// SPDX-License-Identifier: GPL-2.0
/* Has each binary searched for what fixes the layouts that the advice would change. */
#include <errno.h>

#include "util/dso.h"
#include "util/session.h"
#include "util/type-profile/config.h"
#include "util/typeflow/elf/image.h"
#include "model.h"

static bool show_progress(size_t done)
{
	type_progress__step(done);
	return !session_done();
}

/* A program's types are not in the kernel, but they may be in a library without samples on them. */
static bool may_be_in(const struct subject *subject, const struct sampled_dso *dso)
{
	return subject->needs_search && subject->type->kind == TF_KIND_STRUCT &&
	       !dso__kernel(subject->sampled->parts->dso->dso) == !dso__kernel(dso->dso);
}

static bool may_have_threads(struct tf_image *image)
{
	return tf_image__is_kernel(image) || tf_image__is_library(image) ||
	       tf_image__symbol_named(image, "pthread_create") || tf_image__symbol_named(image, "thrd_create") ||
	       tf_image__symbol_named(image, "GOMP_parallel") || tf_image__symbol_named(image, "__kmpc_fork_call") ||
	       tf_image__symbol_named(image, "_ZNSt6thread4joinEv");
}

static int search_dso(struct subjects *subjects, const struct sampled_dso *dso)
{
	struct tf_arena *arena = subjects->arena;
	struct subject **searched = tf_arena__array(arena, subjects->count, sizeof(*searched));
	struct typeflow *flow = dso->analysed->flow;
	struct tf_reliances search = {
		.types = tf_arena__array(arena, subjects->count, sizeof(*search.types)),
		.nr_threads = type_conf__threads(),
		.progress = show_progress,
		.arena = arena,
	};

	for (size_t i = 0; i < subjects->count; i++) {
		if (!may_be_in(subjects->all[i], dso))
			continue;
		searched[search.nr_types] = subjects->all[i];
		search.types[search.nr_types++] = subjects->all[i]->type;
	}
	if (search.nr_types && !typeflow__find_reliances(flow, &search))
		return -EINTR;

	for (size_t i = 0; i < search.count; i++) {
		struct subject *subject = searched[search.found[i].type];

		tf_arena__push(arena, subject->reliances, subject->nr_reliances, (struct reliance){ search.found[i], flow });
		subject->may_have_threads |= may_have_threads(typeflow__image(flow));
	}
	return 0;
}

int subjects__search(struct subjects *subjects)
{
	const struct sampled_dso *dso;
	int err = 0;

	list_for_each_entry(dso, &subjects->profile->dsos, node) {
		if (!err && dso->analysed && dso->nr_typed)
			err = search_dso(subjects, dso);
	}
	return err;
}
