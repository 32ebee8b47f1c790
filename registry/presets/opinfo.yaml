# PyTorch's OpInfo tests, and onnxscript's: test_output_match_opinfo__scatter_reduce_amin_cpu_float32.
# `op` includes the variant unless facets.ops lists the op.
rules:
  - '(?:^|::)test_\w*?(?:_opinfo__|output_match_(?!opinfo__)|comprehensive_)(?<op>\w+)_(?<device>cpu|cuda|mps|xpu|meta)_(?<dtype>(?:b?float|u?int|complex)\d\w*|bool)$'
  # The last device counts: test_compare_cpu_bfloat16_cuda_float32.
  - '^.*_(?<device>cpu|cuda|mps|xpu|meta|xla|hpu|lazy)(?:_(?<dtype>(?:b?float|u?int|complex)\d\w*|bool))?$'
  # Any other backend, going by its class: TestCommonNPU::test_out_add_npu_float32.
  - '(?:[A-Z]{3}|PRIVATEUSE1)::\w+_(?<device>[a-z]+)_(?<dtype>(?:b?float|u?int|complex)\d\w*|bool)$'
  - '[Oo]pset_?(?<opset>\d+)'
