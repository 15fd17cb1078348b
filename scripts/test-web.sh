#!/usr/bin/env bash
# Builds the page and the desktop's program, and tests the one against the other in Chromium.
# Its screenshots are left in target/web-pictures.
set -euo pipefail
cd "$(dirname "$0")/.."

source scripts/packages.sh
[[ -n ${CHROMIUM:-} ]] || install_packages chromium
install_node_modules

scripts/web.sh
cargo build --locked --release
npm --prefix web test
