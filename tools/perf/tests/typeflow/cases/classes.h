/* SPDX-License-Identifier: GPL-2.0 */
/* Classes that other-unit.cc defines the virtual functions of, and so alone describes. */
#ifndef CLASSES_H
#define CLASSES_H

struct Item {
	long id;
	double price;
	long quantity;
};

struct Remote {
	virtual void key_function(void);
	long first, second;
};

void may_throw(void);

#endif /* CLASSES_H */
