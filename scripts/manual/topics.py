"""How the API reference is divided, and the words for what the headers leave to `detail`."""

from typing import NamedTuple


class Topic(NamedTuple):
    title: str
    guide: str  # The page of docs/ that explains it.
    headers: str  # Without .h and .hpp.


# Headers that only include others, or that hold nothing but `detail`.
UNLISTED = {"gabbro", "batched", "dense", "formula", "handle", "owners"}

TOPICS = {
    "basics": Topic("Statuses, errors and element types", "c.md", "base error types modes outcome"),
    "devices": Topic("Devices, queues and memory", "devices.md", "device queue memory doctor"),
    "arrays": Topic("Vectors, matrices and views", "vectors.md", "vector matrix scalar view held_view"),
    "c-helpers": Topic("Shorthand for C", "c.md", "helpers"),
    "expressions": Topic("Expressions, slices and printing", "expressions.md", "expression slice print"),
    "blas": Topic("BLAS and norms", "blas.md", "blas blas2 blas3 norm elementwise"),
    "half": Topic("Half and bfloat16", "half.md", "half_number half"),
    "solve": Topic("Solvers", "solvers.md", "solve report operator host_solve options inspect"),
    "precond": Topic("Preconditioners", "preconditioners.md", "precond near_null_space colouring"),
    "sparse": Topic(
        "Sparse matrices", "sparse.md", "sparse sparse_formats sparse_arithmetic sparse_triangular ordering"
    ),
    "factorizations": Topic("Factorization objects", "dense-solve.md", "factorization"),
    "dense": Topic("Dense factorizations in place", "dense.md", "dense_lu dense_cholesky dense_ldlt dense_band"),
    "least-squares": Topic("Least squares and QR", "least-squares.md", "least_squares dense_qr"),
    "eigen": Topic("Dense eigenvalues and singular values", "eigenvalues.md", "eigen_report eigh eig svd"),
    "sparse-eigen": Topic("Sparse eigenvalues and singular values", "sparse-eigen.md", "sparse_eigen"),
    "batches": Topic("Batches and their views", "batched.md", "batch batch_view batched_failures"),
    "batched": Topic(
        "Batched routines",
        "batched.md",
        "batched_blas batched_lu batched_cholesky batched_qr batched_band batched_eigen batched_sparse",
    ),
    "multi": Topic("Several devices", "large.md", "multi"),
    "mpi": Topic("MPI and distributed matrices", "mpi.md", "mpi ranks distributed read_distributed"),
    "files": Topic("Files", "files.md", "io"),
    "with-eigen": Topic("Eigen's types", "interop.md", "with_eigen_dense with_eigen_sparse"),
}

# The concepts and aliases of `detail` that public signatures use.
PLACEHOLDERS = {
    "Assignable": "A `Vector`, a `Slice` or a `Scalar`",
    "ComplexFor": "The complex type of an array's precision",
    "Converts": "One type has 16 bits, and the other is `float`, `double` or has 16 bits too",
    "DeviceOperand": "A `Vector`, a `Slice`, an `Expression` or a `Scalar`",
    "HostRangeOf": "A contiguous range of these elements on the host, such as a `std::vector`",
    "Is16Bit": "`Half` or `BFloat16`",
    "Operands": "A `DeviceOperand`, and another or a number or an element, in either order",
    "OwningMatrix": "A `Matrix`, and not a view",
    "RangeElement": "The element type of a contiguous range",
    "Rank": "The kinds of operand, in order: a number, an element, a `Scalar`, a vector",
    "SameElements": "Two arrays have one element type",
    "Storable": "An `Expression` or a `Slice` whose elements this type can take",
    "SumsIntoFloat": "The factors have 16 bits, and the output is `float`",
    "TypeOf": "The element type of an operand",
    "ValueOf": "The element type of an array or a view",
    "VectorOperand": "A `Vector`, a `Slice` or an `Expression`",
    "has_two_parts": "The type is complex",
    "rank_of": "An operand's `Rank`",
}

# Other names for classes of `detail`. What takes or gives such a class is left out.
HIDDEN_ALIASES = {"Formula"}
