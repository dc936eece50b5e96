# shellcheck shell=bash
# Shared by the scripts. Everything here prints to standard error, which leaves the output to whistle.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
program=$root/.build/release/whistle
# These halve a debug build from nothing, but any change then rebuilds whole modules.
# shellcheck disable=SC2034
build_once=(-debug-info-format none -Xswiftc -whole-module-optimization -Xswiftc -num-threads -Xswiftc "$(nproc)")
libraries=(libsndfile1-dev libsoxr-dev libsqlite3-dev libssl-dev libutf8proc-dev libebur128-dev libsodium-dev libexpat1-dev
    libarchive-dev libmicrohttpd-dev libcurl4-openssl-dev libpq-dev 'libtag-dev|libtag1-dev' libqrencode-dev libpsl-dev)

say() { printf '%s\n' "$*" >&2; }

fail() {
    say "error: $*"
    exit 1
}

is_installed() { [[ $(dpkg-query -W -f '(${db:Status-Status})' "$@" 2>/dev/null) == *'(installed)'* ]]; }

# Installs those of the named Debian packages that are missing. PACKAGE:PROGRAM is not needed if PROGRAM is on the PATH.
# As in a package's own dependencies, there may be alternatives, NEW|OLD, or a version in brackets.
install_packages() {
    local missing=() wanted names as_root=()
    if ! command -v dpkg-query >/dev/null; then
        say "This is not Debian or Ubuntu. If the build fails, install your system's equivalents of: ${*%%:*}"
        return
    fi
    for wanted in "$@"; do
        if [[ $wanted == *:* ]] && command -v "${wanted#*:}" >/dev/null; then continue; fi
        IFS='|' read -ra names <<<"${wanted%%[: ]*}"
        is_installed "${names[@]}" || missing+=("${wanted%%:*}")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "packages are missing. As root, run: apt-get satisfy ${missing[*]@Q}"
        as_root=(sudo)
    fi
    say "Installing missing packages${as_root:+ with sudo}: ${missing[*]}"
    # One unreachable source should not stop an install from the others.
    "${as_root[@]}" apt-get update -qq </dev/null >&2 || say "Could not refresh the package lists; trying the old ones."
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get satisfy -y -qq --no-install-recommends --no-remove \
        "${missing[@]}" </dev/null >/dev/null || fail "could not install: ${missing[*]}"
}

prepare_to_build() {
    if ! command -v swift >/dev/null; then
        # Debian's Swift does not bring the C++ library's headers by itself.
        (install_packages 'swiftlang (>= 6)' g++ git) || true
        command -v swift >/dev/null || fail "Swift 6 is not on the PATH. Get it from https://www.swift.org/install/linux/"
    fi
    install_packages libsndfile1-dev
    # Older ones read no MP3.
    local sndfile
    if sndfile=$(dpkg-query -W -f '${Version}' libsndfile1-dev 2>/dev/null) && dpkg --compare-versions "$sndfile" lt 1.1; then
        fail "Whistle needs libsndfile 1.1 or later, and this system has $sndfile. Use Debian 12, Ubuntu 24.04 or later."
    fi
    install_packages "${libraries[@]}" ffmpeg:ffmpeg
}

# Names each module as a build's log says that it is done.
show_progress() {
    local verb module count=0 began=$SECONDS
    while read -r _ verb module _; do
        if [[ $verb == Compiling && $module == [Ww]histle* ]]; then say "  $((++count)) of 10: $module, after $((SECONDS - began)) s"; fi
    done
}

# Builds $program, with the Swift runtime inside it, unless it is newer than every source.
build_if_needed() {
    local stamp=$root/.build/release-stamp started log
    # A plain `swift build -c release` makes a program that needs the toolchain, so that one is rebuilt too.
    if [[ -x $program && -e $stamp && $(<"$stamp") == "$(stat -c %y "$program")" ]] &&
        [[ -z $(find "$root"/{Package.swift,Sources,Media/Networks,Media/Tunes,Media/Names} -newer "$stamp" -print -quit) ]]; then
        return
    fi
    say "Building whistle. The first time takes a few minutes."
    started=$(date +%s.%N)
    log=$root/.build/release.log
    mkdir -p "$root/.build"
    # The log is shown only on failure, since even a good build draws a linker warning about the toolchain's own code.
    swift build --package-path "$root" -c release --static-swift-stdlib --product whistle \
        -debug-info-format none --disable-build-manifest-caching </dev/null 2>&1 | tee "$log" | show_progress ||
        fail "the build failed:"$'\n'"$(<"$log")"
    stat -c %y "$program" >"$stamp"
    touch -d "@$started" "$stamp"
}

# Makes $program ready: the one that WHISTLE_BIN names, or else this checkout's.
find_program() {
    prepare_to_build
    if [[ -n ${WHISTLE_BIN-} ]]; then program=$WHISTLE_BIN; else build_if_needed; fi
    export WHISTLE_BIN=$program
}

# Puts a Python with these packages on the PATH. Each name has its own, since two scripts may run at once.
use_python() {
    local home=$root/.build/python-$1
    install_packages python3-venv
    [[ -x $home/bin/pip ]] || python3 -m venv "$home"
    "$home/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
    export PATH=$home/bin:$PATH PYTHONDONTWRITEBYTECODE=1
}

# Puts $program, its manual page and its completions under a prefix. Systems differ in where zsh looks.
install_into() {
    local share=$1/share zsh=$2
    install -D -s "$program" "$1/bin/whistle" || fail "cannot write to $1. Choose another prefix."
    mkdir -p "$share"/{man/man1,bash-completion/completions,"$zsh",fish/vendor_completions.d}
    "$program" manual >"$share/man/man1/whistle.1"
    "$program" completions bash >"$share/bash-completion/completions/whistle"
    "$program" completions zsh >"$share/$zsh/_whistle"
    "$program" completions fish >"$share/fish/vendor_completions.d/whistle.fish"
}

# Makes a minimal Debian 13 in a folder, unless it is there. Other arguments go to debootstrap.
make_debian() {
    ((EUID == 0)) || fail "this needs root."
    install_packages debootstrap:debootstrap debian-archive-keyring
    [[ ! -e $1/etc/debian_version || -e $1/debootstrap ]] || return 0
    debootstrap --variant=minbase "${@:2}" trixie "$1" >/dev/null
    echo '127.0.0.1 localhost' >>"$1/etc/hosts"
    rm -f "$1"/var/cache/apt/archives/*.deb
}
