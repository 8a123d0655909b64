// SPDX-License-Identifier: GPL-2.0
/*
 * Feeds the type profile into annotate-data.c's own statistics, which count each
 * sampled instruction once: by the reason for its failure, and by its mnemonic.
 */
#include "util/annotate-data.h"
#include "util/annotate.h"
#include "util/disasm.h"
#include "util/map_symbol.h"
#include "profile.h"

static int *unknown_counter(enum tf_reason reason)
{
	if (reason == TF_REASON_UNTYPED_MEMBER || reason == TF_REASON_UNTYPED_RESULT)
		return &ann_data_stat.no_typeinfo;
	if (reason == TF_REASON_MISFIT)
		return &ann_data_stat.bad_offset;
	if (reason == TF_REASON_REFUSED)
		return &ann_data_stat.no_insn;
	return &ann_data_stat.no_var;
}

/* The line of ann_data_stat that is nearest in meaning; NULL for what has an answer. */
static int *type_site__failure_counter(const struct type_site *site)
{
	switch (site->outcome) {
	case TF_CLASS_UNKNOWN:
		return unknown_counter(site->answer.reason);
	case TF_CLASS_NO_ACCESS:
	case TF_CLASS_INTERRUPTS_OFF:
	case TF_CLASS_IDLE:
		return &ann_data_stat.no_mem_ops;
	case TF_CLASS_PATCHED_CODE:
		return &ann_data_stat.no_insn;
	case TF_CLASS_ASSEMBLY:
		return &ann_data_stat.no_cuinfo;
	case TF_CLASS_NO_DEBUG_INFO:
		return &ann_data_stat.no_dbginfo;
	case TYPE_OUTCOME_NO_SYMBOL:
		return &ann_data_stat.no_sym;
	case TYPE_OUTCOME_CONTRADICTED:
		return &ann_data_stat.bad_offset;
	default:
		return NULL;
	}
}

void type_profile__count_sites(struct perf_session *session)
{
	for_each_type_site(session->type_profile, site) {
		int *counter = type_site__failure_counter(site);

		ann_data_stat.total++;
		if (counter)
			++*counter;
		else if (site->type && site->answer.evidence >= TF_EVIDENCE_FORWARD)
			ann_data_stat.insn_track++;
	}
}

static const char *type_site__mnemonic(struct type_site *site)
{
	struct evsel *evsel = symbol_conf.event_group ? evsel__leader(site->evsel) : site->evsel;
	struct annotation_line *line;
	struct disasm_line *instruction;
	struct map_symbol place = { .map = site->map, .sym = site->sym, .thread = site->thread };

	if (symbol__annotate(&place, evsel, NULL))
		return NULL;
	line = annotated_source__get_line(symbol__annotation(site->sym)->src,
					  site->ip - site->sym->start);
	if (!line)
		return NULL;

	instruction = disasm_line(line);
	if (!strcmp(instruction->ins.name, "lock") && instruction->ops.locked.ins.name)
		return instruction->ops.locked.ins.name;
	return instruction->ins.name;
}

void type_profile__count_mnemonics(struct perf_session *session)
{
	for_each_type_site(session->type_profile, site) {
		struct annotated_item_stat *row;
		const char *mnemonic;

		/* Without debug info, no instruction could have done better than another. */
		if (!site->sym || site->outcome == TF_CLASS_NO_DEBUG_INFO)
			continue;

		mnemonic = type_site__mnemonic(site) ?: "";
		mnemonic = *mnemonic ? mnemonic : "(unknown)";
		row = tf_allocated(annotate_data_stat(&ann_insn_stat, mnemonic));
		if (type_site__failure_counter(site))
			row->bad++;
		else
			row->good++;
	}
}
