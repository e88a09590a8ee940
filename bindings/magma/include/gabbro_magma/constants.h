/* MAGMA's result codes and options. docs/magma.md says which of the options are covered. */
#ifndef GABBRO_MAGMA_CONSTANTS_H
#define GABBRO_MAGMA_CONSTANTS_H

#define MagmaMaxGPUs 8

/* A code from -1 down to -99 is the position of a bad argument. */
#define MAGMA_SUCCESS 0
#define MAGMA_ERR (-100)
#define MAGMA_ERR_NOT_INITIALIZED (-101)
#define MAGMA_ERR_REINITIALIZED (-102)
#define MAGMA_ERR_NOT_SUPPORTED (-103)
#define MAGMA_ERR_ILLEGAL_VALUE (-104)
#define MAGMA_ERR_NOT_FOUND (-105)
#define MAGMA_ERR_ALLOCATION (-106)
#define MAGMA_ERR_INTERNAL_LIMIT (-107)
#define MAGMA_ERR_UNALLOCATED (-108)
#define MAGMA_ERR_FILESYSTEM (-109)
#define MAGMA_ERR_UNEXPECTED (-110)
#define MAGMA_ERR_SEQUENCE_FLUSHED (-111)
#define MAGMA_ERR_HOST_ALLOC (-112)
#define MAGMA_ERR_DEVICE_ALLOC (-113)
#define MAGMA_ERR_CUDASTREAM (-114)
#define MAGMA_ERR_INVALID_PTR (-115)
#define MAGMA_ERR_UNKNOWN (-116)
#define MAGMA_ERR_NOT_IMPLEMENTED (-117)
#define MAGMA_ERR_NAN (-118)
#define MAGMA_SLOW_CONVERGENCE (-201)
#define MAGMA_DIVERGENCE (-202)
#define MAGMA_NONSPD (-203)
#define MAGMA_ERR_BADPRECOND (-204)
#define MAGMA_NOTCONVERGED (-205)

/* clang-format off */
typedef enum { MagmaFalse = 0, MagmaTrue } magma_bool_t;
typedef enum { MagmaRowMajor = 101, MagmaColMajor } magma_order_t;
typedef enum { MagmaNoTrans = 111, MagmaTrans, MagmaConjTrans, Magma_ConjTrans = 113 } magma_trans_t;
typedef enum { MagmaUpper = 121, MagmaLower, MagmaFull, MagmaHessenberg } magma_uplo_t;
typedef enum { MagmaNonUnit = 131, MagmaUnit } magma_diag_t;
typedef enum { MagmaLeft = 141, MagmaRight, MagmaBothSides } magma_side_t;
typedef enum {
  MagmaOneNorm = 171, MagmaRealOneNorm, MagmaTwoNorm, MagmaFrobeniusNorm, MagmaInfNorm, MagmaRealInfNorm,
  MagmaMaxNorm, MagmaRealMaxNorm
} magma_norm_t;
typedef enum {
  MagmaNoVec = 301, MagmaVec, MagmaIVec, MagmaAllVec, MagmaSomeVec, MagmaOverwriteVec, MagmaBacktransVec
} magma_vec_t;
typedef enum { MagmaRangeAll = 311, MagmaRangeV, MagmaRangeI } magma_range_t;
typedef enum { MagmaHybrid = 701, MagmaNative } magma_mode_t;

