#!/usr/bin/env bash
# Installs what is missing, then runs format, lint and the tests. Needs no GPU and no display.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

# A virtual display, a software Vulkan driver, the libraries that the window loads, the script linter, a C compiler,
# and Korean and Chinese fonts.
packages=(xvfb xdotool mesa-vulkan-drivers libvulkan1 libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2 shellcheck
    gcc libc6-dev fonts-nanum fonts-wqy-microhei)

install_components() {
    cargo fmt --version >/dev/null 2>&1 || step rustup component add rustfmt
    cargo clippy --version >/dev/null 2>&1 || step rustup component add clippy
}

check_web() {
    install_node_modules
    step npm --prefix web run lint
    step scripts/wasm-cargo.sh clippy -- -D warnings
}

library_has_no_graphics() {
    local tree
    tree=$(cargo tree --locked --no-default-features --edges normal,build --prefix none)
    if grep -E '^(wgpu|winit|egui)' <<<"$tree"; then
        echo "These crates must not be in the library's tree without default features." >&2
        return 1
    fi
}

install_packages "${packages[@]}"
install_components
# Incremental compilation slows a first build, so it is used only if this checkout already has its caches.
compgen -G "${CARGO_TARGET_DIR:-target}/debug/incremental/*" >/dev/null || export CARGO_INCREMENTAL=0

# The page's checks spend much of their time downloading, so they run beside the rest.
web_log=$(mktemp)
trap 'rm -f "$web_log"' EXIT
check_web >"$web_log" 2>&1 &
web_checks=$!

step shellcheck --external-sources scripts/*.sh .ci/run
step cargo fmt --all --check
step cargo clippy --locked --all-targets -- -D warnings
# The library with no graphics, and the benchmark that uses it so. Linting its peers compiles Box3D's C.
step cargo clippy --locked --workspace --all-targets --no-default-features \
    --features topple-bench/driver,topple-bench/peers -- -D warnings
step library_has_no_graphics
web_status=0
wait $web_checks || web_status=$?
cat "$web_log"
((web_status == 0))
step cargo test --locked --workspace -- --include-ignored
