// SPDX-License-Identifier: GPL-2.0
/* Everything that a program leaves to the loader, without needing a C library. */

extern long imported_data[];
extern __thread long imported_tls;
void imported_function(void);
void release(int *guard);

__thread long tls_pair[2] __attribute__((aligned(64))) = { 1, 2 };
static __thread long tls_own = 3;
static long own_data[4];
long *const pointers[] = { &own_data[1], &own_data[2], (long *)0x40, &imported_data[3] };

static int chosen(void)
{
	return 1;
}

static int (*choose(void))(void)
{
	return chosen;
}

__attribute__((visibility("hidden"), ifunc("choose"))) int indirect(void);

void calls_import(void)
{
	imported_function();
	own_data[0]++;
}

int calls_ifunc(void)
{
	return indirect() + 1;
}

long uses_tls(void)
{
	return tls_pair[1]++ + imported_tls + tls_own++;
}

void cleans_up(void)
{
	int guard __attribute__((cleanup(release))) = 0;

	imported_function();
}
