// The doctor's report, and a queue's note, on a machine with faults.
#include <algorithm>

#include "user_context.hpp"

namespace gabbro::test {
namespace {

using Doctor = Mocked;
using Note = Mocked;

bool has(const std::string& words, const std::string& phrase) { return words.find(phrase) != std::string::npos; }

Finding about(const Diagnosis& diagnosis, Topic topic, const std::string& subject) {
  const auto found = std::ranges::find_if(
      diagnosis.findings, [&](const Finding& finding) { return finding.topic == topic && finding.subject == subject; });
  if (found == diagnosis.findings.end()) throw std::runtime_error("there is no finding about " + subject);
  return *found;
}

TEST_F(Doctor, AccountsForEveryLibraryPlatformAndDevice) {
  const Diagnosis all = doctor();
  EXPECT_TRUE(all.passed());
  for (const Finding& finding : all.findings) {
    EXPECT_EQ(finding.advice.empty(), finding.health == Health::ok) << finding.subject;
    EXPECT_EQ(finding.seconds > 0, finding.topic == Topic::check) << finding.subject;
  }
  EXPECT_EQ(about(all, Topic::build, "version").detail, version());
  EXPECT_EQ(about(all, Topic::setting, "GABBRO_OPENCL_LOADER").detail, MOCK_LOADER);
  EXPECT_EQ(about(all, Topic::library, "cuda driver").health, Health::absent);
  EXPECT_PRED2(has, about(all, Topic::library, "cuda driver").detail, "not found; looked for " MOCK_LOADER ".absent");
  EXPECT_TRUE(about(all, Topic::library, "opencl loader").detail.starts_with(MOCK_LOADER));
  EXPECT_EQ(about(all, Topic::platform, "Empty").health, Health::absent);
  EXPECT_PRED2(has, about(all, Topic::platform, "Broken").advice, "CL_OUT_OF_HOST_MEMORY");
  EXPECT_PRED2(has, about(all, Topic::device, "opencl:2").detail, "(256 MiB at once), no fp64, groups of 16");
  EXPECT_PRED2(has, about(all, Topic::device, "opencl:3").advice, "Update its driver");
  EXPECT_PRED2(has, about(all, Topic::check, "opencl:1").detail, "double");
  EXPECT_PRED2(has, about(all, Topic::check, "opencl:2").detail, "single");
  EXPECT_EQ(std::ranges::count(all.findings, Topic::check, &Finding::topic), 4);
}

TEST_F(Doctor, CatchesAWrongAnswerThatTheSolverCallsRightAndGoesOn) {
  mock().damage_long_reads_of = mock_devices()[0];
  const Diagnosis checks = doctor({.topics = {Topic::check}});
  EXPECT_FALSE(checks.passed());
  EXPECT_PRED2(has, about(checks, Topic::check, "opencl:0").advice, "computes wrongly");
  for (const char* id : {"cpu", "opencl:1", "opencl:2"}) EXPECT_EQ(about(checks, Topic::check, id).health, Health::ok);
}

TEST_F(Doctor, ReportsADriversErrorAsAFinding) {
  mock().launch_result = CL_OUT_OF_RESOURCES;
  const Diagnosis one = doctor({.topics = {Topic::check}, .device = "opencl:1"});
  ASSERT_EQ(one.findings.size(), 1);
  EXPECT_EQ(one.findings[0].health, Health::failed);
  EXPECT_PRED2(has, one.findings[0].advice, "CL_OUT_OF_RESOURCES");
}

TEST_F(Doctor, RefusesMisuse) {
  EXPECT_TRUE(refused(Status::invalid_argument, {"tpu"}, [] { return doctor({.device = "tpu"}); }));
  EXPECT_TRUE(refused(Status::no_device, {"opencl:2"}, [] { return doctor({.device = "opencl:4"}); }));
  gabbro_doctor_options options{sizeof options, 1 << 20, nullptr};
  gabbro_diagnosis* diagnosis = nullptr;
  EXPECT_EQ(gabbro_doctor(&options, &diagnosis), GABBRO_INVALID_ARGUMENT);
  options.topics = GABBRO_TOPIC_BUILD;
  ASSERT_EQ(gabbro_doctor(&options, &diagnosis), GABBRO_OK);
  auto finding = detail::sized<gabbro_finding>();
  EXPECT_EQ(gabbro_diagnosis_at(diagnosis, 1000, &finding), GABBRO_INVALID_ARGUMENT);
  gabbro_diagnosis_release(diagnosis);
  for (const gabbro_topic none : {0, 3, 128, -1}) EXPECT_EQ(gabbro_topic_name(none), nullptr);
}

TEST_F(Note, NamesEachFasterDeviceThatWasPassedOver) {
  const std::string note = Queue("auto").note();
  EXPECT_PRED2(has, note, "opencl:2 (Weak GPU) was passed over: it has no double precision");
  EXPECT_PRED2(has, note, "opencl:3 (Old GPU) was passed over: it has \"OpenCL 1.1");
  EXPECT_PRED2(has, note, "platform Broken was passed over");
  EXPECT_EQ(std::ranges::count(note, '\n'), 2) << note;
}

TEST_F(Note, IsEmptyForTheFastestDeviceAndForANamedOne) {
  EXPECT_EQ(Queue("auto", {.single_precision = true}).note(), "");
  EXPECT_EQ(Queue("cpu").note(), "");
  EXPECT_EQ(Queue("opencl").note(), "");
}

TEST_F(Note, SaysWhyNoQueueCouldBeMade) {
  mock().queue_result = CL_DEVICE_NOT_AVAILABLE;
  const Queue queue("auto", {.single_precision = true});
  EXPECT_EQ(queue.device().id, "cpu");
  EXPECT_PRED2(has, queue.note(),
               "opencl:2 (Weak GPU) was passed over: clCreateCommandQueue failed with CL_DEVICE_NOT_AV");
}

}  // namespace
}  // namespace gabbro::test
