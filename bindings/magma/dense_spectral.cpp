// Eigenvalues and singular values. A failure, which in practice is a NaN or an infinity in the matrix, is an info of 1.
#include <gabbro/eig.h>
#include <gabbro/eigh.h>
#include <gabbro/elementwise.h>
#include <gabbro/svd.h>

#include "magma/dense.hpp"

namespace gabbro::magma {
namespace {

bool is_wish(magma_vec_t job) { return job == MagmaNoVec || job == MagmaVec; }

bool is_svd_job(magma_vec_t job) {
  return job == MagmaNoVec || job == MagmaAllVec || job == MagmaSomeVec || job == MagmaOverwriteVec;
}

template <class Routine>
bool converges(Call& on, const Routine& routine) {
  gabbro_eigen_report report{};
  report.size = sizeof report;
  check(routine(&report));
  on.info = report.outcome == GABBRO_CONVERGED ? 0 : 1;
  return on.info == 0;
}

// How many singular vectors a job asks for on the side that has this order.
Index vectors_of(magma_vec_t job, Int order, Int m, Int n) {
  if (job == MagmaNoVec) return 0;
  return job == MagmaAllVec ? order : std::min(m, n);
}

bool has_room(magma_vec_t job, const Dense& given, Index rows) {
  return leads(given.ld, job == MagmaAllVec || job == MagmaSomeVec ? rows : 1);
}

void decompose(Call& on, magma_vec_t jobu, magma_vec_t jobvt, Int m, Int n, Dense a, Array s, Dense u, Dense vt) {
  if (m == 0 || n == 0) return;
  const Matrix matrix = on.stage(a.view(on, m, n));
  const Vector values = on.temporary(s.type, std::min(m, n));
  const Matrix left = on.temporary(matrix.type, m, vectors_of(jobu, m, m, n));
  const Matrix right = on.temporary(matrix.type, n, vectors_of(jobvt, n, m, n));
  const bool found = converges(on, [&](gabbro_eigen_report* report) {
    return gabbro_svd(on, matrix, values, left.cols > 0 ? &left : nullptr, right.cols > 0 ? &right : nullptr, nullptr,
                      report);
  });
  on.copy(values, host_vector(s, values.size));
  if (!found) return;
  on.copy(left, (jobu == MagmaOverwriteVec ? a : u).view(on, m, left.cols));
  const Matrix adjoint = on.temporary(matrix.type, right.cols, n);
  check(gabbro_transpose(on, GABBRO_OP_ADJOINT, right, adjoint));
  on.copy(adjoint, (jobvt == MagmaOverwriteVec ? a : vt).view(on, adjoint.rows, n));
}

// Of a conjugate pair Gabbro has the value below the real axis first, and LAPACK the one above. That one's vector
// fills the pair's two columns, with its real and its imaginary part.
void pack_real(const Call& on, Array values, const Matrix& vectors, const Dense& packed) {
  if (vectors.cols == 0) return;
  not_null(static_cast<char*>(packed.first.data));
  const HostArray found = on.download(vectors);
  const Index n = vectors.rows;
  for (Index j = 0; j < n; ++j) {
    const bool second = load(values, j).im > 0;
    for (Index i = 0; i < n; ++i) {
      const Number element = load(found, i + j * n);
      store(packed.first, i + j * packed.ld, {second ? element.im : element.re});
    }
  }
}

}  // namespace

Int heevd(const char* routine, magma_vec_t jobz, magma_uplo_t uplo, Int n, Dense a, Array w, Work work,
          std::initializer_list<Work> further) {
  return run(routine, nullptr, [&](Call& on) {
    require({is_wish(jobz), is_triangle(uplo), n >= 0, any, leads(a.ld, n)});
    bool asked = work.size == -1 || std::ranges::any_of(further, [](const Work& other) { return other.size == -1; });
    for (const Work& other : further) asked = other.answer(n, asked);
    if (work.answer(n, asked)) return;
    const Staged matrix(on, a, n, n);
    const Vector values = on.temporary(w.type, n);
    gabbro_eigh_options options{};
    options.size = sizeof options;
    options.triangle = triangle(uplo);
    const bool found = converges(on, [&](gabbro_eigen_report* report) {
      return gabbro_eigh(on, matrix, values, jobz == MagmaVec ? &matrix : nullptr, &options, report);
    });
    on.copy(values, host_vector(w, n));
    if (found && jobz == MagmaVec) matrix.store();
  });
}

Int gesvd(const char* routine, magma_vec_t jobu, magma_vec_t jobvt, Int m, Int n, Dense a, Array s, Dense u, Dense vt,
          Work work) {
  return run(routine, nullptr, [&](Call& on) {
    require({is_svd_job(jobu), is_svd_job(jobvt) && (jobu != jobvt || jobu != MagmaOverwriteVec), m >= 0, n >= 0, any,
             leads(a.ld, m), any, any, has_room(jobu, u, m), any, has_room(jobvt, vt, vectors_of(jobvt, n, m, n)), any,
             work.valid()});
    if (!work.answer(std::max(m, n))) decompose(on, jobu, jobvt, m, n, a, s, u, vt);
  });
}

Int gesdd(const char* routine, magma_vec_t jobz, Int m, Int n, Dense a, Array s, Dense u, Dense vt, Work work) {
  return run(routine, nullptr, [&](Call& on) {
    // Only the longer vectors overwrite A.
    const magma_vec_t jobu = jobz == MagmaOverwriteVec && m < n ? MagmaAllVec : jobz;
    const magma_vec_t jobvt = jobz == MagmaOverwriteVec && m >= n ? MagmaAllVec : jobz;
    require({is_svd_job(jobz), m >= 0, n >= 0, any, leads(a.ld, m), any, any, has_room(jobu, u, m), any,
             has_room(jobvt, vt, vectors_of(jobvt, n, m, n)), any, work.valid()});
    if (!work.answer(std::max(m, n))) decompose(on, jobu, jobvt, m, n, a, s, u, vt);
  });
}

Int geev(const char* routine, magma_vec_t jobvl, magma_vec_t jobvr, Int n, Dense a, Array w, void* wi, Dense vl,
         Dense vr, Work work) {
  return run(routine, nullptr, [&](Call& on) {
    const bool complex = is_complex(w.type);
    const bool left_fits = leads(vl.ld, jobvl == MagmaVec ? n : 1);
    const bool right_fits = leads(vr.ld, jobvr == MagmaVec ? n : 1);
    require({is_wish(jobvl), is_wish(jobvr), n >= 0, any, leads(a.ld, n)});
    if (complex)
      require({any, any, any, any, any, any, any, left_fits, any, right_fits, any, work.valid()});
    else
      require({any, any, any, any, any, any, any, any, left_fits, any, right_fits, any, work.valid()});
    if (work.answer(n) || n == 0) return;

    const Vector values = on.temporary(complex_type(w.type), n);
    const Matrix left = on.temporary(values.type, n, jobvl == MagmaVec ? n : 0);
    const Matrix right = on.temporary(values.type, n, jobvr == MagmaVec ? n : 0);
    const bool found = converges(on, [&](gabbro_eigen_report* report) {
      return gabbro_eig(on, on.stage(a.view(on, n, n)), values, right.cols > 0 ? &right : nullptr,
                        left.cols > 0 ? &left : nullptr, nullptr, report);
    });
    if (!found) on.info = n;  // LAPACK's info is the number of values that are missing.
    if (complex) {
      on.copy(values, host_vector(w, n));
      if (found) on.copy(left, vl.view(on, n, left.cols));
      if (found) on.copy(right, vr.view(on, n, right.cols));
      return;
    }
    require({any, any, any, any, any, w.data != nullptr, wi != nullptr});
    const HostArray fetched = on.download(as_column(values));
    for (Index j = 0; j < n; ++j) {
      store(w, j, {load(fetched, j).re});
      store({w.type, wi}, j, {0 - load(fetched, j).im});
    }
    if (found) pack_real(on, fetched, left, vl);
    if (found) pack_real(on, fetched, right, vr);
  });
}

}  // namespace gabbro::magma
