// SPDX-License-Identifier: GPL-2.0
/*
 * Says how a function is called.  Compilers change the parameters of functions
 * whose callers they all know, and DWARF goes on showing the source's.  So the
 * ABI is trusted only where nothing hints at such a change.
 */
#include "typeflow/arch/arch.h"
#include "typeflow/elf/image.h"
#include "unit-index.h"
#include "type.h"

/* A signature, and the descriptions of its types, which are used anew each time it is asked for. */
struct tf_callee {
	struct tf_signature signature;
	struct tf_type_desc *type;
	struct tf_argument *arguments;
	struct tf_type_desc **argument_types;
};

/* The registers that hold parameters at a function's entry. */
struct entry_state {
	struct tf_argument arguments[TF_MAX_MACHINE_REGS];
	struct tf_ref types[TF_MAX_MACHINE_REGS];
	const u8 *parameters[TF_MAX_MACHINE_REGS];
	u32 count;
	u32 taken;
};

static const struct tf_signature *use_callee(struct tf_callee *callee)
{
	if (!callee)
		return NULL;

	tf_type_desc__use(callee->type);
	for (u32 i = 0; i < callee->signature.nr_arguments; i++)
		callee->arguments[i].type = tf_type_desc__use(callee->argument_types[i]);
	return &callee->signature;
}

static bool inherits_flag(const struct tf_die *die, int attribute)
{
	struct tf_die holder;

	return tf_die__inherit(&holder, die, attribute) && tf_die__flag(&holder, attribute);
}

static struct tf_callee *new_callee(const struct tf_die *die)
{
	struct tf_dwarf *dwarf = die->ref.unit->dwarf;
	struct tf_callee *callee = tf_arena__alloc(&dwarf->arena, sizeof(*callee));
	struct tf_die declared, holder;

	tf_die__abstract(&declared, die);
	if (tf_die__tag(&declared) == DW_TAG_subprogram)
		callee->type = tf_type_desc__of_function(&declared);
	callee->signature = (struct tf_signature){
		.name = tf_types__printable(&dwarf->types, tf_die__name(die) ?: "?"),
		.type = callee->type ? &callee->type->node->type : NULL,
		.noreturn = inherits_flag(die, DW_AT_noreturn),
		.intact = callee->type && !(callee->type->node->type.flags & TF_TYPE_FOREIGN),
	};
	if (tf_die__inherit(&holder, die, DW_AT_calling_convention) &&
	    tf_die__number(&holder, DW_AT_calling_convention, 0) != DW_CC_normal)
		callee->signature.intact = false;
	return callee;
}

static bool is_entry_register(const struct tf_location *location, u64 entry)
{
	if (location->root != TF_ROOT_REGISTER || !location->is_value || location->offset ||
	    location->deref || location->index != TF_REG_NONE)
		return false;
	return location->whole_scope || location->start == entry ||
	       (location->start < entry && entry < location->end);
}

static bool is_located(const struct entry_state *state, const u8 *parameter, u32 piece_offset)
{
	for (u32 i = 0; i < state->count; i++) {
		if (state->parameters[i] == parameter &&
		    state->arguments[i].piece_offset == piece_offset)
			return true;
	}
	return false;
}

static u32 argument_registers(const struct tf_abi *abi)
{
	u32 mask = 1U << abi->result_address;

	for (int i = 0; i < abi->nr_args; i++)
		mask |= 1U << abi->args[i];
	return mask;
}

static void locate_parameter(struct entry_state *state, const struct tf_die *die, u64 entry)
{
	struct tf_location location;
	struct tf_locations locations;
	struct tf_die declared;

	tf_die__abstract(&declared, die);
	tf_locations__open(&locations, die, DW_AT_location, NULL);
	while (tf_locations__next(&locations, &location)) {
		if (!is_entry_register(&location, entry) || (state->taken & 1U << location.reg) ||
		    is_located(state, declared.ref.at, location.piece_offset))
			continue;

		state->taken |= 1U << location.reg;
		state->types[state->count] = tf_die__type(die);
		state->parameters[state->count] = declared.ref.at;
		state->arguments[state->count++] = (struct tf_argument){
			.piece_offset = location.piece_offset,
			.reg = location.reg,
		};
		if (!location.piece_size)
			return;
	}
}

/* Compares the leading parameters that take one register each with where they are. */
static bool contradicts_abi(const struct entry_state *state, const struct tf_die *die)
{
	const struct tf_abi *abi = &die->ref.unit->dwarf->arch->abi;
	struct tf_fields fields;
	struct tf_die declared;

	tf_die__abstract(&declared, die);
	if (tf_die__type(die).at && !tf_ref__is_word(tf_die__type(die)))
		return false;

	tf_die__for_each_field(&fields, &declared) {
		if (fields.index >= abi->nr_args || !tf_ref__is_word(tf_die__type(fields.die)))
			break;
		for (u32 i = 0; i < state->count; i++) {
			if (state->parameters[i] == fields.die->ref.at &&
			    state->arguments[i].reg != abi->args[fields.index])
				return true;
		}
	}
	return false;
}

