// SPDX-License-Identifier: GPL-2.0
/*
 * Tests of the image, on files that are built from tests/typeflow/image/ by the
 * compilers and linkers whose habits it has to know.
 */
#include <dwarf.h>
#include <linux/kernel.h>
#include <string.h>

#include "typeflow-image.h"
#include "util/typeflow/arch/arch.h"
#include "util/typeflow/base/arena.h"
#include "util/typeflow/elf/internal.h"

#define APART	" && llvm-objcopy --only-keep-debug t debug && llvm-strip -g t"
#define VMLINUX	" -nostdlib -static $S/tables.S -o t -T $S/kernel.lds"

#define image	recipe_image
#define at	recipe__address

static struct tf_arena arena;

static bool holds(u64 address, u64 wanted, bool wanted_address)
{
	bool is_address;
	u64 value;

	return tf_image__word(image, address, &value, &is_address) && value == wanted &&
	       is_address == wanted_address;
}

/* Return: the address of the first call in @function, or 0. */
static u64 first_call(const char *function, struct tf_insn *insn)
{
	for (u64 address = at(function);; address += insn->length) {
		size_t size;
		const u8 *code = tf_image__bytes(image, address, &size);

		if (!code || tf_image__arch(image)->lift(code, size, address, insn))
			return 0;
		if (insn->flow == TF_FLOW_CALL)
			return address;
	}
}

static bool calls(const char *function, const char *callee)
{
	const struct tf_symbol *symbol;
	struct tf_insn insn;

	if (!first_call(function, &insn))
		return false;

	symbol = tf_image__symbol(image, tf_image__call_target(image, insn.target));
	return symbol && symbol->imported && !strcmp(symbol->name, callee);
}

int image__check_library(void)
{
	CHECK(image && !tf_image__is_kernel(image) && !tf_image__has_absolute_addresses(image));
	CHECK(tf_image__region(image, at("calls_import")) == TF_REGION_CODE);
	CHECK(tf_image__region(image, at("pointers")) == TF_REGION_CONSTANT);
	CHECK(tf_image__region(image, at("own_data")) == TF_REGION_DATA);
	CHECK(tf_image__region(image, at("imported_data") + (1 << 24)) == TF_REGION_IMPORT);
	CHECK(tf_image__symbol(image, at("own_data") + 31)->address == at("own_data"));

	CHECK(tf_image__is_library(image));
	CHECK(tf_image__symbol(image, at("calls_import"))->exported);

	CHECK(holds(at("pointers"), at("own_data") + 8, true));
	CHECK(holds(at("pointers") + 8, at("own_data") + 16, true));
	CHECK(holds(at("pointers") + 16, 0x40, false));
	CHECK(holds(at("pointers") + 24, at("imported_data") + 24, true));
	CHECK(calls("calls_import", "imported_function"));
	CHECK(calls("calls_ifunc", "indirect"));
	return TEST_OK;
}

static int test__loader(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return FOR_FILES(image__check_library,
			 "gcc" LIBRARY_C,
			 "gcc -fcf-protection -Wl,-z,ibtplt,-z,now" LIBRARY_C,
			 "clang -fuse-ld=lld -Wl,--pack-dyn-relocs=relr,-z,retpolineplt" LIBRARY_C);
}

static int check_program(void)
{
	CHECK(image && !tf_image__is_library(image));
	CHECK(!tf_image__symbol(image, at("main"))->exported);
	CHECK(tf_image__role(image, at("main")) == TF_ROLE_NONE);
	CHECK(tf_image__role(image, at("__stack_chk_guard")) == TF_ROLE_CANARY);
	CHECK(tf_image__role(image, tf_image__thread_pointer(image) + 0x28) == TF_ROLE_CANARY);
	CHECK(tf_image__role(image, at("__per_cpu_offset") + 8) == TF_ROLE_PERCPU_OFFSET);
	return TEST_OK;
}

#define PROGRAM(options)							\
	"echo 'long __stack_chk_guard, __per_cpu_offset[2]; int main() {}' | "	\
	"gcc -xc - -o t " options

