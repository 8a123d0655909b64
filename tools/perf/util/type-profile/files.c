// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps one typeflow engine for each DSO that has samples, translates a map's
 * addresses into the engine's, and tells the user, once for each file, why a
 * DSO cannot have types.
 */
#include <errno.h>
#include <internal/rc_check.h>
#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "util/data.h"
#include "util/dso.h"
#include "util/env.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/session.h"
#include "util/symbol.h"
#include "util/typeflow/typeflow.h"
#include "util/vdso.h"
#include "analysis.h"
#include "files.h"
#include "kcore.h"
#include "preload.h"
#include "printable.h"
#include "search.h"
#include "warnings.h"

/**
 * struct dso_engine - what has been opened for one DSO
 * @profile: that it belongs to
 * @dso: a reference, so that no other DSO takes its place in the table
 * @flow: NULL if the DSO cannot be analysed
 * @log: the engine's
 * @name: the file's name in warnings
 * @modified: when the file with its code was last written
 * @slide: by how much KASLR has moved a kernel
 */
struct dso_engine {
	struct type_profile *profile;
	struct dso *dso;
	struct typeflow *flow;
	struct tf_log log;
	char *name;
	time_t modified;
	u64 slide;
};

static void pass_warning_on(void *context, const char *message)
{
	const struct dso_engine *engine = context;

	/* What could not be read for lack of memory is not damaged. */
	if (!engine->log.out_of_memory)
		type_warnings__add(engine->profile, engine->dso, message, /*doubt=*/false);
}

static bool is_vmlinux(const struct dso *dso)
{
	return dso__kernel(dso) && !dso__is_kmod(dso);
}

/* Code that was made at run time, which no file describes. */
static bool is_generated(const struct dso *dso)
{
	enum dso_binary_type type = dso__binary_type(dso);

	return type == DSO_BINARY_TYPE__BPF_PROG_INFO || type == DSO_BINARY_TYPE__BPF_IMAGE ||
	       type == DSO_BINARY_TYPE__OOL || dso__symtab_type(dso) == DSO_BINARY_TYPE__JAVA_JIT;
}

/* Whether the user could do something about its lack of DWARF. */
static bool deserves_warning(struct dso *dso)
{
	const char *name = dso__long_name(dso);

	if (dso__kernel(dso))
		return true;
	if (name[0] != '/' || dso__is_vdso(dso))
		return false;

	/* Nor for what a JIT compiler has made. */
	return !strstarts(name, "//anon") && !strstarts(name, "/memfd:") &&
	       !strstr(name, "/jitted-") && !is_perf_pid_map_name(name);
}

static void explain_absence(struct tf_log *log, const struct dso_search *search)
{
	bool vmlinux = is_vmlinux(search->dso);

	if (search->lack && !search->code)
		tf_log__warn(log, TF_WARN_NO_DEBUG_INFO, "no debug info: no vmlinux was found, and %s",
			     search->lack);
	else if (search->mismatch)
		tf_log__warn(log, TF_WARN_BUILD_ID,
			     "build-id mismatch: %s is from another build; %s", search->mismatch,
			     vmlinux ? "name the recorded kernel with --vmlinux" :
			     search->code ? "install the debug file of this build" :
			     "record again, or add the old file with 'perf buildid-cache -a'");
	else if (search->unreadable)
		tf_log__warn(log, TF_WARN_UNREADABLE,
			     "%s is unreadable or not a sound ELF file; %s",
			     strcmp(search->unreadable, log->file) ? search->unreadable : "it",
			     "restore it, or its permissions");
	else if (vmlinux)
		tf_log__warn(log, TF_WARN_NO_DEBUG_INFO, "no debug info: no vmlinux was found; %s",
			     "install the kernel's debug package, or name the file with --vmlinux");
	else
		tf_log__warn(log, TF_WARN_UNREADABLE, "%s; %s",
			     search->debug ? "only its debug info was found, not its code" :
					     "the file was not found",
			     "bring it here with 'perf archive', or name its root with --symfs");
}

static struct tf_image *open_image(struct dso_engine *engine, struct dso_search *search)
{
	const char *debug = search->debug ?: search->symbols;
	struct tf_image *image;

	if (!search->debug && !deserves_warning(search->dso))
		return NULL;
	if (!search->code) {
		explain_absence(&engine->log, search);
		return NULL;
	}
	image = type_preload__take(search->code, debug, &engine->log);
	if (image)
		return image;

	image = tf_image__new(search->code, debug, &engine->log);
	if (!image)
		return NULL;
	if (!tf_reader__choose(image, NULL) && (search->mismatch || search->unreadable)) {
		explain_absence(&engine->log, search);
		tf_image__delete(image);
		return NULL;
	}
	tf_image__open_dwarf(image, &(struct tf_finder){ dso_search__dwz_path, search },
			     type_conf__threads() > 1);
	/* Even without DWARF, its code tells where pointers come from. */
	return image;
}

/* The recording says where one symbol was, wherever perf's own symbols have come from. */
static u64 kernel_slide(struct map *map, struct tf_image *image)
{
	const struct ref_reloc_sym *reference = map__kmap(map)->ref_reloc_sym;
	const struct tf_symbol *symbol;

	if (!reference || !reference->name || !reference->addr)
		return 0;

	symbol = tf_image__symbol_named(image, reference->name);
	return symbol ? reference->addr - symbol->address : map__reloc(map);
}

/* perf gives .init.text, entry trampolines and the ranges of kcore maps of their own. */
static struct map *main_kernel_map(struct map *map)
{
	struct maps *maps = map__kmaps(map);
	struct machine *machine = maps ? maps__machine(maps) : NULL;

	return machine ? machine__kernel_map(machine) : NULL;
}

