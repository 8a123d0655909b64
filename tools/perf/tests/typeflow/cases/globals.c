// SPDX-License-Identifier: GPL-2.0
/* Globals and thread-local data, by every way of forming their addresses. */
#include "cases.h"

#define MODEL(name) __attribute__((tls_model(name)))

struct config config, *config_pointer;
long received, sent;
unsigned char classes[256];
extern struct config elsewhere, imported;

__thread struct config thread_default;
static __thread MODEL("local-dynamic") struct config thread_first, thread_second;
__thread MODEL("initial-exec") struct config thread_initial;
extern __thread struct config thread_elsewhere, thread_imported;

/* => config.hot, $config */
/* => [-shared] (GOT) */
void global(void)
{
	config.hot++;
}

/* => $config_pointer, config.hot, ?/config\* / */
void global_pointer(void)
{
	config_pointer->hot++;
}

/* => $received, $sent, ?/^long/ */
void two_counters(void)
{
	received++;
	sent += 2;
}

/* => config.hot, $elsewhere */
void in_another_unit(void)
{
	elsewhere.hot++;
}

/* clang does not describe a variable that it only declares. */
/* => [!clang] config.hot, $imported */
void in_another_file(void)
{
	imported.hot++;
}

/* => config.hot, $mine */
void local_static(void)
{
	static volatile struct config mine;

	mine.hot++;
}

/* => $classes, ?/char / */
int index_plus_address(unsigned char c)
{
	return classes[c];
}

/* The compiler may fold the bias into the address, which then lies before the array. */
/* => $classes, ?/char / */
int biased_index(long c)
{
	return classes[c - 2];
}

/* => [!-O0] !* */
long small_negative_offset(long address)
{
	return *(long *)((address ^ 0x5550) - 16);
}

/* General dynamic in a library, and local exec in a program. */
/* => config.hot, $thread_default */
void tls_default(void)
{
	thread_default.hot++;
}

/* => config.hot, config.second, $thread_first, $thread_second */
void tls_local_dynamic(void)
{
	thread_first.hot++;
	thread_second.second++;
}

void keep_thread_data(void)
{
	use(&thread_first);
	use(&thread_second);
}

/* => config.hot, $thread_initial */
void tls_initial_exec(void)
{
	thread_initial.hot++;
}

/* => config.hot, $thread_elsewhere */
void tls_in_another_unit(void)
{
	thread_elsewhere.hot++;
}

/* => [!clang] config.hot, $thread_imported */
void tls_in_another_file(void)
{
	thread_imported.hot++;
}
