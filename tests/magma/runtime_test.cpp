// Devices, queues, memory, copies and the helpers that have no precision.
#include <magma_operators.h>

#include <numeric>
#include <thread>

#include "magma/support.hpp"

namespace magma_test {
namespace {

constexpr Field field = field_of<double>;

TEST(Runtime, DescribesItself) {
  int version[3] = {};
  magma_version(version, version + 1, version + 2);
  EXPECT_EQ(version[0] * 100 + version[1] * 10 + version[2], 290);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, on_cpu() ? "device 0: cpu" : "device 0: cuda:0",
                      output(magma_print_environment));
  magma_device_t devices[MagmaMaxGPUs] = {-1};
  int count = 0;
  magma_getdevices(devices, MagmaMaxGPUs, &count);
  EXPECT_GE(count, magma_num_gpus());
  magma_setdevice(devices[0]);
  magma_getdevice(devices + 1);
  EXPECT_EQ(devices[1], magma_queue_get_device(queue));
  EXPECT_SAYS("there is no device 99", magma_setdevice(99));
  EXPECT_GT(magma_getdevice_multiprocessor_count(), 0);
  size_t available = 0;
  size_t total = 0;
  EXPECT_EQ(magma_mem_info(&available, &total), 0);
  EXPECT_TRUE(available > 0 && available <= total && magma_mem_size(queue) > 0);
  const double before = magma_wtime();
  EXPECT_GE(magma_sync_wtime(queue), before);
  EXPECT_SAYS(magma_strerror(MAGMA_ERR_DEVICE_ALLOC), magma_xerbla("mine", -MAGMA_ERR_DEVICE_ALLOC));
}

TEST(Runtime, CountsItsUsers) {
  EXPECT_EQ(magma_finalize(), 0);
  EXPECT_SAYS("more often", EXPECT_EQ(magma_finalize(), MAGMA_ERR_NOT_INITIALIZED));
  EXPECT_EQ(magma_init(), 0);
}

TEST(Runtime, TellsTheKindsOfMemoryApart) {
  double* device = nullptr;
  double* pinned = nullptr;
  ASSERT_EQ(magma_dmalloc(&device, 4), 0);
  ASSERT_EQ(magma_dmalloc_pinned(&pinned, 4), 0);
  EXPECT_EQ(magma_is_devptr(device + 3), 1);
  EXPECT_EQ(magma_is_devptr(pinned), 0);
  EXPECT_EQ(magma_is_devptr(&field), 0);
  EXPECT_SAYS("freed before", EXPECT_EQ(magma_free(device + 1), MAGMA_ERR_INVALID_PTR));
  EXPECT_EQ(magma_free(device), 0);
  EXPECT_EQ(magma_free(nullptr), 0);
  EXPECT_EQ(magma_free_pinned(pinned), 0);
  EXPECT_EQ(magma_dmalloc(&device, SIZE_MAX / 4), MAGMA_ERR_DEVICE_ALLOC);
  EXPECT_EQ(device, nullptr);
  EXPECT_EQ(magma_dmalloc_cpu(&pinned, SIZE_MAX / 4), MAGMA_ERR_HOST_ALLOC);
}

TEST(Runtime, CopiesElementsOfAnySize) {
  for (const int size : {1, 2, 4, 12, 16}) {
    std::vector<char> from(std::size_t{40} * size);
    std::iota(from.begin(), from.end(), 1);
    const Table<char> first{std::vector<char>(from.size())};
    const Table<char> second{std::vector<char>(from.size())};
    for (const bool waits : {true, false}) {
      std::vector<char> to(from.size());
      (waits ? magma_setmatrix : magma_setmatrix_async)(3, 4, size, from.data(), 5, first, 4, queue);
      (waits ? magma_copymatrix : magma_copymatrix_async)(3, 4, size, first, 4, second, 3, queue);
      (waits ? magma_getmatrix : magma_getmatrix_async)(3, 4, size, second, 3, to.data(), 5, queue);
      magma_queue_sync(queue);
      for (int i = 0; i < 40 * size; ++i) EXPECT_EQ(to[i], i / size < 20 && i / size % 5 < 3 ? from[i] : 0);
      std::ranges::fill(to, 0);
      (waits ? magma_setvector : magma_setvector_async)(6, size, from.data(), 2, first, 3, queue);
      (waits ? magma_copyvector : magma_copyvector_async)(6, size, first, 3, second, 1, queue);
      (waits ? magma_getvector : magma_getvector_async)(6, size, second, 1, to.data(), 2, queue);
      magma_queue_sync(queue);
      for (int i = 0; i < 40 * size; ++i) EXPECT_EQ(to[i], i / size < 12 && i / size % 2 == 0 ? from[i] : 0);
    }
  }
  const Table<int> values({1, 2, 3});
  EXPECT_EQ(magma_memset(values, 0, sizeof(int)), 0);
  EXPECT_EQ(magma_memset_async(static_cast<int*>(values) + 2, 0xFF, sizeof(int), queue), 0);
  const std::string printed = "[\n        0        2       -1\n];\n";
  EXPECT_EQ(output([&] { magma_iprint_gpu(1, 3, values, 1, queue); }), printed);
  EXPECT_EQ(output([&] { magma_iprint(1, 3, values.get().data(), 1); }), printed);
  EXPECT_SAYS("argument 5", magma_isetmatrix(3, 1, values.get().data(), 2, values, 3, queue));
}

TEST(Runtime, AnUploadFollowsADownloadToTheSameMemory) {
  const Mat a = field.random(4, 4);
  const Buffer<double> from(a);
  const Buffer<double> to(Mat(2, 4));
  double* pinned = nullptr;
  ASSERT_EQ(magma_dmalloc_pinned(&pinned, 28), 0);
  magma_dgetvector_async(28, from, 1, pinned, 1, queue);
  magma_dsetmatrix_async(2, 4, pinned, 7, to, to.ld, queue);
  EXPECT_NEAR_TO(to.get(), corner(a, 2, 4));
  EXPECT_EQ(magma_free_pinned(pinned), 0);
}

// The emulated card does nothing until something waits for it, so there a missing order shows.
TEST(Runtime, QueuesAreOrderedWithTheNullStreamAndByEvents) {
  magma_queue_t null_stream = nullptr;
  magma_queue_t other = nullptr;
  magma_queue_create_from_cuda(0, nullptr, nullptr, nullptr, &null_stream);
  magma_queue_create(0, &other);
  EXPECT_EQ(magma_queue_get_cuda_stream(null_stream), nullptr);
  EXPECT_EQ(magma_queue_get_cuda_stream(other) == nullptr, on_cpu());
  const Buffer<double> x(identity(1, 1));
  const auto value = [&] { return x.get()(0).real(); };
  magma_dscal(1, 2, x, 1, null_stream);
  EXPECT_EQ(value(), 2);

  int info = -1;
  magma_dscal(1, 8, x, 1, other);
  EXPECT_EQ(magma_dpotrf_gpu(MagmaLower, 1, x, 1, &info), 0);
  EXPECT_EQ(value(), 4);

  for (const auto create : {magma_event_create, magma_event_create_untimed}) {
    magma_event_t event = nullptr;
    create(&event);
    const double before = value();
    magma_dscal(1, 3, x, 1, other);
    magma_event_record(event, other);
    if (create == magma_event_create)
      magma_queue_wait_event(queue, event);
    else
      magma_event_sync(event);
    EXPECT_EQ(value(), 3 * before);
    magma_event_destroy(event);
  }

  magma_queue_t adopted = nullptr;
  auto* const handle = reinterpret_cast<cublasContext*>(&info);
  magma_queue_create_from_cuda(0, magma_queue_get_cuda_stream(other), handle, nullptr, &adopted);
  EXPECT_EQ(magma_queue_get_cuda_stream(adopted), magma_queue_get_cuda_stream(other));
  EXPECT_EQ(magma_queue_get_cublas_handle(adopted), handle);
  EXPECT_SAYS("no such handle", EXPECT_EQ(magma_queue_get_cusparse_handle(adopted), nullptr));
  for (magma_queue_t made : {adopted, other, null_stream}) magma_queue_destroy(made);
}

TEST(Runtime, ThreadsSolveAtOnce) {
  const Mat a = field.dominant(10, 10);
  const Mat b = field.random(10, 1);
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      const Buffer<double> x(b);
      int pivots[10];
      int info = -1;
      EXPECT_EQ(magma_dgesv_gpu(10, 1, Buffer<double>(a), 13, pivots, x, x.ld, &info), 0);
      EXPECT_SOLVES(a, x.get(), b);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST(Runtime, FactorsALargeMatrixWithoutPivoting) {
  if (std::getenv("GABBRO_CUDA_DRIVER") != nullptr) GTEST_SKIP() << "It is too large for the emulated card.";
  const int n = 1100;  // Its updates are split.
  const Mat a = field.definite(n);
  const Mat b = field.random(n, 1);
  const Buffer<double> x(b);
  int info = -1;
  EXPECT_EQ(magma_dsysv_nopiv_gpu(MagmaUpper, n, 1, Buffer<double>(a), n + 3, x, x.ld, &info), 0);
  EXPECT_NEAR_TO(a * x.get(), b);
}

TEST(Helpers, ComputeWithComplexNumbers) {
  const magmaDoubleComplex a = MAGMA_Z_MAKE(3, -4);
  const magmaDoubleComplex b = MAGMA_Z_MAKE(1, 2);
  EXPECT_EQ(widened(MAGMA_Z_MUL(a, b)), Z(11, 2));
  EXPECT_EQ(widened(MAGMA_Z_DIV(1e300 * a, 1e300 * b)), Z(-1, -2));
  EXPECT_EQ(widened(2.0 - a / 2.0 + conj(b) * 2.0 - -b), Z(3.5, 0));
  EXPECT_EQ(MAGMA_Z_ABS(a) + MAGMA_Z_ABS1(a), 12);
  EXPECT_TRUE(magma_zsqrt(a) == MAGMA_Z_MAKE(2, -1));
  EXPECT_TRUE(magma_zsqrt(MAGMA_Z_MAKE(-3, -4)) == MAGMA_Z_MAKE(1, -2));
  EXPECT_TRUE(magma_zsqrt(MAGMA_Z_ZERO) == MAGMA_Z_ZERO);
  EXPECT_TRUE(MAGMA_C_EQUAL(magma_csqrt(MAGMA_C_NEG_ONE), MAGMA_C_MAKE(0, 1)));
  EXPECT_TRUE(magma_z_isinf(MAGMA_Z_INF) != 0 && magma_c_isnan(MAGMA_C_NAN) != 0 && std::isinf(MAGMA_D_INF));
}

TEST(Helpers, TranslateLapacksLetters) {
  EXPECT_EQ(magma_trans_const('c'), MagmaConjTrans);
  EXPECT_EQ(magma_uplo_const('U'), MagmaUpper);
  EXPECT_EQ(magma_diag_const('U'), MagmaUnit);
  EXPECT_EQ(magma_side_const('L'), MagmaLeft);
  EXPECT_EQ(magma_norm_const('O'), MagmaOneNorm);
  EXPECT_EQ(magma_vec_const('O'), MagmaOverwriteVec);
  EXPECT_EQ(lapacke_vec_const(MagmaSomeVec), 'S');
  EXPECT_SAYS("'X' is not", magma_side_const('X'));
}

}  // namespace
}  // namespace magma_test
