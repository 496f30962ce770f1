# Shared by the scripts that build and check. They run from the top of the repository.
# shellcheck shell=bash

JOBS=${JOBS:-$(nproc)}
CHECK=$PWD/build/check

packages_for() {
    local need
    for need in "$@"; do
        sed -n "s/^$need  *//p" tests/ci/packages.txt
    done
}

# Asks for root only if something is missing.
install_packages() {
    local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
    for package in $(packages_for "$@"); do
        [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get -qq update
    "${as_root[@]}" apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends \
        "${missing[@]}"
}

# configure NAME [SETTING]... prepares the tree $CHECK/NAME.
configure() {
    cmake -S . -B "$CHECK/$1" -G Ninja --log-level=WARNING -DCTRF_TESTS=ON -DCTRF_WERROR=ON "${@:2}"
}

# Instrumented, the kernel's forced inlining would take minutes to compile, so it is turned off.
configure_sanitized() {
    configure "$1" -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DCTRF_SANITIZE="$2" \
        -DCMAKE_C_FLAGS_RELEASE="-O1 -Dalways_inline=unused"
}

# compile NAME [TARGET]...
compile() {
    ninja -C "$CHECK/$1" -j "$JOBS" --quiet "${@:2}"
}

# The tree that most stages use. abidiff reads its debugging information.
build_with_gcc() {
    configure gcc -DCMAKE_C_COMPILER=gcc -DCMAKE_CXX_COMPILER=g++ -DCMAKE_C_FLAGS=-g
    compile gcc "$@"
}
