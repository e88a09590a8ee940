"""What each group of jobs needs of the machine, and how that changes its commands."""

import importlib.util
import json
import os
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from project import ROOT, Build, Failure, Skip, attempt, find_tool


@dataclass
class Setting:
    variables: dict[str, str] = field(default_factory=dict)
    compile_flags: list[str] = field(default_factory=list)
    link_flags: list[str] = field(default_factory=list)
    launcher: list[str] = field(default_factory=list)  # Starts a compiled program.


def built(build: Build, pattern: str, what: str) -> Path:
    for path in build.folder.glob(pattern):
        return path
    raise Skip(f"the build has no {what}")


def cached(build: Build, name: str, what: str) -> str:
    value = build.cache.get(name, "")
    if not value or not Path(value).exists():
        raise Skip(f"the build found no {what}")
    return value


def python(build: Build) -> Setting:
    built(build, "python/gabbro/*.so", "Python package")
    return Setting({"PYTHONPATH": str(build.folder / "python")})


def mpi(build: Build, prefix: Path) -> Setting:
    if not (prefix / "bin" / "gabbro-mpi").exists():
        raise Skip("the build has no gabbro::mpi")
    described = attempt(cached(build, "MPI_CXX_COMPILER", "MPI"), "--showme")
    if described.returncode != 0:
        raise Skip("the pages' commands are Open MPI's")
    flags = shlex.split(described.stdout)[1:]
    includes = [f"-isystem{flag[2:]}" for flag in flags if flag.startswith("-I")]
    return Setting({}, includes, ["-lgabbro_mpi", *flags], [find_tool("mpirun"), "-n", "2"])


def opencl(build: Build, prefix: Path) -> Setting:
    variables = {"GABBRO_DEVICE": "opencl", "POCL_DEVICES": "pthread pthread"}
    listed = json.loads(attempt(prefix / "bin" / "gabbro", "info", "--json", **variables).stdout)["devices"]
    if not {"opencl:0", "opencl:1"} <= {device["id"] for device in listed if "unusable" not in device}:
        raise Skip("there are not two usable OpenCL devices, as PoCL has")
    flags = [f"-isystem{build.folder}/opencl-headers", "-DCL_TARGET_OPENCL_VERSION=120"]
    return Setting(variables, flags, [cached(build, "GABBRO_OPENCL_LIBRARY", "OpenCL loader")])


def emulated_cuda(build: Build) -> Setting:
    emulator = built(build, "lib/libgabbro-emulator.so", "emulator")
    flags = [f"-isystem{cached(build, 'GABBRO_CUDA_INCLUDE_DIR', 'cuda.h')}", f"-I{ROOT}/tests"]
    return Setting({"GABBRO_DEVICE": "cuda", "GABBRO_CUDA_DRIVER": str(emulator)}, flags, ["-ldl"])


def setting_for(group: str, build: Build, prefix: Path) -> Setting:
    match group:
        case "cpp" | "c" | "sh" | "cmake":
            return Setting()
        case "python":
            return python(build)
        case "torch":
            if not importlib.util.find_spec("torch"):
                raise Skip("PyTorch is not installed")
            return python(build)
        case "fortran" | "fortran-on-emulator":
            built(build, "lib/libgabbro_fortran*", "gabbro::fortran")
            find_tool("gfortran")
            return Setting() if group == "fortran" else emulated_cuda(build)
        case "magma":
            built(build, "lib/libgabbro_magma*", "gabbro::magma")
            return Setting()
        case "lapack":
            built(build, "lib/libgabbro_lapack.so", "gabbro::lapack")
            openblas = attempt(find_tool("gfortran"), "-print-file-name=libopenblas.so.0").stdout.strip()
            if not Path(openblas).is_absolute():
                raise Skip("OpenBLAS is not installed")
            return Setting({"OPENBLAS": openblas})
        case "mpi":
            return mpi(build, prefix)
        case "opencl":
            return opencl(build, prefix)
        case "emulator":
            return emulated_cuda(build)
        case "nvcc":
            folder = Path(cached(build, "GABBRO_NVCC", "nvcc")).parent
            return Setting({"PATH": f"{prefix}/bin{os.pathsep}{folder}{os.pathsep}{os.environ['PATH']}"})
    raise Failure(f"there is no group named {group}")
