# SPDX-License-Identifier: GPL-2.0
#
# Lays typeflow over Linux's perf and builds it.  Documentation/building.md
# describes the targets and the variables.

VERSION := 1.0

BASE ?= 7.3
JOBS ?= $(shell nproc)
FUZZ_SECONDS ?= 900

BUILD := build/$(BASE)
TREE := $(BUILD)/linux
OUT := $(CURDIR)/$(BUILD)/out
PERF := $(BUILD)/perf
SOURCE = "$$(cat $(BUILD)/source)"

# What has no bearing on data types, and needs large packages or a long build.
PERF_FLAGS := NO_LIBPYTHON=1 NO_LIBPERL=1 NO_LIBBPF=1 BUILD_BPF_SKEL=0 NO_JEVENTS=1 \
	      NO_LIBLLVM=1 NO_JVMTI=1 NO_SHELLCHECK=1 NO_RUST=1

# With relative paths, checkouts in different folders share ccache's objects.
ifeq ($(origin CC),default)
  CC := gcc
endif
CCACHE := $(shell command -v ccache)
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_NOHASHDIR := 1
export CCACHE_IGNOREOPTIONS := -Wp,-MT,*

export KERNEL_SRC JOBS SUBJECT BODY ONLY
export PYTHONDONTWRITEBYTECODE := 1
MAKEFLAGS += --no-print-directory

PERF_MAKE = $(MAKE) -C $(TREE)/tools/perf -f Makefile.perf -j$(JOBS) O=$(OUT) \
	    CC="$(strip $(CCACHE) $(CC))" $(PERF_FLAGS)

.PHONY: all source tree refresh test fuzz lint clean FORCE
.DELETE_ON_ERROR:

all: $(PERF)
ifeq ($(BASE),7.3)
	@ln -sfn $(BASE)/perf build/perf
endif

source:
	@source=$$(scripts/get-base $(BASE)) && mkdir -p $(OUT) && echo "$$source" >$(BUILD)/source

tree: source
	@scripts/tree.py lay $(BASE) $(SOURCE) $(BUILD) $(if $(PARTLY),--partly)

refresh: source
	@scripts/tree.py refresh $(BASE) $(SOURCE) $(BUILD) --patch "$(PATCH)" \
		--subject "$$SUBJECT" --body "$$BODY" --files $(FILES)

# perf's own make takes seconds to find nothing to do, so it runs only when
# one of these two files has changed.
$(BUILD)/fingerprint: tree ;

$(BUILD)/flags: export FLAGS := $(CC) $(PERF_FLAGS) \
	$(filter-out $(addsuffix =%,BASE JOBS ONLY FILES V KERNEL_SRC SANITIZE),$(MAKEOVERRIDES))
$(BUILD)/flags: source
	@[ "$$FLAGS" = "$$(cat $@ 2>/dev/null)" ] || echo "$$FLAGS" >$@

$(PERF): $(BUILD)/fingerprint $(BUILD)/flags
	@$(PERF_MAKE) $(OUT)/perf
	@cp $(OUT)/perf $@.new && mv $@.new $@

STANDALONE_MAKE = $(MAKE) -C $(TREE)/tools/perf -f $(CURDIR)/scripts/standalone/Makefile \
		  -j$(JOBS) CC="$(strip $(CCACHE) clang)"

test: all
ifneq ($(SANITIZE),0)
	@$(STANDALONE_MAKE) O=$(CURDIR)/$(BUILD)/sanitized suites
endif
	@scripts/run-tests.py $(BUILD) $(if $(filter 0,$(SANITIZE)),,--sanitized $(BUILD)/sanitized/suites)

fuzz: tree
	@$(STANDALONE_MAKE) O=$(CURDIR)/$(BUILD)/fuzz INSTRUMENT=-fsanitize=fuzzer-no-link fuzzers
	@scripts/fuzz $(BUILD)/fuzz $(FUZZ_SECONDS)

lint: source
	@scripts/lint $(SOURCE) $(FILES)

clean:
	@for build in $(patsubst %/laid,%,$(wildcard build/*/laid)); do \
		scripts/tree.py check-saved - - $$build || exit; done
	rm -rf build
