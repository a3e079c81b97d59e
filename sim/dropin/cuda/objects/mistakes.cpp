#include "dropin/cuda/objects/mistakes.hpp"

namespace simgpu::cudart {

void report_mistake(Finding finding) {
  finding.message = fmt::format("{} {}", current_call(), finding.message);
  finding.subject = fmt::format("{}: {}", current_call(), finding.subject);
  StackTrace::here().place(finding);
  simulation().report(std::move(finding));
}

void refuse_mistake(Finding finding, cudaError_t code) {
  const std::string cause = "it " + finding.message;
  report_mistake(std::move(finding));
  throw Failure(code, cause);
}

}  // namespace simgpu::cudart
