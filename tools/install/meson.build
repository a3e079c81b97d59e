# What an installed copy needs beside the library. Its parts find one another by relative paths, so it can be moved.
install_subdir(meson.project_source_root() / 'lib/include/simgpu', install_dir: get_option('includedir'))
install_data('simgpu.bash', rename: 'simgpu', install_dir: get_option('datadir') / 'bash-completion/completions')

import('pkgconfig').generate(simgpu_library,
  description: 'GPU kernels on a simulated device that finds their defects',
  libraries: is_static or get_option('prefix') == '/usr' ? [] : ['-Wl,-rpath,${libdir}'],
)

needed = ['fmt', 'pthread', 'dl'] + (has_sim ? ['lz4'] : [])
if has_compiler
  needed += llvm['libdir'] / 'libLLVM-@0@.so'.format(llvm['version'])
endif
package = {
  'version': meson.project_version(),
  'prefix': '${CMAKE_CURRENT_LIST_DIR}/../..' / way_up['libdir'],
  'kind': is_static ? 'STATIC' : 'SHARED',
  'library': '${_simgpu_prefix}' / get_option('libdir') / (is_static ? 'libsimgpu.a' : 'libsimgpu.so'),
  'includes': '${_simgpu_prefix}' / get_option('includedir'),
  'command': '${_simgpu_prefix}' / get_option('bindir') / 'simgpu',
  'cudart': '${_simgpu_prefix}' / get_option('libdir') / 'libsimgpu_cudart.so',
  'beside_cudart': is_static ? '' : 'simgpu::simgpu',
  'needed': is_static ? ';'.join(needed) : '',
}
foreach name : ['simgpuConfig.cmake', 'simgpuConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, configuration: package, install_dir: get_option('libdir') / 'cmake/simgpu')
endforeach
