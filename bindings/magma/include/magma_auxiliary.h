/* MAGMA's devices, queues, events and memory, served by Gabbro. Without a GPU there is one device, the CPU. */
#ifndef GABBRO_MAGMA_AUXILIARY_H
#define GABBRO_MAGMA_AUXILIARY_H

#include "magma_types.h"

GABBRO_MAGMA_BEGIN

magma_int_t magma_init(void);
magma_int_t magma_finalize(void);
void magma_version(magma_int_t* major, magma_int_t* minor, magma_int_t* micro);
void magma_print_environment(void);
const char* magma_strerror(magma_int_t code);
void magma_xerbla(const char* routine, magma_int_t negated_code);
real_Double_t magma_wtime(void);
real_Double_t magma_sync_wtime(magma_queue_t queue);

magma_int_t magma_num_gpus(void);
void magma_getdevices(magma_device_t* devices, magma_int_t room, magma_int_t* count);
void magma_getdevice(magma_device_t* device);
void magma_setdevice(magma_device_t device);
magma_int_t magma_getdevice_arch(void);
magma_int_t magma_getdevice_multiprocessor_count(void);
size_t magma_mem_size(magma_queue_t queue);
magma_int_t magma_mem_info(size_t* available, size_t* total);

void magma_queue_create(magma_device_t device, magma_queue_t* queue);
void magma_queue_create_from_cuda(magma_device_t device, struct CUstream_st* stream, struct cublasContext* cublas,
                                  struct cusparseContext* cusparse, magma_queue_t* queue);
void magma_queue_destroy(magma_queue_t queue);
void magma_queue_sync(magma_queue_t queue);
magma_int_t magma_queue_get_device(magma_queue_t queue);
struct CUstream_st* magma_queue_get_cuda_stream(magma_queue_t queue);
/* Only the handles that the queue was made from. */
struct cublasContext* magma_queue_get_cublas_handle(magma_queue_t queue);
struct cusparseContext* magma_queue_get_cusparse_handle(magma_queue_t queue);

void magma_event_create(magma_event_t* event);
void magma_event_create_untimed(magma_event_t* event);
void magma_event_destroy(magma_event_t event);
void magma_event_record(magma_event_t event, magma_queue_t queue);
void magma_event_sync(magma_event_t event);
void magma_queue_wait_event(magma_queue_t queue, magma_event_t event);

magma_int_t magma_malloc(magma_ptr* memory, size_t bytes);
magma_int_t magma_malloc_cpu(void** memory, size_t bytes);
magma_int_t magma_malloc_pinned(void** memory, size_t bytes);
magma_int_t magma_free(magma_ptr memory);
magma_int_t magma_free_cpu(void* memory);
magma_int_t magma_free_pinned(void* memory);
magma_int_t magma_is_devptr(const void* memory);
magma_int_t magma_memset(void* memory, int value, size_t bytes);
magma_int_t magma_memset_async(void* memory, int value, size_t bytes, magma_queue_t queue);

/* `set` copies from the host to the device, `get` back, and `copy` within the device. */
#define GABBRO_MAGMA_COPY(verb, manner)                                                                                \
  void magma_##verb##vector##manner(magma_int_t n, magma_int_t element_bytes, const void* from, magma_int_t from_step, \
                                    void* to, magma_int_t to_step, magma_queue_t queue);                               \
  void magma_##verb##matrix##manner(magma_int_t m, magma_int_t n, magma_int_t element_bytes, const void* from,         \
                                    magma_int_t from_ld, void* to, magma_int_t to_ld, magma_queue_t queue);
GABBRO_MAGMA_COPY(set, )
GABBRO_MAGMA_COPY(get, )
GABBRO_MAGMA_COPY(copy, )
GABBRO_MAGMA_COPY(set, _async)
GABBRO_MAGMA_COPY(get, _async)
GABBRO_MAGMA_COPY(copy, _async)
#undef GABBRO_MAGMA_COPY

void magma_iprint(magma_int_t m, magma_int_t n, const magma_int_t* a, magma_int_t lda);
void magma_iprint_gpu(magma_int_t m, magma_int_t n, magma_int_t* a, magma_int_t lda, magma_queue_t queue);

magmaFloatComplex magma_csqrt(magmaFloatComplex x);
magmaDoubleComplex magma_zsqrt(magmaDoubleComplex x);

