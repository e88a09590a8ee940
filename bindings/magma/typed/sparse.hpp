// Sparse matrices and their solvers in one precision.
// NOLINTBEGIN(misc-definitions-in-headers, readability-non-const-parameter): the signatures are MAGMA's

magma_int_t GABBRO_X(magma_, csrset)(magma_int_t m, magma_int_t n, magma_index_t* row, magma_index_t* col,
                                     GABBRO_T* val, GABBRO_X(magma_, _matrix) * a, magma_queue_t /*queue*/) {
  return guarded(__func__, [&] { replace(not_null(a), borrow_csr(m, n, row, col, val)); });
}

magma_int_t GABBRO_X(magma_, csrget)(GABBRO_X(magma_, _matrix) a, magma_int_t* m, magma_int_t* n, magma_index_t** row,
                                     magma_index_t** col, GABBRO_T** val, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    require({any, m != nullptr, n != nullptr, row != nullptr, col != nullptr, val != nullptr});
    const Sparse lent = csr_on_host(on, a);
    *m = lent.num_rows;
    *n = lent.num_cols;
    *row = lent.row;
    *col = lent.col;
    *val = static_cast<GABBRO_T*>(Array(lent.val).data);
  });
}

magma_int_t GABBRO_X(magma_, _csr_mtx)(GABBRO_X(magma_, _matrix) * a, const char* path, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    require({a != nullptr, path != nullptr});
    replace(*a, read_file(on, type_of(a->val), path));
  });
}

magma_int_t GABBRO_X(magma_, vset)(magma_int_t m, magma_int_t n, GABBRO_T* val, GABBRO_X(magma_, _matrix) * v,
                                   magma_queue_t /*queue*/) {
  return guarded(__func__, [&] { replace(not_null(v), borrow_dense(m, n, val, Magma_CPU)); });
}

magma_int_t GABBRO_X(magma_, vset_dev)(magma_int_t m, magma_int_t n, GABBRO_T* val, GABBRO_X(magma_, _matrix) * v,
                                       magma_queue_t /*queue*/) {
  return guarded(__func__, [&] { replace(not_null(v), borrow_dense(m, n, val, Magma_DEV)); });
}

magma_int_t GABBRO_X(magma_, vget)(GABBRO_X(magma_, _matrix) v, magma_int_t* m, magma_int_t* n, GABBRO_T** val,
                                   magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) { not_null(val) = static_cast<GABBRO_T*>(lend(on, v, Magma_CPU, m, n)); });
}

magma_int_t GABBRO_X(magma_, vget_dev)(GABBRO_X(magma_, _matrix) v, magma_int_t* m, magma_int_t* n, GABBRO_T** val,
                                       magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) { not_null(val) = static_cast<GABBRO_T*>(lend(on, v, Magma_DEV, m, n)); });
}

magma_int_t GABBRO_X(magma_, vcopy)(GABBRO_X(magma_, _matrix) v, magma_int_t* m, magma_int_t* n, GABBRO_T* val,
                                    magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) { copy_out(on, v, m, n, {nullptr, val, 0}); });
}

magma_int_t GABBRO_X(magma_, vcopy_dev)(GABBRO_X(magma_, _matrix) v, magma_int_t* m, magma_int_t* n, GABBRO_T* val,
                                        magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) { copy_out(on, v, m, n, on.at(val)); });
}

magma_int_t GABBRO_X(magma_, vinit)(GABBRO_X(magma_, _matrix) * x, magma_location_t place, magma_int_t m, magma_int_t n,
                                    GABBRO_T value, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    require({x != nullptr});
    replace(*x, filled(on, place, m, n, &value));
  });
}

magma_int_t GABBRO_X(magma_, mtransfer)(GABBRO_X(magma_, _matrix) a, GABBRO_X(magma_, _matrix) * b,
                                        magma_location_t from, magma_location_t to, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    require({any, b != nullptr});
    // A matrix that knows where it lies is believed.
    if (raw(a.memory_location) != Magma_CPU && raw(a.memory_location) != Magma_DEV) a.memory_location = from;
    replace(*b, transfer(on, a, to));
  });
}

magma_int_t GABBRO_X(magma_, mconvert)(GABBRO_X(magma_, _matrix) a, GABBRO_X(magma_, _matrix) * b, magma_storage_t from,
                                       magma_storage_t to, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    require({any, b != nullptr});
    a.storage_type = from;
    replace(*b, convert(on, a, to, b->blocksize));
  });
}

