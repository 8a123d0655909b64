// SPDX-License-Identifier: GPL-2.0
/* Runs micro-operations on terms, and records the accesses that they make. */
#include "typeflow/arch/arch.h"
#include "typeflow/elf/image.h"
#include "graph.h"

/* No pointer is compared with a positive constant below this. */
#define MAX_COUNT 4096

static struct tf_term constant(const struct tf_state *state, s64 value)
{
	return tf_graph__fixed(state->graph, TF_NODE_ZERO, value);
}

static struct tf_term image_address(const struct tf_state *state, u64 address)
{
	return tf_graph__fixed(state->graph, TF_NODE_IMAGE, address);
}

static struct tf_term new_value(struct tf_state *state, enum tf_node_kind kind, u32 nr_inputs,
				const struct tf_term *inputs)
{
	struct tf_node *node = tf_graph__new_node(state->graph, kind, state->instr, nr_inputs);

	for (u32 i = 0; i < nr_inputs; i++)
		node->inputs[i] = inputs[i];
	return (struct tf_term){ node, 0 };
}

void tf_state__init(struct tf_state *state, struct tf_graph *graph, const struct tf_slots *slots)
{
	memset(state, 0, offsetof(struct tf_state, in_slot));
	state->graph = graph;
	state->slots = slots;
	state->regs[TF_REG_NONE] = constant(state, 0);
	state->regs[TF_REG_IMAGE] = image_address(state, 0);
	state->regs[TF_REG_THREAD] =
		image_address(state, tf_image__thread_pointer(graph->code->image));
	state->regs[TF_REG_PERCPU] = tf_graph__fixed(graph, TF_NODE_PERCPU, 0);
	state->regs[TF_REG_TASK] = tf_graph__fixed(graph, TF_NODE_TASK, 0);
}

static struct tf_term dynamic_area(const struct tf_state *state)
{
	return tf_graph__fixed(state->graph, TF_NODE_FRAME,
			       -TF_DYNAMIC_AREA_SIZE * (state->instr + 1));
}

void tf_state__write(struct tf_state *state, u8 reg, struct tf_term term)
{
	if (reg >= TF_REG_IMAGE)
		return;
	if (reg == state->graph->code->arch->stack_pointer && !tf_term__is(term, TF_NODE_FRAME))
		term = dynamic_area(state);
	state->regs[reg] = term;
	state->changed |= 1ULL << reg;
}

static inline struct tf_term read_register(struct tf_state *state, u8 reg)
{
	if (!state->regs[reg].node)
		tf_state__write(state, reg, new_value(state, TF_NODE_OPAQUE, 0, NULL));
	return state->regs[reg];
}

/* Operations on 32 bits start from their operands' low halves. */
static struct tf_term read_operand(struct tf_state *state, u8 reg, u32 size)
{
	struct tf_term term = read_register(state, reg);

	return size < 8 ? tf_graph__narrow(state->graph, term, 4, true, state->instr) : term;
}

static inline struct tf_term add_operand(struct tf_state *state, struct tf_term base,
					 const struct tf_uop *uop, u32 size)
{
	if (uop->index != TF_REG_NONE)
		base = tf_graph__sum(state->graph, base, read_operand(state, uop->index, size),
				     uop->scale, state->instr);
	return tf_term__plus(base, uop->disp);
}

static void count_with(struct tf_state *state, const struct tf_uop *uop)
{
	struct tf_node *operands[] = { state->regs[uop->base].node, state->regs[uop->index].node };

	for (int i = 0; i < 2; i++) {
		if (operands[i] && operands[i]->kind >= TF_NR_FIXED_NODES)
			operands[i]->counted = true;
	}
}

static struct tf_term compute(struct tf_state *state, const struct tf_uop *uop)
{
	static const u8 bitwise[] = {
		[TF_OP_AND] = TF_NODE_AND, [TF_OP_OR] = TF_NODE_OR,
		[TF_OP_XOR] = TF_NODE_XOR, [TF_OP_SHR] = TF_NODE_SHR,
	};
	struct tf_term zero = constant(state, 0), inputs[2];

	inputs[0] = read_operand(state, uop->base, uop->size);
	/* alloca() may work on a copy of the stack pointer. */
	if (uop->op == TF_OP_SET && uop->scale == -1 && tf_term__is(inputs[0], TF_NODE_FRAME) &&
	    tf_term__equal(inputs[0], state->regs[state->graph->code->arch->stack_pointer]) &&
	    read_register(state, uop->index).node->kind > TF_NODE_FRAME)
		return dynamic_area(state);
	if (uop->op == TF_OP_SET)
		return add_operand(state, inputs[0], uop, uop->size);

	if (uop->op == TF_OP_MUL) {
		inputs[1] = read_operand(state, uop->index, uop->size);
		count_with(state, uop);
		for (int i = 0; i < 2; i++) {
			if (tf_term__is(inputs[i], TF_NODE_ZERO))
				return tf_graph__sum(state->graph, zero, inputs[!i],
						     inputs[i].offset, state->instr);
		}
		return new_value(state, TF_NODE_NUMBER, 0, NULL);
	}

	inputs[1] = add_operand(state, zero, uop, uop->size);
	if (uop->op != TF_OP_SELECT)
		return tf_graph__bitwise(state->graph, bitwise[uop->op], inputs[0], inputs[1],
					 state->instr);
	if (tf_term__equal(inputs[0], inputs[1]))
		return inputs[0];
	return new_value(state, TF_NODE_SELECT, 2, inputs);
}

static inline struct tf_access *add_access(struct tf_state *state, const struct tf_uop *uop)
{
	struct tf_graph *graph = state->graph;
	struct tf_term address = add_operand(state, read_register(state, uop->base), uop, 8);
	struct tf_access *access = &graph->accesses[graph->nr_accesses++];

	if (uop->segment != TF_REG_NONE)
		address = tf_graph__sum(graph, address, state->regs[uop->segment], 1, state->instr);

	*access = (struct tf_access){ .address = address, .uop = uop, .instr = state->instr };
	return access;
}

u32 tf_slots__overlapping(const struct tf_slots *slots, s64 offset, u32 size, u32 *first)
{
	u32 low = 0, high = slots->count;

	while (low < high) {
		u32 middle = (low + high) / 2;

		if (slots->slots[middle].offset <= tf_subtract(offset, 8))
			low = middle + 1;
		else
			high = middle;
	}
	*first = low;
	while (high < slots->count && slots->slots[high].offset < tf_add(offset, size))
		high++;
	return high;
}

/* The slot that @access reads or writes whole, or NULL.  A store ends all that it touches. */
static inline struct tf_term *touch_slots(struct tf_state *state, const struct tf_access *access)
{
	const struct tf_uop *uop = access->uop;
	struct tf_term *whole = NULL;
	u32 first, end;

	if (!state->slots->count || !tf_term__is(access->address, TF_NODE_FRAME))
		return NULL;

	end = tf_slots__overlapping(state->slots, access->address.offset, uop->size, &first);
	for (u32 i = first; i < end; i++) {
		if (uop->op == TF_OP_STORE)
			state->in_slot[i] = (struct tf_term){};
		if (state->slots->slots[i].offset == access->address.offset && uop->size == 8)
			whole = &state->in_slot[i];
	}
	return whole;
}

/* Words that the loader fills in are constants. */
static struct tf_term loader_word(const struct tf_state *state, const struct tf_access *load)
{
	const struct tf_code *code = state->graph->code;
	bool is_address;
	u64 word;

	if (!tf_term__is(load->address, TF_NODE_IMAGE) || load->uop->size != 8)
		return (struct tf_term){};
	if (code->arch->thread_points_to_itself &&
	    tf_term__equal(load->address, state->regs[TF_REG_THREAD]))
		return load->address;
	if (tf_image__region(code->image, load->address.offset) != TF_REGION_GOT ||
	    !tf_image__word(code->image, load->address.offset, &word, &is_address))
		return (struct tf_term){};
	return is_address ? image_address(state, word) : constant(state, word);
}

static void load(struct tf_state *state, const struct tf_uop *uop)
{
	struct tf_access *access = add_access(state, uop);
	struct tf_term *slot;

	if (uop->dst == TF_REG_NONE)
		return;

	slot = touch_slots(state, access);
	access->value = slot ? *slot : loader_word(state, access);
	if (!access->value.node) {
		access->value = new_value(state, TF_NODE_LOAD, 1, &access->address);
		access->value.node->link = access - state->graph->accesses;
		access->value.node->narrow = uop->size < 8;
	}
	if (slot)
		*slot = access->value;
	tf_state__write(state, uop->dst, access->value);
}

