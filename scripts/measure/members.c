// SPDX-License-Identifier: GPL-2.0
/*
 * Answers "which members lie at this offset of this type?" from a binary's DWARF.
 * Fields are separated by tabs, and a NAME is unqualified: rq, spinlock_t.
 *
 * Input:   NAME OFFSET
 * Output:  P NAME OFFSET a.b.c    one line for each union arm of each type of that name
 *          B NAME OFFSET          a bare scalar or raw storage: no member is claimed
 *          M MEMBER TYPE          each member that is itself an aggregate
 */
#define _GNU_SOURCE
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <search.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct query {
	char *name;
	long offset;
};

static struct query *queries;
static size_t nr_queries;

static bool first_time(const char *line)
{
	static void *seen;

	if (tfind(line, &seen, (__compar_fn_t)strcmp))
		return false;
	tsearch(strdup(line), &seen, (__compar_fn_t)strcmp);
	return true;
}

static void emit(const char *format, ...)
{
	char line[8192];
	va_list args;

	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	if (first_time(line))
		puts(line);
}

static bool type_of(Dwarf_Die *die, Dwarf_Die *type)
{
	Dwarf_Attribute attr;

	return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attr), type);
}

static long number(Dwarf_Die *die, int name, long otherwise)
{
	Dwarf_Attribute attr;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr(die, name, &attr), &value) ? otherwise : (long)value;
}

static long size_of(Dwarf_Die *type)
{
	Dwarf_Word size;

	return dwarf_aggregate_size(type, &size) ? 0 : (long)size;
}

