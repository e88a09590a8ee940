// What --help says after the options.
#pragma once

namespace gabbro::cli {

inline constexpr const char* main_examples = R"(Examples:
  gabbro info
  gabbro doctor
  gabbro inspect stiffness.mtx
  gabbro solve poisson7:64
  gabbro solve stiffness.mtx --rhs load.mtx --out x.mtx
  gabbro eig poisson7:64 --count 10
  gabbro svd design.mtx --out values.mtx
  gabbro convert stiffness.rua stiffness.npz

'gabbro solve --help' lists that command's options.)";

inline constexpr const char* solve_examples = R"(Examples:
  gabbro solve stiffness.mtx --rhs load.mtx --out x.mtx
  gabbro solve poisson7:64 --device cpu --threads 4 --json
  gabbro solve flow.mtx.gz --method gmres --restart 100 --tol 1e-10
  gabbro solve circuit.tar.gz --out x.npy --plot convergence.svg
  gabbro solve beam.mtx --precond amg --block-size 3 --near-null-space modes.mtx
  gabbro solve pressure.mtx --rhs div.mtx --null-space constant --options my.json
  gabbro solve kernel.mtx --rhs loads.mtx --method lu --mixed-precision
  gabbro solve design.mtx --rhs measured.mtx --out fit.mtx
  assemble | gabbro solve - --precision single

A rectangular matrix gets the least-squares solution of least norm.

Generated problems, on a grid of G x G x G points: poisson7:G, poisson27:G,
diffusion7:G, diffusion27:G, mesh27:G, neumann7:G, elasticity:G,
anisotropic7:G[:ratio], jumps7:G[:ratio] and convection7:G[:peclet];
and powerlaw:N with N rows.

Exit codes: 0 the tolerance is met, 1 it is not, 2 bad usage or bad input,
3 the device, the memory or the output file failed.)";

inline constexpr const char* eig_examples = R"(Examples:
  gabbro eig covariance.mtx --out values.mtx --vectors vectors.mtx
  gabbro eig poisson7:64 --count 10 --json
  gabbro eig stiffness.mtx --count 4 --which largest

Any square matrix will do. With --count a large sparse one stays sparse, and must be
symmetric or Hermitian. The values ascend, complex ones by their real parts.
)";

inline constexpr const char* svd_examples = R"(Examples:
  gabbro svd design.mtx --out values.mtx --left-vectors u.mtx --right-vectors v.mtx
  gabbro svd ratings.mtx.gz --count 20 --json

A = U S V^H, and the values descend. With --count a large sparse matrix stays sparse.
)";

inline constexpr const char* spectrum_exits = R"(
Exit codes: 0 the values pass their check, 1 a numerical failure, 2 bad usage or
bad input, 3 the device, the memory or an output file failed.)";

inline constexpr const char* inspect_examples = R"(Examples:
  gabbro inspect stiffness.mtx
  gabbro inspect circuit.tar.gz --plot pattern.svg
  gabbro inspect poisson7:64 --device cpu --json

The solver is the one that 'gabbro solve' would begin with on that device.

Exit codes: 0 done, 2 bad usage or bad input, 3 the device, the memory or the
picture's file failed.)";

inline constexpr const char* convert_examples = R"(Examples:
  gabbro convert stiffness.mtx.gz stiffness.npz
  gabbro convert flow.rua flow.mtx --rhs-out flow_b.mtx
  gabbro convert table.csv matrix.mtx --sparse
  gabbro convert poisson7:64 poisson.mtx.gz

Every value keeps its bits, and a warning names whatever else OUT cannot hold.
OUT may be IN.

Exit codes: 0 done, 2 bad usage or bad input, 3 the memory or an output file failed.)";

}  // namespace gabbro::cli
