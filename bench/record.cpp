#include "record.hpp"

#include <iomanip>
#include <sstream>

namespace gabbro::bench {
namespace {

std::string figure(double value, int digits) {
  std::ostringstream text;
  text << std::setprecision(digits) << value;
  return text.str();
}

std::string figure(const Record& record, const char* key, int digits) {
  return record.contains(key) && record[key].is_number() ? figure(record[key].get<double>(), digits) : "-";
}

struct Row {
  std::string name, time, unit, error, iterations, verdict, peer_time, speedup, peer;
};

void print(std::ostream& out, const Row& row) {
  out << std::left << std::setw(32) << row.name << std::right << std::setw(9) << row.time << ' ' << std::left
      << std::setw(6) << row.unit << std::setw(9) << row.error << std::setw(14) << row.iterations << std::setw(8)
      << row.verdict << std::right << std::setw(9) << row.peer_time << std::setw(9) << row.speedup << "  " << row.peer
      << '\n';
}

}  // namespace

void add_peers(Record& record, const std::vector<PeerRun>& runs, double scale, bool per_iteration) {
  for (const PeerRun& run : runs) {
    Record entry{{"name", run.name}};
    if (run.failure.empty()) {
      const double time = run.seconds * scale / (per_iteration ? static_cast<double>(run.iterations) : 1);
      entry["time"] = time;
      entry["error"] = run.error;
      if (run.iterations > 0) entry["iterations"] = run.iterations;
      if (record["peer_time"].is_null() || time < record["peer_time"].get<double>()) {
        record["peer"] = run.name;
        record["peer_time"] = time;
      }
    } else {
      entry["failure"] = run.failure;
    }
    record["peers"].push_back(std::move(entry));
  }
}

void print_heading(std::ostream& out) {
  print(out, {"case", "time", "unit", "error", "its/textbook", "result", "peer time", "speed-up", "peer"});
}

void print_row(std::ostream& out, const Record& record) {
  const bool compared = record["peer_time"].is_number() && record["time"] > 0;
  const bool iterated = record.contains("iterations");
  print(out, {.name = record["case"],
              .time = figure(record, "time", 5),
              .unit = record["unit"],
              .error = figure(record, "error", 2),
              .iterations =
                  iterated ? figure(record, "iterations", 9) + "/" + figure(record, "textbook_iterations", 9) : "-",
              .verdict = record["correct"] == true ? "correct" : "FAILED",
              .peer_time = figure(record, "peer_time", 5),
              .speedup = compared ? figure(record["peer_time"].get<double>() / record["time"].get<double>(), 3) : "-",
              .peer = compared ? record["peer"].get<std::string>() : "-"});
  if (record.contains("failure")) out << "    " << record["failure"].get<std::string>() << '\n';
  if (record.contains("workspace_bytes")) {
    out << "    ";
    if (record.contains("tflops")) out << figure(record, "tflops", 3) << " TFLOP/s, ";
    if (record.contains("orthogonality")) out << "orthogonality " << figure(record, "orthogonality", 2) << ", ";
    out << figure(record["workspace_bytes"].get<double>() / 0x1p20, 4) << " MiB of workspace"
        << (record.contains("path") ? ", " + record["path"].get<std::string>() : "") << '\n';
  }
  if (record.contains("refresh_time")) {
    out << "    " << record["levels"] << " levels, set-up " << figure(record, "setup_time", 4) << " ms, refresh "
        << figure(record, "refresh_time", 4) << " ms, memory " << figure(record, "csr_memory_ratio", 3) << " x CSR\n";
  } else if (record.contains("levels")) {
    out << "    " << record["levels"] << " levels, plan " << figure(record, "setup_time", 4) << " ms\n";
  }
  if (record.contains("method")) {
    out << "    " << record["method"].get<std::string>() << '+' << record["precond"].get<std::string>() << ", attempt "
        << record["attempts"] << '\n';
  }
  for (const Record& peer : record.value("peers", Record::array())) {
    if (!peer.contains("failure")) continue;
    out << "    " << peer["name"].get<std::string>() << ": " << peer["failure"].get<std::string>() << '\n';
  }
  out.flush();
}

}  // namespace gabbro::bench
