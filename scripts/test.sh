#!/usr/bin/env bash
# Installs what is missing, then runs format, lint and the tests. Needs no GPU and no display.
set -euo pipefail
cd "$(dirname "$0")/.."

# A virtual display, a software Vulkan driver, the libraries that the window loads, the script linter, a C compiler,
# and Korean and Chinese fonts.
packages=(xvfb xdotool mesa-vulkan-drivers libvulkan1 libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2 shellcheck
    gcc libc6-dev fonts-nanum fonts-wqy-microhei)

step() {
    echo "==> $*"
    "$@"
}

install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu. The tests need this system's own: ${packages[*]}"
        return
    fi
    local package missing=() as_root=()
    for package in "${packages[@]}"; do
        [[ $(dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing missing packages: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    step "${as_root[@]}" apt-get update -qq
    step "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

install_components() {
    cargo fmt --version >/dev/null 2>&1 || step rustup component add rustfmt
    cargo clippy --version >/dev/null 2>&1 || step rustup component add clippy
}

library_has_no_graphics() {
    local tree
    tree=$(cargo tree --locked --no-default-features --edges normal,build --prefix none)
    if grep -E '^(wgpu|winit|egui)' <<<"$tree"; then
        echo "These crates must not be in the library's tree without default features." >&2
        return 1
    fi
}

install_packages
install_components
step shellcheck scripts/*.sh .ci/run
step cargo fmt --check
step cargo clippy --locked --all-targets -- -D warnings
step cargo clippy --locked --all-targets --no-default-features -- -D warnings
step library_has_no_graphics
step cargo test --locked -- --include-ignored

# The benchmark is a crate of its own. Linting its peers compiles Box3D's C.
cd bench
step cargo fmt --check
step cargo clippy --locked --all-targets --all-features -- -D warnings
step cargo test --locked
