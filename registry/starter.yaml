# The tests that this project skips or expects to fail, and why. `unskip status` tells which can go.
version: 1

# The backends or platforms that must all agree before an entry goes; a run names its own with
# --tag config=NAME. By default, every config in the history.
# configs: [cpu, cuda]

policy:
  min_passes: 3  # passes in a row that prove a fix
  # max_age: 30  # days after which proof is old, and a silent environment is retired
  # labels: [runner]  # run tags that say nothing about the environment
  # supported: {onnxruntime: ">=1.17"}

# Facets (op, dtype, opset, ...) let one entry cover many tests.
# The presets are iree, onnx-backend, opinfo, pytorch-onnx and torch-mlir.
facets:
  presets: []
  # rules: ['opset(?<opset>\d+)']
  # catalogs: [tests/catalog.tsv]

# More registry files, and skip lists that stay in their own format.
include:
  # - expectations/*.yaml
  # - {path: testdata/filters.jsonc, format: onnxruntime}

# The included file that `unskip add` writes to, in place of this one.
# add_into: testdata/filters.jsonc

# How `unskip verify` re-runs masked tests.
# verify: {runner: pytest, command: [python3, -m, pytest]}

# An entry looks like this:
#   - expect: xfail  # or skip, flaky, relax
#     match: {name: test_scatter_reduce_*, dtype: float16}
#     fails_with: data type is not supported
#     reason: ScatterElements has no half-precision kernel
entries:
