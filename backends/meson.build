if has_opencl
  plain_sources += files(
    'opencl/device.cpp',
    'opencl/info.cpp',
    'opencl/interface.cpp',
    'opencl/kernel.cpp',
    'opencl/loader.cpp',
    'opencl/offsets.cpp',
    'opencl/pending_reads.cpp',
    'opencl/program.cpp',
    'opencl/queue.cpp',
    'opencl/selection.cpp',
  )
endif

if has_cuda
  plain_sources += files(
    'cuda/code.cpp',
    'cuda/device.cpp',
    'cuda/driver.cpp',
    'cuda/kernel.cpp',
    'cuda/nvrtc.cpp',
    'cuda/program.cpp',
    'cuda/queue.cpp',
    'cuda/runtime_support.cpp',
    'cuda/staging.cpp',
  )
endif
