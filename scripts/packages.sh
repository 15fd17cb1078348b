# shellcheck shell=bash
# Installs what the tests need. The test scripts source this.

step() {
    echo "==> $*"
    "$@"
}

install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu. The tests need this system's own: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing missing packages: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    step "${as_root[@]}" apt-get update -qq
    step "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

install_node_modules() {
    command -v npm >/dev/null || install_packages npm
    [[ web/node_modules/.package-lock.json -nt web/package-lock.json ]] || step npm --prefix web ci --no-audit --no-fund
}
