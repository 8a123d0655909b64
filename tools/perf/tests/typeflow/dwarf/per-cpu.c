// SPDX-License-Identifier: GPL-2.0
/* Per-CPU data that starts at address 0, where a variable that was not linked in claims to be. */
long not_linked[8] __attribute__((section(".discard")));
long first_per_cpu[2] __attribute__((section(".data..percpu")));
long second_per_cpu __attribute__((section(".data..percpu")));

void _text(void)
{
}