magma_int_t GABBRO_X(magma_, mfree)(GABBRO_X(magma_, _matrix) * a, magma_queue_t /*queue*/) {
  return guarded(__func__, [&] {
    Sparse emptied(type_of(not_null(a).val));
    emptied.blocksize = a->blocksize;
    replace(*a, emptied);
  });
}

magma_int_t GABBRO_X(magma_, _spmv)(GABBRO_T alpha, GABBRO_X(magma_, _matrix) a, GABBRO_X(magma_, _matrix) x,
                                    GABBRO_T beta, GABBRO_X(magma_, _matrix) y, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) { multiply(on, &alpha, a, x, &beta, y); });
}

magma_int_t GABBRO_X(magma_, residual)(GABBRO_X(magma_, _matrix) a, GABBRO_X(magma_, _matrix) b,
                                       GABBRO_X(magma_, _matrix) x, GABBRO_R* norms, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    require({any, any, any, norms != nullptr});
    for (const double norm :
         residual_norms(on, assemble(on, a).get(), on.stage(elements(on, b)), on.stage(elements(on, x)))) {
      *norms++ = static_cast<GABBRO_R>(norm);
    }
  });
}

magma_int_t GABBRO_X(magma_, solverinfo_init)(GABBRO_X(magma_, _solver_par) * solver,
                                              GABBRO_X(magma_, _preconditioner) * precond, magma_queue_t /*queue*/) {
  return guarded(__func__, [&] { initialise(not_null(solver), not_null(precond)); });
}

magma_int_t GABBRO_X(magma_, precondfree)(GABBRO_X(magma_, _preconditioner) * precond, magma_queue_t /*queue*/) {
  return guarded(__func__, [&] { forget(not_null(precond).kept); });
}

magma_int_t GABBRO_X(magma_, solverinfo_free)(GABBRO_X(magma_, _solver_par) * solver,
                                              GABBRO_X(magma_, _preconditioner) * precond, magma_queue_t /*queue*/) {
  return guarded(__func__, [&] {
    forget(not_null(solver).kept);
    forget(not_null(precond).kept);
    solver->res_vec = solver->timing = nullptr;
  });
}

magma_int_t GABBRO_X(magma_, solverinfo)(GABBRO_X(magma_, _solver_par) * solver,
                                         GABBRO_X(magma_, _preconditioner) * precond, magma_queue_t /*queue*/) {
  return guarded(__func__, [&] {
    require({solver != nullptr, precond != nullptr});
    std::printf("%% %s: %d iterations took the residual from %e to %e in %.4f s, after a set-up of %.4f s\n",
                magma_strerror(solver->info), solver->numiter, solver->init_res, solver->final_res, solver->runtime,
                precond->setuptime);
  });
}

magma_int_t GABBRO_X(magma_, _precondsetup)(GABBRO_X(magma_, _matrix) a, GABBRO_X(magma_, _matrix) /*b*/,
                                            GABBRO_X(magma_, _solver_par) * solver,
                                            GABBRO_X(magma_, _preconditioner) * precond, magma_queue_t queue) {
  return run(__func__, queue, [&](Call& on) {
    const double start = magma_wtime();
    forget(not_null(precond).kept);
    precond->kept = set_up_preconditioner(on, a, {not_null(solver), *precond});
    precond->setuptime = magma_wtime() - start;
  });
}

magma_int_t GABBRO_X(magma_, _solver)(GABBRO_X(magma_, _matrix) a, GABBRO_X(magma_, _matrix) b,
                                      GABBRO_X(magma_, _matrix) * x, GABBRO_X(magma_, opts) * opts,
                                      magma_queue_t queue) {
  const Int code = run(__func__, queue, [&](Call& on) {
    require({any, any, x != nullptr, opts != nullptr});
    const GABBRO_T zero{};
    if (x->val == nullptr) replace(*x, filled(on, Magma_DEV, a.num_cols, b.num_cols, &zero));
    tell(opts->solver_par, solve(on, a, b, *x, {opts->solver_par, opts->precond_par}));
  });
  if (opts != nullptr) opts->solver_par.info = code;
  return code;
}

// NOLINTEND(misc-definitions-in-headers, readability-non-const-parameter)
