/* Sparse matrices and their solvers in one precision. A member named `kept` is Gabbro's, and may hold anything. */

/* A sparse matrix, or with Magma_DENSE a vector or several. Start one as {Magma_CSR}. */
typedef struct GABBRO_X(magma_, _matrix) {
  magma_storage_t storage_type;
  magma_location_t memory_location;
  magma_symmetry_t sym;
  magma_diagorder_t diagorder_type;
  magma_uplo_t fill_mode;
  magma_int_t num_rows;
  magma_int_t num_cols;
  magma_int_t nnz; /* With padding. */
  magma_int_t max_nnz_row;
  magma_int_t diameter;
  magma_int_t true_nnz;
  magma_bool_t ownership; /* Whether mfree frees the arrays. */
  GABBRO_MAGMA_ARRAY(GABBRO_T, val);
  GABBRO_MAGMA_ARRAY(magma_index_t, row);
  GABBRO_MAGMA_ARRAY(magma_index_t, col);
  magma_int_t blocksize; /* The rows of a slice of Magma_SELLP. */
  magma_int_t numblocks;
  magma_int_t alignment;
  magma_order_t major;
  magma_int_t ld;
  int64_t kept;
} GABBRO_X(magma_, _matrix);
typedef GABBRO_X(magma_, _matrix) GABBRO_X(magma_, _sparse_matrix);
typedef GABBRO_X(magma_, _matrix) GABBRO_X(magma_, _vector);

typedef struct GABBRO_X(magma_, _solver_par) {
  magma_solver_type solver;
  magma_int_t version;
  GABBRO_R atol;
  GABBRO_R rtol;
  magma_int_t maxiter;
  magma_int_t restart; /* GMRES's cycle, or IDR's shadow vectors. */
  magma_ortho_t ortho;
  magma_int_t numiter;
  magma_int_t spmv_count;
  GABBRO_R init_res;
  GABBRO_R final_res;
  GABBRO_R iter_res;
  real_Double_t runtime;
  real_Double_t* res_vec; /* The residual after every `verbose` iterations. */
  real_Double_t* timing;
  magma_int_t verbose;
  magma_int_t num_eigenvalues;
  magma_int_t ev_length;
  GABBRO_R* eigenvalues;
  GABBRO_T* eigenvectors;
  magma_int_t info;
  int64_t kept;
} GABBRO_X(magma_, _solver_par);

typedef struct GABBRO_X(magma_, _preconditioner) {
  magma_solver_type solver;
  magma_solver_type trisolver;
  magma_int_t levels;
  magma_int_t sweeps;
  magma_int_t pattern;
  magma_int_t bsize;
  magma_int_t offset;
  magma_precision format;
  GABBRO_R atol;
  GABBRO_R rtol;
  magma_int_t maxiter;
  magma_int_t restart;
  magma_int_t numiter;
  magma_int_t spmv_count;
  GABBRO_R init_res;
  GABBRO_R final_res;
  real_Double_t runtime;
  real_Double_t setuptime;
  int64_t kept;
} GABBRO_X(magma_, _preconditioner);

typedef struct GABBRO_X(magma_, opts) {
  magma_operation_t operation;
  magma_location_t compute_location;
  GABBRO_X(magma_, _solver_par) solver_par;
  GABBRO_X(magma_, _preconditioner) precond_par;
  magma_storage_t input_format;
  magma_trans_t trans;
  magma_int_t blocksize;
  magma_int_t alignment;
  magma_storage_t output_format;
  magma_location_t input_location;
  magma_location_t output_location;
  magma_scale_t scaling;
} GABBRO_X(magma_, opts);

magma_int_t GABBRO_X(magma_, csrset)(magma_int_t m, magma_int_t n, magma_index_t* row, magma_index_t* col,
                                     GABBRO_T* val, GABBRO_X(magma_, _matrix) * a, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, csrget)(GABBRO_X(magma_, _matrix) a, magma_int_t* m, magma_int_t* n, magma_index_t** row,
                                     magma_index_t** col, GABBRO_T** val, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, _csr_mtx)(GABBRO_X(magma_, _matrix) * a, const char* path, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, vset)(magma_int_t m, magma_int_t n, GABBRO_T* val, GABBRO_X(magma_, _matrix) * v,
                                   magma_queue_t queue);
magma_int_t GABBRO_X(magma_, vset_dev)(magma_int_t m, magma_int_t n, GABBRO_T* val, GABBRO_X(magma_, _matrix) * v,
                                       magma_queue_t queue);
magma_int_t GABBRO_X(magma_, vget)(GABBRO_X(magma_, _matrix) v, magma_int_t* m, magma_int_t* n, GABBRO_T** val,
                                   magma_queue_t queue);
magma_int_t GABBRO_X(magma_, vget_dev)(GABBRO_X(magma_, _matrix) v, magma_int_t* m, magma_int_t* n, GABBRO_T** val,
                                       magma_queue_t queue);
magma_int_t GABBRO_X(magma_, vcopy)(GABBRO_X(magma_, _matrix) v, magma_int_t* m, magma_int_t* n, GABBRO_T* val,
                                    magma_queue_t queue);
magma_int_t GABBRO_X(magma_, vcopy_dev)(GABBRO_X(magma_, _matrix) v, magma_int_t* m, magma_int_t* n, GABBRO_T* val,
                                        magma_queue_t queue);
magma_int_t GABBRO_X(magma_, vinit)(GABBRO_X(magma_, _matrix) * x, magma_location_t place, magma_int_t m, magma_int_t n,
                                    GABBRO_T value, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, mtransfer)(GABBRO_X(magma_, _matrix) a, GABBRO_X(magma_, _matrix) * b,
                                        magma_location_t from, magma_location_t to, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, mconvert)(GABBRO_X(magma_, _matrix) a, GABBRO_X(magma_, _matrix) * b, magma_storage_t from,
                                       magma_storage_t to, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, mfree)(GABBRO_X(magma_, _matrix) * a, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, _spmv)(GABBRO_T alpha, GABBRO_X(magma_, _matrix) a, GABBRO_X(magma_, _matrix) x,
                                    GABBRO_T beta, GABBRO_X(magma_, _matrix) y, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, residual)(GABBRO_X(magma_, _matrix) a, GABBRO_X(magma_, _matrix) b,
                                       GABBRO_X(magma_, _matrix) x, GABBRO_R* norms, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, solverinfo_init)(GABBRO_X(magma_, _solver_par) * solver,
                                              GABBRO_X(magma_, _preconditioner) * precond, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, precondfree)(GABBRO_X(magma_, _preconditioner) * precond, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, solverinfo_free)(GABBRO_X(magma_, _solver_par) * solver,
                                              GABBRO_X(magma_, _preconditioner) * precond, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, solverinfo)(GABBRO_X(magma_, _solver_par) * solver,
                                         GABBRO_X(magma_, _preconditioner) * precond, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, _precondsetup)(GABBRO_X(magma_, _matrix) a, GABBRO_X(magma_, _matrix) b,
                                            GABBRO_X(magma_, _solver_par) * solver,
                                            GABBRO_X(magma_, _preconditioner) * precond, magma_queue_t queue);
magma_int_t GABBRO_X(magma_, _solver)(GABBRO_X(magma_, _matrix) a, GABBRO_X(magma_, _matrix) b,
                                      GABBRO_X(magma_, _matrix) * x, GABBRO_X(magma_, opts) * opts,
                                      magma_queue_t queue);
