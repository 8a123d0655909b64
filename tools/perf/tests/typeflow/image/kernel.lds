/* SPDX-License-Identifier: GPL-2.0 */
/* A kernel's shape: high addresses, code that is freed after boot, per-CPU data at 0. */
SECTIONS
{
	. = 0xffffffff81000000;
	.text : { _text = .; *(.text .text.*) }
	. = ALIGN(0x10000);
	.note.gnu.build-id : { *(.note.gnu.build-id) }
	.rodata : { *(.rodata) }
	.data : { *(.data) }
	. = ALIGN(0x10000);
	.init.text : { *(.init.text) }
	.bss : { *(.bss) }
	.data..percpu 0 : { *(.data..percpu) }
}
