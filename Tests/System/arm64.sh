#!/usr/bin/env bash
# Runs inside scripts/checks/test-arm64's container, which is of this machine's own architecture.
set -euo pipefail
# shellcheck source=scripts/common/setup.sh
source /source/scripts/common/setup.sh

prepare_to_build
install_packages mmdebstrap qemu-user binutils-aarch64-linux-gnu abcmidi jq
sysroot=/arm64 built=.build/aarch64-unknown-linux-gnu/debug
swift_files=$sysroot/usr/libexec/swift/lib/swift
if [[ ! -d $swift_files ]]; then
    packages=(swiftlang libc6-dev libstdc++-14-dev "${libraries[@]%%|*}")
    mmdebstrap --quiet --variant=extract --architectures=arm64 --skip=check/qemu --include="${packages[*]}" trixie "$sysroot"
    ln -sfn usr/lib "$sysroot/lib"
fi

say "== Build"
cat >/arm64.json <<JSON
{
  "version": 1, "sdk": "$sysroot", "target": "aarch64-unknown-linux-gnu", "toolchain-bin-dir": "/usr/libexec/swift/bin",
  "extra-swiftc-flags": ["-sdk", "$sysroot", "-resource-dir", "$swift_files", "-use-ld=lld"],
  "extra-cc-flags": ["-fPIC"], "extra-cpp-flags": []
}
JSON
WHISTLE_QUICK_TESTS=1 swift build --destination /arm64.json --build-tests -debug-info-format none >/build.log 2>&1 ||
    fail "the build failed:"$'\n'"$(grep -A3 error /build.log | head -40)"
emulated() { qemu-aarch64 -L "$sysroot" -E "LD_LIBRARY_PATH=$swift_files/linux" "$@"; }

say "== Vector instructions"
for kernel in CMelodyScan.build/{scan,snippet_votes} CSpectrum.build/spectrum CConvolution.build/convolution; do
    count=$(aarch64-linux-gnu-objdump -d "$built/$kernel.c.o" | grep -cP '\t(fmul|fmla|fadd|add|smin|umin|mul|mla|smlal2?|smull2?)\tv\d+\.(4s|8h|16b)') ||
        fail "$kernel has no NEON arithmetic."
    say "$kernel: $count"
done

say "== Rankings"
rank() {
    local home
    home=$(mktemp -d)
    HOME=$home "$@" tunes add Media/Samples/{greensleeves.flac,amazing-grace.opus} --book records >/dev/null
    HOME=$home "$@" identify --json Media/Samples/*.{wav,flac,mp3,opus,m4a} | jq -c '.matches[] | [.title, .confident]'
}
rank whistle-native >/native.txt
rank emulated "$built/whistle" | diff /native.txt -
grep -q 'Ode to Joy' /native.txt
say "All $(wc -l </native.txt) matches agree."

say "== Tests"
# Those that search hundreds of songs would take an hour under the emulator.
emulated "$built/WhistlePackageTests.xctest" --testing-library swift-testing --no-parallel \
    --filter 'Whistle(Melody|Audio|Storage)Tests' --skip 'nearlyEveryExcerptIsNamed|aChangeOfTempo|IndexTests|whistlesFindTheirPlaces'
