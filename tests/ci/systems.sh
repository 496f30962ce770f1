# The stages that build for other systems. check.sh reads this file.
# shellcheck shell=bash

# private_apt FOLDER ARCHITECTURE COMMAND... is apt-get with package lists of its own and nothing
# installed, so that the host is left as it was. It reads FOLDER/sources.list if there is one.
private_apt() {
    local settings=(-o "APT::Architecture=$2" -o "APT::Architectures=$2" -o "Dir::Cache=$1"
        -o "Dir::State::Lists=$1/lists" -o Dir::State::status=/dev/null
        -o "APT::Sandbox::User=$(id -un)" --no-install-recommends)
    [[ -f $1/sources.list ]] &&
        settings+=(-o "Dir::Etc::SourceList=$1/sources.list" -o Dir::Etc::SourceParts=-)
    mkdir -p "$1/lists/partial"
    apt-get -qq "${settings[@]}" "${@:3}"
}

# Prints the host's own mirror of Debian, and its release.
debian_mirror() {
    # shellcheck disable=SC2016 # apt's own variables
    apt-get indextargets --format '$(REPO_URI) $(CODENAME)' 'Identifier: Packages' 'Label: Debian' |
        awk '$2 !~ /-/ && !found++'
}

# The libraries that these packages need have other names in each release, so apt is asked for them.
# The C library is the cross compiler's own.
unpack_arm64() (
    local wanted needed deb folder=$CHECK/arm64
    read -ra wanted <<<"$(packages_for arm64 | xargs)"
    [[ $(cat "$folder/unpacked" 2>/dev/null) == "${wanted[*]}" ]] && return
    rm -rf "$folder"
    private_apt "$folder" arm64 update
    cd "$folder"
    mapfile -t needed < <(private_apt "$folder" arm64 --simulate install "${wanted[@]}" |
        awk '$1 == "Inst" && $2 ~ /^z?lib/ && $2 !~ /^libc(6|-)/ { print $2 }')
    private_apt "$folder" arm64 download "${needed[@]}"
    for deb in *.deb; do
        dpkg-deb -x "$deb" root
    done
    echo "${wanted[*]}" >unpacked
)

UTF8PROC=$CHECK/utf8proc

unpack_utf8proc() (
    [[ -f $UTF8PROC/utf8proc.c ]] && return
    local folder=$UTF8PROC/apt
    mkdir -p "$folder"
    echo "deb-src $(debian_mirror) main" >"$folder/sources.list"
    cd "$folder"
    private_apt "$folder" "$(dpkg --print-architecture)" update
    private_apt "$folder" "$(dpkg --print-architecture)" source --download-only utf8proc
    tar -xf utf8proc_*.orig.tar.* --strip-components=1 -C "$UTF8PROC"
)

# make_prefix FOLDER COMPILER ARCHIVER gives another system the scoring library's dependencies.
make_prefix() {
    unpack_utf8proc
    mkdir -p "$1/include" "$1/lib"
    ln -sf /usr/include/xxhash.h "$UTF8PROC/utf8proc.h" "$1/include"
    [[ -f $1/lib/libutf8proc.a ]] && return
    "$2" -O1 -fPIC -fvisibility=hidden -DUTF8PROC_STATIC -c "$UTF8PROC/utf8proc.c" -o "$1/utf8proc.o"
    "$3" rcs "$1/lib/libutf8proc.a" "$1/utf8proc.o"
}

stage_aarch64() {
    unpack_arm64
    configure aarch64 --toolchain "$PWD/tests/ci/aarch64.cmake" -DCTRF_TOOLS=OFF
    OPENBLAS_NUM_THREADS=1 run_only aarch64 golden host_threads host_environment test_chains \
        test_kernels test_lbfgs test_dual test_dense test_model_explanation test_tokens \
        test_token_properties test_english
}

# same_answers FILE FILE allows numbers the difference that docs/embedding.md allows.
same_answers() {
    paste <(tr ' ' '\n' <"$1") <(tr ' ' '\n' <"$2") | awk -F '\t' '
        $1 != $2 && !($1 $2 ~ /^[-+.e0-9]+$/ && $1 != "" && $2 != "" && ($1 - $2) ^ 2 <= 0.001 ^ 2) {
            if (!failed++) print "word " NR " is " $2 ", not " $1
        }
        END { print NR " words compared"; exit failed || NR < 1000 }'
}

