# SPDX-License-Identifier: GPL-2.0
#
# Lays typeflow over Linux's perf and builds it.  Documentation/building.md
# describes the targets and the variables.

VERSION := 1.0

# Newest first.  Without BASE=, the first whose source can be had is used.
BASES := 7.3 6.12
ifndef BASE
  BASE := $(firstword $(BASES))
  ifneq ($(MAKECMDGOALS),clean)
    BASE := $(shell KERNEL_SRC='$(KERNEL_SRC)' PACKAGES=$(PACKAGES) scripts/default-base $(BASES))
  endif
  ifeq ($(BASE),)
    $(error the source of no base can be had)
  endif
  DEFAULT_BASE := $(BASE)
endif
DEFAULT_BASE ?= $(firstword $(BASES))

JOBS ?= $(shell nproc)
FUZZ_SECONDS ?= 900
prefix ?= /usr/local

BUILD := build/$(BASE)
TREE := $(BUILD)/linux
OUT := $(CURDIR)/$(BUILD)/out
PERF := $(BUILD)/perf
SOURCE = "$$(cat $(BUILD)/source)"

# What has no bearing on data types, and needs large packages or a long build.
PERF_FLAGS := NO_LIBPYTHON=1 NO_LIBPERL=1 BUILD_BPF_SKEL=0 NO_JEVENTS=1 \
	      NO_LIBLLVM=1 NO_JVMTI=1 NO_SHELLCHECK=1 NO_RUST=1
# The vendors' event names.  perf finds their generator's Python only through python3-config,
# which comes with the headers, unless it is told both.
EVENT_NAMES := NO_JEVENTS=0 PYTHON=python3 PYTHON_CONFIG=true

ifeq ($(origin CC),default)
  CC := gcc
endif

# With no absolute path in its hash, checkouts in different folders share ccache's objects.
CCACHE := $(shell command -v ccache)
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_NOHASHDIR := 1
export CCACHE_IGNOREOPTIONS := -Wp,-MT,*

export KERNEL_SRC JOBS SUBJECT BODY ONLY PACKAGES
export PYTHONDONTWRITEBYTECODE := 1
MAKEFLAGS += --no-print-directory

PERF_MAKE = $(MAKE) -C $(TREE)/tools/perf -f Makefile.perf -j$(JOBS) O=$(OUT) \
	    CC="$(strip $(CCACHE) $(CC))" $(PERF_FLAGS)
STANDALONE_MAKE = $(MAKE) -C $(TREE)/tools/perf -f $(CURDIR)/scripts/standalone/Makefile \
		  -j$(JOBS) CC="$(strip $(CCACHE) clang)"

# The default base's products are also found directly under build/.
link_default = $(if $(filter $(DEFAULT_BASE),$(BASE)),ln -sfn $(BASE)/$(1) build/$(1),:)

# perf's make does not notice a change of NO_JEVENTS, and would keep the other kind of tables.
use_event_tables = [ -e $(OUT)/pmu-events/$(1) ] || \
	{ rm -rf $(OUT)/pmu-events && mkdir $(OUT)/pmu-events && touch $(OUT)/pmu-events/$(1); }

.PHONY: all source tree refresh demo test fuzz accuracy answers ablate bench bench-advice
.PHONY: series check-series install deb lint clean
.DELETE_ON_ERROR:
.NOTPARALLEL:

all: $(PERF)
	@$(call link_default,perf)

source:
	@scripts/packages build
	@source=$$(scripts/get-base $(BASE)) && mkdir -p $(OUT) && echo "$$source" >$(BUILD)/source

tree: source
	@scripts/tree.py lay $(BASE) $(SOURCE) $(BUILD) $(if $(PARTLY),--partly)

refresh: source
	@scripts/refresh.py $(BASE) $(SOURCE) $(BUILD) --patch "$(PATCH)" \
		--subject "$$SUBJECT" --body "$$BODY" --files $(FILES)

# perf's own make takes seconds to find nothing to do, so it runs only when
# one of these two files has changed.
$(BUILD)/fingerprint: tree ;

OUR_VARIABLES := BASE JOBS ONLY FILES V KERNEL_SRC PACKAGES SANITIZE PROGRAMS ARGS
$(BUILD)/flags: export FLAGS := $(strip $(CC) $(PERF_FLAGS) \
	$(filter-out $(addsuffix =%,$(OUR_VARIABLES)),$(subst \ ,_,$(MAKEOVERRIDES))))
$(BUILD)/flags: source
	@[ "$$FLAGS" = "$$(cat $@ 2>/dev/null)" ] || echo "$$FLAGS" >$@

