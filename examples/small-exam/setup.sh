#!/bin/sh
# setup.sh FOLDER
# Lays out a small checkout, a job of Harbor, and an image that has this host's bash.
set -eu
here=$(dirname "$0")
root=${1:?name a new folder}/saved/bpp-bpplib
mkdir "$1"
mkdir -p "$root/bin"
cp -R "$here/TCSExam" "$here/jobs" "$1"
cp -R "$here/image/." "$root"
for name in bash chmod cp; do
    program=$(command -v "$name")
    cp "$program" "$root/bin"
    ldd "$program" | grep -o '/[^ ]*' | xargs cp --parents --target-directory="$root"
done
