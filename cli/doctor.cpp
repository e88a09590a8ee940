#include "doctor.hpp"

#include <chrono>
#include <iomanip>
#include <sstream>

#include "console.hpp"
#include "isolate.hpp"
#include "text.hpp"

namespace gabbro::cli {
namespace {

using Findings = std::vector<Finding>;

std::string serialize(const Findings& findings) {
  std::ostringstream out;
  for (const Finding& finding : findings) {
    out << static_cast<int>(finding.topic) << ' ' << static_cast<int>(finding.health) << ' ' << finding.seconds
        << std::quoted(finding.subject) << std::quoted(finding.detail) << std::quoted(finding.advice);
  }
  return out.str();
}

Findings deserialize(const std::string& bytes) {
  std::istringstream in(bytes);
  Findings findings;
  Finding finding;
  int topic = 0;
  int health = 0;
  while (in >> topic >> health >> finding.seconds >> std::quoted(finding.subject) >> std::quoted(finding.detail) >>
         std::quoted(finding.advice)) {
    finding.topic = static_cast<Topic>(topic);
    finding.health = static_cast<Health>(health);
    findings.push_back(finding);
  }
  return findings;
}

struct Step {
  DoctorOptions options;
  std::string subject;  // These two are for the finding that takes the place of a step that did not end.
  std::string remedy;
};

Findings take(const Step& step, const DoctorCommand& command) {
  // Not an Activity, whose thread would be there at the fork.
  draw_status("Examining " + step.subject);
  Finding failure{.topic = step.options.topics.front(), .health = Health::failed, .subject = step.subject};
  const auto work = [&] {
    try {
      return serialize(doctor(step.options).findings);
    } catch (const std::exception& error) {
      failure.detail = "it could not be examined";
      failure.advice = error.what();
      return serialize({failure});
    }
  };
  const auto start = std::chrono::steady_clock::now();
  const auto [result, fate] = isolate(work, command.timeout_seconds);
  if (fate.empty()) return deserialize(result);

  failure.detail = "it " + fate;
  failure.advice = step.remedy;
  if (failure.topic == Topic::check) {
    failure.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  return {failure};
}

Step listing(const char* backend, const char* library, const char* remedy) {
  return {{{Topic::library, Topic::platform, Topic::device}, backend}, library, remedy};
}

Step checking(const std::string& id) {
  return {{{Topic::check}, id}, id, "Update its driver, or use another device. If it is only slow, raise --timeout."};
}

}  // namespace

Diagnosis run_doctor(const DoctorCommand& command) {
  const std::vector<Step> listings{
      listing("cpu", "cpu",
              "If GABBRO_BLAS=builtin mends it, the system's BLAS is broken. Otherwise run gabbro info in a debugger, "
              "and report what it shows."),
      listing("cuda", "cuda driver",
              "Check the driver with nvidia-smi, and reinstall it. --device cpu does not open it."),
      listing(
          "opencl", "opencl loader",
          "One of the OpenCL drivers is broken: try each alone, with OCL_ICD_VENDORS=NAME.icd, and update or remove "
          "that one. --device cpu opens none.")};
  const Step choosing{
      {.topics = {Topic::choice}}, "default", "Mend the faults above, or name a device in GABBRO_DEVICE."};

  Diagnosis diagnosis = doctor({.topics = {Topic::build, Topic::setting}});
  const auto add = [&all = diagnosis.findings](const Findings& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  for (const Step& step : listings) {
    for (const Finding& finding : take(step, command)) {
      add({finding});
      const bool usable_device = finding.topic == Topic::device && finding.health == Health::ok;
      if (usable_device) add(take(checking(finding.subject), command));
    }
  }
  add(take(choosing, command));
  return diagnosis;
}

}  // namespace gabbro::cli
