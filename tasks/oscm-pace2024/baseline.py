"""Barycentres: sorts the free vertices by the mean position of their neighbours."""

import sys


def main() -> None:
    lines = (words for words in map(str.split, sys.stdin) if words and words[0][0] != "c")
    num_fixed, num_free = map(int, next(lines)[2:4])
    ends: dict[int, list[int]] = {num_fixed + 1 + offset: [] for offset in range(num_free)}
    for words in lines:
        fixed, free = sorted(map(int, words))
        ends[free].append(fixed)
    print(*sorted(ends, key=lambda free: sum(ends[free]) / max(1, len(ends[free]))), sep="\n")


if __name__ == "__main__":
    main()
