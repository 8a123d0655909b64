// SPDX-License-Identifier: GPL-2.0
/* Pointers that DWARF says nothing about, and whose type other code shows. */
#include "cases.h"

struct mount {
	long id;
	void *info;
	void *anything;
	unsigned char *buffer;
	unsigned int trailer_at;
};

struct volume {
	int flags;
	short kind;
	long blocks;
};

struct cursor {
	int row;
	short column;
	long stamp;
};

#define VOLUME(mount)	((struct volume *)(mount)->info)
#define TRAILER(mount)	((struct cursor *)((mount)->buffer + (mount)->trailer_at))

void teach(struct mount *mount)
{
	struct volume *volume = mount->info;
	struct cursor *trailer = TRAILER(mount);

	use(NULL);
	volume->blocks++;
	trailer->stamp++;
	use(NULL);
}

/* => volume.kind, ?mount.info */
int payload_from_unit(struct mount *mount)
{
	return VOLUME(mount)->kind;
}

/* => !volume, ?mount.info */
int payload_that_misfits(struct mount *mount)
{
	return ((int *)mount->info)[9];
}

/* => [gcc !-O0] cursor.column */
/* => ?mount.buffer, ?mount.trailer_at */
int trailer_from_unit(struct mount *mount)
{
	return TRAILER(mount)->column;
}

void teach_one_thing(struct mount *mount)
{
	struct volume *volume = mount->anything;

	use(NULL);
	volume->flags++;
}

void teach_another(struct mount *mount)
{
	struct cursor *cursor = mount->anything;

	use(NULL);
	cursor->row--;
}

/* => !volume, !cursor, ?mount.anything */
int unit_disagrees(struct mount *mount)
{
	return ((struct cursor *)mount->anything)->column;
}

struct timer {
	long expires, period, slack, flags;
};

struct watchdog {
	short strikes;
	struct timer timer;
} some_watchdog;

/* => watchdog.strikes */
int only_container(struct timer *timer)
{
	return container_of(timer, struct watchdog, timer)->strikes;
}

struct cell {
	long value;
	char tag;
};

struct machine {
	struct cell *top;
};

/* => cell.tag, ?machine.top */
int below_top(struct machine *machine)
{
	return (machine->top--)[-2].tag;
}

struct sample {
	long time, value;
};

struct last_sample {
	long count;
	struct sample sample;
} some_last_sample;

/* => !last_sample */
long previous_or_container(struct sample *sample)
{
	return sample[-1].value;
}

struct symbol {
	long kind;
	union {
		struct leaf *leaf;
		struct task *task;
	};
};

/* => symbol.task, task.prio, !symbol.leaf */
int arm_by_its_use(struct symbol *symbol)
{
	return symbol->task->prio;
}

/* => /\(leaf\?\)/, !leaf, !task */
long arm_unknown(struct symbol *symbol)
{
	return symbol->task->id;
}

/* => config.hot */
long passed_on_stack(struct config unnamed)
{
	return unnamed.hot;
}

struct guard {
	void *lock;
	long flags;
};

struct queue {
	long lock;
	struct link waiters;
};

static inline always_inline struct link *first_of(struct link *head)
{
	return head->next;
}

/* => [gcc -O2] queue.waiters.next, !guard */
struct link *cast_but_never_read(struct queue *queue)
{
	struct guard *guard = (struct guard *)queue;
	struct link *first = first_of(&queue->waiters);

	use(guard);
	return first;
}

struct short_header {
	unsigned char length, kind;
	char text[];
} *a_short_header;

struct long_header {
	unsigned int length;
	unsigned char kind;
	char text[];
} *a_long_header;

#define HEADER(type, bytes) container_of(bytes, struct type, text)

/* Both headers have a byte right before the text, so that one is not told. */
/* => short_header.length, long_header.length, !*.kind */
long length_in_either_header(const char *text)
{
	return text[-1] ? HEADER(long_header, text)->length : HEADER(short_header, text)->length;
}

/* => !short_header, !long_header */
int looks_back(const char *at)
{
	return at[-2] == '\\';
}

/* => !short_header, !long_header, ?char */
long word_before_the_end(const char *start, long size)
{
	return *(const unsigned int *)(start + size - 5);
}

struct port {
	void *driver, *twin, *buffer;
};

