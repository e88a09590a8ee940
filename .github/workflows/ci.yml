name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  linux:
    name: ${{ matrix.command }}
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        command: [.ci/run, .ci/full consumers, .ci/full windows]
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/in-debian
        with:
          command: ${{ matrix.command }}

  packages:
    name: Packages for ${{ matrix.platform }}
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        platform: [linux, windows, wheels]
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/in-debian
        with:
          command: .ci/release ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.platform }}
          path: build-release-${{ matrix.platform }}/packages/gabbro*
          if-no-files-found: error

  msvc:
    name: MSVC, ${{ matrix.config }}, ${{ matrix.runtime }}
    runs-on: windows-2022
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - { config: Release, runtime: MultiThreadedDLL, shared: "ON" }
          - { config: Debug, runtime: MultiThreadedDebug, shared: "OFF" }
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: |
          cmake -B build -DGABBRO_BUILD_TESTS=ON -DBUILD_SHARED_LIBS=${{ matrix.shared }} \
            -DCMAKE_MSVC_RUNTIME_LIBRARY=${{ matrix.runtime }}
          cmake --build build --config ${{ matrix.config }} --parallel
      - name: Test
        run: ctest --test-dir build -C ${{ matrix.config }} --output-on-failure --no-tests=error --parallel 4

  visual-studio:
    name: The zip in Visual Studio
    needs: packages
    runs-on: windows-2022
    timeout-minutes: 30
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages-windows
      - uses: microsoft/setup-msbuild@v2
      - name: Unpack, to a path with a space
        run: |
          cmake -E tar xf gabbro-*.zip
          mv gabbro-*/ "my libraries"
          "my libraries/bin/gabbro.exe" solve poisson7:16
      - name: The sample, with each C runtime
        working-directory: my libraries/examples/visual-studio
        run: |
          sample() {
            MSBuild.exe sample.vcxproj -t:Rebuild -p:Platform=x64 "-p:Configuration=$1" "${@:2}"
            "x64/$1/sample.exe"
          }
          sample Debug
          sample Release
          sample Debug -p:SampleRuntime=MultiThreadedDebug
          sample Release -p:SampleRuntime=MultiThreaded
      - name: A CMake project, in Debug
        run: |
          cmake -S "my libraries/examples/matrix-free" -B build "-Dgabbro_ROOT=$GITHUB_WORKSPACE/my libraries"
          cmake --build build --config Debug
          build/Debug/matrix-free.exe

  macos:
    name: macOS
    runs-on: macos-15
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: |
          cmake --preset package -DGABBRO_BUILD_TESTS=ON
          cmake --build --preset package
      - name: Test
        run: ctest --test-dir build-package --output-on-failure --no-tests=error --parallel 3
      - name: Package
        run: |
          scripts/consumers --build build-package archive
          cpack --preset package
      - uses: actions/upload-artifact@v4
        with:
          name: packages-macos
          path: build-package/gabbro-*.tar.gz
          if-no-files-found: error

  release:
    name: Draft a release
    if: github.ref_type == 'tag'
    needs: [linux, packages, msvc, visual-studio, macos]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: packages-*
          merge-multiple: true
      - name: Upload the packages
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum gabbro* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes gabbro* SHA256SUMS