/* gcc marks the clones whose parameters it changes, as in "f.isra.0"; clang marks nothing. */
static bool may_be_rewritten(const struct tf_die *die, u64 entry)
{
	struct tf_unit *unit = die->ref.unit;
	const struct tf_symbol *symbol = tf_image__symbol(unit->dwarf->image, entry);
	const char *suffix;

	if (!unit->from_gcc)
		return !inherits_flag(die, DW_AT_external);
	if (!symbol || symbol->address != entry)
		return tf_die__has(die, DW_AT_abstract_origin);

	for (suffix = strchr(symbol->name, '.'); suffix; suffix = strchr(suffix + 1, '.')) {
		if (!strstarts(suffix, ".lto_priv") && !strstarts(suffix, ".localalias") &&
		    !(suffix[1] >= '0' && suffix[1] <= '9'))
			return true;
	}
	return false;
}

static void keep_arguments(struct tf_dwarf *dwarf, struct tf_callee *callee,
			   const struct entry_state *state)
{
	callee->arguments = tf_arena__dup(&dwarf->arena, state->arguments,
					  state->count * sizeof(*callee->arguments));
	callee->argument_types = tf_arena__array(&dwarf->arena, state->count,
						 sizeof(*callee->argument_types));
	for (u32 i = 0; i < state->count; i++)
		callee->argument_types[i] = tf_type_desc__at(state->types[i]);
	callee->signature.arguments = callee->arguments;
	callee->signature.nr_arguments = state->count;
}

static struct tf_callee *read_definition(const struct tf_die *die, u64 entry)
{
	struct tf_dwarf *dwarf = die->ref.unit->dwarf;
	struct tf_callee *callee = new_callee(die);
	struct entry_state state;
	struct tf_fields fields;

	state.count = 0;
	state.taken = ~argument_registers(&dwarf->arch->abi);
	tf_die__for_each_field(&fields, die)
		locate_parameter(&state, fields.die, entry);

	if (may_be_rewritten(die, entry) || contradicts_abi(&state, die))
		callee->signature.intact = false;
	if (!callee->signature.intact)
		keep_arguments(dwarf, callee, &state);
	return callee;
}

const struct tf_signature *tf_subprogram__signature(struct tf_subprogram *subprogram)
{
	struct tf_unit *unit = subprogram->die.unit;
	const struct tf_symbol *symbol = NULL;
	struct tf_die die, method;
	u32 this_offset;

	if (subprogram->callee || !tf_die__at(&die, subprogram->die))
		return use_callee(subprogram->callee);

	tf_unit__touch(unit);
	if (unit->language == TF_LANGUAGE_CXX)
		symbol = tf_image__symbol(unit->dwarf->image, subprogram->entry);
	this_offset = symbol ? tf_unit__find_thunk(unit, symbol->name, &method) : 0;
	subprogram->callee = this_offset ? new_callee(&method) :
					   read_definition(&die, subprogram->entry);
	subprogram->callee->signature.this_offset = this_offset;
	return use_callee(subprogram->callee);
}

static const struct tf_signature *declared_signature(const struct tf_die *die)
{
	struct tf_dwarf *dwarf = die->ref.unit->dwarf;
	struct tf_callee *callee = tf_table__pointer(&dwarf->callees, tf_die__key(die));

	if (!callee && tf_die__tag(die) == DW_TAG_subprogram) {
		callee = new_callee(die);
		tf_table__set(&dwarf->callees, tf_die__key(die), (uintptr_t)callee);
	}
	return use_callee(callee);
}

static bool has_sibling_at(const struct tf_function *function, u64 address)
{
	const struct tf_subprogram *subprogram = tf_function__subprogram(function);
	const struct tf_unit_index *index = subprogram ? subprogram->die.unit->index : NULL;

	return index &&
	       tf_extents__find(index->extents, index->nr_extents, address, NULL);
}

/* gcc declares its built-in functions without parameters. */
static bool is_prototype(const struct tf_die *die)
{
	if (!die->ref.unit->from_gcc || !tf_die__has(die, DW_AT_declaration) ||
	    strstarts(tf_die__name(die) ?: "", "__builtin_"))
		return false;
	return tf_die__flag(die, DW_AT_prototyped) || die->ref.unit->language == TF_LANGUAGE_CXX;
}

const struct tf_signature *tf_dwarf__callee(struct tf_debuginfo *info,
					    const struct tf_function *caller, u64 target)
{
	struct tf_dwarf *dwarf = tf_dwarf__of(info);
	const struct tf_symbol *symbol;
	struct tf_subprogram *subprogram;
	struct tf_die die;
	bool declared;

	symbol = tf_image__symbol(dwarf->image, target);
	declared = symbol && symbol->address == target && !has_sibling_at(caller, target) &&
		   tf_function__find(caller, tf_symbol_name(symbol->name), &die);

	/* The caller's own prototype is what it goes by, and saves a walk over another unit. */
	if (declared && is_prototype(&die))
		return declared_signature(&die);

	tf_dwarf__find_subprogram(dwarf, target, &subprogram);
	if (subprogram && subprogram->entry == target)
		return tf_subprogram__signature(subprogram);
	return declared ? declared_signature(&die) : NULL;
}
