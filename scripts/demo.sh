#!/bin/sh
# Grades the example solver on a hidden set, made from a seed that nobody knows.
set -eu
python=$1
hidden=$(mktemp -d)
trap 'rm -rf "$hidden"' EXIT

seed=$("$python" -c 'import secrets; print(secrets.token_hex())')
"$python" -m tcsexam_fast generate aig-minimize --count 10 --seed "$seed" --out "$hidden"
"$python" -m tcsexam_fast grade aig-minimize examples/aig-minimize --instances "$hidden" --relocate
