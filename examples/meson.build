examples = {
  'saxpy': executable('saxpy', 'saxpy.cpp', dependencies: simgpu_dep, override_options: own_options),
}