/* Between MAGMA's options and LAPACK's letters. */
const char* lapack_const_str(int option);
magma_trans_t magma_trans_const(char letter);
magma_uplo_t magma_uplo_const(char letter);
magma_diag_t magma_diag_const(char letter);
magma_side_t magma_side_const(char letter);
magma_norm_t magma_norm_const(char letter);
magma_vec_t magma_vec_const(char letter);

GABBRO_MAGMA_END

#define GABBRO_MAGMA_LETTER(kind)                                                                               \
  static inline const char* lapack_##kind##_const(magma_##kind##_t option) { return lapack_const_str(option); } \
  static inline char lapacke_##kind##_const(magma_##kind##_t option) { return *lapack_const_str(option); }
GABBRO_MAGMA_LETTER(trans)
GABBRO_MAGMA_LETTER(uplo)
GABBRO_MAGMA_LETTER(diag)
GABBRO_MAGMA_LETTER(side)
GABBRO_MAGMA_LETTER(norm)
GABBRO_MAGMA_LETTER(vec)
#undef GABBRO_MAGMA_LETTER

GABBRO_MAGMA_INLINE magma_int_t magma_ceildiv(magma_int_t x, magma_int_t y) { return (x + y - 1) / y; }
GABBRO_MAGMA_INLINE magma_int_t magma_roundup(magma_int_t x, magma_int_t y) { return y * magma_ceildiv(x, y); }
static inline float magma_ssqrt(float x) { return sqrtf(x); }
static inline double magma_dsqrt(double x) { return sqrt(x); }

/* The typed forms: magma_dmalloc, magma_zsetmatrix, magma_igetvector_async, magma_index_malloc_cpu and so on. */
#define GABBRO_MAGMA_MALLOC(head, T, place)                                                                           \
  static inline magma_int_t head##malloc##place(T** memory, size_t count) {                                           \
    void* made = NULL;                                                                                                \
    const magma_int_t code = magma_malloc##place(&made, count > SIZE_MAX / sizeof(T) ? SIZE_MAX : count * sizeof(T)); \
    *memory = (T*)made;                                                                                               \
    return code;                                                                                                      \
  }
#define GABBRO_MAGMA_COPY(head, T, verb, manner)                                                                  \
  static inline void head##verb##vector##manner(magma_int_t n, const T* from, magma_int_t from_step, T* to,       \
                                                magma_int_t to_step, magma_queue_t queue) {                       \
    magma_##verb##vector##manner(n, sizeof(T), from, from_step, to, to_step, queue);                              \
  }                                                                                                               \
  static inline void head##verb##matrix##manner(magma_int_t m, magma_int_t n, const T* from, magma_int_t from_ld, \
                                                T* to, magma_int_t to_ld, magma_queue_t queue) {                  \
    magma_##verb##matrix##manner(m, n, sizeof(T), from, from_ld, to, to_ld, queue);                               \
  }
#define GABBRO_MAGMA_TYPED(head, T)       \
  GABBRO_MAGMA_MALLOC(head, T, )          \
  GABBRO_MAGMA_MALLOC(head, T, _cpu)      \
  GABBRO_MAGMA_MALLOC(head, T, _pinned)   \
  GABBRO_MAGMA_COPY(head, T, set, )       \
  GABBRO_MAGMA_COPY(head, T, get, )       \
  GABBRO_MAGMA_COPY(head, T, copy, )      \
  GABBRO_MAGMA_COPY(head, T, set, _async) \
  GABBRO_MAGMA_COPY(head, T, get, _async) \
  GABBRO_MAGMA_COPY(head, T, copy, _async)
GABBRO_MAGMA_TYPED(magma_s, float)
GABBRO_MAGMA_TYPED(magma_d, double)
GABBRO_MAGMA_TYPED(magma_c, magmaFloatComplex)
GABBRO_MAGMA_TYPED(magma_z, magmaDoubleComplex)
GABBRO_MAGMA_TYPED(magma_i, magma_int_t)
GABBRO_MAGMA_TYPED(magma_index_, magma_index_t)
#undef GABBRO_MAGMA_TYPED
#undef GABBRO_MAGMA_COPY
#undef GABBRO_MAGMA_MALLOC

#endif
