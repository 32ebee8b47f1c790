# The googletest cases that an OpenVINO plugin disables, under the variable names of several versions.
usual_path: '(^|/)skip_tests_config\.cpp$'
format: strings
within: [retVector, patterns, disabledTestPatterns, disabled_test_patterns]
matches: regex-whole
against: Suite.Case
conditions:
  OPENVINO_ARCH_X86_64: arch =~ '(?i)^(x86[-_]64|amd64|x64)$'
  OPENVINO_ARCH_X86: arch =~ '(?i)^(x86|i[3-6]86)$'
  OPENVINO_ARCH_ARM64: arch =~ '(?i)^(aarch64|arm64)$'
  OPENVINO_ARCH_ARM: arch =~ '(?i)^arm(v[67]l?|hf|32)?$'
  OPENVINO_ARCH_RISCV64: arch =~ '(?i)^riscv64$'
