# Each of these lets the tests call one module with any texts, and stop it at any point.
MODULE_PROBE_SOURCES := $(wildcard tests/probes/*.c)
MODULE_PROBES := $(MODULE_PROBE_SOURCES:tests/probes/%.c=$(BUILD)/%-probe)
PROBE_SOURCES += $(MODULE_PROBE_SOURCES)

$(MODULE_PROBES): $(BUILD)/%-probe: $(BUILD)/tests/probes/%.o $(filter-out $(BUILD)/src/cli/%,$(OBJECTS))
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIB_LDLIBS)

.SILENT: $(MODULE_PROBE_SOURCES:%.c=$(BUILD)/%.o)

test: $(MODULE_PROBES)

-include $(MODULE_PROBE_SOURCES:%.c=$(BUILD)/%.d)
