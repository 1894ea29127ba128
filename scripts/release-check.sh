#!/bin/sh
# Usage: release-check.sh PYTHON...
# Builds the committed tree's source archive, and from it a wheel for each Python, which must pass
# auditwheel and twine. Installs each wheel, the archive and a git URL into a new environment, and
# tries it away from the checkout. What passed is left in dist/.
set -eu
checkout=$(pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset PYTHONPATH

quietly() {
    "$@" > "$work/log" 2>&1 || { cat "$work/log"; exit 1; }
}

environment() {
    "$1" -m venv --clear "$work/trial"
}

try() {
    echo "trying $1"
    "$work/trial/bin/pip" install --quiet "$1"
    TCSEXAM_CACHE="$work/trial/cache" "$work/trial/bin/python" "$work/source/scripts/try_installed.py"
}

git clone --quiet "$checkout" "$work/source"
"$1" -m venv "$work/tools"
tools=$work/tools/bin
"$tools/pip" install --quiet auditwheel build patchelf twine
quietly "$tools/python" -m build --sdist --outdir "$work/dist" "$work/source"
archive=$(echo "$work"/dist/*.tar.gz)

for python; do
    rm -rf "$work/built" "$work/repaired"
    environment "$python"
    quietly "$work/trial/bin/pip" wheel --no-deps --no-cache-dir --wheel-dir "$work/built" "$archive"
    "$tools/auditwheel" show "$work"/built/*.whl
    quietly env PATH="$tools:$PATH" auditwheel repair --wheel-dir "$work/repaired" "$work"/built/*.whl
    try "$work"/repaired/*.whl
    mv "$work"/repaired/*.whl "$work/dist"
done
"$tools/twine" check --strict "$work"/dist/*

for source in "$archive" "git+file://$work/source"; do
    environment "$1"
    try "$source"
done
mkdir -p dist
cp "$work"/dist/* dist
