# The HTML report: its tests in Chromium, the linter for its script, and its picture in the README.
BROWSER_TOOLS ?= $(BUILD)/browser-tools
NODE_MODULES = $(abspath $(BROWSER_TOOLS))/node_modules

.PHONY: browser-tools lint-page report-picture test-browser

browser-tools: $(BROWSER_TOOLS)/package.json

$(BROWSER_TOOLS)/package.json: tests/browser/package.json | $(AFTER_DEPS)
	@mkdir -p $(@D)
	cp $< $@
	npm install --prefix $(@D) --ignore-scripts --no-audit --no-fund --no-package-lock

lint-page: browser-tools
	NODE_PATH=$(NODE_MODULES) $(NODE_MODULES)/.bin/eslint --config tests/browser/eslint.config.cjs src/report/html/page

test-browser: $(BUILD)/unskip browser-tools
	UNSKIP=$(abspath $(BUILD)/unskip) AXE=$(NODE_MODULES)/axe-core/axe.min.js \
	    $(PYTHON) -m pytest -q -p no:cacheprovider $(TEST_OPTIONS) tests/browser

report-picture: $(BUILD)/unskip
	PYTHONPATH=tests/browser $(PYTHON) demo/report_picture.py $(BUILD)/unskip docs/report.png