static void store(struct tf_state *state, const struct tf_uop *uop)
{
	struct tf_access *access = add_access(state, uop);
	struct tf_term *slot;

	if (uop->src != TF_REG_NONE)
		access->value = read_register(state, uop->src);
	slot = touch_slots(state, access);
	if (slot)
		*slot = access->value;
}

static void clobber(struct tf_state *state, u64 mask, bool give_value)
{
	for (; mask; mask &= mask - 1) {
		tf_state__write(state, __builtin_ctzll(mask),
				give_value ? new_value(state, TF_NODE_OPAQUE, 0, NULL) :
					     (struct tf_term){});
	}
}

static void run_uop(struct tf_state *state, const struct tf_uop *uop)
{
	struct tf_term result;

	switch (uop->op) {
	case TF_OP_LOAD:
		load(state, uop);
		break;
	case TF_OP_STORE:
		store(state, uop);
		break;
	case TF_OP_CLOBBER:
		clobber(state, uop->disp, true);
		break;
	case TF_OP_NUMBER:
		count_with(state, uop);
		tf_state__write(state, uop->dst, new_value(state, TF_NODE_NUMBER, 0, NULL));
		break;
	case TF_OP_COMPARE:
		if (uop->index == TF_REG_NONE && uop->disp > 0 && uop->disp < MAX_COUNT)
			count_with(state, uop);
		break;
	default:
		result = compute(state, uop);
		if (uop->size < 8)
			result = tf_graph__narrow(state->graph, result, uop->size,
						  uop->flags & TF_UOP_SIGNED, state->instr);
		tf_state__write(state, uop->dst, result);
	}
}

static enum tf_tls_slot tls_argument(const struct tf_state *state, u8 reg, u64 *address)
{
	if (!tf_term__is(state->regs[reg], TF_NODE_IMAGE))
		return TF_TLS_NONE;
	return tf_image__tls_slot(state->graph->code->image, state->regs[reg].offset, address);
}

/* Stack slots may have been written by the time that one of these returns again. */
static bool returns_twice(const struct tf_code *code, u64 target)
{
	const char *name = tf_code__symbol_at(code, target);

	name += strspn(name, "_");
	return !strcmp(name, "setjmp") || !strcmp(name, "sigsetjmp") ||
	       !strcmp(name, "getcontext") || !strcmp(name, "vfork");
}

static void call(struct tf_state *state, const struct tf_instr *instr)
{
	const struct tf_abi *abi = &state->graph->code->arch->abi;
	struct tf_term target, result;
	bool ends_all;
	u64 address;

	if (instr->via != TF_REG_NONE &&
	    tls_argument(state, abi->results[0], &address) == TF_TLS_DESCRIPTOR) {
		/* Such a call changes no other register. */
		result = constant(state, address - state->regs[TF_REG_THREAD].offset);
		tf_state__write(state, abi->results[0], result);
		return;
	}

	target = instr->via == TF_REG_NONE ? image_address(state, instr->target) :
					     read_register(state, instr->via);
	if (tls_argument(state, abi->args[0], &address) == TF_TLS_INDEX)
		result = image_address(state, address);
	else
		result = new_value(state, TF_NODE_RESULT, 1, &target);
	result.node->reg = abi->results[0];
	if (instr->flow != TF_FLOW_CALL)
		return;

	clobber(state, instr->clobbered, false);
	if (instr->clobbered & (1U << abi->results[0]))
		tf_state__write(state, abi->results[0], result);
	if (instr->clobbered & (1U << abi->results[1])) {
		result = new_value(state, TF_NODE_RESULT, 1, &target);
		result.node->reg = abi->results[1];
		tf_state__write(state, abi->results[1], result);
	}
	ends_all = state->slots->count && returns_twice(state->graph->code, instr->target);
	for (u32 i = 0; i < state->slots->count; i++) {
		if (state->slots->slots[i].exposed || ends_all)
			state->in_slot[i] = (struct tf_term){};
	}
}

static bool is_tail_call(const struct tf_instr *instr)
{
	return (instr->flow == TF_FLOW_JUMP || instr->flow == TF_FLOW_BRANCH) && !instr->stays;
}

void tf_state__transfer(struct tf_state *state, u32 index)
{
	const struct tf_instr *instr = &state->graph->code->instrs[index];

	state->instr = index;
	for (u32 i = 0; i < instr->nr_uops; i++)
		run_uop(state, &instr->uops[i]);
	if (instr->clobbered || is_tail_call(instr))
		call(state, instr);
}
