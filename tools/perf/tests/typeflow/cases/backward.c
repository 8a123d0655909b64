// SPDX-License-Identifier: GPL-2.0
/* Pointers whose type shows only in what is done with them later. */
#include "cases.h"

struct device {
	long id;
	void *private;
	struct task *owner;
};

/* => task.id, task.prio */
struct task *fresh(long id)
{
	struct task *task = allocate(sizeof(*task));

	task->id = id;
	task->prio = 5;
	return task;
}

/* => device.private, task.vruntime */
long payload(struct device *device)
{
	struct task *task = device->private;

	return task->vruntime;
}

static inline always_inline struct config *device_config(struct device *device)
{
	return device->private;
}

/* => [GUESSES !-O0] config.hot */
/* => ?device.private */
long accessor(struct device *device)
{
	return device_config(device)->hot;
}

/* => [!-O0] task.vruntime */
void passed_on(void *opaque)
{
	((struct task *)opaque)->vruntime = 0;
	use_task(opaque);
}

/* => [!-O0] task.vruntime */
/* => ?device.owner */
void stored(struct device *device, void *opaque)
{
	((struct task *)opaque)->vruntime = 0;
	device->owner = opaque;
}

/* => [!-O0] task.vruntime */
struct task *handed_back(void *opaque)
{
	((struct task *)opaque)->vruntime = 0;
	return opaque;
}

/* Only where the paths have met is the pointer given a type. */
/* => [gcc -O2] task.vruntime, !(unknown), ?task.id */
long merged_later(void *first, void *second, int which)
{
	struct task *task;

	if (which) {
		((struct task *)first)->vruntime = 0;
		use(NULL);
	}
	task = which ? first : second;
	use(NULL);
	return task->id;
}
