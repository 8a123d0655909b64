/* SPDX-License-Identifier: GPL-2.0 */
SECTIONS
{
	. = 0xffffffff81000000;
	.text : { *(.text) }
	.data : { ticks = .; *(.data) }
	.data..percpu 0 : { *(.data..percpu) }
	/DISCARD/ : { *(.discard) *(.eh_frame) *(.note*) }
}
