/* SPDX-License-Identifier: GPL-2.0 */
/*
 * typeflow tells which member of which type an instruction accesses.  This is
 * the engine's interface, and the only header of it that perf includes.
 * Addresses are those of image.h.  What it returns lasts until it is deleted.
 */
#ifndef __PERF_TYPEFLOW_H
#define __PERF_TYPEFLOW_H

#include <linux/types.h>
#include <stdbool.h>
#include <stdio.h>

#include "typeflow/api/answer.h"
#include "typeflow/api/callers.h"
#include "typeflow/api/contacts.h"
#include "typeflow/arch/arch.h"
#include "typeflow/base/arena.h"
#include "typeflow/base/budget.h"
#include "typeflow/base/log.h"
#include "typeflow/base/sort.h"
#include "typeflow/base/table.h"
#include "typeflow/base/thread.h"
#include "typeflow/elf/debugfile.h"
#include "typeflow/elf/image.h"
#include "typeflow/types/generic.h"
#include "typeflow/types/reader.h"

struct typeflow;

/**
 * typeflow__new - start the analysis of one file
 * @image: the file; the engine owns it from now on, even if this fails
 * @log: for warnings; it must outlive the engine
 *
 * Return: the engine, also for a file without DWARF; NULL if memory ran out.
 */
struct typeflow *typeflow__new(struct tf_image *image, struct tf_log *log);

/*
 * The same with a @preferred reader, or NULL.  A module whose reader builds on its @kernel
 * needs that engine, which must be there for as long as the module's is asked.
 */
struct typeflow *typeflow__new_with(struct tf_image *image, struct tf_log *log,
				    const struct tf_reader *preferred, struct typeflow *kernel);
void typeflow__delete(struct typeflow *flow);

/* Where its types come from, or NULL. */
const struct tf_reader *typeflow__reader(const struct typeflow *flow);
struct tf_image *typeflow__image(struct typeflow *flow);

/**
 * typeflow__lookup - what does the instruction at @address access?
 * @flow: the engine
 * @address: of the instruction's first byte
 * @answer: the result
 *
 * The first look-up in a function analyses all of it; later ones only search.
 *
 * Return: 0, or -ENOMEM.
 */
int typeflow__lookup(struct typeflow *flow, u64 address, struct tf_answer *answer);

/* The same for a timer's sample, which is taken after its instruction. */
int typeflow__lookup_before(struct typeflow *flow, u64 address, struct tf_answer *answer);

/* The same for a data breakpoint's trap, which is taken after an access. */
int typeflow__lookup_trap(struct typeflow *flow, u64 address, struct tf_answer *answer);

/*
 * A look-up answers for the operand that says most.  If tf_answer__has_other_operand(@known),
 * this gives the other.  It may analyse the function again.  Return: 0 or -ENOMEM.
 */
int typeflow__other_operand(struct typeflow *flow, const struct tf_answer *known,
			    struct tf_answer *answer);

/*
 * Says that some late samples land at @address.  Where several ways lead to an instruction,
 * such counts tell which was taken, if they come before its look-up.  Return: 0 or -ENOMEM.
 */
int typeflow__expect(struct typeflow *flow, u64 address, u64 nr_samples);

/**
 * typeflow__prepare - work out the answers to many look-ups at once
 * @flow: the engine
 * @batch: the look-ups
 *
 * This changes no answer, but takes less time than the look-ups would by themselves.
 *
 * Return: 0, or -ENOMEM.
 */
int typeflow__prepare(struct typeflow *flow, struct tf_batch *batch);

/* All memory accesses of the function that holds @address, in order.  Return: 0 or -ENOMEM. */
int typeflow__accesses(struct typeflow *flow, u64 address, const struct tf_answer **answers,
		       size_t *count);

#ifdef HAVE_LIBDW_SUPPORT
#include <elfutils/libdw.h>

/* Moves @entry, which starts at 0, to the next function.  Return: false after the last. */
bool typeflow__next_function(struct typeflow *flow, u64 *entry);

/*
 * Finds the DIEs of the @unit and the @function whose code holds @address, and leaves alone
 * what there is none of.  libdw's own search needs .debug_aranges, which clang omits, and
 * reads all of the unit each time.  Return: 0 or -ENOMEM.
 */
int typeflow__dies(struct typeflow *flow, u64 address, Dwarf_Die *unit, Dwarf_Die *function);
#endif

/* The name of a rule of inference, counting from 0; NULL after the last. */
const char *typeflow__rule_name(unsigned int index);

/* Switches a rule off, to measure it, before any engine is made.  Return: 0 or -ENOENT. */
int typeflow__disable_rule(const char *name);

#endif /* __PERF_TYPEFLOW_H */
