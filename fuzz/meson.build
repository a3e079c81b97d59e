fuzz_code = {
  'include_directories': private_includes + include_directories('../tests'),
  'dependencies': [fmt_dep, json_dep, llvm_dep, zstd_dep, lz4_dep, dependency('threads'), dependency('dl')],
  'override_options': own_options,
}
# The private functions are hidden in the library, so the targets take its parts.
fuzzer = executable('fuzzer',
  files('api.cpp', 'command.cpp', 'device_code.cpp', 'main.cpp', 'settings.cpp', 'stored.cpp'),
  files('../sim/dropin/cuda/objects/fat_binary.cpp'),
  files('../tools/command/cc/flags.cpp'),
  format_sources,
  fingerprint,
  cpp_args: fuzz_args,
  link_args: '-fsanitize=fuzzer,address,undefined',
  link_whole: parts,
  kwargs: fuzz_code,
)
executable('kernels', 'kernels.cpp', '../tests/support/kernel_generator.cpp', fingerprint,
  link_args: '-fsanitize=address,undefined',
  link_whole: parts,
  kwargs: fuzz_code,
)
