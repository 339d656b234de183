# shellcheck shell=bash
# Installing and building, for the scripts in this folder. Sourcing it moves to the project's root.

cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." || exit
cores=$(nproc)

is_installed() {
  dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here, so these must be installed already: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    echo "Some packages are missing. As root, run: apt-get install ${missing[*]}" >&2
    return 1
  fi
  echo "Installing ${missing[*]}"
  as_root apt-get update -q
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends "${missing[@]}"
}

# Installs what Trapline needs to build and run, and the packages given.
install_dependencies() {
  local packages=(
    g++ gcc libc6-dev make cmake pkg-config spin tcc antlr4 libantlr4-runtime-dev uuid-dev libfmt-dev libcli11-dev
    nlohmann-json3-dev zlib1g-dev libmd-dev libcsv-dev libcjson-dev libgraphviz-dev liblemon-dev libz3-dev
    libmodbus-dev libpugixml-dev libtomlplusplus-dev libkainjow-mustache-dev
  )
  # Boost's versions conflict with each other, and any will do.
  if ! is_installed 'libboost[0-9]*-dev'; then
    if grep -qs bookworm /etc/os-release; then packages+=(libboost1.81-dev); else packages+=(libboost-dev); fi
  fi
  install_missing "${packages[@]}" "$@"
}

configure() {
  cmake -S . -B build --log-level=WARNING "$@"
}

build() {
  cmake --build build --parallel "$cores" "$@"
}
