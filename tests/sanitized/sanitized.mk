# `make test` again, under ASan and UBSan. The Makefile includes this.
SANITIZED_TESTS ?= not unsanitized
LIBGIT2_SHIM := $(BUILD)/tests/sanitized/libgit2_shim.o
PROBE_SOURCES += tests/sanitized/libgit2_shim.c

# A fixed address and static runtimes make the program start faster, and the tests start it thousands of times.
SANITIZED = BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all' \
    LDFLAGS='-no-pie -static-libasan -static-libubsan $(LIBGIT2_SHIM)'

.PHONY: sanitized test-sanitized
.SILENT: $(LIBGIT2_SHIM)

sanitized: $(LIBGIT2_SHIM)
	$(MAKE) --no-print-directory objects $(SANITIZED)

test-sanitized: sanitized
	G_SLICE=always-malloc UNSKIP_SANITIZED=1 $(MAKE) test $(SANITIZED) TEST_OPTIONS='-m "$(SANITIZED_TESTS)" $(TEST_OPTIONS)'
