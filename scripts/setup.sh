# shellcheck shell=bash
# What quickstart, test and CI share: finding out what the machine lacks, and installing only that.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/gabbro-tools
missing=()

die() {
  echo "$0: $*" >&2
  exit 1
}

# need_command COMMAND PACKAGE
need_command() {
  command -v "$1" > /dev/null || missing+=("$2")
}

# need_file PATTERN PACKAGE: the pattern is relative to an installation prefix.
need_file() {
  compgen -G "/usr/$1" > /dev/null || compgen -G "/usr/local/$1" > /dev/null || missing+=("$2")
}

install_missing() {
  ((${#missing[@]} > 0)) || return 0
  if [[ ${GABBRO_INSTALL_PACKAGES:-} == off ]]; then
    echo "Going on without installing ${missing[*]}"
    missing=()
    return
  fi
  command -v apt-get > /dev/null || die "please install what Debian calls ${missing[*]}, and run this again."
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  if ((EUID != 0)); then
    command -v sudo > /dev/null || die "there is no sudo. As root, run: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  echo "Installing ${missing[*]}"
  # One unreachable source, perhaps not even ours, fails the update but need not fail the installation.
  "${apt[@]}" update || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" || die "could not install ${missing[*]}."
  missing=()
}

# use_python_tools NAME REQUIREMENT...: puts PyPI's packages first on PATH, from an environment of their own.
use_python_tools() {
  local environment=$tools/$1
  shift
  if [[ $(cat "$environment/installed" 2> /dev/null) != "$*" || ! -x $environment/bin/python ]]; then
    python3 -c 'import ensurepip, venv' 2> /dev/null || missing+=(python3-venv)
    install_missing
    echo "Installing $* in $environment"
    python3 -m venv --clear "$environment"
    "$environment/bin/python" -m pip install --quiet --disable-pip-version-check "$@"
    echo "$*" > "$environment/installed"
  fi
  PATH=$environment/bin:$PATH
}

# The one environment for every test that needs more than Python's standard library.
use_test_python() {
  use_python_tools test 'numpy>=2.2,<2.5' 'scipy>=1.15,<1.18' 'pytest>=8,<10' 'nanobind>=2.4,<3' 'scikit-build-core>=0.10,<1'
}

cmake_is_recent() {
  [[ $(cmake --version) =~ ([0-9]+)\.([0-9]+) ]] && ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 325))
}

# Installs what the library and the gabbro command need, with whatever has been asked for before.
set_up() {
  [[ -n ${CXX:-} ]] || need_command c++ g++
  need_command cmake cmake
  need_command ninja ninja-build
  need_command make make # CMake's default, with which the manual builds the examples.
  need_file include/CL/cl.h opencl-c-headers
  need_file include/zlib.h zlib1g-dev
  need_file include/CLI/CLI.hpp libcli11-dev
  need_file include/nlohmann/json.hpp nlohmann-json3-dev
  install_missing

  cmake_is_recent || use_python_tools cmake 'cmake>=3.25'
  local release
  release=$("${CXX:-c++}" -dumpversion)
  ((${release%%.*} >= 11)) || die "${CXX:-c++} is version $release. Set CXX to g++ 11 or later, or to a recent clang++."
}

# The one CUDA architecture to compile for: that of the first card if nvcc knows it, and else 90.
cuda_architecture() {
  local card known
  card=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader --id=0 2> /dev/null) || card=none
  known=$(PATH=$PATH:/usr/local/cuda/bin:/opt/cuda/bin nvcc --list-gpu-code 2> /dev/null) || known=
  if grep -qxF "sm_${card/./}" <<< "$known"; then echo "${card/./}"; else echo 90; fi
}
