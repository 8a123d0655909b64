/* SPDX-License-Identifier: GPL-2.0 */
/*
 * DWARF that compilers seldom write, and DWARF that they never should.  Each
 * function is 64 bytes long, and has one variable "v" that shows one case.
 */
#define UNIT		1
#define FUNCTION	2
#define LISTED		3
#define VARIABLE	4
#define STRUCT		5
#define MEMBER		6
#define POINTER		7
#define TYPEDEF		8
#define ARRAY		9
#define BASE		10
#define BLOCK		11
#define INSTANCE	12
#define LINKED_BLOCK	13

/* Attributes, each with its form. */
#define NAME		0x03, 0x08
#define TYPE		0x49, 0x13
#define CODE		0x11, 0x01, 0x12, 0x0b
#define SIZE		0x0b, 0x07

.macro abbrev code, tag, children, attributes:vararg
	.byte \code, \tag, \children, \attributes, 0, 0
.endm

.macro ref label
	.long \label - .Lunit
.endm

.macro named abbrev, name
	.byte \abbrev
	.asciz "\name"
.endm

.macro function name
	.pushsection .text
	.globl \name
	.type \name, @function
\name:	.fill 64, 1, 0xc3
	.size \name, 64
	.popsection
	named FUNCTION, \name
	.quad \name
	.byte 64
.endm

.macro function_with name, type
	function \name
	named VARIABLE, v
	ref \type
	.byte 0
.endm

.macro member name, type
	named MEMBER, \name
	ref \type
	.byte 0
.endm

/* Structs that follow one another, each with two members of the next one's type. */
.macro nest levels
	.rept \levels
	named STRUCT, n
	.quad 8
	member left, 1f
	member right, 1f
	.byte 0
1:
	.endr
	named BASE, long
	.quad 8
.endm

	.section .debug_abbrev
	abbrev UNIT, 0x11, 1, 0x13, 0x0b, 0x11, 0x01, 0x12, 0x06
	abbrev FUNCTION, 0x2e, 1, NAME, CODE
	abbrev LISTED, 0x34, 0, NAME, TYPE, 0x02, 0x17
	abbrev VARIABLE, 0x34, 0, NAME, TYPE
	abbrev STRUCT, 0x13, 1, NAME, SIZE
	abbrev MEMBER, 0x0d, 0, NAME, TYPE, 0x38, 0x0b
	abbrev POINTER, 0x0f, 0, TYPE
	abbrev TYPEDEF, 0x16, 0, TYPE
	abbrev ARRAY, 0x01, 0, TYPE
	abbrev BASE, 0x24, 0, NAME, SIZE
	.byte BLOCK, 0x0b, 1, 0, 0
	abbrev INSTANCE, 0x34, 0, 0x31, 0x13
	abbrev LINKED_BLOCK, 0x04, 1, 0x01, 0x13
	.byte 0

	.text
.Lcode:

	.section .debug_info
.Lunit:	.long .Lend - .Lunit - 4
	.short 5
	.byte 1, 8
	.long 0
	.byte UNIT, 0x0c
	.quad .Lcode
	.long .Lcode_end - .Lcode

.Llong:	named BASE, long
	.quad 8

	function listed
	named LISTED, v
	ref .Llong
	.long .Llist
	.byte 0

	function_with holds_itself, .Lself
.Lself:	named STRUCT, self
	.quad 8
	member again, .Lself
	.byte 0

	function_with typedef_loop, .Ltypedef
.Ltypedef:
	.byte TYPEDEF
	ref .Ltypedef

	function_with pointer_loop, .Lpointer
.Lpointer:
	.byte POINTER
	ref .Lpointer

	function_with array_loop, .Larray
.Larray:
	.byte ARRAY
	ref .Larray

	function_with stray_member, .Lstray
.Lstray:
	named STRUCT, stray
	.quad 8
	member inside, .Llong
	named MEMBER, outside
	ref .Llong
	.byte 200, 0

	function_with escapes, .Lescape
.Lescape:
	.byte STRUCT
	.asciz "a\033[2J"
	.quad 8
	.byte MEMBER
	.asciz "b\n"
	ref .Llong
	.byte 0, 0

	function_with long_name, .Llong_name
.Llong_name:
	.byte BASE
	.ascii "head"
	.fill 100000, 1, 'x'
	.asciz "tail"
	.quad 8

	function_with too_deep, .Ltoo_deep
	function_with deep, .Ldeep
.Ltoo_deep:
	nest 5000
	.set .Ldeep, . - 14 - 500 * 35

	function origin_loop
.Linstance:
	.byte INSTANCE
	ref .Linstance
.Lbackwards:
	.byte LINKED_BLOCK
	ref .Lbackwards
	.byte 0, 0

	function deep_scopes
	.fill 100000, 1, BLOCK
	.fill 100001, 1, 0

	function undecodable
	.byte 99, 0

	.byte 0
.Lend:
	.text
.Lcode_end:

/* DW_OP_reg0 and up are 0x50 and up. */
	.section .debug_loclists
	.fill 12, 1, 0
.Llist:	.byte 4, 0, 4, 1, 0x50			/* offsets from the unit's base */
	.byte 4, 4, 4, 1, 0x51			/* an empty range */
	.byte 4, 4, 8, 2, 0x52, 0xf0		/* DW_OP_GNU_uninit */
	.byte 4, 8, 12, 1, 0xff			/* an unknown operation */
	.byte 9, 0, 0				/* a pair of views */
	.byte 5, 1, 0x55			/* the default location */
	.byte 4, 9, 8, 1, 0x55			/* a reversed range */
	.byte 6					/* a base that was discarded */
	.quad 0
	.byte 4, 0, 0xff, 0xff, 0x7f, 1, 0x55
	.byte 6					/* a new base */
	.quad listed + 32
	.byte 4, 0, 4, 1, 0x56
	.byte 7					/* a start and an end */
	.quad listed + 12, listed + 16
	.byte 1, 0x53
	.byte 8					/* a start and a length */
	.quad listed + 16
	.byte 4, 1, 0x54
	.byte 0

	.section .note.GNU-stack
