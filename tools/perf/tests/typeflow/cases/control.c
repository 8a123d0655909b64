// SPDX-License-Identifier: GPL-2.0
/* Types must follow every edge, and no edge that is not there. */
#include "cases.h"

struct frame {
	long pc, acc, scratch, depth;
};

struct heap {
	long used, limit;
};

struct vm {
	long steps;
	struct frame *frame;
	struct heap *heap;
};

/* => frame.acc, frame.scratch, frame.depth, frame.pc, heap.used, heap.limit, !(unknown) */
/* => [!retpoline !thunk !-O0] (jump table) */
/* => [-O0 !gcc>=16] (jump table) */
/* => ?vm.heap, ?vm.frame */
long jump_table(struct vm *vm, int op)
{
	switch (op) {
	case 0:
		return vm->frame->acc;
	case 1:
		vm->heap->limit += 3;
		return 1;
	case 2:
		return vm->frame->scratch * 3;
	case 3:
		vm->frame->depth ^= 5;
		return 2;
	case 4:
		return vm->heap->used - 7;
	case 5:
		return vm->frame->pc << 2;
	}
	return 0;
}

/* With retpolines, clang makes one instruction of the two increments. */
/* => [!retpoline] frame.acc, heap.used */
/* => frame.depth */
/* => [!-O0] !/^long/ */
/* => ?vm.heap, ?vm.frame, ?/char /, ?/void\* / */
long computed_goto(struct vm *vm, const unsigned char *code)
{
	static const void * const labels[] = { &&add, &&grow, &&stop };

	goto *labels[*code++];
add:
	vm->frame->acc++;
	goto *labels[*code++];
grow:
	vm->heap->used++;
	goto *labels[*code++];
stop:
	return vm->frame->depth;
}

/* => frame.depth, vm.steps, !(unknown), ?vm.frame */
long cold_part(struct vm *vm, int op)
{
	if (op >= 0) {
		rare();
		return vm->frame->depth + vm->steps;
	}
	return 0;
}

/* => frame.depth, !(unknown), ?vm.frame */
long after_noreturn(struct vm *vm, int op)
{
	if (__builtin_expect(op, 1))
		give_up();
	return vm->frame->depth;
}

/* The clone is handed vm->heap, where the ABI would have vm. */
/* => !vm.steps, !vm.frame, ?heap.limit, ?leaf.key, ?vm.heap */
static noinline long scalar_clone(struct vm *vm)
{
	return vm->heap->limit + find_leaf(0)->key;
}

/* The clone lacks its first parameter. */
/* => frame.acc, !heap.limit, ?heap.used */
static noinline long constant_clone(struct heap *heap, struct frame *frame)
{
	use(frame);
	return heap ? heap->used : frame->acc;
}

long call_clones(struct vm *a, struct vm *b)
{
	return scalar_clone(a) + scalar_clone(b) + constant_clone(NULL, a->frame) +
	       constant_clone(NULL, b->frame);
}

/* gcc inlines the test into callers, and leaves the rest as a part. */
/* => frame.pc, frame.depth, heap.used, !(unknown) */
/* => ?leaf.key, ?leaf.hits, ?vm.steps, ?vm.heap, ?vm.frame */
long partly_inlined(struct vm *vm)
{
	if (__builtin_expect(!vm->steps, 1))
		return 0;

	use(vm);
	vm->frame->pc = find_leaf(vm->steps)->key;
	use(vm);
	vm->frame->depth = find_leaf(vm->steps)->hits;
	use(vm);
	return vm->heap->used;
}

long call_part(struct vm *a, struct vm *b)
{
	return partly_inlined(a) + partly_inlined(b);
}
