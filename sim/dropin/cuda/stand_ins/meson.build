# What `simgpu check` puts before NVIDIA's own files. Each library is empty but for its name and its symbols' version,
# and depends on the runtime, which has the functions.
stand_ins_folder = get_option('libdir') / 'simgpu' / 'stand_ins'
stand_in = {'install': true, 'install_dir': stand_ins_folder, 'name_prefix': ''}
foreach library : [['cuda', '1'], ['cudart', '12'], ['cudart', '13'], ['cublas', '12'], ['cublas', '13'], ['curand', '10'],
                   ['cufft', '11'], ['cufft', '12'], ['cusparse', '12']]
  soname = 'lib@0@.so.@1@'.format(library[0], library[1])
  versions = configure_file(input: 'versions.map.in', output: soname + '.map', configuration: {'soname': soname})
  # Meson wants two names for the two versions of one library, so the file's name is cut in another place for each.
  is_odd = library[1].to_int().is_odd()
  dropins += shared_library('lib' + library[0] + (is_odd ? '' : '.so'), soname == 'libcudart.so.12' ? 'cudart_12.cpp' : 'empty.cpp',
    name_suffix: (is_odd ? 'so.' : '') + library[1],
    include_directories: [cuda_includes, public_includes],
    link_with: cudart_library,
    link_args: ['-Wl,--version-script=' + meson.current_build_dir() / soname + '.map'],
    dependencies: dependency('dl'),
    override_options: own_options,
    install_rpath: '$ORIGIN/../..',
    kwargs: stand_in,
  )
endforeach

# Every process under `simgpu check` loads this one, so it needs only the C library.
dropins += shared_library('libsimgpu_stop_at_ptx', 'stop_at_ptx.cpp',
  cpp_args: ['-fno-exceptions', '-fno-threadsafe-statics'],
  dependencies: dependency('dl'),
  override_options: own_options + ['b_sanitize=none', 'b_asneeded=true'],
  kwargs: stand_in,
)

foreach name : ['nvcc', 'ptxas', 'sitecustomize.py']
  configure_file(input: name, output: name, copy: true, install_dir: stand_ins_folder)
endforeach
