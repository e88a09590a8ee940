// Every constant of the cost model.
#pragma once

#include <array>
#include <gabbro/report.hpp>

namespace gabbro::impl::solve {

// Times are in seconds.
struct Prices {
  double bandwidth;  // Bytes a second, for each compute unit: in an iteration, and in a set-up.
  double set_up_bandwidth;
  double most_bandwidth;
  double flops;  // Of a dense factorization, a second and compute unit.
  double launch;
  double level;    // Of an exact triangular solve.
  double latency;  // Of the launches and waits in multigrid's set-up.
};

namespace prices {

inline constexpr Prices cpu{24e9, 13e9, 100e9, 20e9, 0.3e-6, 0, 0.3e-3};
inline constexpr Prices opencl_cpu{8e9, 5e9, 80e9, 2e9, 15e-6, 5e-6, 10e-3};
inline constexpr Prices gpu{26e9, 26e9, 4.5e12, 100e9, 3e-6, 1.5e-6, 3e-3};  // Fitted on an H100.

// A persistent kernel holds this many bytes of matrix on each compute unit, and reads them so much faster.
inline constexpr double chip_bytes = 200e3;
inline constexpr double chip_speedup = 4;

// On the host: the sparse LU's operations a second, and times for each entry of a matrix or of its factors.
inline constexpr double host_flops = 10e9;
inline constexpr double analysis_entry = 150e-9;
inline constexpr double factor_entry = 20e-9;
inline constexpr double ilut_entry = 400e-9;

inline constexpr double negligible = 5e-3;
inline constexpr double small_least_squares = 0.2;  // Dense QR finds the rank too, so it may cost this much.
inline constexpr double cheap = 2;
inline constexpr double endless = 600;

// An iteration's products, its passes over a vector, its launches, and how many of CG's iterations it is worth.
struct OfMethod {
  Method method;
  double products, vectors, launches, worth;
};

// The last row serves every other method.
inline constexpr std::array of_methods{
    OfMethod{Method::cg, 1, 8, 3, 1},          OfMethod{Method::minres, 1, 12, 4, 1},
    OfMethod{Method::gmres, 1, 36, 5, 0.5},    OfMethod{Method::fgmres, 1, 38, 5, 0.5},
    OfMethod{Method::bicgstab, 2, 16, 6, 1.5},
};

// The set-up in products; one application in iterations of CG; the set-up's share of `latency`; an application's
// launches, and its passes through the matrix's levels; how many of Jacobi's iterations one is worth; and a factor for
// the risk that it fails.
struct OfPrecond {
  Precond precond;
  double set_up, application, latency, launches, sweeps, worth, risk;
};

// The last row serves every other preconditioner.
inline constexpr std::array of_preconds{
    OfPrecond{Precond::none, 0, 0, 0, 0, 0, 1, 2},        OfPrecond{Precond::jacobi, 0, 0, 0, 0, 0, 1, 2},
    OfPrecond{Precond::amg, 250, 4, 1, 100, 0, 15, 1},    OfPrecond{Precond::ilut, 0, 5, 0.3, 4, 8, 10, 3},
    OfPrecond{Precond::ilu0, 50, 2, 0.3, 4, 2, 3.5, 1.2},
};

// An iteration with IC(0) is worth at least this many of Jacobi's, over the square root of the survey's fill.
inline constexpr double worth_by_fill = 0.5;

// Multigrid's iterations where it suits the matrix, and where that is in doubt.
inline constexpr double multigrid_iterations = 12;
inline constexpr double doubtful_multigrid_iterations = 150;

}  // namespace prices
}  // namespace gabbro::impl::solve