static struct dso_engine *findnew_engine(struct type_profile *profile, struct map *map);

static struct typeflow *engine_of_kernel(struct type_profile *profile, struct map *module,
					 struct tf_image *image)
{
	const struct tf_reader *reader = tf_reader__choose(image, type_conf.reader);
	struct map *map = tf_image__is_module(image) && reader && reader->builds_on_kernel ?
			  main_kernel_map(module) : NULL;
	struct dso_engine *engine = map && map__load(map) >= 0 ? findnew_engine(profile, map) : NULL;

	return engine ? engine->flow : NULL;
}

static void dso_engine__open(struct dso_engine *engine, struct map *map)
{
	struct dso_search search = { .dso = engine->dso, .map = map };
	struct tf_image *image = NULL;

	engine->name = tf_arena__strdup(&engine->profile->arena, dso__long_name(engine->dso));
	engine->log = (struct tf_log){
		.warn = pass_warning_on, .context = engine, .file = engine->name,
	};

	dso_search__run(&search);
	if (search.out_of_memory || !engine->name)
		engine->log.out_of_memory = true;
	else
		image = open_image(engine, &search);
	dso_search__exit(&search);
	if (!image)
		return;

	engine->modified = search.modified;
	if (is_vmlinux(engine->dso))
		engine->slide = kernel_slide(map, image);
	engine->flow = typeflow__new_with(image, &engine->log, type_conf.reader,
					  engine_of_kernel(engine->profile, map, image));
	engine->log.out_of_memory |= !engine->flow;
	for_each_type_analysis_with(analysis, open) {
		if (engine->flow)
			analysis->open(engine->flow);
	}
}

static struct dso_engine *findnew_engine(struct type_profile *profile, struct map *map)
{
	struct dso *dso = map__dso(map);
	uintptr_t key = (uintptr_t)RC_CHK_ACCESS(dso);
	struct dso_engine *engine = tf_table__pointer(&profile->engines, key);

	if (engine)
		return engine;

	engine = tf_arena__alloc(&profile->arena, sizeof(*engine));
	if (!engine || !tf_table__set(&profile->engines, key, (uintptr_t)engine))
		return NULL;
	engine->profile = profile;
	engine->dso = dso__get(dso);
	dso_engine__open(engine, map);
	return engine;
}

static bool translate(const struct dso_engine *engine, struct map *map, struct map *owner, u64 ip,
		      u64 *address)
{
	struct tf_image *image = typeflow__image(engine->flow);
	struct dso *dso = map__dso(map);

	if (dso__is_kmod(dso))
		return tf_image__address_of_offset(image, map__unmap_ip(map, ip) - map__start(map),
						   address);
	if (!dso__kernel(dso))
		return tf_image__address_of_offset(image, ip, address);

	/* A trampoline is another view of the main map's code. */
	if (is_entry_trampoline(map__kmap(map)->name))
		map = owner;
	*address = map__unmap_ip(map, ip) - engine->slide;
	return tf_image__region(image, *address) == TF_REGION_CODE;
}

struct typeflow *type_profile__engine(struct type_profile *profile, struct map *map, u64 ip,
				      u64 *address)
{
	struct dso *dso = map__dso(map);
	struct map *owner, *module;
	struct dso_engine *engine;

	if (!dso || is_generated(dso))
		return NULL;

	module = kcore_modules__find(map, ip);
	if (module) {
		ip = map__map_ip(module, map__unmap_ip(map, ip));
		owner = module;
		map = module;
	} else {
		owner = is_vmlinux(dso) ? main_kernel_map(map) : map;
		if (!owner)
			return NULL;
		/* This settles the DSO's name and build-id. */
		map__load(owner);
	}

	engine = findnew_engine(profile, owner);
	if (!engine || engine->log.out_of_memory)
		return ERR_PTR(-ENOMEM);
	return engine->flow && translate(engine, map, owner, ip, address) ? engine->flow : NULL;
}

/* If the recording has none, perf gives a DSO the build-id of the file that it finds. */
static bool has_recorded_build_id(struct dso *dso, struct evlist *evlist)
{
	struct evsel *evsel;
	bool recorded = dso__header_build_id(dso);

	evlist__for_each_entry(evlist, evsel)
		recorded |= evsel->core.attr.build_id;
	return recorded && dso__has_build_id(dso);
}

void typeflow_files__warn_of_stale(struct type_profile *profile)
{
	struct perf_session *session = profile->session;
	struct stat recording;

	if (fstat(perf_data__fd(session->data), &recording) || !S_ISREG(recording.st_mode))
		return;

	for (u32 i = 0; i < profile->engines.capacity; i++) {
		struct dso_engine *engine = (void *)(uintptr_t)profile->engines.slots[i].value;
		char message[PATH_MAX + 256];

		/* Files that are copied together get times that differ a little. */
		if (engine && engine->modified > recording.st_mtime + 1 &&
		    !has_recorded_build_id(engine->dso, session->evlist)) {
			scnprintf(message, sizeof(message),
				  "%s: it is newer than the recording, which has no build-id for it; if it was rebuilt, its types are wrong: record again",
				  printable(engine->name));
			type_warnings__add(engine->profile, engine->dso, message, /*doubt=*/true);
		}
	}
}

void typeflow_files__exit(struct type_profile *profile)
{
	kcore_modules__exit();
	type_preload__exit();
	for (u32 i = 0; i < profile->engines.capacity; i++) {
		struct dso_engine *engine = (void *)(uintptr_t)profile->engines.slots[i].value;

		if (engine && engine->flow)
			typeflow__delete(engine->flow);
		if (engine)
			dso__put(engine->dso);
	}
	tf_table__exit(&profile->engines);
}
