#include "doctor/doctor.hpp"

#include <array>
#include <bit>

#include "api/boundary.hpp"
#include "runtime/choice.hpp"

struct gabbro_diagnosis : gabbro::impl::Counted {
  gabbro::impl::Findings findings;
};

namespace gabbro::impl {
namespace {

// By bit, and from GABBRO_HEALTH_OK.
constexpr std::array topic_names{"build", "setting", "library", "platform", "device", "check", "choice"};
constexpr std::array health_names{"ok", "absent", "warning", "failed"};
constexpr gabbro_topic all_topics = (1 << topic_names.size()) - 1;

class Examination {
 public:
  explicit Examination(const gabbro_doctor_options& options)
      : topics_(options.topics == 0 ? all_topics : options.topics) {
    require((topics_ & ~all_topics) == 0, "topics is ", topics_, ", which is no sum of GABBRO_TOPIC_ values");
    if (options.device == nullptr || *options.device == '\0') return;
    only_ = parse_device_name(options.device);
    require(only_.has_value(), "device \"", options.device, "\" is unknown; use cpu, cuda, cuda:N, opencl or opencl:N");
  }

  Findings run() && {
    if (wants(Topic::build)) add(examine_build());
    if (wants(Topic::setting)) add(examine_settings());
    for (const Backend backend : {Backend::cpu, Backend::cuda, Backend::opencl}) {
      if (!only_ || only_->backend == backend) examine(backend);
    }
    if (wants(Topic::choice)) add({examine_choice()});
    return std::move(findings_);
  }

 private:
  [[nodiscard]] bool wants(Topic topic) const { return (topics_ & static_cast<gabbro_topic>(topic)) != 0; }
  void add(const Findings& more) { findings_.insert(findings_.end(), more.begin(), more.end()); }

  void examine(Backend backend) {
    if (wants(Topic::library)) add(examine_library(backend));
    if (wants(Topic::library)) add(examine_blas(backend));
    if (wants(Topic::platform)) add(examine_platforms(backend));
    if (!wants(Topic::device) && !wants(Topic::check)) return;

    auto devices = discover(backend).devices;
    if (only_ && only_->number) {
      // A report on a device that is not there must not read as a pass.
      if (*only_->number >= devices.size()) {
        fail(Status::no_device, "that device is not there. The usable devices are: ", usable_devices(false));
      }
      devices = {devices[*only_->number]};
    }
    for (const auto& device : devices) {
      if (wants(Topic::device)) add({examine_device(*device)});
      if (wants(Topic::check) && device->traits().unusable.empty()) add({check_device(*device)});
    }
  }

  gabbro_topic topics_;
  std::optional<DeviceName> only_;
  Findings findings_;
};

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

const char* gabbro_topic_name(gabbro_topic topic) {
  const auto bits = static_cast<unsigned>(topic);
  if (!std::has_single_bit(bits) || (topic & all_topics) == 0) return nullptr;
  return topic_names.at(static_cast<std::size_t>(std::countr_zero(bits)));
}

const char* gabbro_health_name(gabbro_health health) {
  if (health < GABBRO_HEALTH_OK || health > GABBRO_HEALTH_FAILED) return nullptr;
  return health_names.at(static_cast<std::size_t>(health - GABBRO_HEALTH_OK));
}

gabbro_status gabbro_doctor(const gabbro_doctor_options* options, gabbro_diagnosis** diagnosis) {
  return guarded("doctor", [&] {
    gabbro_diagnosis*& result = not_null(diagnosis, "diagnosis");
    auto made = std::make_unique<gabbro_diagnosis>();
    made->findings = Examination(read_struct(options, "options")).run();
    result = made.release();
  });
}

void gabbro_diagnosis_retain(gabbro_diagnosis* diagnosis) { retain(diagnosis); }

void gabbro_diagnosis_release(gabbro_diagnosis* diagnosis) { release(diagnosis); }

gabbro_status gabbro_diagnosis_count(const gabbro_diagnosis* diagnosis, int64_t* count) {
  return guarded("diagnosis_count",
                 [&] { not_null(count, "count") = std::ssize(not_null(diagnosis, "diagnosis").findings); });
}

gabbro_status gabbro_diagnosis_at(const gabbro_diagnosis* diagnosis, int64_t index, gabbro_finding* finding) {
  return guarded("diagnosis_at", [&] {
    const Findings& findings = not_null(diagnosis, "diagnosis").findings;
    require(index >= 0 && index < std::ssize(findings), "index is ", index, ", but there are ", findings.size(),
            " findings");
    const gabbro::Finding& found = findings[static_cast<std::size_t>(index)];
    write_struct({.size = 0,
                  .topic = static_cast<gabbro_topic>(found.topic),
                  .health = static_cast<gabbro_health>(found.health),
                  .subject = found.subject.c_str(),
                  .detail = found.detail.c_str(),
                  .advice = found.advice.c_str(),
                  .seconds = found.seconds},
                 output_struct(finding, "finding"));
  });
}
