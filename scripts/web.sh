#!/usr/bin/env bash
# Installs what is missing, and builds the page into target/web. With --serve, it then serves that on this machine.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ $# -gt 1 || ${1:---serve} != --serve ]]; then
    echo "usage: scripts/web.sh [--serve]" >&2
    exit 2
fi

build=${CARGO_TARGET_DIR:-$PWD/target}
page=$build/web
most_gzipped_bytes=6000000

# The tool and the crate must be of one version.
bindgen_version=$(cargo pkgid --locked wasm-bindgen | sed 's/.*@//')
bindgen=$build/tools/bin/wasm-bindgen
[[ -x $bindgen && $("$bindgen" --version) == *" $bindgen_version" ]] ||
    cargo install wasm-bindgen-cli --version "=$bindgen_version" --bin wasm-bindgen --debug --root "$build/tools"

# The stack is the size of a desktop's.
scripts/wasm-cargo.sh rustc --crate-type cdylib --profile web -- -C link-arg=-zstack-size=8388608
rm -rf "$page"
"$bindgen" --target web --no-typescript --remove-name-section --out-dir "$page" \
    "$build/wasm/wasm32-unknown-unknown/web/topple.wasm"
cp web/page/*.js web/page/style.css packaging/icon.png "$page"
# A server that compresses does not say how long the file will be, so the progress bar is told here.
sed "s/@WASM_BYTES@/$(($(wc -c <"$page/topple_bg.wasm")))/" web/page/index.html >"$page/index.html"
scripts/licences.sh wasm32-unknown-unknown >"$page/licences.txt"

gzipped=$(($(gzip -c "$page/topple_bg.wasm" | wc -c)))
echo "Built $page. The program is $gzipped bytes gzipped."
if ((gzipped > most_gzipped_bytes)); then
    echo "That is over the limit of $most_gzipped_bytes." >&2
    exit 1
fi

if [[ $# == 1 ]]; then
    echo "Open http://localhost:8000/, and press Ctrl+C here when you are done."
    exec python3 -m http.server --bind localhost --directory "$page" 8000
fi
