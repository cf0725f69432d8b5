"""Compares the inline chains and lines of the samples of call_chains.py with llvm-symbolizer's.

    unspool script -F +srcline --full-source-path --no-demangle | python3 check_lines.py BINARY
"""

import json
import mmap
import os
import subprocess
import sys

from call_chains import code_segment


def frames(text):
    """For each address that was looked up, the function and the place at each level of inlining."""
    found = {}
    for sample in text.split("\n\n"):
        lines = sample.splitlines()[1:]
        levels, is_caller = [], False
        for frame, place in zip(lines[::2], lines[1::2]):
            offset, function = frame.split(maxsplit=1)
            levels.append((function.split("+0x")[0], place.strip().removesuffix(" (inlined)")))
            if not place.endswith(" (inlined)"):
                found[int(offset, 16) - is_caller] = levels
                levels, is_caller = [], True
    return found


def comparable(levels):
    """Of the physical function only the place counts, since each tool has its choice of aliases."""
    # Where DWARF says nothing, llvm-symbolizer gives line 0 of a file from the symbol table.
    places = [None if place.endswith(":0") else os.path.normpath(place) for _, place in levels]
    return [function for function, _ in levels[:-1]], places


def main(path):
    with open(path, "rb") as file:
        image = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    offset, address, _ = code_segment(image)
    named = sorted(frames(sys.stdin.read()).items())
    # Folded code has the names of all its twins and no lines, where llvm-symbolizer picks one twin.
    ours = [(at, levels) for at, levels in named if " | " not in levels[-1][0]]
    print(f"{len(named) - len(ours)} addresses in folded code are left out")
    answers = subprocess.run(
        ["llvm-symbolizer", "--output-style=JSON", "--no-demangle", "-e", path],
        input="".join(f"{at - offset + address:#x}\n" for at, _ in ours),
        check=True, stdout=subprocess.PIPE, text=True,
    ).stdout.splitlines()
    differences = 0
    for (at, levels), answer in zip(ours, answers, strict=True):
        theirs = [(s["FunctionName"], f"{s['FileName'] or '??'}:{s['Line']}") for s in json.loads(answer)["Symbol"]]
        if comparable(levels) != comparable(theirs):
            differences += 1
            if differences <= 5:
                print(f"at offset {at:#x}: {levels}\n  llvm-symbolizer: {theirs}")
    inlined = sum(len(levels) > 1 for _, levels in ours)
    print(f"{len(ours)} addresses, {inlined} in inlined code: {differences} differ from llvm-symbolizer")
    return differences > 0 or not ours


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
