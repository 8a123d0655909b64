// SPDX-License-Identifier: GPL-2.0
/* Reads what is asked of one variable or one inlined call: its name, its type, its locations. */
#include "function.h"
#include "type.h"

void tf_places__open(struct tf_places *places, const struct tf_die *die, int attribute,
		     const struct tf_frame_base *frame)
{
	places->pieces = (struct tf_pieces){ .unit = die->ref.unit, .frame = frame };
	places->nr_entries = 0;
	places->whole_scope = tf_die__expression(die, attribute, &places->pieces.bytes);
	if (places->whole_scope)
		places->list = (struct tf_list){ .format = TF_LIST_DONE };
	else
		tf_list__open_locations(&places->list, die, attribute);
}

bool tf_places__next(struct tf_places *places, struct tf_location *location)
{
	while (!tf_pieces__next(&places->pieces, location)) {
		if (!tf_list__next(&places->list))
			return false;
		places->pieces.bytes = places->list.expression;
		places->pieces.bit = 0;
		places->nr_entries++;
	}
	location->start = places->list.range.start;
	location->end = places->list.range.end;
	location->whole_scope = places->whole_scope;
	return true;
}

/* Each instance of a variable-length array has a type of its own, so @die's own comes first. */
const struct tf_variable *tf_variable__load(const struct tf_variable *unloaded)
{
	struct tf_variable *variable = (struct tf_variable *)unloaded;
	struct tf_die die, declared;

	variable->loaded = true;
	if (!tf_die__at(&die, variable->die))
		return variable;

	tf_die__abstract(&declared, &die);
	variable->type = tf_die__load_type(tf_die__has(&die, DW_AT_type) ? &die : &declared);
	variable->name = tf_dwarf__printable(die.ref.unit->dwarf, tf_die__name(&declared));
	return variable;
}

u64 tf_variable__size(const struct tf_variable *variable)
{
	struct tf_die die;

	return tf_die__at(&die, variable->die) ? tf_ref__size(tf_die__type(&die)) : 0;
}

static bool find_inlined(const struct tf_scope *scope, struct tf_die *callee)
{
	if (!tf_die__at(callee, scope->die) || tf_die__tag(callee) != DW_TAG_inlined_subroutine)
		return false;
	tf_die__abstract(callee, callee);
	return true;
}

const char *tf_scope__inlined(const struct tf_scope *scope)
{
	struct tf_die callee;

	if (!find_inlined(scope, &callee))
		return NULL;
	return tf_dwarf__printable(scope->die.unit->dwarf, tf_die__name(&callee) ?: "?");
}

const struct tf_type *tf_scope__result(const struct tf_scope *scope)
{
	struct tf_die callee;

	return find_inlined(scope, &callee) ? tf_die__load_type(&callee) : NULL;
}
