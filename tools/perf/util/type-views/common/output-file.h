/* SPDX-License-Identifier: GPL-2.0 */
/* A file that gets all of its new contents, or keeps the old. */
#ifndef __PERF_TYPE_VIEWS_COMMON_OUTPUT_FILE_H
#define __PERF_TYPE_VIEWS_COMMON_OUTPUT_FILE_H

#include <stdbool.h>
#include <stdio.h>

/* Return: 0, or a negative error.  Errors of @out are left to the caller. */
typedef int (*output_writer_t)(FILE *out, void *context);

/* Whether @path is "-", or another name for standard output. */
bool output_file__is_stdout(const char *path);

/* Whether both paths lead to one file, or would. */
bool output_file__is_same(const char *path, const char *other);

/* Whether @path is a perf.data, or a part of one that is a folder. */
bool output_file__is_recording(const char *path);

/* Finds out early, and without changing it, whether @path can be written. */
int output_file__check(const char *path);

/* These give 0 or a negative error, and print nothing.  The second closes @fd. */
int output_file__write(const char *path, output_writer_t writer, void *context);
int output_file__write_fd(int fd, output_writer_t writer, void *context);

#endif /* __PERF_TYPE_VIEWS_COMMON_OUTPUT_FILE_H */
