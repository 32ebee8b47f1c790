VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g
# Debian's interpreter sees the packages that `make deps` installs; one earlier on PATH may not.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
# One more than the cores, since some tests wait for a timeout.
WORKERS ?= $(shell expr $(JOBS) + 1)

LIBRARIES := glib-2.0 sqlite3 yaml-0.1 libgit2 libxml-2.0 json-c libarchive libxxhash libzstd libprotobuf-c ncursesw
# Expanded on first use, so that `make deps demo` asks pkg-config only after installing it.
LIB_CFLAGS = $(eval LIB_CFLAGS := $$(patsubst -I%,-isystem %,$$(shell pkg-config --cflags $(LIBRARIES) libpq)))$(LIB_CFLAGS)
# libpq is not linked, but loaded when it is needed.
LIB_LDLIBS = $(shell pkg-config --libs $(LIBRARIES)) -lm -pthread -ldl
WARNINGS := -Wall -Wextra -Wshadow -Wmissing-prototypes -Wformat=2 -Wno-missing-field-initializers
SOURCE_FLAGS = -std=c11 -D_GNU_SOURCE -DUNSKIP_VERSION='"$(VERSION)"' -Isrc -I. -I$(BUILD)/schema $(LIB_CFLAGS) $(CPPFLAGS)
COMPILE = $(CC) $(SOURCE_FLAGS) $(WARNINGS) $(if $(WERROR),-Werror) $(CFLAGS) -MMD -MP

