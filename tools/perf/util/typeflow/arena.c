// SPDX-License-Identifier: GPL-2.0
/* A bump allocator over a list of chunks. */
#include <linux/kernel.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "arena.h"

/* The sanitizers' build sets it low, so that an array has a chunk and bounds of its own. */
#ifndef CHUNK_BYTES
#define CHUNK_BYTES	(256UL << 10)
#endif

/* Chunks that are kept for reuse: fresh ones would cost a page fault for each page. */
#define MAX_SPARE	32

struct tf_chunk {
	struct tf_chunk *next;
	size_t size;
	char data[];
};

static char *add_chunk(struct tf_arena *arena, size_t size)
{
	struct tf_chunk *chunk = size == CHUNK_BYTES ? arena->spare : NULL;

	if (chunk)
		arena->spare = chunk->next;
	else if (size < SIZE_MAX / 2)
		chunk = malloc(sizeof(*chunk) + size);
	if (!chunk) {
		arena->exhausted = true;
		return NULL;
	}
	chunk->next = arena->chunks;
	chunk->size = size;
	arena->chunks = chunk;
	return chunk->data;
}

void *tf_arena__take_from_new_chunk(struct tf_arena *arena, size_t size)
{
	char *memory;

	/* A large piece gets its own chunk, so that the current one is not wasted. */
	if (size > CHUNK_BYTES / 4)
		return add_chunk(arena, size);

	memory = add_chunk(arena, CHUNK_BYTES);
	if (memory) {
		arena->next = memory + PERF_ALIGN(size, 8);
		arena->left = CHUNK_BYTES - PERF_ALIGN(size, 8);
	}
	return memory;
}

void *tf_arena__array(struct tf_arena *arena, size_t count, size_t size)
{
	void *memory = tf_arena__take_array(arena, count, size);

	return memory ? memset(memory, 0, count * size) : NULL;
}

char *tf_arena__strdup(struct tf_arena *arena, const char *text)
{
	return tf_arena__dup(arena, text, strlen(text) + 1);
}

void *tf_arena__enlarge(struct tf_arena *arena, void *array, size_t count, size_t size)
{
	void *larger = tf_arena__take_array(arena, count ? count * 2 : TF_FIRST_CAPACITY, size);

	return larger && count ? memcpy(larger, array, count * size) : larger;
}

/* Moves chunks of the usual size to @kept while there is @room, and frees the rest. */
static void release(struct tf_chunk *chunk, struct tf_chunk **kept, int *room)
{
	for (struct tf_chunk *next; chunk; chunk = next) {
		next = chunk->next;
		if (chunk->size == CHUNK_BYTES && *room > 0) {
			chunk->next = *kept;
			*kept = chunk;
			--*room;
		} else {
			free(chunk);
		}
	}
}

static void empty(struct tf_arena *arena, int room)
{
	struct tf_chunk *kept = NULL;

	release(arena->spare, &kept, &room);
	release(arena->chunks, &kept, &room);
	*arena = (struct tf_arena){ .spare = kept };
}

void tf_arena__reset(struct tf_arena *arena)
{
	empty(arena, MAX_SPARE);
}

void tf_arena__exit(struct tf_arena *arena)
{
	empty(arena, 0);
}
