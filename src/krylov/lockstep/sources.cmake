gabbro_sources(krylov/lockstep/lockstep.cpp krylov/lockstep/payoff.cpp)
gabbro_portable_kernels(lockstep krylov/lockstep/lockstep.cl SCALARS)
