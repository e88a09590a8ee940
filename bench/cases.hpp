// Cases, named KIND/ARGUMENT, and the suites that list them. cases.cpp holds a table of each.
#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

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

struct Kind {
  std::string_view name;
  std::string_view unit;
  Measure* measure;
  std::string_view summary;
};

struct Case {
  std::string name;
  const Kind* kind;
  std::string argument;
};

// The cases that suite and case names stand for, each once. Those with the same argument come together, so that it is
// generated or read only once.
std::vector<Case> select_cases(const std::vector<std::string>& names);

void print_catalogue(std::ostream& out);

}  // namespace gabbro::bench
