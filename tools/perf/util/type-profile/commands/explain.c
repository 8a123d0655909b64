// SPDX-License-Identifier: GPL-2.0
/* --type-explain: finds the instruction that the user names, and has the engine explain it. */
#include "util/type-profile/analysis.h"
#include "util/typeflow/api/explain.h"
#include "code.h"

/* The instruction that the user named, and what the samples say about it. */
struct named_instruction {
	struct type_profile *profile;
	char *function;
	u64 offset;
	struct map *map;
	struct symbol *sym;
	const struct type_site *stepped_back;
	bool mangled;
};

/* The last '+' ends the name, which may be that of a C++ operator. */
static int named_instruction__parse(struct named_instruction *named, const char *place)
{
	const char *plus = strrchr(place, '+');
	char *end = NULL;

	errno = 0;
	if (plus && plus != place && isdigit(plus[1]))
		named->offset = strtoull(plus + 1, &end, 0);
	if (!end || *end || errno) {
		ui__error(
			"--type-explain takes SYMBOL+0xOFFSET, as 'perf report -s symoff' prints it, not '%s'.\n",
			place);
		return -EINVAL;
	}

	named->function = tf_allocated(strndup(place, plus - place));
	return 0;
}

/* Several functions may have the name: one that was sampled at the offset wins. */
static void find_sampled(struct named_instruction *named)
{
	for_each_type_site(named->profile, site) {
		bool here = site->sym && site->sampled_ip - site->sym->start == named->offset;

		if (!site->sym || named->stepped_back ||
		    (named->mangled ? site->sym != named->sym :
				      strcmp(site->sym->name, named->function)))
			continue;
		if (here || !named->sym) {
			named->map = site->map;
			named->sym = site->sym;
		}
		if (here && site->ip != site->sampled_ip)
			named->stepped_back = site;
	}
}

/* perf has demangled its symbols, and made overloads alike.  The engine has them as linked. */
static void find_mangled(struct named_instruction *named, const struct type_site *site)
{
	const struct tf_symbol *symbol = tf_image__symbol_named(typeflow__image(site->flow),
								named->function);

	if (!symbol || symbol->imported)
		return;

	named->map = site->map;
	named->sym = map__find_symbol(site->map,
				      site->ip + (symbol->address - site->answer.instruction));
	named->mangled = true;
	find_sampled(named);
}

static void named_instruction__find(struct named_instruction *named)
{
	struct sampled_dso *dso;

	find_sampled(named);

	list_for_each_entry(dso, &named->profile->dsos, node) {
		if (named->sym)
			return;
		if (dso->map && !dso->tracked) {
			named->map = dso->map;
			named->sym = map__find_symbol_by_name(dso->map, named->function);
		}
		if (!named->sym && dso->analysed)
			find_mangled(named, dso->analysed);
	}
}

static int explain(struct type_profile *profile, struct map *map, struct symbol *sym, u64 ip)
{
	const char *file = printable(dso__short_name(map__dso(map)));
	u64 address;
	struct typeflow *flow = type_profile__engine(profile, map, ip, &address);

	if (!flow) {
		ui__error("Cannot analyse %s.\n", file);
		return -ENOENT;
	}
	printf("%s+%#" PRIx64 " in %s:\n", printable(sym->name), ip - sym->start, file);
	typeflow__explain(flow, address, stdout);
	return 0;
}

static int named_instruction__explain(const struct named_instruction *named)
{
	const struct type_site *site = named->stepped_back;
	int err;

	if (!named->sym) {
		ui__error("No sampled file of a supported architecture has a function '%s'.\n",
			  named->function);
		return -ENOENT;
	}
	if (named->offset >= symbol__size(named->sym)) {
		ui__error("The offset %#" PRIx64 " is past the end of %s, which has %#zx bytes.\n",
			  named->offset, named->function, symbol__size(named->sym));
		return -EINVAL;
	}

	err = explain(named->profile, named->map, named->sym, named->sym->start + named->offset);
	if (err || !site)
		return err;

	printf("\nThe samples that landed here have skidded, and take their type from\n");
	return explain(named->profile, site->map, site->sym, site->ip);
}

int type_profile__explain(struct perf_session *session, const char *place)
{
	struct named_instruction named = { .profile = session->type_profile };
	int err = named_instruction__parse(&named, place);

	if (!err) {
		named_instruction__find(&named);
		err = named_instruction__explain(&named);
	}
	free(named.function);
	return err;
}
