#!/bin/sh
# Lays out two models' submissions to the suite `demo`, for trying `exam`. One model hands in what
# each task starts with, and the other the solutions that come with this project.
set -eu
out=${1:?usage: demo-submissions.sh FOLDER}
root=$(dirname "$0")/..

hand_in() {
    mkdir -p "$out/$1/$2/1"
    cp -R "$root/$3" "$out/$1/$2/1/"
}

for task in insertion-sort stack-compiler greedy-change; do
    hand_in starter $task tasks/$task/tests/reference/Basic.lean
    hand_in example $task tasks/$task/solution/Basic.lean
done
hand_in starter aig-minimize tasks/aig-minimize/baseline.cpp
hand_in example aig-minimize examples/aig-minimize/.
for model in starter example; do
    hand_in $model collatz tasks/collatz/tests/reference/Basic.lean
    hand_in $model maxcut-mqlib tasks/maxcut-mqlib/baseline.cpp
    hand_in $model ramsey-r55 tasks/ramsey-r55/baseline.txt
    hand_in $model sorting-network-size tasks/sorting-network-size/baseline.txt
done
