# The man pages and completions, installing, the tarball, the Debian package and the wheels. The Makefile includes this.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
DOCDIR ?= $(DATADIR)/doc/unskip
BASH_COMPLETION_DIR ?= $(DATADIR)/bash-completion/completions
ZSH_COMPLETION_DIR ?= $(DATADIR)/zsh/site-functions
FISH_COMPLETION_DIR ?= $(DATADIR)/fish/vendor_completions.d

DESCRIBE_SOURCES := $(wildcard packaging/*.c)
DESCRIBE_OBJECTS := $(DESCRIBE_SOURCES:%.c=$(BUILD)/%.o)
DESCRIPTIONS := $(patsubst packaging/%.in,$(BUILD)/share/%,$(wildcard packaging/unskip.*.in))
TARBALL := $(BUILD)/unskip-$(VERSION).tar.gz

.PHONY: install uninstall dist deb wheel local-wheel check-tools test-package

all test: $(DESCRIPTIONS)

$(BUILD)/describe: $(DESCRIBE_OBJECTS) $(filter-out %/cli/main.o,$(OBJECTS))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIB_LDLIBS)

$(DESCRIPTIONS): $(BUILD)/share/%: packaging/%.in $(BUILD)/describe
	@mkdir -p $(@D)
	$(BUILD)/describe $< >$@

ifndef V
.SILENT: $(DESCRIBE_OBJECTS) $(BUILD)/describe $(DESCRIPTIONS) install uninstall
endif

# A path under DESTDIR as one shell word. Make would split it at spaces, so it is never a target or in a list.
staged = $(if $(filter ~%,$(firstword $(DESTDIR)$1)),$(error '$(DESTDIR)$1' starts with ~; write $$HOME))'$(subst ','\'',$(DESTDIR)$1)'

# Calls $1 with the mode, the file and the destination of everything that is installed.
define for_each_installed
$(call $1,755,$(BUILD)/unskip,$(BINDIR)/unskip)
$(call $1,644,$(BUILD)/share/unskip.1,$(MANDIR)/man1/unskip.1)
$(call $1,644,$(BUILD)/share/unskip.yaml.5,$(MANDIR)/man5/unskip.yaml.5)
$(call $1,644,$(BUILD)/share/unskip.bash,$(BASH_COMPLETION_DIR)/unskip)
$(call $1,644,$(BUILD)/share/unskip.zsh,$(ZSH_COMPLETION_DIR)/_unskip)
$(call $1,644,$(BUILD)/share/unskip.fish,$(FISH_COMPLETION_DIR)/unskip.fish)
$(foreach file,$(wildcard src/adapters/pyproject.toml src/adapters/*/*.py schema/*.json), \
    $(call $1,644,$(file),$(DATADIR)/unskip/$(file:src/%=%)) &&) true
$(foreach file,$(wildcard docs/*.md docs/*.png),$(call $1,644,$(file),$(DOCDIR)/$(notdir $(file))) &&) true
endef

install_file = install -D -m $1 $2 $(call staged,$3)
remove_file = rm -f $(call staged,$3)

install: all
	$(call for_each_installed,install_file)

# Python and pip leave files of their own among the adapters.
uninstall:
	$(call for_each_installed,remove_file)
	rm -rf $(call staged,$(DATADIR)/unskip/adapters)
	for folder in $(call staged,$(DATADIR)/unskip/schema) $(call staged,$(DATADIR)/unskip) $(call staged,$(DOCDIR)); do \
	    [ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder"; \
	done

dist:
	@git ls-files --error-unmatch Makefile >/dev/null 2>&1 || { echo 'make dist needs a git checkout' >&2; exit 1; }
	@git diff --quiet HEAD || echo 'the tarball holds HEAD, without the changes that are not committed' >&2
	@mkdir -p $(BUILD)
	git -c tar.umask=022 archive --prefix=unskip-$(VERSION)/ -o $(TARBALL) HEAD

deb: all
	@rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory install DESTDIR=$(BUILD)/deb/debian/unskip PREFIX=/usr \
	    ZSH_COMPLETION_DIR=/usr/share/zsh/vendor-completions
	packaging/build-deb $(BUILD)/deb $(VERSION)

# Installs into the folder that will be packed, which is named after the goal.
define stage_wheel
@rm -rf $(BUILD)/$@
+@$(MAKE) --no-print-directory install DESTDIR=$(BUILD)/$@/root PREFIX=/prefix \
    BINDIR=/prefix/bin DATADIR=/prefix/share MANDIR=/prefix/share/man DOCDIR=/prefix/share/doc/unskip
endef

wheel: all
	$(stage_wheel)
	@rm -f $(BUILD)/unskip-*.whl
	@$(PYTHON) -B packaging/wheel/pack.py --bundle $(VERSION) $(BUILD)/$@/root $(BUILD)

# The next two are for `pip install .`, which gives its own PYTHON.
local-wheel: all
	$(stage_wheel)
	@"$(PYTHON)" -B packaging/wheel/pack.py $(VERSION) $(BUILD)/$@/root $(BUILD)/$@

check-tools: | $(AFTER_DEPS)
	@scripts/check-tools '$(CC)' $(LIBRARIES) libpq

test-package:
	$(PYTHON) -m pytest -q -p no:cacheprovider tests/package

-include $(DESCRIBE_OBJECTS:.o=.d)
