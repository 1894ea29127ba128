#!/bin/sh
# fuzz.sh PYTHON SECONDS [FAMILY]...
# Builds a copy of the tree with the sanitizers, and fuzzes each family of formats for so long, one
# on each core. The build, the corpora and any input that finds a fault stay in build/fuzz.
set -eu
python=$("$1" -c 'import sys; print(sys.executable)')
seconds=$2
shift 2
export CXX="${FUZZ_CXX:-clang++}"
command -v "${CXX%% *}" > /dev/null ||
    { echo "fuzzing needs Clang: install it, or name it in FUZZ_CXX" >&2; exit 2; }
command -v lean > /dev/null || { echo "fuzzing needs Lean on PATH" >&2; exit 2; }
export CXXFLAGS="-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all \
    -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=function,vptr"
# libFuzzer looks for a mutator as it is loaded, and would not see one that Python loads later.
atheris=$("$python" -c 'import atheris; print(atheris.path())')
runtime="$atheris/asan_with_fuzzer.so $(echo "$atheris"/atheris/custom_mutator.*.so)"

sources="csrc graders tasks tests pyproject.toml setup.py LICENSE README.md"
mkdir -p build/fuzz/tcsexam_fast
(cd build/fuzz && rm -rf $sources && find tcsexam_fast -type f ! -name '*.so' -delete)
tar --create --format=posix --exclude='*.so' --exclude=__pycache__ $sources tcsexam_fast |
    tar --extract --directory=build/fuzz
cd build/fuzz
TCSEXAM_FUZZ=1 TCSEXAM_WERROR= "$python" setup.py --quiet build_ext --inplace

export PYTHONPATH="$PWD" TCSEXAM_CACHE="$PWD/cache"
# Python frees little at its exit, so leaks cannot be told.
export ASAN_OPTIONS=detect_leaks=0 UBSAN_OPTIONS=print_stacktrace=1
# Lean may need its own C++ library, where Python would load the system's.
leans=$(lean --print-prefix)/lib/libstdc++.so.6
[ ! -e "$leans" ] || runtime="$runtime $leans"
export python runtime seconds
families=${*:-$(LD_PRELOAD=$runtime "$python" -m tests.fuzz.harness)}
echo "$families" | xargs --max-args=1 --max-procs="$(nproc)" sh -c '
    if LD_PRELOAD=$runtime "$python" -m tests.fuzz.harness "$0" "corpus/$0" \
        -max_total_time="$seconds" -artifact_prefix="$PWD/$0-" 2> "$0.log"; then
        echo "$0: $(tail -n 1 "$0.log")"
    else
        { echo "$0 failed:"; tail -n 80 "$0.log"; } >&2
        exit 1
    fi'
