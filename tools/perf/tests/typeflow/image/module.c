// SPDX-License-Identifier: GPL-2.0
/* Stands in for a kernel and for a module.  Each function starts with its one access. */

struct device { long id, uses; };
struct totals { long reads, writes; };
struct queue { long head, tail; };
struct setup { long first, done; };
struct clock { long ticks, laps; };

struct totals totals = { 1, 2 };
struct queue queue __attribute__((section(".data..percpu")));
extern struct clock imported_clock;

long *const pointers[] = { &totals.writes, &imported_clock.laps };
void imported_function(void);

void by_pointer(struct device *device)
{
	device->uses = 1;
}

void by_name(void)
{
	totals.writes = 1;
}

void by_import(void)
{
	imported_clock.laps = 1;
}

#ifdef __x86_64__
void per_cpu(void)
{
	asm volatile("incq %%gs:%0" : "+m"(queue.tail));
}
#endif

void calls_import(void)
{
	imported_function();
	totals.reads++;
}

__attribute__((section(".text.unlikely"), aligned(64))) void seldom(struct totals *other)
{
	other->reads = 1;
}

__attribute__((section(".init.text"))) void at_boot(struct setup *setup)
{
	setup->done = 1;
}
