/* SPDX-License-Identifier: GPL-2.0 */
/* What debug info says about functions and variables, whatever its format. */
#ifndef __PERF_TYPEFLOW_TYPES_DEBUGINFO_H
#define __PERF_TYPEFLOW_TYPES_DEBUGINFO_H

#include "typeflow/api/types.h"
#include "typeflow/arch/uop.h"

struct tf_debuginfo;
struct tf_image;

/* Where a reader finds the rest of a scope or a variable.  Only it knows what the parts mean. */
struct tf_handle {
	struct tf_debuginfo *info;
	void *context;
	const void *entry;
};

struct tf_range {
	u64 start;
	u64 end;
};

/* A function's body, a block in it, or an inlined call. */
struct tf_scope {
	const struct tf_range *ranges;	/* its code, sorted; there may be none, or empty ones */
	u32 nr_ranges;			/* how many */
	/* The index of the scope around it; scope 0 is the function and its own parent. */
	u32 parent;
	u64 entry;			/* where an inlined call starts, or 0 */
	struct tf_handle handle;	/* private */
};

/* A local variable or a parameter.  Most never matter, so the rest is private until asked for. */
struct tf_variable {
	u32 scope;
	bool reserved;		/* it is global, and its register holds nothing else */
	bool parameter;
	bool located;

	bool loaded;
	struct tf_handle handle;
	const char *name;
	const struct tf_type *type;
};

enum tf_root {
	TF_ROOT_REGISTER,	/* the value of @reg */
	TF_ROOT_ENTRY,		/* the value that @reg had when the function was entered */
	TF_ROOT_CFA,
	TF_ROOT_IMAGE,		/* zero, so that @offset is an address in the image */
};

/*
 * Where a variable, or one piece of it, is for a while.
 *
 * X is root + @index * @scale + @offset; with @deref, it is the word at that address, plus
 * @addend.  The frame base is already resolved.  Expressions of any other form are left out.
 */
struct tf_location {
	/* The first address; it equals @end if the location holds only at one point. */
	u64 start;
	u64 end;		/* the address after the last */
	s64 offset;		/* see below */
	s32 addend;		/* see below */
	u32 variable;		/* an index into the function's variables */
	u32 piece_offset;	/* where this piece starts in the variable, in bytes */
	u32 piece_size;		/* in bytes, or 0 for the whole variable */
	s32 scale;		/* see below */
	u8 root;		/* an enum tf_root */
	u8 reg;			/* for TF_ROOT_REGISTER and TF_ROOT_ENTRY: a general register */
	u8 index;		/* a general register, or TF_REG_NONE */
	bool deref;		/* see below */
	bool is_value;		/* X is the piece's value; otherwise X is its address */
	/*
	 * There is one location and no range.  It holds throughout the variable's scope, and
	 * @start and @end are the lowest and highest address of that.
	 */
	bool whole_scope;
};

/* On entry, @reg holds the word at @piece_offset of a parameter of @type. */
struct tf_argument {
	const struct tf_type *type;
	u32 piece_offset;
	u8 reg;
};

/* How a function is called. */
struct tf_signature {
	const char *name;		/* its name */
	const struct tf_type *type;	/* a TF_KIND_FUNCTION, or NULL if it is not known */
	/* What its parameters' locations at its entry show, if it is not @intact. */
	const struct tf_argument *arguments;
	u32 nr_arguments;		/* how many */
	u32 this_offset;		/* for a C++ thunk, how far into its object "this" points */
	/*
	 * It surely takes its declared parameters as the C ABI says: no clone, nothing that LTO or
	 * clang may have rewritten, and C or C++.
	 */
	bool intact;
	bool noreturn;			/* it never returns */
};

/* What is known of a function. */
struct tf_function {
	u64 entry;			/* its entry point, which identifies it */
	struct tf_signature signature;	/* how it is called */
	/* Parents before children; @scopes[0].ranges is all its code, cold parts included. */
	const struct tf_scope *scopes;
	/* Those of one scope are adjacent, in the order of declaration. */
	const struct tf_variable *variables;
	const struct tf_location *locations;	/* sorted by start */
	u32 nr_scopes;			/* how many */
	u32 nr_variables;		/* how many */
	u32 nr_locations;		/* how many */
	/*
	 * The compiler or the linker has made it one with another function, whose types may be the
	 * ones that ran.
	 */
	bool folded;
	struct tf_debuginfo *info;	/* its reader */
	/* The reader's own record of it, which is all that its @siblings looks at. */
	void *routine;
};

/* A variable with an address, or a piece of one that the compiler split. */
struct tf_global {
	const char *name;
	const struct tf_type *type;
	u64 address;
	u64 size;		/* the symbol's, if that is larger than the type's */
	u64 piece_offset;	/* of @address in the variable */
};

#define TF_MAX_CONTAINERS 32

/* What there is to know about the code at an address. */
enum tf_coverage {
	TF_CODE_DESCRIBED,
	TF_CODE_ASSEMBLY,
	TF_CODE_UNDESCRIBED,	/* no unit covers it, or one with line tables only */
	TF_CODE_REFUSED,	/* damaged, or over a budget */
};

