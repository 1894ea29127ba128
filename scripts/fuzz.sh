#!/bin/sh
# fuzz.sh PYTHON SECONDS [FAMILY]...
# Builds a copy of the tree with the sanitizers, and fuzzes each family of formats for so long.
# The build, the corpora and any input that finds a fault stay in build/fuzz.
set -eu
python=$("$1" -c 'import sys; print(sys.executable)')
seconds=$2
shift 2
compiler=${FUZZ_CXX:-clang++}
command -v "${compiler%% *}" > /dev/null ||
    { echo "fuzzing needs Clang: install it, or name it in FUZZ_CXX" >&2; exit 2; }
# libFuzzer looks for a mutator as it is loaded, and would not see one that Python loads later.
atheris=$("$python" -c 'import atheris; print(atheris.path())')
runtime="$atheris/asan_with_fuzzer.so $(echo "$atheris"/atheris/custom_mutator.*.so)"

sources="csrc graders tasks tests pyproject.toml setup.py LICENSE README.md"
mkdir -p build/fuzz/tcsexam_fast
(cd build/fuzz && rm -rf $sources && find tcsexam_fast -type f ! -name '*.so' -delete)
tar --create --format=posix --exclude='*.so' --exclude=__pycache__ $sources tcsexam_fast |
    tar --extract --directory=build/fuzz
cd build/fuzz
TCSEXAM_FUZZ=1 TCSEXAM_WERROR= CXX=$compiler "$python" setup.py --quiet build_ext --inplace

export PYTHONPATH="$PWD" TCSEXAM_CACHE="$PWD/cache"
# Python frees little at its exit, so leaks cannot be told.
export ASAN_OPTIONS=detect_leaks=0 UBSAN_OPTIONS=print_stacktrace=1
harness() {
    LD_PRELOAD=$runtime "$python" -m tests.fuzz.harness "$@"
}

for family in ${*:-$(harness)}; do
    if harness "$family" "corpus/$family" -max_total_time="$seconds" \
        -artifact_prefix="$PWD/$family-" 2> "$family.log"; then
        echo "$family: $(tail -n 1 "$family.log")"
    else
        tail -n 80 "$family.log" >&2
        exit 1
    fi
done
