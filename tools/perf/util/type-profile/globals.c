// SPDX-License-Identifier: GPL-2.0
/*
 * A variable that several DSOs use has an address in each: made up where it is
 * imported, and unused in a library if the program holds a copy.  So follow the
 * dynamic linker, and bind by name to a program's definition, else a library's.
 */
#include <errno.h>

#include "globals.h"
#include "profile.h"

enum binding {
	BINDING_LOCAL,		/* no other DSO can name it */
	BINDING_IMPORT,
	BINDING_LIBRARY,
	BINDING_PROGRAM,	/* or the kernel, whose modules import from it */
};

static enum binding binding_of(const struct type_site *site, u64 *name)
{
	struct tf_image *image = typeflow__image(site->flow);
	const struct tf_symbol *symbol = tf_image__symbol(image, site->answer.global_address);

	if (!symbol || !(symbol->imported || symbol->exported || tf_image__is_kernel(image)))
		return BINDING_LOCAL;

	*name = tf_hash__mix(tf_hash__string(symbol->name), site->type->identity);
	if (symbol->imported)
		return BINDING_IMPORT;
	return tf_image__is_library(image) ? BINDING_LIBRARY : BINDING_PROGRAM;
}

/* @globals has a site for each address in a DSO, and the best for each name. */
static int add_global(struct type_site *site, void *globals)
{
	u64 name, place = tf_hash__mix((uintptr_t)site->flow, site->answer.global_address);
	const struct type_site *rival;
	enum binding binding;

	if (!site->type || site->answer.storage != TF_STORAGE_GLOBAL)
		return 0;

	site->global = tf_table__pointer(globals, place) ?: site;
	if (!tf_table__set(globals, place, (uintptr_t)site->global))
		return -ENOMEM;

	binding = binding_of(site, &name);
	if (binding == BINDING_LOCAL)
		return 0;
	rival = tf_table__pointer(globals, name);
	if (rival && binding_of(rival, &name) >= binding)
		return 0;
	return tf_table__set(globals, name, (uintptr_t)site->global) ? 0 : -ENOMEM;
}

static int bind_global(struct type_site *site, void *globals)
{
	u64 name;
	enum binding binding = site->global ? binding_of(site, &name) : BINDING_LOCAL;

	if (binding == BINDING_IMPORT || binding == BINDING_LIBRARY)
		site->global = tf_table__pointer(globals, name);
	return 0;
}

int type_profile__link_globals(struct type_profile *profile)
{
	struct tf_table globals = {};
	int err = type_profile__for_each_site(profile, add_global, &globals) ?:
		  type_profile__for_each_site(profile, bind_global, &globals);

	tf_table__exit(&globals);
	return err;
}