/* Only casts mention these, and so no variable has their types. */
typedef struct {
	long id;
	short lanes;
	char mode;
	int speed;
	void (*reset)(void);
	int errors;
} driver_t;

struct left {
	short a, b, c, d, e;
	char f;
};

struct right {
	short v, w, x, y, z;
	char last;
};

size_t keep_types(driver_t **driver, struct left **left, struct right **right)
{
	return sizeof(**driver) + sizeof(**left) + sizeof(**right);
}

#define DRIVER(port)	((driver_t *)(port)->driver)

void more_of_the_shape(struct port *port)
{
	DRIVER(port)->lanes = 4;
	DRIVER(port)->mode = 1;
	DRIVER(port)->errors = 0;
	DRIVER(port)->reset();
	use(NULL);
}

/* => driver_t.speed, ?port.driver */
int payload_by_shape(struct port *port)
{
	return DRIVER(port)->speed;
}

/* => !left, !right, ?port.twin */
int shape_of_two_structs(struct port *port)
{
	return ((volatile struct left *)port->twin)->a + ((volatile struct left *)port->twin)->c +
	       ((volatile struct left *)port->twin)->e + ((volatile struct left *)port->twin)->f;
}

/* => !driver_t, ?port.buffer */
long shape_too_plain(struct port *port)
{
	return ((long *)port->buffer)[0] + ((int *)port->buffer)[3];
}

struct frame {
	unsigned char *start;
	unsigned int trailer;
};

#define DRIVER_IN(frame)	((driver_t *)((frame)->start + (frame)->trailer))

void more_of_the_trailer(struct frame *frame)
{
	DRIVER_IN(frame)->lanes = 4;
	use(NULL);
	DRIVER_IN(frame)->errors = 0;
	use(NULL);
	DRIVER_IN(frame)->reset();
	use(NULL);
}

/* => driver_t.speed, ?frame.start, ?frame.trailer */
int shape_in_a_buffer(struct frame *frame)
{
	return DRIVER_IN(frame)->speed;
}

struct head {
	void *body;
	long references;
};

void chain_as_free(struct head *head, struct head *free_list)
{
	head->body = free_list;
	free_list->references = 0;
}

/* => head.body, !head.references */
long payload_of_a_free_list(struct head *head)
{
	return ((long *)head->body)[1];
}

struct scalar {
	void *any;
};

void hold_a_branch(struct scalar *scalar, struct branch *branch)
{
	scalar->any = branch;
}

/* => scalar.any, !branch */
double float_is_no_pointer(struct scalar *scalar)
{
	return 2 * ((double *)scalar->any)[1];
}

struct trie {
	long count, prefix;
};

static inline always_inline struct leaf *as_leaf(struct trie *trie)
{
	return (struct leaf *)((unsigned long)trie & ~1UL);
}

/* => [!-O0] leaf.hits, !trie */
void tag_tells_the_type(struct trie *trie)
{
	as_leaf(trie)->hits = 1;
}

struct arena {
	char *base;
	long used;
};

/* => /^struct leaf \+0x8 \(hits\)$/, ?arena.base */
long compressed_pointer(struct arena *arena, unsigned int reference)
{
	struct leaf *leaf = (struct leaf *)(arena->base + reference);

	return leaf->hits;
}

__attribute__((weak)) void start_thread(void *(*routine)(void *), void *argument)
{
}

/* => [!-O0 !aarch64] /^struct config \+0x10 \(hot\?\)$/ */
static void *thread_routine(void *argument)
{
	((struct config *)argument)->hot++;
	return NULL;
}

void start_one(struct config *config)
{
	start_thread(thread_routine, config);
}

struct parcel {
	void *payload;
};

/* => [!-O0] volume.blocks, volume.kind, !(unknown) */
/* => ?parcel.payload */
int payload_from_function(struct parcel *first, struct parcel *second)
{
	struct volume *volume = first->payload;

	use(NULL);
	volume->blocks++;
	use(NULL);
	return ((struct volume *)second->payload)->kind;
}

union either_count {
	long unused_count;
	long count;
};

/* The first store has a name to go by, and the second follows it. */
/* => [gcc -O2] either_count.count, !either_count.unused_count */
void arm_used_before(union either_count *first, union either_count *second, long count)
{
	first->count = count;
	use(NULL);
	second->count = 1;
}
