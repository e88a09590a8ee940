"""Solves a sparse system, steps it through time, and solves a stack. Arguments: [MATRIX_FILE]"""

import sys

import gabbro
import numpy as np

print("device:", gabbro.default_device().name)

A = gabbro.read(sys.argv[1] if len(sys.argv) > 1 else "poisson7:16")
b = A @ np.ones(A.shape[0])
x = gabbro.solve(A, b)  # It picks the method, and raises unless the true residual is small.
residuals = [np.linalg.norm(b - A @ x) / np.linalg.norm(b)]

solver = gabbro.Solver(A)
for _ in range(3):
    A.data *= 1.01
    solver.update(A.data)
    x = solver.solve(b, x0=x)
    residuals.append(np.linalg.norm(b - A @ x) / np.linalg.norm(b))
    print(solver.report.message if solver.report else "")

random = np.random.default_rng(0)
stack, sides = random.standard_normal((1000, 8, 8)), random.standard_normal((1000, 8, 1))
residuals.append(np.linalg.norm(sides - stack @ gabbro.solve(stack, sides)) / np.linalg.norm(sides))

print(f"largest relative residual: {max(residuals):.1e}")
sys.exit(0 if max(residuals) <= 1e-8 else 1)
