"""Writes a perf.data of made-up samples in any x86-64 binary, which need not run here.

    python3 call_chains.py BINARY SAMPLES OUTPUT

Each call chain is a walk along the binary's own direct calls, so its return addresses are real. As in
a real profile, a few functions are hot, and a sample shares its outer frames with the one before.
"""

import mmap
import os
import random
import re
import struct
import subprocess
import sys

LIBRARY_BASE = 0x7F0000000000
EXECUTABLE = 2
PAGE = 4096
PID = 4242
COMM, SAMPLE, MMAP2, FINISHED_ROUND = 3, 9, 10, 68
USER, HAS_BUILD_ID = 2, 1 << 14
CONTEXT_USER = 2**64 - 512
IP, TID, TIME, CALLCHAIN, PERIOD = 1, 2, 4, 32, 256
MAX_DEPTH = 40


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def code_segment(image):
    """The file offset, address and size of the largest segment of code."""
    table, count = struct.unpack_from("<Q", image, 32)[0], struct.unpack_from("<H", image, 56)[0]
    segments = (struct.unpack_from("<IIQQQQ", image, table + 56 * i) for i in range(count))
    code = [(at, address, size) for kind, flags, at, address, _, size in segments if kind == 1 and flags == 5]
    return max(code, key=lambda segment: segment[2])


def call_graph(path, image, offset, address, size):
    """By the offset of each function: its size, and the return address and callee of each call."""
    sizes = {}
    for words in map(str.split, output_of("nm", "-S", "--defined-only", path).splitlines()):
        if len(words) == 4 and words[2] in "tTW" and 0 <= int(words[0], 16) - address < size:
            sizes[int(words[0], 16) - address + offset] = int(words[1], 16)
    call = re.compile(b"(?=\xe8(....))", re.S)
    calls = {}
    for start, length in sizes.items():
        found = ((m.end(1), m.end(1) + struct.unpack("<i", m[1])[0]) for m in call.finditer(image, start, start + length))
        # A call in a function's first bytes is a hook for tracing, such as __fentry__.
        calls[start] = [(after, callee) for after, callee in found if sizes.get(callee) and after > start + 9]
    return sizes, calls


def chains(sizes, calls, count):
    chance = random.Random(1)
    callers = sorted(function for function in calls if calls[function])
    chance.shuffle(callers)
    stack = []  # of calls, the outermost first
    for _ in range(count):
        del stack[chance.randrange(len(stack) + 1) :]
        depth = chance.randrange(4, MAX_DEPTH)
        while len(stack) < depth:
            function = stack[-1][1] if stack else None
            if not calls.get(function):
                if stack and chance.random() < 0.3:
                    break
                del stack[-1:]
                function = callers[int(len(callers) * chance.random() ** 8)]  # as if through a pointer
            stack.append(chance.choice(calls[function]))
        leaf = stack[-1][1]
        yield [leaf + chance.randrange(sizes[leaf])] + [after for after, _ in reversed(stack)]


def record(kind, misc, body):
    body += bytes(-len(body) % 8)
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def main(path, count, output):
    with open(path, "rb") as file:
        image = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    offset, address, size = code_segment(image)
    build_id = bytes.fromhex(re.search(r"Build ID: (\w+)", output_of("readelf", "-n", path))[1])
    base = address - offset + (0 if image[16] == EXECUTABLE else LIBRARY_BASE)
    start, end = offset & -PAGE, (offset + size + PAGE - 1) & -PAGE
    mapping = struct.pack("<IIQQQB3x20sII", PID, PID, base + start, end - start, start, len(build_id), build_id, 5, 2)
    records = [
        record(COMM, 0, struct.pack("<II", PID, PID) + b"program\0"),
        record(MMAP2, USER | HAS_BUILD_ID, mapping + os.fsencode(os.path.abspath(path)) + b"\0"),
    ]
    for number, chain in enumerate(chains(*call_graph(path, image, offset, address, size), count), 1):
        frames = [CONTEXT_USER] + [base + frame for frame in chain]
        fields = (frames[1], PID, PID, number * 10**6, 10**6, len(frames), *frames)
        records.append(record(SAMPLE, USER, struct.pack(f"<QIIQQQ{len(frames)}Q", *fields)))
        if number % 1000 == 0:
            records.append(record(FINISHED_ROUND, 0, b""))
    data = b"".join(records)
    cpu_clock = struct.pack("<IIQQQ", 1, 128, 0, 10**6, IP | TID | TIME | CALLCHAIN | PERIOD).ljust(128 + 16, b"\0")
    header = struct.pack("<8s8Q32x", b"PERFILE2", 104, len(cpu_clock), 104, len(cpu_clock), 104 + len(cpu_clock), len(data), 0, 0)
    with open(output, "wb") as file:
        file.write(header + cpu_clock + data)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), sys.argv[3])
