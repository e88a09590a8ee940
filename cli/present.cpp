#include "present.hpp"

#include <array>
#include <iomanip>
#include <utility>

#include "layout.hpp"

namespace gabbro::cli {
namespace {

constexpr std::array<std::pair<Backend, const char*>, 3> backends{
    {{Backend::cpu, "cpu"}, {Backend::cuda, "cuda"}, {Backend::opencl, "opencl"}}};

Reply failure(const char* status, const std::string& message, Exit exit, Style style) {
  if (style == Style::json) return {dump({{"status", status}, {"message", message}}), "", exit};
  return {"", "gabbro: " + message + '\n', exit};
}

std::string device_summary(const DeviceInfo& device) {
  const std::string abilities =
      text(device.compute_units, device.backend == Backend::cpu ? " threads, " : " compute units, ",
           gibibytes(static_cast<double>(device.memory_bytes)), " (",
           gibibytes(static_cast<double>(device.max_alloc_bytes)), " at once), ", device.fp64 ? "fp64" : "no fp64");
  return line(device.id, device.name) + line("", device.unusable.empty() ? abilities : "unusable: " + device.unusable);
}

Json device_json(const DeviceInfo& device, const char* backend) {
  Json object{{"id", device.id},
              {"name", device.name},
              {"backend", backend},
              {"fp64", device.fp64},
              {"memory_bytes", device.memory_bytes},
              {"max_alloc_bytes", device.max_alloc_bytes},
              {"compute_units", device.compute_units}};
  if (!device.unusable.empty()) object["unusable"] = device.unusable;
  return object;
}

Json finding_json(const Finding& finding) {
  Json object{{"topic", name(finding.topic)},
              {"subject", finding.subject},
              {"health", name(finding.health)},
              {"detail", finding.detail}};
  if (finding.health != Health::ok) object["advice"] = finding.advice;
  if (finding.topic == Topic::check) object["seconds"] = finding.seconds;
  return object;
}

std::string finding_summary(const Finding& finding) {
  constexpr int column_width = 9;
  const bool plain_fact =
      finding.health == Health::ok && (finding.topic == Topic::build || finding.topic == Topic::setting);
  return text(std::left, std::setw(column_width), plain_fact ? "" : name(finding.health), std::setw(column_width),
              name(finding.topic), finding.subject, ": ", finding.detail,
              finding.topic == Topic::check ? text(" (", finding.seconds, " s)") : "", '\n',
              prefixed(text(std::setw(2 * column_width), "", "-> "), finding.advice));
}

std::string verdict(const Diagnosis& diagnosis) {
  std::string failed;
  for (const Finding& finding : diagnosis.findings) {
    if (finding.health == Health::failed) failed += (failed.empty() ? "" : ", ") + finding.subject;
  }
  return failed.empty() ? "Every usable device works." : "Failed: " + failed + '.';
}

}  // namespace

Reply present_devices(Style style) {
  const std::vector<DeviceInfo> all = devices();
  Json object{{"status", "ok"}, {"version", version()}, {"devices", Json::array()}, {"absent", Json::object()}};
  std::string summary = text("gabbro ", version(), "\n\n");
  for (const auto& [backend, backend_name] : backends) {
    for (const DeviceInfo& device : all) {
      if (device.backend != backend) continue;
      object["devices"].push_back(device_json(device, backend_name));
      summary += device_summary(device);
    }
    if (const std::string why = absence(backend); !why.empty()) {
      object["absent"][backend_name] = why;
      summary += line(backend_name, "not available: " + why);
    }
  }
  return {style == Style::json ? dump(object) : summary, ""};
}

Reply present_diagnosis(const Diagnosis& diagnosis, Style style) {
  const bool passed = diagnosis.passed();
  Json object{{"status", passed ? "ok" : "device_failure"}, {"message", verdict(diagnosis)}, {"version", version()}};
  std::string summary;
  for (const Finding& finding : diagnosis.findings) {
    object["findings"].push_back(finding_json(finding));
    summary += finding_summary(finding);
  }
  return {style == Style::json ? dump(object) : text(summary, '\n', verdict(diagnosis), '\n'), "",
          passed ? Exit::success : Exit::environment};
}

Reply present_text(const std::string& words, Style style) {
  return {style == Style::json ? dump({{"status", "ok"}, {"version", version()}, {"message", words}}) : words, ""};
}

Reply present_failure(Status status, const std::string& message, Style style) {
  switch (status) {
    case Status::invalid_argument:
      return failure("bad_usage", message, Exit::bad_input, style);
    case Status::bad_input:
      return failure("bad_input", message, Exit::bad_input, style);
    case Status::no_device:
      return failure("no_device", message, Exit::environment, style);
    case Status::unsupported:
      return failure("unsupported", message, Exit::environment, style);
    case Status::out_of_memory:
      return failure("out_of_memory", message, Exit::environment, style);
    case Status::device_failure:
      return failure("device_failure", message, Exit::environment, style);
    case Status::cannot_write:
      return failure("cannot_write", message, Exit::environment, style);
    default:
      return failure("internal_error", message, Exit::environment, style);
  }
}

Reply present_interruption(Style style) {
  return failure(name(Outcome::cancelled), "interrupted", Exit::numerical_failure, style);
}

}  // namespace gabbro::cli
