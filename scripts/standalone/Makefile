# SPDX-License-Identifier: GPL-2.0
#
# Links the engine without perf, under ASan and UBSan: with its suites, or with
# the fuzzers.  The suite that starts threads is linked again under ThreadSanitizer,
# in $(O)/threads.
#
# It runs in the build tree's tools/perf, with a relative O=, since ccache
# writes relative names in the dependency files.

HERE := $(dir $(lastword $(MAKEFILE_LIST)))

ENGINE := $(shell find util/typeflow -name '*.c')
HELPERS := util/hashmap.c util/mutex.c util/strbuf.c ../arch/x86/lib/insn.c ../arch/x86/lib/inat.c \
	   $(addprefix ../lib/,bitmap.c ctype.c find_bit.c hweight.c list_sort.c rbtree.c \
			       str_error_r.c string.c vsprintf.c zalloc.c)
SUITES := $(filter-out tests/typeflow-perf-%,$(wildcard tests/typeflow-*.c))
FUZZERS := $(patsubst tests/typeflow/fuzz/%.c,$(O)/fuzz-%,$(wildcard tests/typeflow/fuzz/*.c))

objects = $(patsubst %.c,$(O)/%.o,$(subst ../,,$(1)))

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
override CFLAGS := -std=gnu11 -O1 -g -fno-omit-frame-pointer -fno-strict-aliasing \
	-funsigned-char -MMD -MP -D_GNU_SOURCE $(SANITIZERS) $(INSTRUMENT) \
	$(patsubst %,-DHAVE_%_SUPPORT,DWARF LIBBPF LIBDEFLATE LIBDW LIBELF LZMA ZLIB ZSTD) \
	$(addprefix -I,util/include arch/x86/include ../include ../arch/x86/include/uapi \
		       ../include/uapi ../arch/x86/include util . ../lib ../lib/perf/include $(O))
WARNINGS := -Wall -Wextra -Wshadow -Werror
# libbpf is the one that was built for perf, without the sanitizers.
LIBS := ../../../out/libbpf/libbpf.a -ldw -lelf -ldeflate -lzstd -llzma -lz -lm -ldl

.PHONY: suites runner fuzzers FORCE
.DELETE_ON_ERROR:
.SECONDARY:

suites: runner
	@$(MAKE) -f $(HERE)Makefile runner O=$(O)/threads SANITIZERS=-fsanitize=thread \
		SUITES="$(addprefix tests/typeflow-,batch.c recipe.c suite.c)"
runner: $(O)/suites
	@:
fuzzers: $(FUZZERS)
	@:

define compile
	@echo "  CC      $(notdir $(O)) $<"
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(UNTRACED) $(WARNINGS) -c -o $@ $<
endef

$(O)/%.o: %.c
	$(compile)
$(O)/%.o: ../%.c
	$(compile)
$(O)/%.o: $(HERE)%.c
	$(compile)

$(call objects,$(HELPERS)): WARNINGS := -w -fno-sanitize=undefined
# Tracing comparisons finds the magic numbers of file formats.  Elsewhere it only costs time.
READERS := $(filter $(addprefix util/typeflow/,base/elf% elf/% btf/% dwarf/expr%),$(ENGINE))
$(call objects,$(filter-out $(READERS),$(ENGINE)) $(HELPERS)): UNTRACED := \
	$(if $(INSTRUMENT),-fno-sanitize-coverage=trace-cmp)
# Small chunks give most arrays bounds of their own, and are quicker to poison.
$(O)/util/typeflow/base/arena.o: WARNINGS += -DCHUNK_BYTES=1024UL
$(O)/lib/str_error_r.o: WARNINGS += -U_GNU_SOURCE
$(O)/arch/x86/lib/inat.o: $(O)/inat-tables.c
$(O)/inat-tables.c: ../arch/x86/tools/gen-insn-attr-x86.awk ../arch/x86/lib/x86-opcode-map.txt
	@mkdir -p $(@D)
	@awk -f $^ >$@

# Changes when a source comes or goes, so that nothing stale stays linked in.
$(O)/sources: FORCE
	@mkdir -p $(@D)
	@[ "$(ENGINE) $(SUITES)" = "$$(cat $@ 2>/dev/null)" ] || echo "$(ENGINE) $(SUITES)" >$@

$(O)/libtypeflow.a: $(call objects,$(ENGINE) $(HELPERS) debug.c) $(O)/sources
	@rm -f $@
	@$(AR) rcT $@ $(filter %.o,$^)

$(O)/suites: $(call objects,suites.c $(SUITES)) $(O)/libtypeflow.a
	@$(CC) $(SANITIZERS) -o $@ $^ $(LIBS)

$(O)/fuzz-%: $(O)/tests/typeflow/fuzz/%.o $(O)/libtypeflow.a
	@$(CC) $(SANITIZERS) -fsanitize=fuzzer -o $@ $^ $(LIBS)

-include $(shell find $(O) -name '*.d' 2>/dev/null)
