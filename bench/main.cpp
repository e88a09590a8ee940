// gabbro-bench: times Gabbro beside its peers, and checks what it computes.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>
#include <iostream>
#include <map>
#include <optional>

#include "batched/summary.hpp"
#include "cases.hpp"

namespace gabbro::bench {
namespace {

enum ExitCode : std::uint8_t { all_correct = 0, case_failed = 1, cannot_run = 2, not_shown = 3 };

// A longer run prints only the summary of its sweeps.
constexpr std::size_t most_rows = 100;

SweptCase swept(const Record& record) {
  SweptCase item{.work = Workload::parse(record["case"]).value(), .milliseconds = record["time"]};
  if (record["peer_time"].is_number()) item.peer_milliseconds = record["peer_time"].get<double>();
  item.failure = record.value("failure", "");
  for (const Record& peer : record.value("peers", Record::array())) {
    item.peer_failure = peer["name"].get<std::string>() + ": " + peer["failure"].get<std::string>();
  }
  return item;
}

// Empty for a case that was skipped.
std::optional<Record> run_case(Run& run, const Case& item) {
  const DeviceInfo device = run.queue().device();
  Record record{{"case", item.name},       {"device", device.name}, {"time", 0},
                {"unit", item.kind->unit}, {"correct", false},      {"error", nullptr},
                {"peer", nullptr},         {"peer_time", nullptr},  {"device_id", device.id}};
  if (device.backend == Backend::cpu) record["threads"] = run.threads();
  run.set_hurried(!item.suites.empty() && std::ranges::all_of(item.suites, &Suite::hurried));
  try {
    item.kind->measure(run, item.argument, record);
    record["correct"] = true;
  } catch (const Skipped& reason) {
    std::cout << item.name << " is skipped: " << reason.what() << '\n';
    return std::nullopt;
  } catch (const std::exception& error) {
    record["failure"] = error.what();
  }
  return record;
}

ExitCode run_cases(const std::vector<Case>& cases, const Settings& settings, const std::string& out_path) {
  Run run(settings);
  std::ofstream out;
  const auto check_out = [&] {
    if (!out) throw std::runtime_error("cannot write " + out_path + "; check its folder and the free space");
  };
  if (!out_path.empty()) out.open(out_path);
  check_out();

  std::cout << run.queue().device().id << ": " << run.queue().device().name << '\n';
  print_heading(std::cout);
  ExitCode code = all_correct;
  std::map<const Suite*, std::vector<SweptCase>> sweeps;
  std::map<const Suite*, std::vector<Record>> claimed;
  for (const Case& item : cases) {
    const std::optional<Record> record = run_case(run, item);
    if (!record) continue;
    if ((*record)["correct"] != true) code = case_failed;
    for (const Suite* suite : item.suites) {
      if (suite->demand != nullptr) sweeps[suite].push_back(swept(*record));
      if (suite->show_claims != nullptr) claimed[suite].push_back(*record);
    }
    if (!run.hurried() || cases.size() <= most_rows) print_row(std::cout, *record);
    if (out.is_open()) out << record->dump(-1, ' ', false, Record::error_handler_t::replace) << '\n' << std::flush;
    check_out();
  }
  bool shown = true;
  for (const auto& [suite, results] : sweeps) {
    shown = summarize(std::cout, std::string(suite->name), *suite->demand, results) && shown;
  }
  for (const auto& [suite, records] : claimed) shown = suite->show_claims(std::cout, records) && shown;
  return !shown && settings.peers && code == all_correct ? not_shown : code;
}

ExitCode run_command(int argc, char** argv) {
  Selection selection;
  Settings settings;
  std::string out_path;
  bool no_peers = false;
  bool list = false;
  CLI::App app("Times Gabbro beside its peers, and checks its results.", "gabbro-bench");
  app.add_option("SUITE-OR-CASE", selection.names, "A suite such as krylov, or a case such as cg/diffusion7:64");
  app.add_option("--only", selection.pattern, "Keep the cases whose name holds this regular expression");
  app.add_option("--every", selection.every, "Keep the batched cases whose order is a multiple of this")
      ->check(CLI::Range(1, 1 << 20));
  app.add_option("--device", settings.device,
                 "auto, cpu, cuda[:N] or opencl[:N]; the default is GABBRO_DEVICE or auto");
  app.add_option("--out", out_path, "Replace this file with a line of JSON for each case");
  app.add_option("--threads", settings.threads, "Threads on the CPU, for us and the peer alike; the default is all")
      ->envname("GABBRO_THREADS")
      ->check(CLI::Range(1, 4096));
  app.add_flag("--no-peers", no_peers, "Run no peers, which leaves iteration counts unchecked");
  app.add_flag("--builtin", settings.builtin, "Use neither cuBLAS nor the system's BLAS, as with GABBRO_BLAS=builtin");
  app.add_flag("--list", list, "List the cases selected, or else the suites and the kinds of case");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? all_correct : cannot_run;
  }
  settings.peers = !no_peers;

  const std::vector<Case> cases = select_cases(selection);
  if (cases.empty() && !selection.names.empty()) throw std::invalid_argument("--only and --every leave no case");
  if (!list) {
    if (cases.empty()) throw std::invalid_argument("name a suite or a case; see --list");
    return run_cases(cases, settings, out_path);
  }
  if (cases.empty()) print_catalogue(std::cout);
  for (const Case& item : cases) std::cout << item.name << '\n';
  return all_correct;
}

}  // namespace
}  // namespace gabbro::bench

int main(int argc, char** argv) {
  try {
    return gabbro::bench::run_command(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "gabbro-bench: " << error.what() << '\n';
    return gabbro::bench::cannot_run;
  }
}