$(PERF): $(BUILD)/fingerprint $(BUILD)/flags
	@$(call use_event_tables,empty)
	@$(PERF_MAKE) $(OUT)/perf
	@cp $(OUT)/perf $@.new && mv $@.new $@
	@$(if $(NO_LIBDW)$(NO_LIBELF),:,$@ version --build-options | grep -q ' dwarf: \[ on') || \
		{ echo "error: perf was built without libdw, which typeflow needs;" \
		       "install elfutils' headers." >&2; exit 1; }

demo: all
	@demo/run $(PERF) $(BUILD)/demo

test: all
	@scripts/packages test
ifeq ($(SANITIZE),0)
	@scripts/run-tests.py $(BUILD)
else
	@$(STANDALONE_MAKE) O=../../../sanitized suites
	@scripts/run-tests.py $(BUILD) --sanitized $(BUILD)/sanitized/suites
endif

fuzz: all
	@scripts/packages fuzz
	@$(STANDALONE_MAKE) O=../../../fuzz INSTRUMENT=-fsanitize=fuzzer-no-link fuzzers
	@scripts/fuzz $(BUILD)/fuzz $(FUZZ_SECONDS)

export CORPUS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/type-corpus
PROGRAMS ?= kernel kernel-btf ld lua lua-llvm sqlite zstd cpython redis libbpf tcl leveldb \
	    leveldb-llvm re2 duktape gawk libuv nginx yaml-cpp
STOCK := $(CORPUS)/perf-$(BASE)

accuracy answers ablate bench check-series: export PERF_FLAGS := $(PERF_FLAGS)
accuracy: all
	@scripts/packages measure
	@scripts/measure/corpus $(notdir $(STOCK)) $(PROGRAMS)
	@scripts/measure/judge.py $(PERF) $(PROGRAMS) --stock $(STOCK) $(ARGS)

answers: all
	@scripts/packages measure
	@scripts/measure/corpus $(PROGRAMS)
	@scripts/measure/answers.py $(PERF) $(BUILD)/answers $(PROGRAMS)

ablate: all
	@scripts/packages measure
	@scripts/measure/corpus $(PROGRAMS)
	@scripts/measure/ablate.py $(PERF) $(PROGRAMS) --only "$$ONLY" $(ARGS)

bench: all
	@scripts/packages measure
	@scripts/measure/corpus $(notdir $(STOCK)) debian-kernel $(addsuffix -recording,kernel cpython ceph)
	@scripts/measure/bench.py $(PERF) $(STOCK) build/bench --only "$$ONLY" $(ARGS)

bench-advice: all
	@scripts/packages measure advice
	@scripts/measure/advice/follow.py $(PERF) build/bench-advice --only "$$ONLY" $(ARGS)

series: tree
	@scripts/tree.py check-saved $(BUILD)
	@scripts/series.py $(BASE) $(SOURCE) $(BUILD)/series \
		--prefix "$(strip PATCH $(filter-out $(firstword $(BASES)),$(BASE)))"
	@$(call link_default,series)

check-series: series
	@scripts/packages series test measure
	@scripts/measure/corpus $(notdir $(STOCK)) lua leveldb re2 kernel-recording
	@scripts/check-series $(SOURCE) $(BUILD) $(STOCK) CC="$(strip $(CCACHE) $(CC))" $(PERF_FLAGS)

# An installed perf also has the vendors' event names, and folders of its own.
install: tree
	@scripts/packages install
	@mkdir -p $(OUT)/man
	@$(call use_event_tables,vendors)
	@$(PERF_MAKE) $(OUT)/perf $(EVENT_NAMES) \
		prefix="$(prefix)" perfexecdir=libexec/typeflow-perf tipdir=share/typeflow-perf \
		mandir=share/typeflow-perf/man STRACE_GROUPS_DIR=share/typeflow-perf/strace/groups
	@$(MAKE) -C $(TREE)/tools/perf/Documentation -j$(JOBS) O=$(OUT)/man USE_ASCIIDOCTOR=1 man
	@scripts/install $(BUILD) "$(DESTDIR)" "$(prefix)"

deb:
	@scripts/packages deb
	@rm -rf $(BUILD)/deb
	@$(MAKE) install BASE=$(BASE) prefix=/usr DESTDIR=$(BUILD)/deb
	@scripts/debian/pack $(BUILD)/deb build

lint: source
	@scripts/packages lint
	@scripts/lint $(SOURCE) $(FILES)

clean: LAID := $(patsubst %/laid,%,$(wildcard build/*/laid))
clean:
	$(if $(LAID),@scripts/tree.py check-saved $(LAID))
	rm -rf build
