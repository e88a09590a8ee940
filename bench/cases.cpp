#include "cases.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <iomanip>
#include <regex>
#include <set>
#include <sstream>
#include <stdexcept>

#include "claims.hpp"
#include "dense/out_of_core.hpp"
#include "dense/work.hpp"
#include "expressions.hpp"
#include "half.hpp"
#include "spectral/work.hpp"

namespace gabbro::bench {
namespace {

using Names = std::vector<std::string>;

constexpr std::array kinds{
    Kind{"spmv", "us", measure_spmv, "y = A x, without its plan"},
    Kind{"cg", "us/it", measure_cg, "CG to 1e-8, unpreconditioned"},
    Kind{"bicgstab", "us/it", measure_bicgstab, "BiCGSTAB likewise"},
    Kind{"gmres30", "us/it", measure_gmres, "GMRES(30) likewise"},
    Kind{"cg-opencl", "us/it", measure_cg_opencl, "CG on the same device through OpenCL"},
    Kind{"solve", "ms", measure_solve, "The time to solution of CG with Jacobi, for b = A 1"},
    Kind{"expression", "ms", measure_expression, "Work on long vectors, beside a copy; here P is like d:paper:27"},
    Kind{"half-gemm", "ms", measure_half_gemm, "A product of 16-bit matrices; here P is like h:8192 or b:1000x64"},
    Kind{"half-builtin", "ms", measure_half_builtin, "The same without another BLAS"},
    Kind{"trsv", "ms", measure_trsv, "A solve with the lower triangle, without its plan"},
    Kind{"spgemm", "ms", measure_spgemm, "A A, symbolic and numeric"},
    Kind{"amg-solve", "ms", measure_amg_solve, "CG with multigrid to 1e-8, without its set-up"},
    Kind{"amg-total", "ms", measure_amg_total, "The same with all set-up, from CSR on the device"},
    Kind{"auto", "ms", measure_auto, "Set-up and solve by the automatic choice, beside CG with each preconditioner"},
    Kind{"no-direct", "ms", measure_no_direct, "The automatic choice with direct methods forbidden, beside some picks"},
    Kind{"out-of-core", "ms", measure_out_of_core, "From the host, in a quarter of the memory; P is like dgetrf/32768"},
};

constexpr Kind batched_kind{"batched", "ms", measure_batched, "One call on a batch"};
constexpr Kind dense_kind{"dense", "ms", measure_dense, "One call on a large matrix"};
constexpr Kind spectral_kind{"spectral", "ms", measure_spectral, "All values and vectors"};

Names krylov_cases() {
  return {"spmv/diffusion7:256",     "spmv/diffusion27:160",    "spmv/mesh27:160",         "spmv/powerlaw:4000000",
          "cg/diffusion7:16",        "cg/diffusion7:32",        "cg/diffusion7:64",        "cg/diffusion7:128",
          "cg/diffusion7:256",       "cg/mesh27:160",           "bicgstab/diffusion7:32",  "bicgstab/diffusion7:64",
          "bicgstab/diffusion7:128", "bicgstab/diffusion7:256", "gmres30/diffusion7:32",   "gmres30/diffusion7:64",
          "gmres30/diffusion7:128",  "cg-opencl/diffusion7:64", "cg-opencl/diffusion7:256"};
}

Names precond_cases() {
  return {"amg-solve/poisson7:256", "amg-total/poisson7:256", "trsv/diffusion7:128",
          "trsv/mesh27:160",        "spgemm/diffusion7:128",  "spgemm/diffusion27:80"};
}

// Poisson's problem on each of `sides`, and the harder ones with about side^3 unknowns.
Names multigrid_cases_of(std::initializer_list<int> sides, int side, int elastic_side) {
  Names cases;
  for (const int poisson_side : sides) cases.push_back("amg-solve/poisson7:" + std::to_string(poisson_side));
  for (const std::string name : {"poisson7", "anisotropic7", "jumps7", "mesh27", "neumann7", "elasticity"}) {
    const std::string problem = name + ":" + std::to_string(name == "elasticity" ? elastic_side : side);
    cases.insert(cases.end(), {"amg-solve/" + problem, "auto/" + problem});
  }
  for (const char* peclet : {"0.1", "1", "10", "100"}) {
    cases.push_back("no-direct/convection7:" + std::to_string(side) + ":" + peclet);
  }
  return cases;
}

Names multigrid_cases() { return multigrid_cases_of({32, 64, 128, 256}, 100, 70); }
Names multigrid_cpu_cases() { return multigrid_cases_of({32, 64, 100}, 40, 28); }

Names read_fields(std::istream& table) {
  std::string line;
  std::getline(table, line);
  if (line.ends_with('\r')) line.pop_back();
  std::istringstream text(line);
  Names fields;
  for (std::string field; std::getline(text, field, '\t');) fields.push_back(field);
  return fields;
}

// The index has a number of iterations where SciPy's Jacobi-CG solved the matrix, and words elsewhere.
Names real_cases() {
  const auto folder = test_matrices();
  if (!folder) throw std::invalid_argument("the suite real needs GABBRO_TEST_DATA, a folder with matrices/INDEX.tsv");
  const std::string path = (*folder / "INDEX.tsv").string();
  std::ifstream index(path);
  if (!index) throw std::invalid_argument("cannot read " + path + "; check GABBRO_TEST_DATA");
  const Names heading = read_fields(index);
  Names cases;
  while (index) {
    const Names row = read_fields(index);
    const auto field = [&](const char* column) {
      const auto position = static_cast<std::size_t>(std::ranges::find(heading, column) - heading.begin());
      if (position == heading.size()) throw std::invalid_argument(path + " has no column " + column);
      return position < row.size() ? row[position] : "";
    };
    const std::string iterations = field("cg_jacobi_iters");
    const bool solved = !iterations.empty() && iterations.find_first_not_of("0123456789") == std::string::npos;
    if (solved && field("kind") == "spd") cases.push_back("solve/" + field("name"));
  }
  if (cases.empty()) throw std::invalid_argument(path + " lists no spd matrix that Jacobi-CG solves");
  return cases;
}

constexpr std::array suites{
    Suite{"krylov", krylov_cases, "Products and Krylov methods on generated problems"},
    Suite{"real", real_cases, "Positive definite matrices from applications, under GABBRO_TEST_DATA"},
    Suite{"precond", precond_cases, "Multigrid, triangular solves and products of sparse matrices"},
    Suite{"multigrid", multigrid_cases, "Multigrid and the automatic choice on harder problems", nullptr, false,
          show_multigrid_claims},
    Suite{"multigrid-cpu", multigrid_cpu_cases, "The same at smaller sizes, for --device cpu", nullptr, false,
          show_multigrid_claims},
    Suite{"expressions", expression_cases, "Expressions and level-1 BLAS on 2^27 elements", nullptr, false,
          show_expression_claims},
    Suite{"half", half_cases, "Products in half and bfloat16, large and batched", nullptr, false, show_half_claims},
    Suite{"batched", batched_target_cases, "Batched LU, Cholesky and QR, of one order and of many"},
    Suite{"batched-orders", batched_order_cases, "Each order to 160 and a sample to 1024, in four types", &never_behind,
          true},
    Suite{"batched-counts", batched_count_cases, "From 10 to 1,000,000 problems", &never_behind, true},
    Suite{"batched-integrator", batched_integrator_cases, "One factorization and ten solves", &integrator_lead},
    Suite{"batched-cpu", batched_cpu_cases, "Orders 4 to 128, for --device cpu", &cpu_lead},
    Suite{"dense", dense_target_cases, "Large LU, Cholesky, QR, least squares and a mixed-precision solve"},
    Suite{"dense-types", dense_type_cases, "LU and QR in three types, also at orders that fit no tile"},
    Suite{"dense-gemm", dense_gemm_cases, "The built-in product, also through OpenCL"},
    Suite{"dense-cpu", dense_cpu_cases, "Products and factorizations, for --device cpu"},
    Suite{"out-of-core", out_of_core_cases, "LU, Cholesky and QR of a pinned matrix, with the pool capped", nullptr,
          false, show_out_of_core_claims},
    Suite{"spectral", spectral_cases, "Symmetric eigenproblems, large and batched, and the SVD", nullptr, false,
          show_spectral_claims},
    Suite{"spectral-cpu", spectral_cpu_cases, "Eigenproblems and the SVD beside LAPACK, for --device cpu", nullptr,
          false, show_spectral_cpu_claims},
};

template <class Row, std::size_t Size>
const Row* find_named(const std::array<Row, Size>& table, std::string_view name) {
  for (const Row& row : table) {
    if (row.name == name) return &row;
  }
  return nullptr;
}

Case parse_case(const std::string& name) {
  if (Workload::parse(name)) return {name, &batched_kind, name};
  if (DenseWork::parse(name)) return {name, &dense_kind, name};
  if (SpectralWork::parse(name)) return {name, &spectral_kind, name};
  const std::size_t slash = name.find('/');
  const Kind* kind = find_named(kinds, name.substr(0, slash));
  if (kind == nullptr || slash == std::string::npos || slash + 1 == name.size()) {
    throw std::invalid_argument("'" + name + "' is neither a suite nor a case such as cg/diffusion7:64; see --list");
  }
  return {name, kind, name.substr(slash + 1)};
}

std::regex compile(const std::string& pattern) {
  try {
    return std::regex(pattern);
  } catch (const std::regex_error& error) {
    throw std::invalid_argument("'" + pattern + "' is no regular expression: " + error.what());
  }
}

}  // namespace

std::vector<Case> select_cases(const Selection& selection) {
  const std::regex pattern = compile(selection.pattern);
  std::vector<Case> cases;
  std::set<std::string> arguments;
  for (const std::string& name : selection.names) {
    const Suite* suite = find_named(suites, name);
    for (const std::string& case_name : suite == nullptr ? Names{name} : suite->cases()) {
      Case next = parse_case(case_name);
      const std::optional<Workload> work = Workload::parse(case_name);
      if (!std::regex_search(case_name, pattern) || (work && work->order % selection.every != 0)) continue;
      auto place = cases.end();
      if (arguments.insert(next.argument).second) {
        place = cases.insert(place, std::move(next));
      } else if (place = std::ranges::find(cases, case_name, &Case::name); place == cases.end()) {
        const auto sibling = std::ranges::find(cases.rbegin(), cases.rend(), next.argument, &Case::argument);
        place = cases.insert(sibling.base(), std::move(next));
      }
      if (suite != nullptr && std::ranges::count(place->suites, suite) == 0) place->suites.push_back(suite);
    }
  }
  return cases;
}

void print_catalogue(std::ostream& out) {
  constexpr int width = 20;
  out << std::left << "Suites:\n";
  for (const Suite& suite : suites) out << "  " << std::setw(width) << suite.name << suite.summary << '\n';
  out << "Cases, where P is a generated problem such as diffusion7:64, a file, or a matrix of the test data:\n";
  for (const Kind& kind : kinds) {
    out << "  " << std::setw(width) << std::string(kind.name) + "/P" << kind.summary << " (" << kind.unit << ")\n";
  }
  out << "Batched cases (ms), where T is s, d, c or z, and R is getrf, getrs, potrf, geqrf, gemm or trsm:\n"
      << "  TR-batched/COUNTxN, TR-vbatched/COUNTx1..N, Tgetrf-and-solves/COUNTxN\n"
      << "Dense cases (ms), where S is N or MxN:\n"
      << "  Tgetrf/S, Tpotrf/N, Tgeqrf/S, Tgemm/N, Tgemm-opencl/N, lstsq/S, refined-solve/N\n"
      << "Spectral cases (ms):\n"
      << "  dsyev/N, dsyev-batched/COUNTxN, dgesvd/S, dgesvd-deficient/S, dgeev/N\n";
}

}  // namespace gabbro::bench