static int test__program(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return FOR_FILES(check_program, PROGRAM("-fPIE -pie"), PROGRAM("-no-pie"));
}

/* The library as prelink would leave it, with the debug file that it had before. */
static int check_prelinked(void)
{
	CHECK(image__check_library() == TEST_OK && at("calls_import") < 0x100000);
	return TEST_OK;
}

#define LINKED_AT(address) "gcc -Wl,--build-id=none,-Ttext-segment=" address LIBRARY_C

static int test__prelink(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return FOR_FILES(check_prelinked,
			 LINKED_AT("0") " && mv t debug && " LINKED_AT("0x30000000"));
}

/* Whether some GOT entry leads to @address, as @kind or else as an offset from the thread. */
static bool got_leads_to(enum tf_tls_slot kind, u64 address)
{
	for (u64 slot = 0; slot < 1 << 20; slot += 8) {
		u64 found;

		if (tf_image__region(image, slot) != TF_REGION_GOT)
			continue;
		if (kind ? tf_image__tls_slot(image, slot, &found) == kind && found == address :
			   holds(slot, address - tf_image__thread_pointer(image), false))
			return true;
	}
	return false;
}

static int check_tls(enum tf_tls_slot kind)
{
	CHECK(image && tf_image__region(image, at("tls_pair") + 8) == TF_REGION_TLS);
	CHECK(got_leads_to(kind, at("tls_pair")));
	CHECK(got_leads_to(kind, at("imported_tls")));
	CHECK(got_leads_to(kind, at("tls_own")) ||
	      got_leads_to(kind, tf_image__tls_address(image, 0)));
	/* The block is 64-aligned; below the thread pointer if that points to itself. */
	CHECK(tf_image__tls_address(image, 0) - tf_image__thread_pointer(image) ==
	      (tf_image__arch(image)->thread_points_to_itself ?
	       -round_up(max(at("tls_own") + 8, at("tls_pair") + 16) -
			 tf_image__tls_address(image, 0), 64) : 64));
	return TEST_OK;
}

int image__check_tls_offsets(void)
{
	return check_tls(TF_TLS_NONE);
}

static int check_tls_indices(void)
{
	return check_tls(TF_TLS_INDEX);
}

int image__check_tls_descriptors(void)
{
	return check_tls(TF_TLS_DESCRIPTOR);
}

static int test__tls(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return FOR_FILES(image__check_tls_offsets, "gcc -ftls-model=initial-exec" LIBRARY_C) ?:
	       FOR_FILES(check_tls_indices, "gcc -mtls-dialect=gnu" LIBRARY_C) ?:
	       FOR_FILES(image__check_tls_descriptors, "gcc -mtls-dialect=gnu2" LIBRARY_C);
}

static int check_frames(void)
{
	static const struct tf_cfa_rule wanted[] = {
		{ 0, 8, 7 }, { 1, 16, 7 }, { 2, 16, 6 }, { 302, 8, 7 }, { 303, 16, 6 },
		{ 304, 0, TF_REG_NONE }, { 305, 24, 7 }, { 306, 0, TF_REG_NONE },
	};
	const struct tf_cfa_rule *rules;
	u64 start;

	CHECK(image);
	start = at("framed");
	CHECK(tf_image__cfa_rules(image, start, start + 307, &arena, &rules) == ARRAY_SIZE(wanted));
	for (size_t i = 0; i < ARRAY_SIZE(wanted); i++)
		CHECK(rules[i].address == start + wanted[i].address &&
		      rules[i].reg == wanted[i].reg && rules[i].offset == wanted[i].offset);

	CHECK(tf_image__cfa_rules(image, start + 9, start + 20, &arena, &rules) == 1);
	CHECK(rules[0].address == start + 9 && rules[0].reg == 6);

	start = at("vast");
	CHECK(tf_image__cfa_rules(image, start, start + 3, &arena, &rules) == 3);
	CHECK(rules[1].reg == TF_REG_NONE && rules[2].reg == 7 && rules[2].offset == 24);
	tf_arena__exit(&arena);
	return TEST_OK;
}