/**
 * struct tf_debuginfo_ops - what a reader offers.  Its results last as long as it does.
 * @open: makes another reader of this kind, for a clone of the image
 * @delete: frees the reader
 * @find_function: finds the entry of the function whose code holds an address, cheaply
 * @read_function: reads that function, into arrays from the arena.  It gets only
 *	the variables that have locations, and ranges only for the body and for the
 *	scopes that a location spans.
 * @callee: the signature of the function at an address, which may be an import
 *	that the caller's unit only declares; or NULL
 * @global: the variable that holds an address, or NULL: static, thread-local or
 *	per-CPU, of any unit, or an import or a copy of one that the user's unit declares
 * @struct_named: the struct or class with this qualified name, preferably of the
 *	user's unit; or NULL
 * @containers: the aggregates that the function's unit defines and that hold a type
 *	by value, up to four levels down, nearest first; only some, if there are more than
 *	TF_MAX_CONTAINERS.  With @first, those that do not start with it may be left out.
 *	For a byte, those that end in a flexible array of bytes
 * @structs: the named structs, of at least some size, that the function may know
 * @siblings: the entries of all functions in the function's unit
 * @import_type: this reader's equal of a type that a clone's reader loaded, or NULL
 * @import_aliases: lets tf_type__has_alias() look also at what a clone's reader has read
 * @read_source: see tf_function__read_source()
 * @load_variable: fills in the name and the type of one that is not @loaded
 * @variable_size: see tf_variable__size()
 * @inlined_result: see tf_scope__result()
 *
 * Those from @import_aliases on may be NULL.  What is asked of a type goes to struct tf_type_ops.
 */
struct tf_debuginfo_ops {
	struct tf_debuginfo *(*open)(struct tf_image *image, struct tf_log *log);
	void (*delete)(struct tf_debuginfo *info);
	enum tf_coverage (*find_function)(struct tf_debuginfo *info, u64 address, u64 *entry);
	enum tf_coverage (*read_function)(struct tf_debuginfo *info, u64 address,
					  struct tf_arena *arena, struct tf_function *function);
	const struct tf_signature *(*callee)(struct tf_debuginfo *info,
					     const struct tf_function *caller, u64 target);
	const struct tf_global *(*global)(struct tf_debuginfo *info, const struct tf_function *user,
					  u64 address);
	const struct tf_type *(*struct_named)(struct tf_debuginfo *info,
					      const struct tf_function *user, const char *name);
	size_t (*containers)(struct tf_debuginfo *info, const struct tf_function *function,
			     const struct tf_type *inner, bool first,
			     struct tf_arena *arena, const struct tf_type ***types);
	size_t (*structs)(struct tf_debuginfo *info, const struct tf_function *function,
			  u64 min_size, struct tf_arena *arena, const struct tf_type ***types);
	size_t (*siblings)(struct tf_debuginfo *info, const struct tf_function *function,
			   struct tf_arena *arena, const u64 **entries);
	const struct tf_type *(*import_type)(struct tf_debuginfo *info, const struct tf_type *type);
	void (*import_aliases)(struct tf_debuginfo *info, const struct tf_debuginfo *from);
	void (*read_source)(const struct tf_function *function, struct tf_arena *arena,
			    struct tf_function *source);
	void (*load_variable)(struct tf_variable *variable);
	u64 (*variable_size)(const struct tf_variable *variable);
	const struct tf_type *(*inlined_result)(const struct tf_scope *scope);
};

/* The start of every reader's own state. */
struct tf_debuginfo {
	const struct tf_debuginfo_ops *ops;
	const struct tf_types *types;
	bool untyped_globals;	/* most come without a type, which their uses must tell */
	bool has_all_types;	/* every function sees all types of the file */
};

/* Gives @source all of @function's variables and ranges, but no locations; or else nothing. */
static inline void tf_function__read_source(const struct tf_function *function,
					    struct tf_arena *arena, struct tf_function *source)
{
	*source = (struct tf_function){};
	if (function->info->ops->read_source)
		function->info->ops->read_source(function, arena, source);
}

/* The variables are the function's own, in its arena: const only keeps others from writing. */
static inline const struct tf_variable *tf_variable__load(const struct tf_variable *variable)
{
	if (!variable->loaded)
		variable->handle.info->ops->load_variable((struct tf_variable *)variable);
	return variable;
}

static inline const char *tf_variable__name(const struct tf_variable *variable)
{
	return tf_variable__load(variable)->name;
}

static inline const struct tf_type *tf_variable__type(const struct tf_variable *variable)
{
	return tf_variable__load(variable)->type;
}

/* The size of its type, or 0.  That of a pointer is known without what it points to. */
static inline u64 tf_variable__size(const struct tf_variable *variable)
{
	const struct tf_debuginfo *info = variable->handle.info;

	if (info && info->ops->variable_size)
		return info->ops->variable_size(variable);
	return tf_variable__type(variable) ? variable->type->size : 0;
}

/* The type that the function which is inlined there returns, or NULL. */
static inline const struct tf_type *tf_scope__result(const struct tf_scope *scope)
{
	const struct tf_debuginfo *info = scope->handle.info;

	return info && info->ops->inlined_result ? info->ops->inlined_result(scope) : NULL;
}

#endif /* __PERF_TYPEFLOW_TYPES_DEBUGINFO_H */
