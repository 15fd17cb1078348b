#!/usr/bin/env bash
# Runs a cargo command on the library for the browser, with a toolchain that has the target.
#   scripts/wasm-cargo.sh clippy -- -D warnings
set -euo pipefail
cd "$(dirname "$0")/.."

target=wasm32-unknown-unknown
build=${CARGO_TARGET_DIR:-$PWD/target}
# The first Rust on conda-forge that is new enough and has the target.
conda_rust=1.96
conda=$build/tools/rust-$conda_rust

if [[ -x $conda/bin/cargo ]]; then
    PATH=$conda/bin:$PATH
elif [[ -d $(rustc --print target-libdir --target $target) ]] || rustup target add $target >&2; then
    :
elif command -v micromamba >/dev/null; then
    echo "rustup cannot add $target, so Rust $conda_rust comes from conda-forge." >&2
    micromamba create --quiet --yes --prefix "$conda" --channel conda-forge \
        rust=$conda_rust rust-std-$target=$conda_rust >&2
    PATH=$conda/bin:$PATH
else
    echo "This needs Rust's $target target. Install rustup or micromamba, and run it again." >&2
    exit 1
fi

# A folder of its own keeps two toolchains from undoing each other's builds.
export CARGO_TARGET_DIR=$build/wasm
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="-C target-feature=+simd128"
exec cargo "$1" --locked --lib --target $target "${@:2}"