PLATFORM := $(if $(filter Linux,$(shell uname -s)),linux,posix)
PLATFORM_SOURCES := $(wildcard src/base/platform_*.c)
SOURCES := $(filter-out $(PLATFORM_SOURCES),$(sort $(shell find src import tui -name "*.c"))) src/base/platform_$(PLATFORM).c
UNIT_SOURCES := $(wildcard tests/unit/*.c)
EMBEDDED := $(sort $(wildcard schema/*.sql registry/doubts.yaml registry/starter.yaml registry/presets/*.yaml registry/lists/*.yaml \
    src/adapters/*/*.py schema/postgres/*.sql src/remote/postgres/sql/*.sql \
    src/adapters/git/pre-commit src/report/html/page/* src/rerun/pytest/*.py))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded.o $(BUILD)/schema/onnx.pb-c.o
UNIT_OBJECTS := $(UNIT_SOURCES:%.c=$(BUILD)/%.o)
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

.PHONY: bench all deps demo objects test test-onnx test-pytests test-runners lint tidy format clean
.DELETE_ON_ERROR:

all: $(BUILD)/unskip

deps:
	@scripts/install-deps $(filter-out deps,$(MAKECMDGOALS))

# The other goals wait for it by way of the objects.
dist format git-env test-package: | $(AFTER_DEPS)

include packaging/package.mk
include tests/browser/browser.mk
include tests/fuzz/fuzz.mk
include tests/git/git.mk
include tests/posix/posix.mk
include tests/probes/probes.mk
include tests/sanitized/sanitized.mk
include tests/threads/threads.mk

$(BUILD)/unskip: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(BUILD)/src/cli/main.o $(filter-out %/main.o,$^) $(LIB_LDLIBS)

$(BUILD)/unit-tests: $(UNIT_OBJECTS) $(filter-out $(BUILD)/src/cli/%,$(OBJECTS))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIB_LDLIBS)

$(BUILD)/%.o: %.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

$(BUILD)/src/base/platform_posix.o: SOURCE_FLAGS += -U_GNU_SOURCE -U_DEFAULT_SOURCE -U_XOPEN_SOURCE -D_XOPEN_SOURCE=700

$(BUILD)/embedded.c: scripts/embed $(EMBEDDED)
	@mkdir -p $(@D)
	scripts/embed $(EMBEDDED) >$@

$(BUILD)/embedded.o: $(BUILD)/embedded.c | $(AFTER_DEPS)
	$(COMPILE) -c -o $@ $<

$(BUILD)/schema/%.pb-c.c $(BUILD)/schema/%.pb-c.h: schema/%.proto | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@protoc-c --proto_path=schema --c_out=$(@D) $<

$(BUILD)/schema/onnx.pb-c.o: $(BUILD)/schema/onnx.pb-c.c
	$(COMPILE) -c -o $@ $<

$(filter $(BUILD)/src/tensor/onnx%,$(OBJECTS)): $(BUILD)/schema/onnx.pb-c.h

ifndef V
.SILENT: $(OBJECTS) $(UNIT_OBJECTS) $(BUILD)/embedded.c $(BUILD)/unskip $(BUILD)/unit-tests
endif

demo: $(BUILD)/unskip
	@demo/run $(BUILD)/unskip $(BUILD)/demo $(PYTHON)

.PHONY: tui-picture
tui-picture: $(BUILD)/unskip
	$(PYTHON) demo/tui_picture.py $(BUILD)/unskip docs/tui.svg

test: $(BUILD)/unskip $(BUILD)/unit-tests
	$(BUILD)/unit-tests --quiet
	UNSKIP="$(abspath $(BUILD)/unskip)" $(PYTHON) -m pytest -q -n $(WORKERS) -p no:cacheprovider $(TEST_OPTIONS) tests/cli tests/screens

# What the tests below take from conda-forge. CI downloads it all while it builds.
.PHONY: environments onnx-env pytest-envs runners-env
environments: git-env onnx-env pytest-envs runners-env

ONNX_ENV ?= $(BUILD)/envs/onnxruntime-1.26.0

onnx-env:
	scripts/onnx-env $(ONNX_ENV) 1.26.0

test-onnx: $(BUILD)/unskip onnx-env
	UNSKIP="$(abspath $(BUILD)/unskip)" ONNX_ENV="$(abspath $(ONNX_ENV))" \
	    $(PYTHON) -m pytest -q -n $(JOBS) -p no:cacheprovider tests/onnx

RUNNERS_ENV ?= $(BUILD)/envs/runners

runners-env:
	test -x $(RUNNERS_ENV)/bin/lit || micromamba create -q -y -p "$(abspath $(RUNNERS_ENV))" -c conda-forge 'lit>=22' 'cmake>=4.4'

test-runners: $(BUILD)/unskip runners-env
	UNSKIP="$(abspath $(BUILD)/unskip)" NEW_LIT="$(abspath $(RUNNERS_ENV))/bin/lit" \
	    PATH="$(abspath $(RUNNERS_ENV))/bin:$$PATH" \
	    $(PYTHON) -m pytest -q -n $(WORKERS) -p no:cacheprovider tests/cli/test_runners.py tests/cli/test_lit_marks.py \
	    -k 'test_lit or test_ctest'

PYTEST_MAJORS ?= 8 9
PYTEST_ENV = $(abspath $(BUILD))/envs/pytest-$$major

pytest-envs:
	for major in $(PYTEST_MAJORS); do scripts/pytest-env "$(PYTEST_ENV)" $$major || exit; done

test-pytests: $(BUILD)/unskip pytest-envs
	for major in $(PYTEST_MAJORS); do \
	    "$(PYTEST_ENV)/bin/python" -m pytest --version && \
	    UNSKIP="$(abspath $(BUILD)/unskip)" UNSKIP_TEST_PYTHON="$(PYTEST_ENV)/bin/python" \
	    $(PYTHON) -m pytest -q -n $(JOBS) -p no:cacheprovider tests/cli/test_plugin*.py || exit; \
	done

bench: $(BUILD)/unskip
	@PYTHONPATH=tests/browser:tests/cli $(PYTHON) tests/bench/run.py $(BUILD)/unskip $(BUILD)/bench $(PARTS) $(BASELINE:%=--baseline %)

PYTHON_FOLDERS := action packaging/wheel scripts demo tests src/rerun/pytest $(wildcard src/adapters)
ALL_SOURCES := $(sort $(SOURCES) $(PLATFORM_SOURCES)) $(UNIT_SOURCES) $(FUZZ_SOURCES) $(PROBE_SOURCES) $(DESCRIBE_SOURCES)
C_FILES := $(ALL_SOURCES) $(shell find src import tui packaging tests -name "*.h")

objects: $(ALL_SOURCES:%.c=$(BUILD)/%.o)

lint: $(BUILD)/share/unskip.bash
	@clang-format --dry-run --Werror $(C_FILES)
	$(MAKE) --no-print-directory -j$(JOBS) tidy
	$(PYTHON) scripts/check_layers.py $(BUILD)
	$(PYTHON) -m flake8 $(PYTHON_FOLDERS)
	$(PYTHON) -m mypy --cache-dir=$(BUILD)/mypy action packaging/wheel scripts src/rerun/pytest $(wildcard src/adapters)
	shellcheck src/adapters/git/pre-commit .ci/run demo/run demo/record tests/fixtures/reports/record scripts/embed scripts/install-deps scripts/lint-workflows scripts/onnx-env scripts/pytest-env scripts/with-new-git
	shellcheck action/install scripts/check-tools packaging/build-deb packaging/prerm tests/fuzz/run $(BUILD)/share/unskip.bash

.PHONY: lint-workflows
lint-workflows:
	scripts/lint-workflows $(BUILD)

tidy: $(ALL_SOURCES:%.c=$(BUILD)/%.tidy)

$(BUILD)/%.tidy: %.c $(BUILD)/%.o .clang-tidy
	@clang-tidy --quiet $< -- $(SOURCE_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@mv $@.log $@

format:
	@clang-format -i $(C_FILES)
	@$(PYTHON) -m black -q -l 120 $(PYTHON_FOLDERS)

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(UNIT_OBJECTS:.o=.d)
