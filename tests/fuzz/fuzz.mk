# The fuzz targets: under libFuzzer for `make fuzz`, and under a plain main for `make test`. The Makefile includes this.
FUZZ_SECONDS ?= 60
FUZZ_TARGETS ?= $(notdir $(wildcard tests/fuzz/seeds/*))
# clang calls a g_autoptr that is only there to be freed unused.
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -Wno-unused-variable

FUZZ_SOURCES := $(wildcard tests/fuzz/*.c)
FUZZ_OBJECTS := $(FUZZ_SOURCES:%.c=$(BUILD)/%.o)
FUZZ_LINKED := $(filter-out $(BUILD)/tests/fuzz/main_% $(BUILD)/src/cli/%,$(FUZZ_OBJECTS) $(OBJECTS))

.PHONY: fuzz test-replay

$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/main_libfuzzer.o $(FUZZ_LINKED)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIB_LDLIBS)

$(BUILD)/fuzz-replay: $(BUILD)/tests/fuzz/main_replay.o $(FUZZ_LINKED)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIB_LDLIBS)

fuzz:
	scripts/install-deps fuzz
	$(MAKE) --no-print-directory $(BUILD)/fuzz/fuzzer BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_CFLAGS)'
	@tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

test: test-replay

test-replay: $(BUILD)/fuzz-replay
	$(BUILD)/fuzz-replay --quiet

ifndef V
.SILENT: $(FUZZ_OBJECTS) $(BUILD)/fuzzer $(BUILD)/fuzz-replay
endif

-include $(FUZZ_OBJECTS:.o=.d)