static bool is_aggregate(Dwarf_Die *type)
{
	int tag = dwarf_tag(type);

	return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

/* One tree maps a qualified name to its definition, and "@ADDRESS" to a declaration's name. */
struct named {
	const char *key, *name;
	Dwarf_Die die;
};

static void *entries;

static int by_name(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static struct named *find_entry(const char *key)
{
	struct named **found = tfind(&key, &entries, by_name);

	return found ? *found : NULL;
}

static void note_definition(Dwarf_Die *die, const char *name)
{
	char address[32];
	const char *key = dwarf_hasattr(die, DW_AT_declaration) ? address : name;
	struct named *entry;

	snprintf(address, sizeof(address), "@%p", die->addr);
	if (!is_aggregate(die) || !dwarf_diename(die) || find_entry(key))
		return;
	entry = malloc(sizeof(*entry));
	*entry = (struct named){ strdup(key), strdup(name), *die };
	tsearch(entry, &entries, by_name);
}

/* Strips typedefs and qualifiers; a class that this unit only declares becomes its definition. */
static void resolve(Dwarf_Die *type)
{
	char address[32];
	struct named *entry;

	dwarf_peel_type(type, type);
	snprintf(address, sizeof(address), "@%p", type->addr);
	entry = find_entry(address);
	if (entry)
		entry = find_entry(entry->name);
	if (entry)
		*type = entry->die;
}

static bool ends_in_flexible_array(Dwarf_Die type)
{
	Dwarf_Die member, inner;

	resolve(&type);
	if (dwarf_tag(&type) == DW_TAG_array_type)
		return !size_of(&type);
	if (!is_aggregate(&type) || dwarf_child(&type, &member))
		return false;
	do {
		if (dwarf_tag(&member) == DW_TAG_member &&
		    !dwarf_hasattr(&member, DW_AT_declaration) && type_of(&member, &inner) &&
		    ends_in_flexible_array(inner))
			return true;
	} while (!dwarf_siblingof(&member, &member));
	return false;
}

static void descend(struct query *q, Dwarf_Die type, long offset, const char *path)
{
	Dwarf_Die member, inner;

	resolve(&type);
	if (dwarf_tag(&type) == DW_TAG_array_type && type_of(&type, &inner) && size_of(&inner)) {
		if (size_of(&inner) == 1)
			emit("B\t%s\t%ld", q->name, q->offset);
		descend(q, inner, offset % size_of(&inner), path);
		return;
	}
	if (*path || is_aggregate(&type))
		emit("P\t%s\t%ld\t%s", q->name, q->offset, path);
	else
		emit("B\t%s\t%ld", q->name, q->offset);
	if (!is_aggregate(&type) || dwarf_child(&type, &member))
		return;
	do {
		int tag = dwarf_tag(&member);
		const char *name = tag == DW_TAG_member ? dwarf_diename(&member) : NULL;
		long start, size, bits = number(&member, DW_AT_bit_size, 0);
		char longer[4096];
		bool runs_on;

		if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
		    !type_of(&member, &inner) || dwarf_hasattr(&member, DW_AT_declaration))
			continue;
		start = number(&member, DW_AT_data_member_location,
			       number(&member, DW_AT_data_bit_offset, 0) / 8);
		resolve(&inner);
		size = size_of(&inner);
		if (bits && size)		/* a bit-field is loaded with its whole unit */
			start -= start % size;
		/* a trailing array may run past its declared size, and start in the padding */
		runs_on = (dwarf_tag(&inner) == DW_TAG_array_type &&
			   start + size + 7 >= size_of(&type)) ||
			  (start + size + 63 >= size_of(&type) && ends_in_flexible_array(inner));
		if (offset < start || (offset >= start + size && !runs_on))
			continue;
		snprintf(longer, sizeof(longer), "%s%s%s", path, name && *path ? "." : "",
			 name ?: "");
		descend(q, inner, offset - start, longer);
	} while (!dwarf_siblingof(&member, &member));
}

static void answer(Dwarf_Die *type)
{
	struct query key = { (char *)dwarf_diename(type), 0 }, *q;
	char identity[4096];
	Dwarf_Die peeled;
	long size;

	if (!key.name || dwarf_peel_type(type, &peeled) ||
	    dwarf_hasattr(&peeled, DW_AT_declaration))
		return;
	size = size_of(type);
	q = bsearch(&key, queries, nr_queries, sizeof(key), by_name);
	snprintf(identity, sizeof(identity), "T%s/%ld/%ld", key.name, size,
		 number(type, DW_AT_decl_line, 0));
	if (!q || !first_time(identity))
		return;
	while (q > queries && !by_name(q - 1, q))
		q--;
	for (; q < queries + nr_queries && !by_name(q, &key); q++) {
		descend(q, *type, q->offset, "");
		if (size && q->offset >= size)	/* an offset into an array of this type */
			descend(q, *type, q->offset % size, "");
	}
}

static void note_member(Dwarf_Die *member)
{
	Dwarf_Die type = *member, peeled;

	while (dwarf_diename(member) && type_of(&type, &type) &&
	       !dwarf_peel_type(&type, &peeled) &&
	       (is_aggregate(&peeled) || dwarf_tag(&peeled) == DW_TAG_array_type))
		if (dwarf_diename(&type))
			emit("M\t%s\t%s", dwarf_diename(member), dwarf_diename(&type));
}

static void report(Dwarf_Die *die, const char *name __attribute__((unused)))
{
	if (is_aggregate(die) || dwarf_tag(die) == DW_TAG_typedef)
		answer(die);
	else if (dwarf_tag(die) == DW_TAG_member)
		note_member(die);
}

typedef void visitor(Dwarf_Die *die, const char *qualified_name);

static void walk(Dwarf_Die *parent, const char *scope, visitor *visit)
{
	Dwarf_Die die;
	char name[8192];

	if (dwarf_child(parent, &die))
		return;
	do {
		snprintf(name, sizeof(name), "%.6000s::%.2000s", scope,
			 dwarf_diename(&die) ?: "");
		visit(&die, name);
		walk(&die, name, visit);
	} while (!dwarf_siblingof(&die, &die));
}

static void walk_units(Dwarf *dwarf, visitor *visit)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die root;

	while (!dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &root, NULL))
		walk(&root, "", visit);
}

int main(int argc, char **argv)
{
	Dwarf *dwarf = argc == 2 ? dwarf_begin(open(argv[1], O_RDONLY), DWARF_C_READ) : NULL;
	struct query q;

	if (!dwarf) {
		fprintf(stderr, "usage: members BINARY-WITH-DWARF <queries\n");
		return 2;
	}
	while (scanf(" %m[^\t]\t%ld", &q.name, &q.offset) == 2) {
		queries = reallocarray(queries, nr_queries + 1, sizeof(q));
		queries[nr_queries++] = q;
	}
	qsort(queries, nr_queries, sizeof(q), by_name);
	walk_units(dwarf, note_definition);
	walk_units(dwarf, report);
	return 0;
}
