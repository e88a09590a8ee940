// Problems that a program solves through Fortran's symbols, and checks with loops of its own.
#pragma once

// As a C program declares them, with no lengths for the flags.
extern "C" {
void dgemm_(const char*, const char*, const int*, const int*, const int*, const double*, const double*, const int*,
            const double*, const int*, const double*, double*, const int*);
void dgetrf_(const int*, const int*, double*, const int*, int*, int*);
void dgeqp3_(const int*, const int*, double*, const int*, int*, double*, double*, const int*, int*);
void dsygv_(const int*, const char*, const char*, const int*, double*, const int*, double*, const int*, double*,
            double*, const int*, int*);
void sgesdd_(const char*, const int*, const int*, float*, const int*, float*, float*, const int*, float*, const int*,
             float*, const int*, int*, int*);
}

// Ends the process with a message unless it holds.
void expect(bool holds, const char* claim);

void multiply(int n);
void solve(int n);
void invert_indefinite(int n);
void pivot_columns(int n);
void find_eigenvalues(int n);
void fit_with_singular_matrices(int n);

// A and B are null, and alpha is 0. Play it only where Gabbro computes: OpenBLAS 0.3.21 reads them with AVX-512.
void multiply_without_operands(int n);

// Returns the info of dsyev.
int eigenvalues_of_nan(int n);
