// SPDX-License-Identifier: GPL-2.0
/* Writes a member's declaration back as C, with its typedefs and qualifiers. */
#include "type.h"
#include "unit-index.h"

struct speller {
	struct tf_types *types;
	int steps;
	int depth;
};

static struct tf_spelling spell(struct speller *speller, struct tf_ref type);

static const char *qualifier_of(const struct tf_die *die)
{
	switch (tf_die__tag(die)) {
	case DW_TAG_const_type:
		return "const";
	case DW_TAG_volatile_type:
		return "volatile";
	case DW_TAG_restrict_type:
		return "__restrict";
	case DW_TAG_atomic_type:
		return "_Atomic";
	default:
		return NULL;
	}
}

/* Follows DW_AT_type from @die past qualifiers, and past arrays if they are wanted too. */
static bool unqualified_target(struct tf_die *target, const struct tf_die *die, bool past_arrays)
{
	*target = *die;
	for (int i = 0; i < TF_MAX_DECLARATORS && tf_die__follow(target, target, DW_AT_type); i++) {
		if (!qualifier_of(target) &&
		    !(past_arrays && tf_die__tag(target) == DW_TAG_array_type))
			return true;
	}
	return false;
}

static struct tf_spelling spell_qualified(struct speller *speller, const struct tf_die *die)
{
	struct tf_die target;

	return tf_spelling__qualify(speller->types, spell(speller, tf_die__type(die)), qualifier_of(die),
				    unqualified_target(&target, die, true) &&
				    tf_die__is_pointer(&target));
}

static struct tf_spelling spell_pointer(struct speller *speller, const struct tf_die *die)
{
	struct tf_spelling inner = spell(speller, tf_die__type(die));
	const char *sign = "*";
	struct tf_die class;

	if (tf_die__tag(die) == DW_TAG_reference_type)
		sign = "&";
	else if (tf_die__tag(die) == DW_TAG_rvalue_reference_type)
		sign = "&&";
	else if (tf_die__follow(&class, die, DW_AT_containing_type))
		sign = tf_types__concat(speller->types, tf_die__qualified_name(&class, ""), "::*");

	return tf_spelling__point_to(speller->types, inner, sign);
}

static struct tf_spelling spell_array(struct speller *speller, const struct tf_die *die)
{
	struct tf_spelling inner = spell(speller, tf_die__type(die));
	u64 counts[TF_MAX_DECLARATORS];
	char text[64];

	if (tf_die__has(die, TF_AT_GNU_VECTOR)) {
		snprintf(text, sizeof(text), " __attribute__((vector_size(%llu)))",
			 (unsigned long long)tf_ref__size(die->ref));
		inner.before = tf_types__concat(speller->types, inner.before, text);
		return inner;
	}

	for (int i = tf_die__dimensions(die, counts); i--;) {
		snprintf(text, sizeof(text), "[%llu]", (unsigned long long)counts[i]);
		if (counts[i] == TF_UNBOUNDED)
			strcpy(text, "[]");
		inner.after = tf_types__concat(speller->types, text, inner.after);
	}
	return inner;
}

static struct tf_spelling spell_function(struct speller *speller, const struct tf_die *die)
{
	struct tf_spelling result = spell(speller, tf_die__type(die));
	struct tf_fields fields;
	const char *list = "";

	tf_die__for_each_field(&fields, die) {
		struct tf_spelling parameter;

		if (tf_die__flag(fields.die, DW_AT_artificial) ||
		    speller->steps > TF_MAX_SPELLING_STEPS)
			continue;
		parameter = spell(speller, tf_die__type(fields.die));
		list = tf_types__concat(speller->types, list, *list ? ", " : "", parameter.before,
					parameter.after);
	}

	if (*list && fields.variadic)
		list = tf_types__concat(speller->types, list, ", ...");
	else if (!*list && tf_die__flag(die, DW_AT_prototyped))
		list = "void";
	result.after = tf_types__concat(speller->types, "(", list, ")", result.after);
	return result;
}

static const char *spell_name(const struct tf_die *die)
{
	/* Compilers call these "complex float", or just "complex". */
	if (tf_die__number(die, DW_AT_encoding, 0) == DW_ATE_complex_float) {
		u64 size = tf_die__own_size(die);

		return size == 8 ? "_Complex float" :
		       size == 16 ? "_Complex double" : "_Complex long double";
	}
	if (tf_die__name(die))
		return tf_die__qualified_name(die, tf_die__keyword(die));
	return tf_type__name(tf_type_desc__use(tf_type_desc__at(die->ref)));
}

static struct tf_spelling spell(struct speller *speller, struct tf_ref type)
{
	struct tf_spelling result = { "void", "" };
	struct tf_die die;

	/* Only a cycle goes this deep, and each of its branches would too. */
	if (speller->depth == TF_MAX_DECLARATORS)
		speller->steps = TF_MAX_SPELLING_STEPS;
	if (++speller->steps > TF_MAX_SPELLING_STEPS)
		return (struct tf_spelling){ "...", "" };
	if (!tf_die__at(&die, type))
		return result;

	speller->depth++;
	if (qualifier_of(&die))
		result = spell_qualified(speller, &die);
	else if (die.ref.unit->language == TF_LANGUAGE_RUST && tf_die__name(&die))
		result.before = tf_die__qualified_name(&die, "");
	else if (tf_die__is_pointer(&die) || tf_die__tag(&die) == DW_TAG_ptr_to_member_type)
		result = spell_pointer(speller, &die);
	else if (tf_die__tag(&die) == DW_TAG_array_type)
		result = spell_array(speller, &die);
	else if (tf_die__tag(&die) == DW_TAG_subroutine_type)
		result = spell_function(speller, &die);
	else
		result.before = spell_name(&die);
	speller->depth--;
	return result;
}

void tf_dwarf__spelling(const struct tf_member *member, const char **before, const char **after)
{
	struct speller speller = { .types = member->owner->node->types };
	struct tf_spelling result;
	struct tf_die die;

	if (!tf_member__die(member, &die))
		return;
	result = spell(&speller, tf_die__type(&die));
	*before = result.before;
	*after = result.after;
}

/* Orders declarations within one source file. */
static u64 source_position(const struct tf_die *die)
{
	return tf_die__number(die, DW_AT_decl_line, 0) << 32 |
	       tf_die__number(die, DW_AT_decl_column, 0);
}

bool tf_dwarf__defines_type(const struct tf_type *owner, const struct tf_member *member)
{
	struct tf_die outer, field, type;
	int steps = 0;

	if (!tf_type__die(owner, &outer) || !tf_member__die(member, &field))
		return false;

	type = field;
	do {
		if (steps++ == TF_MAX_DECLARATORS || !unqualified_target(&type, &type, true))
			return false;
	} while (tf_die__is_pointer(&type));

	tf_die__follow(&type, &type, DW_AT_signature);
	if (!*tf_die__keyword(&type) || !tf_die__name(&type) ||
	    tf_die__has(&type, DW_AT_declaration))
		return false;
	if (type.ref.unit == outer.ref.unit && type.ref.at > outer.ref.at &&
	    type.ref.at < tf_die__skip(&outer))
		return true;

	return source_position(&type) > source_position(&outer) &&
	       source_position(&type) <= source_position(&field) &&
	       !strcmp(tf_die__file(&type), tf_die__file(&field));
}
