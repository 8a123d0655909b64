// SPDX-License-Identifier: GPL-2.0
/*
 * perf takes longer over a kernel's symbols than the engine takes to open and index the same
 * file, so a thread does that meanwhile.  It touches nothing of perf's, and it is silent: an
 * image that met any trouble is dropped, and opened again where that can be said.
 */
#include <stdlib.h>
#include <string.h>

#include "util/debug.h"
#include "util/symbol_conf.h"
#include "util/typeflow/typeflow.h"
#include "config.h"
#include "preload.h"

static struct {
	char *path;
	struct tf_image *image;
	struct tf_log log;
	pthread_t thread;
	bool running;
} preload;

static void *open_image(void *context __maybe_unused)
{
	preload.image = tf_image__new(preload.path, NULL, &preload.log);
	if (preload.image) {
		tf_image__open_dwarf(preload.image, /*finder=*/NULL, /*use_thread=*/true);
		tf_image__load_all(preload.image);
	}
	return NULL;
}

void type_preload__start(const char *vmlinux)
{
	if (!type_conf.enabled || symbol_conf.dso_list || preload.path ||
	    type_conf__read() || type_conf__threads() < 2)
		return;

	preload.path = strdup(vmlinux);
	preload.running = preload.path && !tf_thread__start(&preload.thread, open_image, NULL);
}

void type_preload__wait(void)
{
	if (preload.running)
		pthread_join(preload.thread, NULL);
	preload.running = false;
	if (preload.log.warned || preload.log.out_of_memory)
		type_preload__exit();
}

struct tf_image *type_preload__take(const char *path, const char *debug_path, struct tf_log *log)
{
	struct tf_image *image = preload.image;

	if (!image || strcmp(path, preload.path) || strcmp(path, debug_path ?: path))
		return NULL;

	pr_debug2("Data types: the kernel was opened while its symbols were loaded\n");
	tf_image__set_log(image, log);
	preload.image = NULL;
	type_preload__exit();
	return image;
}

void type_preload__exit(void)
{
	tf_image__delete(preload.image);
	free(preload.path);
	memset(&preload, 0, sizeof(preload));
}
