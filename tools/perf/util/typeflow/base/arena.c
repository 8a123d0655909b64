// SPDX-License-Identifier: GPL-2.0
/* A bump allocator over a list of chunks. */
#include <linux/kernel.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "ui/ui.h"
#include "arena.h"

/* The most.  The sanitizers' build sets it low, so that an array has bounds of its own. */
#ifndef CHUNK_BYTES
#define CHUNK_BYTES		(8 << 20)
#endif

#define FIRST_CHUNK_BYTES	(64 << 10)

struct tf_chunk {
	struct tf_chunk *next;
	size_t size;
	char data[];
};

void tf_out_of_memory(void)
{
	/* A second thread that comes here waits for the end. */
	static pthread_mutex_t once = PTHREAD_MUTEX_INITIALIZER;

	pthread_mutex_lock(&once);
	exit_browser(false);
	fputs("Out of memory while finding data types\n", stderr);
	exit(EXIT_FAILURE);
}

static struct tf_chunk *add_chunk(struct tf_arena *arena, size_t size)
{
	struct tf_chunk *chunk = size < SIZE_MAX / 2 ? malloc(sizeof(*chunk) + size) : NULL;

	if (!chunk)
		tf_out_of_memory();
	chunk->next = arena->chunks;
	chunk->size = size;
	arena->chunks = chunk;
	return chunk;
}

static void take_from(struct tf_arena *arena, struct tf_chunk *chunk, size_t taken)
{
	arena->current = chunk;
	arena->next = chunk->data + taken;
	arena->left = chunk->size - taken;
}

void *tf_arena__take_from_new_chunk(struct tf_arena *arena, size_t size)
{
	size_t last = arena->current ? arena->current->size : FIRST_CHUNK_BYTES / 2;
	struct tf_chunk *chunk;

	/* A large piece gets its own chunk, so that the current one is not wasted. */
	if (size > CHUNK_BYTES / 4)
		return add_chunk(arena, size)->data;

	size = PERF_ALIGN(size, 8);
	chunk = add_chunk(arena, min_t(size_t, 2 * max(last, size), CHUNK_BYTES));
	take_from(arena, chunk, size);
	return chunk->data;
}

void *tf_arena__array(struct tf_arena *arena, size_t count, size_t size)
{
	return memset(tf_arena__take_array(arena, count, size), 0, count * size);
}

char *tf_arena__strdup(struct tf_arena *arena, const char *text)
{
	return tf_arena__dup(arena, text, strlen(text) + 1);
}

void *tf_arena__enlarge(struct tf_arena *arena, void *array, size_t count, size_t size)
{
	void *larger = tf_arena__take_array(arena, count ? count * 2 : TF_FIRST_CAPACITY, size);

	return count ? memcpy(larger, array, count * size) : larger;
}

static void free_all_but(struct tf_arena *arena, struct tf_chunk *kept)
{
	for (struct tf_chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
		next = chunk->next;
		if (chunk != kept)
			free(chunk);
	}
	*arena = (struct tf_arena){ .chunks = kept };
}

/* A fresh chunk would cost a page fault for each page. */
void tf_arena__reset(struct tf_arena *arena)
{
	struct tf_chunk *kept = arena->current;

	free_all_but(arena, kept);
	if (kept) {
		kept->next = NULL;
		take_from(arena, kept, 0);
	}
}

void tf_arena__exit(struct tf_arena *arena)
{
	free_all_but(arena, NULL);
}
