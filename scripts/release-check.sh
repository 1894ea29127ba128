#!/bin/sh
# Installs the committed tree from a wheel, from the source archive and from a git URL, each into a
# new environment, and grades the example solver with each, away from the checkout.
set -eu
checkout=$(pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset PYTHONPATH
export TCSEXAM_RUNS="$work/runs"

git clone --quiet "$checkout" "$work/source"
"$1" -m venv "$work/builder"
"$work/builder/bin/pip" install --quiet build
"$work/builder/bin/python" -m build --outdir "$work/dist" "$work/source" > "$work/build.log" ||
    { cat "$work/build.log"; exit 1; }
cp -R "$work/source/examples/aig-minimize" "$work/solver"
cd "$work"

try() {
    "$work/builder/bin/python" -m venv "$work/$1"
    "$work/$1/bin/pip" install --quiet "$2"
    TCSEXAM_CACHE="$work/cache-$1" "$work/$1/bin/tcsexam-fast" \
        grade aig-minimize solver --relocate --json > "$1.json"
    "$work/$1/bin/python" - "$1" <<'PYTHON'
import importlib.resources, json, sys

for name in ("py.typed", "_native.pyi"):
    assert importlib.resources.files("tcsexam_fast").joinpath(name).is_file(), name
grading = json.load(open(f"{sys.argv[1]}.json"))
assert all(record["status"] == "ok" for record in grading["records"]), grading
assert grading["baseline_score"] > 1, grading
print(f"{sys.argv[1]}: baseline_score {grading['baseline_score']:.3f}")
PYTHON
}

try wheel dist/*.whl
try archive dist/*.tar.gz
try git "git+file://$work/source"
