// SPDX-License-Identifier: GPL-2.0
/* A kernel in two units, of which -DSECOND only declares struct secret. */
struct secret;

#ifdef SECOND
extern unsigned long ticks;

struct secret **second_unit(struct secret *secret)
{
	return (void *)ticks;
}
#else
struct secret {
	long key;
};

/* Per-CPU data starts at address 0, where a variable that was not linked in claims to be. */
long not_linked[8] __attribute__((section(".discard")));
long first_per_cpu[2] __attribute__((section(".data..percpu")));
long second_per_cpu __attribute__((section(".data..percpu")));

long long ticks_64 = 1;

void _text(struct secret *secret)
{
}
#endif
