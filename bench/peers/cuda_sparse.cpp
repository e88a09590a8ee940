// cuSPARSE's triangular solve and its product of two sparse matrices.
#include <complex>

#include "peers/cuda_context.hpp"
#include "peers/peers.hpp"
#include "timing.hpp"

namespace gabbro::bench {
namespace {

using cuda::check;
using cuda::Context;
using cuda::own;
using cuda::Owned;

constexpr cusparseOperation_t as_it_is = CUSPARSE_OPERATION_NON_TRANSPOSE;

template <class T>
constexpr cudaDataType type_of = is_complex<T> ? CUDA_C_64F : CUDA_R_64F;

template <class T>
struct DeviceCsr {
  DeviceCsr(const Context& context, Index rows, Index nnz)
      : offsets(context.allocate<std::int32_t>(rows + 1)),
        columns(context.allocate<std::int32_t>(nnz)),
        values(context.allocate<T>(nnz)) {}

  DeviceCsr(const Context& context, const HostMatrix<T>& a) : DeviceCsr(context, a.rows, a.nnz) {
    context.copy_async(a.offsets.get(), offsets.get(), a.rows + 1, cudaMemcpyHostToDevice);
    context.copy_async(a.columns.get(), columns.get(), a.nnz, cudaMemcpyHostToDevice);
    context.copy_async(a.values.get(), values.get(), a.nnz, cudaMemcpyHostToDevice);
    context.finish();
  }

  [[nodiscard]] HostMatrix<T> download(const Context& context, Index order, Index nnz) const {
    HostMatrix<T> a(order, order, nnz);
    context.copy_async(offsets.get(), a.offsets.get(), order + 1, cudaMemcpyDeviceToHost);
    context.copy_async(columns.get(), a.columns.get(), nnz, cudaMemcpyDeviceToHost);
    context.copy_async(values.get(), a.values.get(), nnz, cudaMemcpyDeviceToHost);
    context.finish();
    return a;
  }

  [[nodiscard]] Owned<cusparseSpMatDescr_t> describe(Index order, Index nnz) const {
    const auto create = [&](cusparseSpMatDescr_t* made) {
      return cusparseCreateCsr(made, order, order, nnz, offsets.get(), nnz > 0 ? columns.get() : nullptr,
                               nnz > 0 ? values.get() : nullptr, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                               CUSPARSE_INDEX_BASE_ZERO, type_of<T>);
    };
    return own<cusparseSpMatDescr_t>("cusparseCreateCsr", create, cusparseDestroySpMat);
  }

  Owned<std::int32_t*> offsets;
  Owned<std::int32_t*> columns;
  Owned<T*> values;
};

// cuSPARSE would take the whole matrix, but then has to pass over its upper half.
template <class T>
HostMatrix<T> lower_triangle(const HostMatrix<T>& a) {
  HostMatrix<T> lower(a.rows, a.cols, a.nnz);
  std::int32_t count = 0;
  for (Index row = 0; row < a.rows; ++row) {
    lower.offsets[row] = count;
    for (Index k = a.offsets[row]; k < a.offsets[row + 1] && a.columns[k] <= row; ++k, ++count) {
      lower.columns[count] = a.columns[k];
      lower.values[count] = a.values[k];
    }
  }
  lower.nnz = lower.offsets[a.rows] = count;
  return lower;
}

template <class T>
void time_lower_solve(const Context& context, const Reference<T>& reference, PeerRun& run) {
  const HostMatrix<T> host = lower_triangle(reference.matrix());
  const DeviceCsr<T> lower(context, host);
  const auto matrix = lower.describe(host.rows, host.nnz);
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  check(cusparseSpMatSetAttribute(matrix.get(), CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill), "SpMatSetAttribute");
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  check(cusparseSpMatSetAttribute(matrix.get(), CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal),
        "SpMatSetAttribute");

  const auto describe = [&](const Owned<T*>& vector) {
    const auto create = [&](auto* made) { return cusparseCreateDnVec(made, host.rows, vector.get(), type_of<T>); };
    return own<cusparseDnVecDescr_t>("cusparseCreateDnVec", create, cusparseDestroyDnVec);
  };
  const auto b = context.allocate<T>(host.rows);
  const auto x = context.allocate<T>(host.rows);
  context.upload(reference.random(), b.get());
  const auto b_vector = describe(b);
  const auto x_vector = describe(x);

  Owned<char*> workspace;
  const auto plan = own<cusparseSpSVDescr_t>("SpSV_createDescr", cusparseSpSV_createDescr, cusparseSpSV_destroyDescr);
  alignas(16) const T one{1};
  const auto call = [&](auto routine, auto... last) {
    return routine(context.sparse(), as_it_is, &one, matrix.get(), b_vector.get(), x_vector.get(), type_of<T>,
                   CUSPARSE_SPSV_ALG_DEFAULT, plan.get(), last...);
  };
  std::size_t bytes = 0;
  check(call(cusparseSpSV_bufferSize, &bytes), "cusparseSpSV_bufferSize");
  workspace = context.allocate<char>(static_cast<Index>(bytes));
  check(call(cusparseSpSV_analysis, workspace.get()), "cusparseSpSV_analysis");
  const auto solve = [&] {
    for (int i = 0; i < products_per_sample; ++i) check(call(cusparseSpSV_solve), "cusparseSpSV_solve");
  };
  solve();
  run.seconds = median_seconds(peer_budget, [&] { return context.device_seconds(solve); }) / products_per_sample;
  judge_product(run, reference.check_lower_solve(context.download(x.get(), host.rows)));
}

// The first run allocates the workspace and the result. The others reuse them, as Gabbro's pool lets it do.
template <class T>
class Square {
 public:
  Square(const Context& context, const HostMatrix<T>& a)
      : context_(context),
        order_(a.rows),
        a_(context, a),
        matrix_(a_.describe(a.rows, a.nnz)),
        c_(context, a.rows, 0) {}

