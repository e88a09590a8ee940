// The libraries that large dense calls would use.
#include "blas/vendor/cublas.hpp"
#include "blas/vendor/system_blas.hpp"
#include "doctor/doctor.hpp"
#include "runtime/choice.hpp"

namespace gabbro::impl {
namespace {

Finding report(Finding finding, const vendor::LibrarySurvey& survey, const char* variable) {
  finding.detail = survey.file.empty() ? "not used" : survey.file + ": " + survey.description;
  if (!survey.search.empty()) finding.detail += "; looked for " + survey.search;
  if (!survey.file.empty()) return finding;
  finding.health = survey.named ? Health::failed : Health::absent;
  finding.advice =
      survey.named ? text("Large dense calls will fail: ", survey.fault, ". Correct or unset ", variable, '.')
                   : text("The built-in kernels run instead: ", survey.fault, ". ", variable, " can name a library.");
  return finding;
}

}  // namespace

Findings examine_blas(Backend backend) {
  if (backend == Backend::opencl) return {};
  const auto& devices = discover(backend).devices;
  const auto usable =
      std::ranges::find_if(devices, [](const auto& device) { return device->traits().unusable.empty(); });
  if (usable == devices.end()) return {};

  Finding finding{.topic = Topic::library, .subject = backend == Backend::cpu ? "system blas" : "cublas"};
  try {
    Queue queue(*usable, (*usable)->create_stream(1));
    if (queue.may_use_blas() && backend == Backend::cuda) {
      return {report(finding, vendor::survey_cublas(queue), "GABBRO_CUBLAS")};
    }
    if (queue.may_use_blas()) return {report(finding, vendor::find_blas(queue.named_blas()).survey, "GABBRO_BLAS")};
    finding.detail = "not used, as GABBRO_BLAS says";
  } catch (const Error& error) {
    finding.health = Health::warning;
    finding.detail = "not examined";
    finding.advice = error.what();
  }
  return {finding};
}

}  // namespace gabbro::impl
