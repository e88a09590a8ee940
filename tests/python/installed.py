"""Uses the package that pip has installed, as its first user would. Run it with that environment's Python."""

import argparse
import importlib.metadata
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import gabbro
import numpy as np

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--kernels", type=Path, help="a build's folder of CUDA kernels, which the library must hold")
kernels = parser.parse_args().kernels

package = Path(gabbro.__file__).parent
assert package.is_relative_to(sys.prefix), f"{package} is not of this environment"
assert gabbro.__version__ == importlib.metadata.version("gabbro")
for name in (
    "py.typed",
    "_native.pyi",
    "licenses/LICENSE",
    "licenses/third-party/nanobind.txt",
    "licenses/third-party/CLI11.txt",
):
    assert (package / name).is_file(), f"the package lacks {name}"

files = [Path(file.locate()) for file in importlib.metadata.files("gabbro")]
libraries = [file for file in files if file.is_file() and b"clGetPlatformIDs" in file.read_bytes()]
assert len(libraries) == 1, f"the library is in {libraries}"
if kernels is not None:
    held, images = libraries[0].read_bytes(), list(kernels.glob("*.fatbin"))
    assert images and all(image.read_bytes() in held for image in images), "the library lacks CUDA kernels"

real = list(Path(os.environ["GABBRO_TEST_DATA"]).rglob("1138_bus.mtx*")) if "GABBRO_TEST_DATA" in os.environ else []
source = str(real[0]) if real else "diffusion7:16"
if not real:
    print("Skipped the real matrix: GABBRO_TEST_DATA names no folder with 1138_bus.")
a = gabbro.read(source)
b = a @ np.ones(a.shape[0])
residual = np.linalg.norm(b - a @ gabbro.solve(a, b)) / np.linalg.norm(b)
assert residual <= 1e-8, residual

command = Path(sysconfig.get_path("scripts"), "gabbro")
subprocess.run([command, "solve", source], check=True, stdout=subprocess.DEVNULL)
assert subprocess.run([command, "solve", "missing.mtx"], capture_output=True).returncode != 0

megabytes = sum(file.stat().st_size for file in files if file.is_file()) / 1e6
device = gabbro.default_device().id
print(f"gabbro {gabbro.__version__}, {megabytes:.1f} MB: {Path(source).name} to {residual:.1e} on {device}")
