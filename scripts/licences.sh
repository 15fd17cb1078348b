#!/usr/bin/env bash
# Prints Topple's licences, and those of every crate that is built into it for a target, fonts included.
set -euo pipefail
cd "$(dirname "$0")/.."

sources=$(mktemp -d)
trap 'rm -rf "$sources"' EXIT
cargo vendor --locked --quiet --respect-source-config --versioned-dirs "$sources" >/dev/null

printf 'Topple is under MIT or Apache-2.0, at your option.\n\n'
cat LICENSE-MIT LICENSE-APACHE

# Many crates have the very same text, which is printed once.
cargo tree --locked --target "$1" --edges normal,no-proc-macro --prefix none --format '{p}|{l}|{r}' |
    sed 's/ (\*)$//' | tail -n +2 | sort -u | while IFS='|' read -r package licence repository; do
    printf '\n======== %s: %s\n%s\n' "$package" "$licence" "$repository"
    find "$sources/${package/ v/-}" -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \
        -o -path '*/fonts/*.txt' \) ! -name '*.rs' | sort | while read -r file; do
        seen=$sources/seen-$(cksum <"$file" | tr ' ' -)
        if [[ -e $seen ]]; then
            printf '\n---- %s: as in %s\n' "${file##*/}" "$(<"$seen")"
        else
            printf '\n---- %s\n' "${file##*/}"
            cat "$file"
            echo "$package" >"$seen"
        fi
    done
done
