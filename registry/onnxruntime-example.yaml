# An example: what ONNX Runtime 1.22 fails among the node tests of onnx 1.21.
# `make demo` judges it on runs of 1.22 and of 1.26.
version: 1

policy:
  supported: {onnxruntime: ">=1.22"}

facets:
  presets: [onnx-backend]
  catalogs: [../demo/catalog.tsv]

entries:
  - id: deform-conv
    expect: xfail
    match: {op: DeformConv}
    fails_with: Could not find an implementation
    reason: no CPU kernel

  - id: lp-norm-22
    expect: xfail
    match: {op: LpNormalization, opset: ">=22"}
    reason: the kernel stops at opset 21

  - id: rms-rotary
    expect: xfail
    match: {op: [RMSNormalization, RotaryEmbedding]}
    reason: opset 23 does not load

  - id: min-max-8-bit
    expect: xfail
    match: {op: [Max, Min], dtype: [int8, uint8]}
    reason: no 8-bit kernels

  - id: 16-bit-integers
    expect: xfail
    match: {op: [Max, Min, BitShift], dtype: [int16, uint16]}
    reason: left out to keep the binary small

  - id: attention
    expect: xfail
    match: {op: Attention}
    reason: opset 23 does not load

  - id: opset-24
    expect: xfail
    match: {opset: ">=24"}
    except: [{op: Attention}]
    reason: models of opset 24 and later do not load

  - id: cast-to-string
    expect: skip
    match: {op: [Cast, CastLike], dtype: string}
    reason: floats are printed with other digits than numpy's

  - id: gelu-before-1.18
    expect: xfail
    match: {op: Gelu}
    when: onnxruntime < 1.18
    reason: Gelu is new in opset 20

  - id: missing-kernels
    expect: xfail
    match: {op: [Adagrad, Adam, Momentum, ImageDecoder, RoiAlign]}
    fails_with: {regex: not a registered function|Could not find an implementation}
    reason: not in the CPU provider

  - id: missing-types
    expect: xfail
    match: {case: [test_pow_types_float32_uint*, test_clip_default_int8_m*_expanded]}
    fails_with: Could not find an implementation
    reason: no kernel for these element types

  - id: batch-first
    expect: xfail
    match: {op: [GRU, LSTM, RNN], case: "*_batchwise"}
    reason: layout=1 is not supported

  - id: fourier
    expect: xfail
    match: {op: [DFT, STFT]}
    reason: float32 error is above the default tolerance

  - id: qlinear-matmul-int8
    expect: xfail
    match: {op: QLinearMatMul, dtype: int8}
    reason: results differ from the stored outputs

  - id: other-results
    expect: xfail
    match:
      case:
        - test_convinteger_with_padding
        - test_loop16_seq_none
        - test_maxunpool_export_with_output_shape
        - test_resize_downsample_scales_*_align_corners
    reason: the runtime and the stored case disagree

  - id: locale
    expect: skip
    match: {op: StringNormalizer}
    except: [{case: "*_nostopwords_nochangecase"}]
    reason: needs the en_US.UTF-8 locale

  - id: random
    expect: skip
    match: {case: [test_bernoulli*, test_training_dropout*]}
    except: [{case: "*_zero_ratio*"}]
    reason: the outputs are random
    by_design: true