# Installs the scoring library, links it both ways, and compares its answers with libctrf's on glibc.
stage_musl() {
    local tree=$CHECK/musl prefix=$CHECK/musl/prefix flags kind
    make_prefix "$prefix" musl-gcc ar
    configure musl -DCMAKE_C_COMPILER=musl-gcc -DCTRF_FIT=OFF -DCMAKE_PREFIX_PATH="$prefix" \
        -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib
    compile musl install >"$tree/log" || { cat "$tree/log" && false; }

    build_with_gcc ctrf_cli answers_ctrf
    "$CHECK/gcc/bin/ctrf" fit examples/reviews.jsonl -o "$tree/sample.ctrf" --quiet >/dev/null
    local job=(tests/golden/0.1.0/texts.txt "$tree/scratch.ctrf" "$tree/sample.ctrf"
        tests/golden/*.ctrf tests/golden/0.1.0/{awkward,chinese,classes,responses}.ctrf)
    "$CHECK/gcc/bin/answers_ctrf" "${job[@]}" >"$tree/glibc.txt"
    for kind in "" -static; do
        read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs \
            "ctrf-score$kind")
        musl-gcc $kind tests/platform/answers.c "${flags[@]}" -o "$tree/answers"
        LD_LIBRARY_PATH=$prefix/lib "$tree/answers" "${job[@]}" >"$tree/musl.txt"
        same_answers "$tree/glibc.txt" "$tree/musl.txt"
    done
}

# Compiles the library and the command for arm64 macOS, and links the scoring library and a program.
# Nothing is run. The other dependencies lend only their headers, and are never linked.
stage_macos() {
    local tree=$CHECK/macos prefix=$CHECK/macos/prefix tool library
    make_venv
    export ZIG_GLOBAL_CACHE_DIR=$tree/cache ZIG_LOCAL_CACHE_DIR=$tree/cache
    mkdir -p "$tree"
    for tool in "cc -target aarch64-macos" ar ranlib; do
        printf '#!/bin/sh\nexec "%s" -m ziglang %s "$@"\n' "$VENV/bin/python" "$tool" >"$tree/${tool%% *}"
        chmod +x "$tree/${tool%% *}"
    done
    make_prefix "$prefix" "$tree/cc" "$tree/ar"
    ln -sf /usr/include/{gsl,unicode,zlib.h,zconf.h} "$prefix/include"
    for library in gsl openblas icuuc z; do
        touch "$prefix/lib/lib$library.a"
    done
    # lib/text packs short words into integers, with no room for a NUL.
    local packed_words=-Wno-error=unterminated-string-initialization
    configure macos -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_SYSTEM_PROCESSOR=arm64 -DCTRF_TESTS=OFF \
        -DCMAKE_C_COMPILER="$tree/cc" -DCMAKE_AR="$tree/ar" -DCMAKE_RANLIB="$tree/ranlib" \
        -DCMAKE_INSTALL_NAME_TOOL=/bin/true -DCMAKE_C_FLAGS_RELEASE="-O1 $packed_words" \
        -DCMAKE_PREFIX_PATH="$prefix" -DIconv_IS_BUILT_IN=ON -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
    compile macos -k 0 ctrf_score ctrf_score_static ctrf_static ctrf_command
    for source in tools/ctrf/main*.c; do
        # shellcheck disable=SC2046
        "$tree/cc" -Wall -Werror -Iinclude -Itools/ctrf -I"$prefix/include" \
            $(mpicc --showme:compile) -c "$source" -o "$tree/main.o"
    done
    "$tree/cc" -Iinclude tests/platform/answers.c -L"$tree/lib" -lctrf-score -o "$tree/answers"

    library=$tree/lib/libctrf-score.dylib
    diff <(grep -o '^CTRF_API[^(]*' include/ctrf/ctrf.h | grep -o 'ctrf_[a-z_0-9]*$' |
        sed '/^ctrf_fit_/d; s/^/_/' | sort) \
        <(llvm-nm --extern-only --defined-only --format=just-symbols "$library" | grep -v '^__' | sort)
    python3 -c 'import sys; part, whole = (open(path, "rb").read() for path in sys.argv[1:])
sys.exit(0 if part in whole else "the tagger is not in the library")' lib/text/tables/tagger.bin "$library"
}

# Debian 13 can install every package that setup.sh names.
stage_debian13() {
    local folder=$CHECK/debian13 mirror packages
    mkdir -p "$folder"
    read -r mirror _ < <(debian_mirror)
    echo "deb $mirror trixie main" >"$folder/sources.list"
    read -ra packages <<<"$(packages_for '[a-z0-9]*' | xargs)"
    private_apt "$folder" amd64 update --error-on=any
    private_apt "$folder" amd64 --simulate install "${packages[@]}" >/dev/null
}
