report_library = static_library('simgpu_report', 'finding_json.cpp', 'journal.cpp', 'tally.cpp',
  dependencies: [fmt_dep, json_dep],
  kwargs: part,
)
report_dep = declare_dependency(link_with: report_library, include_directories: private_includes, dependencies: [fmt_dep, json_dep])
