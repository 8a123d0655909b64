/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The code and the side tables that a kernel has for per-CPU data and for sites
 * that it patches.  ZERO_BASED chooses the per-CPU style of x86-64 before 6.15.
 */
#ifndef KERNEL_H
#define KERNEL_H

#define PER_CPU __attribute__((section(".data..percpu")))

/* An entry starts with the distance to the label "1", and often has that to a target next. */
#define TABLE(name, fields) ".pushsection " name ",\"a\"; .long 1b - .; " fields "; .popsection;"

/* The compiler is not to know which object the sum points into. */
#define SHIFTED(pointer, offset) ({				\
	unsigned long address;					\
								\
	asm("" : "=r"(address) : "0"(pointer));			\
	(__typeof__(pointer))(address + (offset));		\
})

#ifdef __x86_64__

#ifdef ZERO_BASED
#define THIS_CPU(variable) "%%gs:" #variable
#else
#define THIS_CPU(variable) "%%gs:" #variable "(%%rip)"
#endif

#define READ_THIS_CPU(type, variable) ({				\
	unsigned long value;						\
									\
	asm volatile("mov " THIS_CPU(variable) ",%0" : "=r"(value));	\
	(type)value;							\
})

#define MY_CPU_OFFSET	READ_THIS_CPU(unsigned long, this_cpu_off)
#define CURRENT		READ_THIS_CPU(struct task_struct *, current_task)
#define PATCHABLE_NOP	".byte 0x0f, 0x1f, 0x44, 0, 0;"
#define TRAP		"ud2;"

#else

#define READ_SYSTEM_REGISTER(type, name) ({		\
	unsigned long value;				\
							\
	asm volatile("mrs %0, " name : "=r"(value));	\
	(type)value;					\
})

#define MY_CPU_OFFSET	READ_SYSTEM_REGISTER(unsigned long, "tpidr_el1")
#define CURRENT		READ_SYSTEM_REGISTER(struct task_struct *, "sp_el0")
#define PATCHABLE_NOP	"nop;"
#define TRAP		"brk #0x800;"

#endif

#endif /* KERNEL_H */
