#!/usr/bin/env bash
# Lints the benchmark's adapter for Jolt. It needs clang-tidy, and fetches Jolt's headers.
set -euo pipefail
cd "$(dirname "$0")/../bench/jolt"
manifest=$(cargo metadata --locked --format-version 1 | grep -o '[^"]*joltc-sys-[^"]*/Cargo.toml')
clang-tidy --quiet adapter.cpp -- -std=c++17 -DNDEBUG -Wall -Wextra -isystem "$(dirname "$manifest")/JoltC/JoltPhysics"