static int test__frames(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return FOR_FILES(check_frames,
			 "gcc -DSECTION=.eh_frame -shared -nostdlib $S/frames.S -o t" APART,
			 "gcc -DSECTION=.debug_frame -g -gz -shared -nostdlib $S/frames.S -o t"
			 APART,
			 "clang -DSECTION=.eh_frame -c $S/frames.S -o t",
			 "clang -DSECTION=.debug_frame -gdwarf-5 -gdwarf64 -c $S/frames.S -o t");
}

int image__check_landing_pad(void)
{
	const struct tf_symbol *function;
	const struct tf_side_entry *side;
	struct tf_insn insn;

	CHECK(image);
	function = tf_image__symbol_named(image, "cleans_up");
	CHECK(function && tf_image__side_entries(image, function->address,
					  function->address + function->size, &arena, &side));
	CHECK(side->kind == TF_SIDE_LANDING_PAD);
	CHECK(first_call("cleans_up", &insn) - side->address < side->length);
	CHECK(side->target > side->address && tf_image__symbol(image, side->target) == function);
	tf_arena__exit(&arena);
	return TEST_OK;
}

static int test__landing_pads(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return FOR_FILES(image__check_landing_pad, "gcc" LIBRARY_C);
}

static int check_tables(void)
{
	static const struct {
		const char *site;
		u8 kind, length;
		bool has_target;
	} wanted[] = {
		{ "key", TF_SIDE_STATIC_KEY, 2, true },
		{ "faults", TF_SIDE_FIXUP, 3, true },
		{ "warns", TF_SIDE_WARNING, 2, false },
		{ "static_call", TF_SIDE_PATCHED, 5, false },
		{ "other_access", TF_SIDE_PATCHED, 3, false },
		{ "feature", TF_SIDE_STATIC_KEY, 1, true },
		{ "unmasks", TF_SIDE_PATCHED_UNMASK, 6, false },
		{ "halts", TF_SIDE_PATCHED_HALT, 6, false },
	};
	const struct tf_side_entry *sides;

	CHECK(image && tf_image__is_kernel(image));
	CHECK(tf_image__side_entries(image, at("_start"), at("out"), &arena, &sides) ==
	      ARRAY_SIZE(wanted));
	for (size_t i = 0; i < ARRAY_SIZE(wanted); i++)
		TEST_ASSERT_VAL(wanted[i].site,
				sides[i].address == at(wanted[i].site) &&
				sides[i].kind == wanted[i].kind &&
				sides[i].length == wanted[i].length &&
				sides[i].target == (wanted[i].has_target ? at("out") : 0));

	CHECK(tf_image__region(image, at("counter")) == TF_REGION_PERCPU);
	CHECK(tf_image__region(image, at("text")) == TF_REGION_CONSTANT);
	CHECK(holds(at("operations"), at("out"), true) && holds(at("operations") + 16, 8, false));
	tf_arena__exit(&arena);
	return TEST_OK;
}

static int check_vmlinux(void)
{
	CHECK(check_tables() == TEST_OK && at("counter") == 8);
	CHECK(tf_image__region(image, at("__start_ro_after_init")) == TF_REGION_DATA);
	return TEST_OK;
}

static int test__tables(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return FOR_FILES(check_vmlinux, "gcc" VMLINUX, "gcc -DOLD" VMLINUX) ?:
	       FOR_FILES(check_tables, "gcc -c $S/tables.S -o t");
}

/* The address that DWARF gives the function @name. */
static u64 described_at(const char *name)
{
	Dwarf *dwarf = tf_image__dwarf(image);
	Dwarf_Addr address = 0;
	Dwarf_CU *unit;
	Dwarf_Die die;

	if (!dwarf || dwarf_get_units(dwarf, NULL, &unit, NULL, NULL, &die, NULL))
		return 0;

	for (int end = dwarf_child(&die, &die); !end; end = dwarf_siblingof(&die, &die)) {
		if (!strcmp(dwarf_diename(&die) ?: "", name))
			dwarf_lowpc(&die, &address);
	}
	return address;
}

