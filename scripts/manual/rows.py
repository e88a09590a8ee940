"""The rows of the table of operations. Each suite of tests/conformance belongs to exactly one."""

from typing import NamedTuple


class Row(NamedTuple):
    title: str
    guide: str  # The page of docs/ that explains it.
    suites: str


SECTIONS = {
    "Vectors and BLAS": [
        Row("Containers, views and copies", "vectors.md", "Containers Owners Lifetimes Views Copies CopiesOfType"),
        Row("`scal`, `axpy`, `axpby`, `rot`, `swap`", "vectors.md", "Updates Level1"),
        Row("`dot`, `nrm2`, `asum`, `iamax`", "vectors.md", "Reductions"),
        Row(
            "Expressions",
            "expressions.md",
            "ExpressionValues ExpressionOfType Expressions ExpressionEdges ExpressionGraphs",
        ),
        Row(
            "Levels 2 and 3",
            "blas.md",
            "MatrixBlas MatrixBlasInCpp MatrixBlasRefuses MatrixBlasMemory MatrixBlasGraphs",
        ),
        Row("Norms, transposes and random matrices", "blas.md", "MatrixElements"),
        Row("16-bit conversions", "half.md", "HalfConversions"),
        Row("16-bit level 1, expressions and products", "half.md", "HalfArithmetic"),
    ],
    "Dense matrices": [
        Row("`solve`", "dense-solve.md", "DenseSolve DenseTour"),
        Row("`solve` in mixed precision", "dense-solve.md", "MixedSolve"),
        Row("Factorization objects", "dense-solve.md", "FactorObjects"),
        Row("LU, Cholesky, LDLᵀ and band LU", "dense.md", "DenseFactors DenseFactorContract DenseFactorArguments"),
        Row("QR, LQ and pivoted QR", "least-squares.md", "DenseQr DenseQrContract"),
        Row("Least squares and rank", "least-squares.md", "DenseLeastSquares DenseLeastSquaresCorpus DenseRank"),
        Row(
            "Hermitian eigenvalues",
            "eigenvalues.md",
            "DenseEigh DenseEighContract DenseEighCalls DenseEighOfRealMatrices",
        ),
        Row(
            "Nonsymmetric eigenvalues", "nonsymmetric.md", "DenseEigGeneral DenseEigGeneralCalls DenseEigGeneralCorpus"
        ),
        Row("SVD, pseudo-inverse and polar decomposition", "svd.md", "DenseSvd DenseSvdContract DenseSvdCorpus"),
        Row("Out of core", "large.md", "OutOfCore"),
        Row("On several queues", "large.md", "Multi"),
    ],
    "Batches": [
        Row("BLAS", "batched.md", "BatchedBlas"),
        Row("LU", "batched.md", "BatchedLu"),
        Row("Cholesky", "batched.md", "BatchedCholesky"),
        Row("QR", "batched-qr.md", "BatchedQr"),
        Row("Least squares", "batched-qr.md", "BatchedLeastSquares BatchedLeastSquaresWorkspace"),
        Row("Band and tridiagonal systems", "batched-band.md", "BatchedBand"),
        Row("Eigenproblems and SVD", "batched-eigen.md", "BatchedEigen BatchedEigenContract"),
        Row(
            "Sparse systems",
            "batched-sparse.md",
            "BatchedSparse BatchedSparseFailure BatchedSparseContract BatchedSparseGraphs",
        ),
        Row(
            "Layouts, masks, faults and long batches",
            "batched.md",
            "Batch Storages BatchedContract BatchedFailures BatchedModes BatchedLimits QrAndBandContract BatchedCpu"
            " BatchedCpuWorkspace",
        ),
    ],
    "Sparse matrices": [
        Row("Assembly and updates", "sparse.md", "Assembly AssemblyOfIndices AssemblyRefusals"),
        Row("Formats", "sparse-formats.md", "SparseFormats SparseFormatCalls"),
        Row("Products with a vector", "sparse.md", "Product ProductPlan"),
        Row("Sums, transposes, and products with dense ones", "sparse.md", "SparseArithmetic SparseArithmeticCalls"),
        Row("Products of two", "sparse.md", "SparseTimesSparse"),
        Row("Triangular solves", "incomplete.md", "SparseTriangular TriangularSolverObject TriangularSolverGraphs"),
        Row("Orderings", "orderings.md", "Orderings"),
        Row("Matching and equilibration", "orderings.md", "Scalings"),
        Row("LU and least squares", "orderings.md", "SparseLu"),
        Row(
            "Eigenvalues and singular values",
            "sparse-eigen.md",
            "SparseSpectrum SparseSpectrumAtLength SparsePoisson SparseEigenEnds SparseEigenCalls",
        ),
    ],
    "Iterative solvers": [
        Row(
            "Krylov methods",
            "methods.md",
            "Convergence Methods OneMethod Failure SingleFailure Pitfalls Tour LargeTour",
        ),
        Row("The automatic choice", "solvers.md", "Choice Ladder Rectangular"),
        Row("Reuse, adjoints, null spaces and monitors", "solvers.md", "Reuse Control OneSetUp Again"),
        Row("Several right-hand sides in lock step", "solvers.md", "Lockstep"),
        Row("Jacobi, Chebyshev, Gauss-Seidel and SPAI", "preconditioners.md", "SimplePrecond PrecondObject"),
        Row("ILU, IC and ILUT", "incomplete.md", "Incomplete"),
        Row("Multigrid", "multigrid.md", "Multigrid"),
        Row("Systems on the host", "host-solve.md", "HostSolve"),
    ],
    "Files and devices": [
        Row("Reading", "files.md", "ReadAs Read ReadCorpus ReadErrors ReadProgress Parts"),
        Row("Writing", "files.md", "Write WriteFile"),
        Row("Generated problems", "files.md", "Generate"),
        Row("Inspection", "cli.md", "Inspect Foresight"),
        Row("Option files", "options.md", "OptionFiles"),
        Row("Queues, events and memory", "devices.md", "Devices Queues Events PinnedMemory Pool"),
        Row("CUDA's streams, memory and graphs", "devices.md", "CudaInterop CudaGraphs"),
        Row("Structs that grow", "compatibility.md", "CInterface Growth"),
        # The miniatures have a row apart, so that they cannot stand in for the real size.
        Row("Beyond 2³¹ elements", "limits.md", "Huge HugeMatrices"),
        Row("The same code at a small size", "limits.md", "HugeInMiniature"),
    ],
}

# Suites whose parameter is a gabbro_type. The others name their type in a test's name.
BY_TYPE_TAG = {"CopiesOfType", "ExpressionValues"}
