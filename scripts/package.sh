#!/usr/bin/env bash
# Builds this system's archive and its checksum into target/dist, then unpacks it in an empty folder and runs it there.
# With TOPPLE_PAGE set to the address of the page, the program's links lead to that.
set -euo pipefail
cd "$(dirname "$0")/.."

build=${CARGO_TARGET_DIR:-$PWD/target}
host=$(rustc --print host-tuple)
version=$(cargo pkgid --locked | sed 's/.*[@#]//')
case $host in
*-linux-*) system=linux archive_type=tar.gz command=topple ;;
*-windows-msvc) system=windows archive_type=zip command=topple.com ;;
*-darwin) system=macos archive_type=tar.gz command=Topple.app/Contents/MacOS/topple ;;
*) echo "There is no archive for $host." >&2 && exit 1 ;;
esac
name=topple-$version-$system-${host%%-*}
archive=$name.$archive_type
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
folder=$work/$name

stage_linux() {
    cargo build --locked --release
    strip -o "$folder/topple" "$build/release/topple"
    cp packaging/topple.desktop "$folder"
    cp packaging/icon.png "$folder/topple.png"
}

# A program either always has a console or never waits for one, so there are two. A terminal finds the .com first, and a
# double click is for the .exe.
stage_windows() {
    # So that it needs no redistributable runtime.
    export RUSTFLAGS="-C target-feature=+crt-static"
    cp packaging/icon.ico "$work"
    (cd "$work" && echo '1 ICON "icon.ico"' >icon.rc && llvm-rc icon.rc)
    cargo build --locked --release
    cp "$build/release/topple.exe" "$folder/topple.com"
    cargo rustc --locked --release --bin topple -- --cfg no_console -C link-arg="$(cygpath -w "$work/icon.res")"
    cp "$build/release/topple.exe" "$folder"
}

stage_macos() {
    local contents=$folder/Topple.app/Contents
    cargo build --locked --release
    mkdir -p "$contents/MacOS" "$contents/Resources"
    strip -o "$contents/MacOS/topple" "$build/release/topple"
    sips -s format icns packaging/icon.png --out "$contents/Resources/topple.icns"
    sed "s/@VERSION@/$version/" packaging/Info.plist >"$contents/Info.plist"
    # An Arm Mac runs nothing unsigned. This signature names nobody.
    codesign --force --sign - "$folder/Topple.app"
}

# The tar of Windows itself writes and reads zip files, and that of Git's shell does not.
tar=tar
[[ $system != windows ]] || tar=$(cygpath "$SYSTEMROOT")/System32/tar.exe
checksum=(sha256sum)
[[ $system != macos ]] || checksum=(shasum -a 256)

mkdir -p "$folder" "$build/dist" "$work/empty"
"stage_$system"
cp -R README.md CHANGELOG.md LICENSE-APACHE LICENSE-MIT docs scenes "$folder"
scripts/licences.sh "$host" >"$folder/licences.txt"
(cd "$work" && "$tar" -acf "$archive" "$name" && "${checksum[@]}" "$archive" >"$archive.sha256")

(cd "$work/empty" && "$tar" -xf "../$archive" && "$name/$command" run tower --steps 60)
mv "$work/$archive" "$work/$archive.sha256" "$build/dist"
echo "Built $build/dist/$archive"
