# The probe shows the tests what src/vcs reads, so that they can hold it against git.
PROBE_SOURCES := tests/git/probe.c
PROBE_USES := $(filter $(BUILD)/src/vcs/% $(BUILD)/src/base/% %/model/history/code.o %/embedded.o,$(OBJECTS))
GIT_ENV ?= $(BUILD)/envs/git

.PHONY: git-env test-git

$(BUILD)/vcs-probe: $(PROBE_SOURCES:%.c=$(BUILD)/%.o) $(PROBE_USES)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIB_LDLIBS)

.SILENT: $(PROBE_SOURCES:%.c=$(BUILD)/%.o)

test: $(BUILD)/vcs-probe

git-env:
	scripts/with-new-git "$(abspath $(GIT_ENV))" git --version

test-git: $(BUILD)/unskip $(BUILD)/vcs-probe
	UNSKIP="$(abspath $(BUILD)/unskip)" UNSKIP_EVERY_REPOSITORY=1 scripts/with-new-git "$(abspath $(GIT_ENV))" \
	    $(PYTHON) -m pytest -q -n $(JOBS) -p no:cacheprovider tests/cli/test_repositories.py \
	    tests/cli/test_repository_verdicts.py

-include $(PROBE_SOURCES:%.c=$(BUILD)/%.d)