  void run() {
    const auto result = c_.describe(order_, 0);
    const auto plan =
        own<cusparseSpGEMMDescr_t>("SpGEMM_createDescr", cusparseSpGEMM_createDescr, cusparseSpGEMM_destroyDescr);
    alignas(16) const T one{1};
    alignas(16) const T zero{0};
    const auto call = [&](auto routine, auto... last) {
      return routine(context_.sparse(), as_it_is, as_it_is, &one, matrix_.get(), matrix_.get(), &zero, result.get(),
                     type_of<T>, CUSPARSE_SPGEMM_DEFAULT, plan.get(), last...);
    };
    const auto with_workspace = [&](auto routine, const char* name, Workspace& workspace) {
      std::size_t bytes = 0;
      check(call(routine, &bytes, nullptr), name);
      check(call(routine, &bytes, workspace.at_least(context_, static_cast<Index>(bytes))), name);
    };
    with_workspace(cusparseSpGEMM_workEstimation, "cusparseSpGEMM_workEstimation", estimation_);
    with_workspace(cusparseSpGEMM_compute, "cusparseSpGEMM_compute", computation_);

    std::int64_t rows = 0;
    std::int64_t cols = 0;
    std::int64_t nnz = 0;
    check(cusparseSpMatGetSize(result.get(), &rows, &cols, &nnz), "cusparseSpMatGetSize");
    if (nnz != nnz_) {
      c_.columns = context_.allocate<std::int32_t>(nnz);
      c_.values = context_.allocate<T>(nnz);
      nnz_ = nnz;
    }
    check(cusparseCsrSetPointers(result.get(), c_.offsets.get(), c_.columns.get(), c_.values.get()), "CsrSetPointers");
    check(call(cusparseSpGEMM_copy), "cusparseSpGEMM_copy");
    context_.finish();
  }

  [[nodiscard]] HostMatrix<T> result() const { return c_.download(context_, order_, nnz_); }

 private:
  struct Workspace {
    char* at_least(const Context& context, Index count) {
      if (!data || count > size) data = context.allocate<char>(size = count);
      return data.get();
    }

    Owned<char*> data;
    Index size = 0;
  };

  const Context& context_;
  Index order_;
  DeviceCsr<T> a_;
  Owned<cusparseSpMatDescr_t> matrix_;
  DeviceCsr<T> c_;
  Index nnz_ = 0;
  Workspace estimation_;
  Workspace computation_;
};

}  // namespace

template <class T>
PeerRun cuda_lower_solve(const Reference<T>& reference, const DeviceInfo& device) {
  return attempt("cuSPARSE",
                 [&](PeerRun& run) { time_lower_solve(Context(cuda::ordinal_of(device)), reference, run); });
}

template <class T>
PeerRun cuda_square(const Reference<T>& reference, const DeviceInfo& device) {
  return attempt("cuSPARSE", [&](PeerRun& run) {
    const Context context(cuda::ordinal_of(device));
    Square<T> square(context, reference.matrix());
    square.run();
    run.seconds = median_seconds(peer_budget, [&] { return wall_seconds([&] { square.run(); }); });
    judge_product(run, reference.check_square(square.result()));
  });
}

template PeerRun cuda_lower_solve(const Reference<double>&, const DeviceInfo&);
template PeerRun cuda_lower_solve(const Reference<std::complex<double>>&, const DeviceInfo&);
template PeerRun cuda_square(const Reference<double>&, const DeviceInfo&);
template PeerRun cuda_square(const Reference<std::complex<double>>&, const DeviceInfo&);

}  // namespace gabbro::bench
