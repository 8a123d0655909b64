/* SPDX-License-Identifier: GPL-2.0 */
/* The DWARF reader's operations, which reader.c puts in its two tables. */
#ifndef __PERF_TYPEFLOW_DWARF_OPS_H
#define __PERF_TYPEFLOW_DWARF_OPS_H

#include "typeflow/types/debuginfo.h"

/* See struct tf_debuginfo_ops. */
enum tf_coverage tf_dwarf__find_function(struct tf_debuginfo *info, u64 address, u64 *entry);
enum tf_coverage tf_dwarf__read_function(struct tf_debuginfo *info, u64 address,
					 struct tf_arena *arena, struct tf_function *function);
const struct tf_signature *tf_dwarf__callee(struct tf_debuginfo *info,
					    const struct tf_function *caller, u64 target);
const struct tf_global *tf_dwarf__global(struct tf_debuginfo *info, const struct tf_function *user,
					 u64 address);
const struct tf_type *tf_dwarf__struct_named(struct tf_debuginfo *info,
					     const struct tf_function *user, const char *name);
size_t tf_dwarf__structs(struct tf_debuginfo *info, const struct tf_function *function,
			 u64 min_size, struct tf_arena *arena, const struct tf_type ***types);
size_t tf_dwarf__containers(struct tf_debuginfo *info, const struct tf_function *function,
			    const struct tf_type *inner, bool first,
			    struct tf_arena *arena, const struct tf_type ***types);
size_t tf_dwarf__siblings(struct tf_debuginfo *info, const struct tf_function *function,
			  struct tf_arena *arena, const u64 **entries);
const struct tf_type *tf_dwarf__import_type(struct tf_debuginfo *info, const struct tf_type *type);
void tf_dwarf__import_aliases(struct tf_debuginfo *info, const struct tf_debuginfo *from);
void tf_dwarf__read_source(const struct tf_function *function, struct tf_arena *arena,
			   struct tf_function *source);
void tf_dwarf__load_variable(struct tf_variable *variable);
u64 tf_dwarf__variable_size(const struct tf_variable *variable);
const struct tf_type *tf_dwarf__inlined_result(const struct tf_scope *scope);

/* See struct tf_type_ops. */
const char *tf_dwarf__type_name(const struct tf_type *type);
struct tf_member *tf_dwarf__members(const struct tf_type *type, u32 *count);
const struct tf_type *tf_dwarf__member_type(const struct tf_member *member);
const struct tf_type *tf_dwarf__result(const struct tf_type *function);
u64 tf_dwarf__member_alignment(const struct tf_member *member);
void tf_dwarf__spelling(const struct tf_member *member, const char **before, const char **after);
void tf_dwarf__source(const struct tf_type *type, const struct tf_member *member,
		      struct tf_source_place *place);
bool tf_dwarf__defines_type(const struct tf_type *owner, const struct tf_member *member);
bool tf_dwarf__has_alias(const struct tf_type *type, const char *name);
const struct tf_type *tf_dwarf__parameter(const struct tf_type *type);
const struct tf_type *tf_dwarf__vtable(const struct tf_type *type);
const struct tf_type *tf_dwarf__virtual_base(const struct tf_type *type, s64 offset);
bool tf_dwarf__passed_by_address(const struct tf_type *type);

#endif /* __PERF_TYPEFLOW_DWARF_OPS_H */
