// SPDX-License-Identifier: GPL-2.0
/*
 * Hands libdw a file whose debug sections are ready to read, and finds the file
 * to which dwz has moved what it has in common with others.
 */
#include <elfutils/libdwelf.h>

#include "typeflow/base/thread.h"
#include "internal.h"

/* A reference to the dwz file. */
struct link {
	const char *name;
	const u8 *id;
	size_t id_size;
};

/* libdw would unpack every section that it is shown, read or not. */
static bool prepare(struct tf_image *image, struct tf_file *file, struct tf_section *section)
{
	static const char * const unread[] = { "aranges", "mac", "names", "pub", "gnu_pub" };
	const char *name = section->dwarf_name;

	if (!name || !section->size)
		return true;

	for (size_t i = 0; i < ARRAY_SIZE(unread); i++) {
		if (strstarts(name, unread[i])) {
			tf_section__redirect(section, file->start, 0);
			return true;
		}
	}
	/* Most reports never come to these two. */
	if ((!strcmp(name, "line") || !strcmp(name, "frame")) &&
	    (section->flags & SHF_COMPRESSED) && !tf_section__make_room(section) && section->packed.at)
		return true;
	return tf_image__contents(image, file, section);
}

/* After a failure the section is still packed, for tf_image__contents() to explain. */
static void *unpack(void *section)
{
	tf_section__unpack(section);
	return NULL;
}

/* A section is one stream, and .debug_info is about half of all: it gets a thread of its own. */
static Dwarf *begin_dwarf(struct tf_image *image, struct tf_file *file, bool use_thread)
{
	struct tf_section *info = tf_file__debug_section(file, "info");
	bool sound = true;
	pthread_t thread;
	Dwarf *dwarf;

	use_thread = use_thread && info && (info->flags & SHF_COMPRESSED) &&
		     !tf_section__make_room(info) && !tf_thread__start(&thread, unpack, info);
	tf_file__for_each_section(file, section)
		sound = sound && (section == info || prepare(image, file, section));
	if (use_thread)
		pthread_join(thread, NULL);
	if (!sound || (info && !prepare(image, file, info)))
		return NULL;

	tf_file__drop_pages(file);
	errno = 0;
	dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
	tf_check_errno();
	if (!dwarf)
		tf_log__warn(image->log, TF_WARN_DAMAGED,
			     "damaged DWARF in %s: %s; rebuild or reinstall the file", file->path,
			     dwarf_errmsg(-1));
	return dwarf;
}

/* DWARF 5's .debug_sup: a version, a flag, a name and a checksum. */
static bool read_standard_link(struct tf_image *image, struct tf_file *file, struct link *link)
{
	struct tf_section *section = tf_file__debug_section(file, "sup");
	struct tf_cursor cursor;

	if (!section || !tf_image__contents(image, file, section))
		return false;

	cursor = tf_cursor(section->bytes, section->size);
	tf_cursor__skip(&cursor, 3);
	link->name = tf_cursor__string(&cursor);
	link->id_size = tf_cursor__uleb(&cursor);
	link->id = tf_cursor__skip(&cursor, link->id_size);
	return !cursor.failed;
}

/* Opens the file at @path, which is freed, if it is the one that @link means. */
static void try_shared(struct tf_image *image, const struct link *link, char *path)
{
	struct tf_file *file = path ? tf_file__open(path) : NULL;
	struct link own;

	free(path);
	if (!file)
		return;

	if (!read_standard_link(image, file, &own))
		own.id_size = tf_file__build_id(file, &own.id);
	if (own.id_size && own.id_size == link->id_size && !memcmp(own.id, link->id, own.id_size))
		image->shared = file;
	else
		tf_file__close(file);
}

/* @name in the folder that really holds the debug file, which is often reached by a link. */
static char *beside_debug_file(const struct tf_image *image, const char *name)
{
	char *real = realpath(image->debug->path, NULL), *path = NULL;

	if (real && asprintf(&path, "%.*s/%s", (int)(strrchr(real, '/') - real), real, name) < 0)
		path = NULL;
	free(real);
	return path;
}

static bool find_shared(struct tf_image *image, const struct link *link,
			const struct tf_finder *finder)
{
	const char *name = link->name, *slash = strrchr(name, '/');
	char *path;

	try_shared(image, link, *name == '/' ? strdup(name) : beside_debug_file(image, name));
	if (!image->shared && slash)
		try_shared(image, link, beside_debug_file(image, slash + 1));
	for (int i = 0; !image->shared && finder &&
	     (path = finder->find(finder->context, i, name, link->id, link->id_size)); i++)
		try_shared(image, link, path);
	return image->shared;
}

/* Left to itself, libdw would take any file of the right name. */
static bool attach_shared(struct tf_image *image, const struct tf_finder *finder, bool use_thread)
{
	struct link link;
	ssize_t size = dwelf_dwarf_gnu_debugaltlink(image->dwarf, &link.name,
						    (const void **)&link.id);

	link.id_size = size;
	if (size <= 0 && !read_standard_link(image, image->debug, &link))
		return true;

	if (!find_shared(image, &link, finder)) {
		tf_log__warn(image->log, TF_WARN_MISSING_PART,
			     "its dwz file %s is missing or from another build; %s", link.name,
			     "install it, or put it beside the debug file");
		return false;
	}
	image->shared_dwarf = begin_dwarf(image, image->shared, use_thread);
	tf_file__detach(image->shared);
	if (image->shared_dwarf)
		dwarf_setalt(image->dwarf, image->shared_dwarf);
	return image->shared_dwarf;
}

void tf_image__warn_no_dwarf(struct tf_image *image)
{
	if (tf_file__debug_section(image->debug, "line"))
		tf_log__warn(image->log, TF_WARN_LINE_TABLES_ONLY,
			     "its debug info has line tables only; rebuild it with -g");
	else
		tf_log__warn(image->log, TF_WARN_NO_DEBUG_INFO, "no debug info; %s",
			     image->kernel ?
			     "install the kernel's debug package, or build with CONFIG_DEBUG_INFO" :
			     "install its debug package, or rebuild it with -g");
}

Dwarf *tf_image__open_dwarf(struct tf_image *image, const struct tf_finder *finder, bool use_thread)
{
	if (image->dwarf_tried)
		return image->dwarf;

	image->dwarf_tried = true;
	if (tf_file__has_dwarf(image->debug))
		image->dwarf = begin_dwarf(image, image->debug, use_thread);

	/* By now libdw has learnt from the descriptor where to look for .dwo files. */
	tf_file__detach(image->debug);
	if (image->dwarf && !attach_shared(image, finder, use_thread)) {
		dwarf_end(image->dwarf);
		image->dwarf = NULL;
	}
	return image->dwarf;
}

void tf_image__load_lines(struct tf_image *image)
{
	struct tf_file *files[] = { image->debug, image->shared };

	for (int i = 0; i < 2 && files[i]; i++) {
		struct tf_section *section = tf_file__debug_section(files[i], "line");

		mutex_lock(&files[i]->lock);
		if (section && section->packed.at)
			tf_image__contents(image, files[i], section);
		mutex_unlock(&files[i]->lock);
	}
}
