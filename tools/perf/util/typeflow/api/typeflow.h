/* SPDX-License-Identifier: GPL-2.0 */
/*
 * typeflow tells which member of which type an instruction accesses.  The headers of
 * this folder are the engine's interface.  Addresses are those of image.h.  What
 * an engine returns lasts until it is deleted.
 */
#ifndef __PERF_TYPEFLOW_API_TYPEFLOW_H
#define __PERF_TYPEFLOW_API_TYPEFLOW_H

#include "answer.h"
#include "image.h"
#include "reader.h"

struct typeflow;

/**
 * typeflow__new - start the analysis of one file, which need not have debug info
 * @image: the file; the engine owns it from now on
 * @log: for warnings; it must outlive the engine
 * @preferred: a reader, or NULL
 * @kernel: for a module whose reader builds on it, that engine, which must outlast this one
 */
struct typeflow *typeflow__new(struct tf_image *image, struct tf_log *log,
			       const struct tf_reader *preferred, struct typeflow *kernel);
void typeflow__delete(struct typeflow *flow);

/* Where its types come from, or NULL. */
const struct tf_reader *typeflow__reader(const struct typeflow *flow);
struct tf_image *typeflow__image(struct typeflow *flow);
/* As its log has it. */
const char *typeflow__file_name(const struct typeflow *flow);

/**
 * typeflow__lookup - what does the instruction at @address access?
 * @flow: the engine
 * @address: of the instruction's first byte
 * @answer: the result
 *
 * The first look-up in a function analyses all of it; later ones only search.
 */
void typeflow__lookup(struct typeflow *flow, u64 address, struct tf_answer *answer);

/* The same for a timer's sample, which is taken after its instruction. */
void typeflow__lookup_before(struct typeflow *flow, u64 address, struct tf_answer *answer);

/* The same for a data breakpoint's trap, which is taken after an access. */
void typeflow__lookup_trap(struct typeflow *flow, u64 address, struct tf_answer *answer);

/*
 * A look-up answers for the operand that says most.  If tf_answer__has_other_operand(@known),
 * this gives the other.  It may analyse the function again.
 */
void typeflow__other_operand(struct typeflow *flow, const struct tf_answer *known,
			     struct tf_answer *answer);

/*
 * Says that some late samples land at @address.  Where several ways lead to an instruction,
 * such counts tell which was taken, if they come before its look-up.
 */
void typeflow__expect(struct typeflow *flow, u64 address, u64 nr_samples);

/**
 * typeflow__prepare - work out the answers to many look-ups at once
 * @flow: the engine
 * @batch: the look-ups
 *
 * This changes no answer, but takes less time than the look-ups would by themselves.
 */
void typeflow__prepare(struct typeflow *flow, struct tf_batch *batch);

/* All memory accesses of the function that holds @address, in order. */
void typeflow__accesses(struct typeflow *flow, u64 address, const struct tf_answer **answers,
			size_t *count);

#ifdef HAVE_LIBDW_SUPPORT
#include <elfutils/libdw.h>

/*
 * Finds the DIEs of the @unit and the @function whose code holds @address, and leaves alone
 * what there is none of.  libdw's own search needs .debug_aranges, which clang omits, and
 * reads all of the unit each time.
 */
void typeflow__dies(struct typeflow *flow, u64 address, Dwarf_Die unit[], Dwarf_Die function[]);
#endif

/* The name of a rule of inference, counting from 0; NULL after the last. */
const char *typeflow__rule_name(unsigned int index);

/* Switches a rule off, to measure it, before any engine is made.  Return: 0 or -ENOENT. */
int typeflow__disable_rule(const char *name);

#endif /* __PERF_TYPEFLOW_API_TYPEFLOW_H */
