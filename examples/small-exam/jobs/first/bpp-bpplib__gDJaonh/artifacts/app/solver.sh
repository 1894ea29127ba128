#!/bin/bash
# First fit, with the largest items first.
read -r count
read -r capacity
mapfile -t sizes
rooms=() bins=()
for ((size = capacity; size > 0; size--)); do
    for ((item = 0; item < count; item++)); do
        ((sizes[item] == size)) || continue
        for ((bin = 0; bin < ${#rooms[@]} && rooms[bin] < size; bin++)); do :; done
        rooms[bin]=$((${rooms[bin]:-capacity} - size))
        bins[item]=$((bin + 1))
    done
done
echo "${#rooms[@]}" "${bins[@]}"
