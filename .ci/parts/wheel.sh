# shellcheck shell=bash
# What the check of the Python package and its release share. It follows common.sh.

# try_package PYTHON REQUIREMENT [FLAG...]: installs it in a fresh environment, and uses it from outside the checkout.
# The flags are those of tests/python/installed.py.
try_package() (
  local python=$1 requirement=$2 check=$PWD/tests/python/installed.py work
  shift 2
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  cd "$work" || exit
  "$python" -m venv environment
  # pip clones into TMPDIR, and ccache knows the files again if it may make their paths relative.
  TMPDIR=$work CCACHE_BASEDIR=$work environment/bin/pip install --quiet --disable-pip-version-check --no-compile \
    "$requirement"
  env -u PYTHONPATH -u LD_LIBRARY_PATH environment/bin/python -I "$check" "$@"
)

# release_wheels BUILD CMAKE_ARGUMENT...: the wheel of Python 3.12 serves all later ones too. uv supplies the
# interpreters, and the library is compiled once for all.
release_wheels() {
  local build=$PWD/$1 version python
  shift
  set_up
  use_python_tools wheels uv auditwheel patchelf
  rm -rf "$build/packages"
  for version in 3.10 3.11 3.12; do
    uv python install --no-bin "$version"
    python=$(uv python find --managed-python --no-project "$version")
    rm -rf "$build/plain" "$build/cmake/CMakeCache.txt" # The cache remembers the interpreter before.
    CMAKE_ARGS="$*" SKBUILD_BUILD_DIR=$build/cmake uv build --wheel --python "$python" --out-dir "$build/plain"
    auditwheel repair --wheel-dir "$build/packages" "$build"/plain/*.whl
    try_package "$python" "$(echo "$build"/packages/gabbro-*-"cp${version/./}"-*.whl)" --kernels "$build/cmake/kernels"
  done
  ls -l "$build"/packages/gabbro*
}
