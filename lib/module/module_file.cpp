// A module is CBOR in a frame.
#include "module/module_file.hpp"

#include "module/encoding.hpp"
#include "module/frame.hpp"
#include "support/fail.hpp"

namespace simgpu {
namespace {

constexpr Frame module_frame{"simgpu module ", 1};

struct Contents {
  Language language = Language::opencl;
  std::string name, text, standard, architecture, ptx;
  std::map<std::string, std::string> defines, headers;
  std::vector<std::string> include_paths, kernels;
  std::vector<BundledHeader> bundled;
  bool fast_math = false, contract = true;
  Interface interface;
};

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BundledHeader, name, shown, text)

namespace {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Contents, language, name, text, standard, architecture, ptx, defines, headers,
                                   include_paths, kernels, bundled, fast_math, contract, interface)

Source source_of(Contents contents) {
  const BuildOptions options{contents.defines,     {contents.include_paths.begin(), contents.include_paths.end()},
                             contents.headers,     contents.standard,
                             contents.fast_math,   contents.contract,
                             contents.kernels,     contents.name,
                             contents.architecture};
  Source source = make_source(contents.language, std::move(contents.text), options);
  for (const BundledHeader& header : contents.bundled) check_header_name(header.name);
  source.bundled = std::move(contents.bundled);
  source.precompiled =
      std::make_shared<Precompiled>(Precompiled{std::move(contents.interface), std::move(contents.ptx)});
  return source;
}

}  // namespace

bool is_module_file(std::string_view bytes) { return bytes.starts_with(module_frame.magic); }

std::string write_module_file(const Source& source) {
  const BuildOptions& options = source.options;
  const std::string body = to_cbor(Contents{source.language,
                                            options.name,
                                            source.text,
                                            options.standard,
                                            options.architecture,
                                            source.precompiled->ptx,
                                            options.defines,
                                            options.headers,
                                            {options.include_paths.begin(), options.include_paths.end()},
                                            options.kernels,
                                            source.bundled,
                                            options.fast_math,
                                            options.contract,
                                            source.precompiled->interface});
  return module_frame.wrap(body);
}

Source read_module_file(std::string_view bytes, std::string_view what) {
  if (!is_module_file(bytes))
    fail(Errc::invalid_module, "{} is not a simgpu module; make one with `simgpu compile`", what);
  const auto body = module_frame.unwrap(bytes, what);
  auto contents = body ? from_cbor<Contents>(*body) : std::nullopt;
  if (!contents) fail(Errc::invalid_module, "{} is damaged or cut short; compile it again", what);
  return source_of(std::move(*contents));
}

}  // namespace simgpu
