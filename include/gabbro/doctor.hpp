// A report on this build and this machine. doctor.h describes each member.
#pragma once

#include <gabbro/doctor.h>

#include <gabbro/error.hpp>
#include <gabbro/handle.hpp>
#include <gabbro/types.hpp>
#include <string>
#include <vector>

namespace gabbro {

enum class Topic : gabbro_topic {
  build = GABBRO_TOPIC_BUILD,
  setting = GABBRO_TOPIC_SETTING,
  library = GABBRO_TOPIC_LIBRARY,
  platform = GABBRO_TOPIC_PLATFORM,
  device = GABBRO_TOPIC_DEVICE,
  check = GABBRO_TOPIC_CHECK,
  choice = GABBRO_TOPIC_CHOICE,
};

enum class Health : gabbro_health {
  ok = GABBRO_HEALTH_OK,
  absent = GABBRO_HEALTH_ABSENT,
  warning = GABBRO_HEALTH_WARNING,
  failed = GABBRO_HEALTH_FAILED,
};

[[nodiscard]] inline const char* name(Topic topic) { return gabbro_topic_name(static_cast<gabbro_topic>(topic)); }
[[nodiscard]] inline const char* name(Health health) { return gabbro_health_name(static_cast<gabbro_health>(health)); }

struct DoctorOptions {
  std::vector<Topic> topics{};  // Empty for all.
  std::string device{};         // Likewise.
};

struct Finding {
  Topic topic = Topic::build;
  Health health = Health::ok;
  std::string subject{};
  std::string detail{};
  std::string advice{};
  double seconds = 0;
};

struct Diagnosis {
  std::vector<Finding> findings;

  // Whether everything that is listed as usable works.
  [[nodiscard]] bool passed() const {
    bool all = true;
    for (const Finding& finding : findings) all = all && finding.health != Health::failed;
    return all;
  }
};

[[nodiscard]] inline Diagnosis doctor(const DoctorOptions& options = {}) {
  auto c_options = detail::sized<gabbro_doctor_options>();
  for (const Topic topic : options.topics) c_options.topics |= static_cast<gabbro_topic>(topic);
  c_options.device = options.device.c_str();
  detail::Handle<gabbro_diagnosis, gabbro_diagnosis_retain, gabbro_diagnosis_release> handle;
  detail::check(gabbro_doctor(&c_options, handle.out()));

  Index count = 0;
  detail::check(gabbro_diagnosis_count(handle.get(), &count));
  Diagnosis diagnosis;
  for (Index i = 0; i < count; ++i) {
    auto finding = detail::sized<gabbro_finding>();
    detail::check(gabbro_diagnosis_at(handle.get(), i, &finding));
    diagnosis.findings.push_back({.topic = static_cast<Topic>(finding.topic),
                                  .health = static_cast<Health>(finding.health),
                                  .subject = finding.subject,
                                  .detail = finding.detail,
                                  .advice = finding.advice,
                                  .seconds = finding.seconds});
  }
  return diagnosis;
}

}  // namespace gabbro
