// SPDX-License-Identifier: GPL-2.0
/* Reads what is asked of one variable or one inlined call: its name, its type, its locations. */
#include "unit-index.h"
#include "type.h"

void tf_locations__open(struct tf_locations *locations, const struct tf_die *die, int attribute,
			const struct tf_frame_base *frame)
{
	locations->pieces = (struct tf_pieces){ .unit = die->ref.unit, .frame = frame };
	locations->nr_entries = 0;
	locations->whole_scope = tf_die__expression(die, attribute, &locations->pieces.bytes);
	if (locations->whole_scope)
		locations->list = (struct tf_list){ .format = TF_LIST_DONE };
	else
		tf_list__open_locations(&locations->list, die, attribute);
}

bool tf_locations__next(struct tf_locations *locations, struct tf_location *location)
{
	while (!tf_pieces__next(&locations->pieces, location)) {
		if (!tf_list__next(&locations->list))
			return false;
		locations->pieces.bytes = locations->list.expression;
		locations->pieces.bit = 0;
		locations->nr_entries++;
	}
	location->start = locations->list.range.start;
	location->end = locations->list.range.end;
	location->whole_scope = locations->whole_scope;
	return true;
}

/* Each instance of a variable-length array has a type of its own, so @die's own comes first. */
void tf_dwarf__load_variable(struct tf_variable *variable)
{
	struct tf_die die, declared;

	variable->loaded = true;
	if (!tf_die__at(&die, tf_handle__ref(variable->handle)))
		return;

	tf_die__abstract(&declared, &die);
	variable->type = tf_die__load_type(tf_die__has(&die, DW_AT_type) ? &die : &declared);
	variable->name = tf_types__printable(&die.ref.unit->dwarf->types, tf_die__name(&declared));
}

u64 tf_dwarf__variable_size(const struct tf_variable *variable)
{
	struct tf_die die;

	return tf_die__at(&die, tf_handle__ref(variable->handle)) ?
		       tf_ref__size(tf_die__type(&die)) :
		       0;
}

static bool find_inlined(const struct tf_scope *scope, struct tf_die *callee)
{
	if (!tf_die__at(callee, tf_handle__ref(scope->handle)) ||
	    tf_die__tag(callee) != DW_TAG_inlined_subroutine)
		return false;
	tf_die__abstract(callee, callee);
	return true;
}

const struct tf_type *tf_dwarf__inlined_result(const struct tf_scope *scope)
{
	struct tf_die callee;

	return find_inlined(scope, &callee) ? tf_die__load_type(&callee) : NULL;
}
