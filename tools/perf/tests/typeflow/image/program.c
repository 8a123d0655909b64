// SPDX-License-Identifier: GPL-2.0
/* Its three functions have one access each.  That in by_pointer() faults once when it runs. */
#include <sys/mman.h>
#include <time.h>

struct account { long id, balance; };
struct totals { long reads, writes; };
struct scratch { long first, second; };

struct totals totals;
__thread struct scratch scratch;

__attribute__((noinline)) void by_pointer(struct account *account)
{
	account->balance = 1;
}

void by_name(void)
{
	totals.writes = 1;
}

void by_thread(void)
{
	scratch.second = 1;
}

int main(void)
{
	by_pointer(mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
	return time(0) < 0;	/* for a fault in the vDSO */
}
