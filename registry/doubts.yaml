# The words in a reason or a comment that a pass may not answer. A registry adds to them under `policy.doubts`.
# Case and punctuation are ignored, only whole words match, and `a|b` is either word.

# Running the test does harm, or needs what a machine may lack.
cost:
  - slow|slowly|slowest|slowness|expensive|costly|heavyweight
  - too long|big|large|heavy
  - takes|take|taking|took forever|ages|hours|minutes|long
  - very|a long time
  - long running
  - time consuming
  - minutes|hours to
  - oom|ooms|memoryerror|outofmemory|outofmemoryerror|ram|gb|gib|gigabyte|gigabytes
  - out|lot|lots|amount|amounts of memory
  - much|more|enough|insufficient|large|huge|high|excessive|requires|needs memory
  - memory intensive|hungry|heavy|usage|use|consumption|limit|requirement|requirements
  - disk space
  - internet|download|downloads|downloading|credentials
  - network access|connection|connectivity
  - needs|need|requires|require|uses|no|mark network
  - needs|need|requires|require|uses|over|on the network
  - manually|interactive|interactively
  - manual test|tests|testing|run|check|only|inspection
  - by hand

# The test fails only now and then.
flaky:
  - flaky|flakey|flakily|flake|flakes|flakiness|flakyness|heisenbug
  - unreliable|unreliably|unstable|instability|fragile|brittle|unpredictable|erratic|erratically
  - intermittent|intermittently|sporadic|sporadically|occasional|occasionally|sometimes|randomly|rarely
  - nondeterministic|nondeterministically|nondeterminism|indeterministic|undeterministic|stochastic
  - non|not deterministic|deterministically|determinism|reliable|reliably|reproducible|robust|stable
  - random fail|fails|failure|failures|crash|crashes|segfault|segfaults|error|errors|data|seed|seeds|input|inputs
  - at random
  - rare case|cases|failure|failures|crash|crashes
  - often|frequently fails|fail|buggy|hangs|crashes|breaks
  - fails|fail|hangs|crashes often|frequently
  - race|races|racy|deadlock|deadlocks
  - thread safe|safety|unsafe
  - timing
  - may|might|can pass|fail|hang|crash|segfault
  - not always
  - some|most of the time
  - time to time
  - now and then
  - order dependent
  - test|tests order|ordering|isolation

# The test fails only somewhere. Each item is one such place, in all its spellings: passes in an environment
# whose config or tags have one of them answer it.
platform:
  # Systems
  - [windows|win32|win64|win|msvc|mingw|appveyor]
  - [macos|macosx|osx|mac|darwin, os x, apple silicon]
  - [linux|manylinux|ubuntu|debian|fedora|centos|rhel|alpine]
  - ubuntu
  - debian
  - fedora|centos|rhel
  - musl|musllinux|alpine
  - glibc
  - cygwin
  - wsl
  - freebsd
  - openbsd
  - netbsd
  - bsd|freebsd|openbsd|netbsd
  - solaris|sunos|illumos
  - aix
  - android
  - ios
  - fuchsia
  - wasm|wasm32|webassembly|emscripten|pyodide|wasi
  # Processors
  - [arm|arm64|aarch64|armv8|graviton, apple silicon|m1|m2]
  - armv7|armv7l|armhf|armel|arm32
  - x86|x64|amd64
  - [i386|i686|ia32, 32 bit|bits]
  - ppc|ppc64|ppc64le|ppc64el|powerpc|power8|power9|power10
  - [s390|s390x|sparc|sparc64|bigendian, big endian]
  - riscv|riscv64
  - mips|mips64|mipsel
  - loongarch|loongarch64
  - avx|avx2
  - avx512|avx512f
  - sse2|sse4
  - neon
  - sve
  # Numerical libraries
  - blas|lapack|lapacks|openblas|mkl|blis|netlib|atlas
  - atlas
  - openblas
  - mkl|mkldnn|onednn
  - [veclib, apple|with|on accelerate, accelerate framework|blas|lapack]
  - libm
  # Devices
  - gpu|gpus|cuda|rocm|mps|xpu
  - cuda|nvidia|cudnn|cublas
  - rocm|amdgpu|miopen
  - mps
  - xpu
  - tpu
  - npu
  - tensorrt
  - directml|dml
  - coreml
  - openvino
  - vulkan
  - opencl
  - webgpu
  # Compilers, interpreters and kinds of build
  - msvc
  - mingw
  - gcc|gfortran
  - clang
  - icc|icx|ifort
  - pypy
  - graalpy
  - [nogil, free threaded|threading]
  - asan
  - tsan
  - msan
  - ubsan
  - valgrind
  - [debug build|builds|mode]
  # Places that have no name
  - some|most|many|certain|several|various|other|different|specific|older|across
    platform|platforms|system|systems|machine|machines|architectures|archs|cpus|processors|hardware|devices|builds|compilers|environments|configurations|setups|oses|distros|distributions|locales|runners
  - platform|system|machine|architecture|hardware|cpu|compiler|os|locale|build dependent|specific|dependence|differences
  - [on|in ci, on|in the ci, ci machine|machines|runner|runners|only|failure|failures, github actions, travis|circleci|jenkins, on azure]
  - locally
