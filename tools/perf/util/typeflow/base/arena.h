/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Memory that is handed out piece by piece and given back all at once.
 *
 * No allocation returns NULL.  An analysis that went on without some of its facts would give
 * wrong answers, so a lack of memory ends perf with an error, as it does inside libdw.
 */
#ifndef __PERF_TYPEFLOW_BASE_ARENA_H
#define __PERF_TYPEFLOW_BASE_ARENA_H

#include <linux/compiler.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct tf_chunk;

/* A zeroed struct is an empty arena. */
struct tf_arena {
	struct tf_chunk *chunks;
	struct tf_chunk *current;	/* of @next */
	char *next;
	size_t left;
};

void __noreturn tf_out_of_memory(void);

/* For what malloc(), strdup() and their like return. */
#define tf_allocated(memory) ((memory) ?: (tf_out_of_memory(), NULL))

void *tf_arena__take_from_new_chunk(struct tf_arena *arena, size_t size);

/* Memory that is aligned to 8 bytes and not initialised. */
static inline void *tf_arena__take(struct tf_arena *arena, size_t size)
{
	void *memory = arena->next;

	if (size >= arena->left)
		return tf_arena__take_from_new_chunk(arena, size);
	size = (size + 7) & ~7UL;
	arena->next += size;
	arena->left -= size;
	return memory;
}

static inline void *tf_arena__take_array(struct tf_arena *arena, size_t count, size_t size)
{
	size_t bytes;

	return tf_arena__take(arena,
			      __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes);
}

/* These two return zeroed memory. */
static inline void *tf_arena__alloc(struct tf_arena *arena, size_t size)
{
	return memset(tf_arena__take(arena, size), 0, size);
}

void *tf_arena__array(struct tf_arena *arena, size_t count, size_t size);

static inline void *tf_arena__dup(struct tf_arena *arena, const void *data, size_t size)
{
	void *memory = tf_arena__take(arena, size);

	return size ? memcpy(memory, data, size) : memory;
}

char *tf_arena__strdup(struct tf_arena *arena, const char *text);

#define TF_FIRST_CAPACITY 8

void *tf_arena__enlarge(struct tf_arena *arena, void *array, size_t count, size_t size);

/*
 * Returns @array if it has room for one more element after its @count, else a
 * larger copy.  That element is zeroed.  The capacity follows from
 * @count, so the array must have started empty and grown only this way.
 */
static inline void *tf_arena__grow(struct tf_arena *arena, void *array, size_t count, size_t size)
{
	if (!count || (count >= TF_FIRST_CAPACITY && !(count & (count - 1))))
		array = tf_arena__enlarge(arena, array, count, size);
	memset((char *)array + count * size, 0, size);
	return array;
}

/* Appends a zeroed element to @array and gives its address. */
#define tf_arena__append(arena, array, count) ({				\
	(array) = tf_arena__grow(arena, array, count, sizeof(*(array)));	\
	(array) + (count)++;							\
})

/* Appends a copy of a value, which must not depend on @array or @count. */
#define tf_arena__push(arena, array, count, ...)				\
	(*tf_arena__append(arena, array, count) = (__VA_ARGS__))

/* Frees everything, but keeps a chunk for the next use. */
void tf_arena__reset(struct tf_arena *arena);
void tf_arena__exit(struct tf_arena *arena);

#endif /* __PERF_TYPEFLOW_BASE_ARENA_H */