typedef enum {
  Magma_CSR = 611, Magma_ELLPACKT, Magma_ELL, Magma_DENSE, Magma_BCSR, Magma_CSC, Magma_HYB, Magma_COO, Magma_ELLRT,
  Magma_SPMVFUNCTION, Magma_SELLP, Magma_ELLD, Magma_CSRLIST, Magma_CSRD, Magma_CSRL = 627, Magma_CSRU, Magma_CSRCOO,
  Magma_CUCSR, Magma_COOLIST, Magma_CSR5
} magma_storage_t;
typedef enum {
  Magma_CG = 431, Magma_CGMERGE, Magma_GMRES, Magma_BICGSTAB, Magma_BICGSTABMERGE, Magma_BICGSTABMERGE2, Magma_JACOBI,
  Magma_GS, Magma_ITERREF, Magma_BCSRLU, Magma_PCG, Magma_PGMRES, Magma_PBICGSTAB, Magma_PASTIX, Magma_ILU,
  Magma_ICC, Magma_PARILU, Magma_PARIC, Magma_BAITER, Magma_LOBPCG, Magma_NONE, Magma_FUNCTION, Magma_IDR,
  Magma_PIDR, Magma_CGS, Magma_PCGS, Magma_CGSMERGE, Magma_PCGSMERGE, Magma_TFQMR, Magma_PTFQMR, Magma_TFQMRMERGE,
  Magma_PTFQMRMERGE, Magma_QMR, Magma_PQMR, Magma_QMRMERGE, Magma_PQMRMERGE, Magma_BOMBARD = 490, Magma_BOMBARDMERGE,
  Magma_PCGMERGE, Magma_BAITERO, Magma_IDRMERGE, Magma_PBICGSTABMERGE, Magma_PARICT, Magma_CUSTOMIC,
  Magma_CUSTOMILU, Magma_PIDRMERGE, Magma_BICG, Magma_BICGMERGE, Magma_PBICG, Magma_PBICGMERGE, Magma_LSQR,
  Magma_PARILUT, Magma_ISAI, Magma_CUSOLVE, Magma_VBJACOBI, Magma_PARDISO, Magma_SYNCFREESOLVE, Magma_ILUT
} magma_solver_type;
typedef enum { Magma_CGSO = 561, Magma_FUSED_CGSO, Magma_MGSO } magma_ortho_t;
typedef enum { Magma_CPU = 571, Magma_DEV } magma_location_t;
typedef enum { Magma_GENERAL = 581, Magma_SYMMETRIC } magma_symmetry_t;
typedef enum { Magma_ORDERED = 591, Magma_DIAGFIRST, Magma_UNITY, Magma_VALUE } magma_diagorder_t;
typedef enum { Magma_DCOMPLEX = 501, Magma_FCOMPLEX, Magma_DOUBLE, Magma_FLOAT } magma_precision;
typedef enum {
  Magma_NOSCALE = 511, Magma_UNITROW, Magma_UNITDIAG, Magma_UNITCOL, Magma_UNITROWCOL, Magma_UNITDIAGCOL
} magma_scale_t;
typedef enum {
  Magma_SOLVE = 801, Magma_SETUPSOLVE, Magma_APPLYSOLVE, Magma_DESTROYSOLVE, Magma_INFOSOLVE, Magma_GENERATEPREC,
  Magma_PRECONDLEFT, Magma_PRECONDRIGHT, Magma_TRANSPOSE, Magma_SPMV
} magma_operation_t;
/* clang-format on */

/* The same options as Fortran's LAPACK takes them. */
#define MagmaNoTransStr "NoTrans"
#define MagmaTransStr "Trans"
#define MagmaConjTransStr "ConjTrans"
#define MagmaUpperStr "Upper"
#define MagmaLowerStr "Lower"
#define MagmaFullStr "Full"
#define MagmaNonUnitStr "NonUnit"
#define MagmaUnitStr "Unit"
#define MagmaLeftStr "Left"
#define MagmaRightStr "Right"
#define MagmaNoVecStr "NoVec"
#define MagmaVecStr "Vec"
#define Magma_ConjTransStr "ConjTrans"
#define MagmaOneNormStr "1"
#define MagmaFrobeniusNormStr "Fro"
#define MagmaInfNormStr "Inf"
#define MagmaMaxNormStr "Max"
#define MagmaAllVecStr "All"
#define MagmaSomeVecStr "Some"
#define MagmaOverwriteVecStr "Overwrite"

#endif
