#!/bin/bash
# Next fit.
read -r count
read -r capacity
num_bins=1 room=$capacity bins=()
for ((item = 0; item < count; item++)); do
    read -r size
    ((size > room)) && num_bins=$((num_bins + 1)) room=$capacity
    room=$((room - size))
    bins+=("$num_bins")
done
echo "$num_bins" "${bins[@]}"
