// Cases, named KIND/ARGUMENT, and the suites that list them. cases.cpp holds a table of each.
#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "batched/suites.hpp"
#include "record.hpp"
#include "run.hpp"

namespace gabbro::bench {

// Times one case and checks it. It throws if the result is wrong, or if there is none.
using Measure = void(Run& run, const std::string& argument, Record& record);

Measure measure_spmv;
Measure measure_cg;
Measure measure_bicgstab;
Measure measure_gmres;
Measure measure_cg_opencl;
Measure measure_solve;
Measure measure_trsv;
Measure measure_spgemm;
Measure measure_amg_solve;
Measure measure_amg_total;
Measure measure_auto;
Measure measure_no_direct;
Measure measure_batched;  // The argument of these three is the whole name.
Measure measure_dense;
Measure measure_spectral;

struct Kind {
  std::string_view name;
  std::string_view unit;
  Measure* measure;
  std::string_view summary;
};

struct Suite {
  std::string_view name;
  std::vector<std::string> (*cases)();
  std::string_view summary;
  const Demand* demand = nullptr;  // If it is a sweep, which ends with a summary and a verdict.
  bool hurried = false;
  // If it has claims of its own: prints a verdict on its cases' records, and says whether they hold.
  bool (*show_claims)(std::ostream&, const std::vector<Record>&) = nullptr;
};

struct Case {
  std::string name;
  const Kind* kind;
  std::string argument;
  std::vector<const Suite*> suites{};  // Those that were asked for and list it.
};

struct Selection {
  std::vector<std::string> names;  // Of suites and cases.
  std::string pattern;             // A regular expression that a part of the case's name must match.
  int every = 1;                   // What the order of a batched case must be a multiple of.
};

// The cases that suite and case names stand for, each once. Those with the same argument come together, so that it is
// generated or read only once.
std::vector<Case> select_cases(const Selection& selection);

void print_catalogue(std::ostream& out);

}  // namespace gabbro::bench
