/* SPDX-License-Identifier: GPL-2.0 */
/* Lists what a function does with typed objects. */
#ifndef __PERF_TYPEFLOW_CONTACT_CONTACTS_H
#define __PERF_TYPEFLOW_CONTACT_CONTACTS_H

#include "typeflow/answer/analysis.h"
#include "typeflow/api/contacts.h"

/* @likely tells for each block what tf_contact::likely does; it is NULL without samples. */
struct tf_lister {
	struct tf_analysis *analysis;
	struct tf_contacts *list;
	bool *likely;
};

/* In escape.c.  The first two give NULL if there is no contact, or no memory for it. */
struct tf_contact *tf_lister__add(struct tf_lister *lister, u32 instr);
struct tf_contact *tf_lister__add_pointer(struct tf_lister *lister, struct tf_term pointer,
					  u32 instr);
void tf_lister__add_escapes(struct tf_lister *lister);

#endif /* __PERF_TYPEFLOW_CONTACT_CONTACTS_H */