/* The address of the first store in @function, which adds up nothing but constants. */
static u64 stores_to(const char *function)
{
	u64 values[TF_NR_REGS] = { 0 }, address = at(function);
	struct tf_insn insn = { .flow = TF_FLOW_NEXT };

	for (; insn.flow == TF_FLOW_NEXT; address += insn.length) {
		size_t size;
		const u8 *code = tf_image__bytes(image, address, &size);

		tf_image__arch(image)->lift(code, size, address, &insn);
		for (struct tf_uop *uop = insn.uops; uop < insn.uops + insn.nr_uops; uop++) {
			if (uop->op == TF_OP_STORE)
				return values[uop->base] + uop->disp;
			if (uop->op == TF_OP_SET)
				values[uop->dst] = values[uop->base] + uop->disp;
		}
	}
	return 0;
}

int image__check_module(void)
{
	u64 address, offset = 0;

	CHECK(image && tf_image__is_kernel(image));
	CHECK(stores_to("by_name") == at("totals") + 8);
	CHECK(stores_to("by_import") == at("imported_clock") + 8);
	CHECK(calls("calls_import", "imported_function"));
	CHECK(holds(at("pointers") + 8, at("imported_clock") + 8, true));
	CHECK(tf_image__region(image, at("queue")) == TF_REGION_PERCPU);
	CHECK(described_at("by_name") == at("by_name") && described_at("at_boot") == at("at_boot"));

	/* Once loaded, .text.unlikely follows .text at its own alignment. */
	while (tf_image__address_of_offset(image, offset, &address) && address != at("seldom"))
		offset += 64;
	CHECK(offset && address == at("seldom"));
	return TEST_OK;
}

static int test__module(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return FOR_FILES(image__check_module,
			 "gcc -mcmodel=kernel" MODULE_C,
			 "gcc -mcmodel=kernel -gz" MODULE_C
			 " && objcopy --only-keep-debug t debug && strip -g t");
}

static int check_described(void)
{
	CHECK(image && described_at("calls_import") == at("calls_import") && !recipe_warning[0]);
	tf_image__drop_pages(image);
	CHECK(described_at("cleans_up") == at("cleans_up"));
	return TEST_OK;
}

#define DWZ(options) "gcc -g" LIBRARY_C " && cp t u && dwz -m common " options " t u"

static int test__dwarf(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return FOR_FILES(check_described,
			 "gcc -g -gz=zlib-gnu" LIBRARY_C,
#ifdef HAVE_ZSTD_SUPPORT
			 "gcc -g -Wl,--compress-debug-sections=zstd" LIBRARY_C,
#endif
			 DWZ("-M /moved/away/common"), DWZ("--dwarf-5"));
}

static const char *wanted_warning;

static int check_refused(void)
{
	CHECK((!image || !tf_image__dwarf(image)) && strstr(recipe_warning, wanted_warning));
	return TEST_OK;
}

static int test__refusals(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const char * const refusals[][2] = {
		{ "echo text >t", "not a sound ELF file" },
		{ "mkfifo t", "not a sound ELF file" },
		{ "clang --target=riscv64" MODULE_C, "unsupported architecture" },
		{ DWZ("") " && cp u common", "dwz file common is missing or from another build" },
	};
	int result = TEST_OK;

	for (size_t i = 0; i < ARRAY_SIZE(refusals) && result == TEST_OK; i++) {
		wanted_warning = refusals[i][1];
		result = FOR_FILES(check_refused, refusals[i][0]);
	}
	return result;
}

static struct test_case cases[] = {
	TEST_CASE("Relocations, imports and PLT stubs", loader),
	TEST_CASE("Programs, and the roles of addresses", program),
	TEST_CASE("A prelinked library", prelink),
	TEST_CASE("Thread-local data", tls),
	TEST_CASE("Rules for the CFA", frames),
	TEST_CASE("Landing pads", landing_pads),
	TEST_CASE("A kernel's side tables", tables),
	TEST_CASE("Modules", module),
	TEST_CASE("Compressed and shared DWARF", dwarf),
	TEST_CASE("Files that are refused", refusals),
	{ .name = NULL }
};

TYPEFLOW_SUITE("image", cases);
