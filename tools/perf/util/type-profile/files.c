// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps one typeflow engine for each DSO that has samples, translates a map's
 * addresses into the engine's, and tells the user, once for each file, why a
 * DSO cannot have types.
 */
#include <internal/rc_check.h>
#include <sys/stat.h>

#include "util/data.h"
#include "util/env.h"
#include "util/machine.h"
#include "util/maps.h"
#include "util/vdso.h"
#include "analysis.h"
#include "search.h"

/* What has been opened for one DSO. */
struct dso_engine {
	struct type_profile *profile;	/* that it belongs to */
	struct dso *dso;	/* a reference, so that no other DSO takes its place in the table */
	struct typeflow *flow;		/* NULL if the DSO cannot be analysed */
	struct tf_log log;		/* the engine's */
	char *name;			/* the file's name in warnings */
	u64 slide;			/* by how much KASLR has moved a kernel */
};

static void pass_warning_on(void *context, const char *message)
{
	const struct dso_engine *engine = context;

	type_warnings__add(engine->profile, engine->dso, message);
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
		tf_log__warn(log, TF_WARN_NO_DEBUG_INFO,
			     "no debug info: no vmlinux was found, and %s", search->lack);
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

/* Without a build-id from the recording, only its time tells that a file may have been rebuilt. */
static bool is_stale(const struct dso_search *search, struct perf_session *session)
{
	bool has_id = dso__header_build_id(search->dso);
	struct stat recording;
	struct evsel *evsel;

	if (!session->data || session->data->force || symbol_conf.force ||
	    fstat(perf_data__fd(session->data), &recording) || !S_ISREG(recording.st_mode))
		return false;

	/* If the recording has none, perf gives a DSO that of the file that it finds. */
	evlist__for_each_entry(session->evlist, evsel)
		has_id |= evsel->core.attr.build_id;
	/* Files that are copied together get times that differ a little. */
	return !(has_id && dso__has_build_id(search->dso)) &&
	       search->modified > recording.st_mtime + 1;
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
	if (search->debug && is_stale(search, engine->profile->session)) {
		tf_log__warn(&engine->log, TF_WARN_BUILD_ID, "%s; %s",
			     "it is newer than the recording, which has no build-id for it",
			     "record again or, if it is the same build, give --force");
		return NULL;
	}
	image = type_preload__take(engine->profile, search, &engine->log) ?:
		tf_image__new(search->code, debug, &engine->log);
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
	struct dso_engine *engine = map && map__load(map) >= 0 ? findnew_engine(profile, map) :
								 NULL;

	return engine ? engine->flow : NULL;
}

static void dso_engine__open(struct dso_engine *engine, struct map *map)
{
	struct dso_search search = { .dso = engine->dso, .map = map };
	struct tf_image *image;

	engine->name = tf_arena__strdup(&engine->profile->arena, dso__long_name(engine->dso));
	engine->log = (struct tf_log){
		.warn = pass_warning_on, .context = engine, .file = engine->name,
	};

	/* No server has the debug info of what was made at run time. */
	search.local_only = type_conf.local_only || !deserves_warning(engine->dso);
	dso_search__run(&search);
	image = open_image(engine, &search);
	dso_search__exit(&search);
	if (!image)
		return;

	if (is_vmlinux(engine->dso))
		engine->slide = kernel_slide(map, image);
	engine->flow = typeflow__new(image, &engine->log, type_conf.reader,
					  engine_of_kernel(engine->profile, map, image));
	for_each_type_analysis_with(analysis, open)
		analysis->open(engine->flow);
}

static struct dso_engine *findnew_engine(struct type_profile *profile, struct map *map)
{
	struct dso *dso = map__dso(map);
	uintptr_t key = (uintptr_t)RC_CHK_ACCESS(dso);
	struct dso_engine *engine = tf_table__pointer(&profile->engines, key);

	if (engine)
		return engine;

	engine = tf_arena__alloc(&profile->arena, sizeof(*engine));
	tf_table__set(&profile->engines, key, (uintptr_t)engine);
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
	return engine->flow && translate(engine, map, owner, ip, address) ? engine->flow : NULL;
}

void typeflow_files__exit(struct type_profile *profile)
{
	kcore_modules__exit();
	for (u32 i = 0; i < profile->engines.capacity; i++) {
		struct dso_engine *engine = (void *)(uintptr_t)profile->engines.slots[i].value;

		if (engine && engine->flow)
			typeflow__delete(engine->flow);
		if (engine)
			dso__put(engine->dso);
	}
	tf_table__exit(&profile->engines);
}
