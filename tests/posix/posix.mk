# The tests of running tests, on a program that is linked with platform_posix.c. The Makefile includes this.
POSIX_OBJECTS := $(filter-out $(BUILD)/src/base/platform_%,$(OBJECTS)) $(BUILD)/src/base/platform_posix.o
POSIX_TESTS ?= tests/posix $(addprefix tests/cli/test_,verify.py lifting.py lifted_verify.py journal.py)

.PHONY: test-posix

$(BUILD)/posix/unskip: $(POSIX_OBJECTS)
$(BUILD)/posix/lift-probe: $(BUILD)/tests/probes/lift.o $(filter-out $(BUILD)/src/cli/%,$(POSIX_OBJECTS))
$(BUILD)/posix/unskip $(BUILD)/posix/lift-probe:
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIB_LDLIBS)

.SILENT: $(BUILD)/src/base/platform_posix.o

test-posix: $(BUILD)/posix/unskip $(BUILD)/posix/lift-probe
	UNSKIP="$(abspath $(BUILD)/posix/unskip)" UNSKIP_POSIX=1 \
	    $(PYTHON) -m pytest -q -n $(WORKERS) -p no:cacheprovider -m 'not unsanitized' $(TEST_OPTIONS) $(POSIX_TESTS)

-include $(BUILD)/src/base/platform_posix.d
