# The tests of the second thread, under ThreadSanitizer. The Makefile includes this.
# Only the code that shares memory between the threads is compiled again.
THREADED_SOURCES := $(addprefix src/results/,read_ahead.c stream.c scrub.c) src/base/digest.c
# This one then leaves malloc() to the sanitizer.
THREADED_SOURCES += src/base/out_of_memory.c
THREADED_OBJECTS := $(THREADED_SOURCES:%.c=$(BUILD)/threads/%.o)

.PHONY: test-threads

$(THREADED_OBJECTS): $(BUILD)/threads/%.o: %.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@$(COMPILE) -fsanitize=thread -c -o $@ $<

$(BUILD)/threads/unskip: $(filter-out $(THREADED_SOURCES:%.c=$(BUILD)/%.o),$(OBJECTS)) $(THREADED_OBJECTS)
	@$(CC) $(CFLAGS) -fsanitize=thread $(LDFLAGS) -o $@ $^ $(LIB_LDLIBS)

# GCC's ThreadSanitizer cannot start where the kernel places mappings very randomly, which setarch turns off.
test-threads: $(BUILD)/threads/unskip
	G_SLICE=always-malloc TSAN_OPTIONS=halt_on_error=1 UNSKIP=$(abspath $<) \
	    setarch -R $(PYTHON) -m pytest -q -p no:cacheprovider tests/cli/test_read_ahead.py

-include $(THREADED_OBJECTS:.o=.d)
