"""read-costs.py VIEW FILE: prints each function's name, self and total in percent, as a view or an export has them."""
import base64
import collections
import csv
import gzip
import json
import re
import sys
import zlib

# The first readers give stacks: (weight, the functions on it, the one whose own cost it is).
INLINED = "step("  # for the formats that do not mark inlined functions


def unmarked(weight, names):
    return weight, names, [name for name in names if not name.startswith(INLINED)][-1]


def folded(file):
    for line in open(file):
        stack, weight = line.rsplit(" ", 1)
        yield unmarked(int(weight), stack.split(";"))


def speedscope(file):
    data = json.load(open(file))
    for profile in data["profiles"]:
        for stack, weight in zip(profile["samples"], profile["weights"]):
            yield unmarked(weight, [data["shared"]["frames"][frame]["name"] for frame in stack])


def plain_json(file):
    data = json.load(open(file))
    for stack in data["stacks"]:
        frames = [[function["name"] for function in data["frames"][frame]["functions"]] for frame in stack["frames"]]
        yield stack["period"], sum(frames, []), frames[-1][0]


def firefox(file):
    data = json.load(open(file))
    for thread in data["threads"]:
        for stack, weight in zip(thread["samples"]["stack"], thread["samples"]["weight"]):
            levels = []
            while stack is not None:
                frame = thread["stackTable"]["frame"][stack]
                name = thread["funcTable"]["name"][thread["frameTable"]["func"][frame]]
                levels.append((data["shared"]["stringArray"][name], thread["frameTable"]["inlineDepth"][frame]))
                stack = thread["stackTable"]["prefix"][stack]
            yield weight, [name for name, _ in levels], next(name for name, depth in levels if depth == 0)


def page(file):
    data = json.loads(re.search(r'application/json">(.*?)</script>', open(file).read(), re.S)[1])
    cells = data["runs"][0]["cells"]
    sizes, sites, functions = map(column, (data["nodes"]["size"], data["nodes"]["site"], data["sites"]["markedFunction"]))
    for node, weight in zip(column(cells["node"]), column(cells["weight"])):
        marked = [functions[sites[at]] for at in range(1, node + 1) if at + sizes[at] > node]
        names = [data["functions"]["name"][each >> 2] for each in marked]
        yield weight, names, [name for name, each in zip(names, marked) if not each & 1][-1]


def column(written):
    return [(zigzag >> 1) ^ -(zigzag & 1) for zigzag in packed(zlib.decompress(base64.b64decode(written["packed"])))]


def varint(data):
    value = shift = 0
    for byte in data:
        value, shift = value | (byte & 127) << shift, shift + 7
        if byte < 128:
            return value


def message(content):
    fields, data = collections.defaultdict(list), iter(content)
    for tag in iter(lambda: varint(data), None):
        value = varint(data)
        fields[tag >> 3].append(bytes(next(data) for _ in range(value)) if tag & 7 == 2 else value)
    return fields


def packed(content):
    data = iter(content)
    return list(iter(lambda: varint(data), None))


def pprof(file):
    profile = message(gzip.open(file).read())
    names = {f[1][0]: profile[6][sum(f[2])].decode() for f in map(message, profile[5])}
    places = {p[1][0]: [names[message(line)[1][0]] for line in p[4]] or ["?"] for p in map(message, profile[4])}
    for sample in map(message, profile[2]):
        frames = [places[place] for place in packed(sample[1][0])]
        yield packed(sample[2][0])[1], sum(frames, []), frames[0][-1]


def added_up(stacks):
    own, total = collections.Counter(), collections.Counter()
    for weight, names, leaf in stacks:
        own[leaf] += weight
        total.update(dict.fromkeys(names, weight))
    return [(name, 100 * own[name] / sum(own.values()), 100 * total[name] / sum(own.values())) for name in total]


# The others give rows: (name, self, total).
def table(file):
    rows = list(csv.DictReader(open(file)))
    whole = sum(int(row["self"]) for row in rows)
    return [(row["function"], 100 * int(row["self"]) / whole, 100 * int(row["total"]) / whole) for row in rows]


def report(file):
    for total, own, binary, name in re.findall(r"^ *(\S+)% +(\S+)% +(\S+) +\[.] (.*?)(?: \(inlined\))? *$", open(file).read(), re.M):
        yield (f"[{binary}+{int(name, 16):#x}]" if name.startswith("0x") else name), own, total


def diff(file):
    pattern = r"^ +(\S+)% +\S+% +\S+% +(\S+)% +\S+% +\S+% +(.*?)(?:  \[.*])?$"
    return [(name, own, total) for own, total, name in re.findall(pattern, open(file).read(), re.M)]


def summary(file):
    return [(name, own, total) for own, total, name in re.findall(r"^ +(\S+)% +(\S+)%  (.*)  \(.*\)$", open(file).read(), re.M)]


OF_STACKS = {"folded": folded, "speedscope": speedscope, "json": plain_json, "firefox": firefox, "page": page, "pprof": pprof}
OF_ROWS = {"csv": table, "report": report, "diff": diff, "summary": summary}
view, path = sys.argv[1:]
for cost in added_up(OF_STACKS[view](path)) if view in OF_STACKS else OF_ROWS[view](path):
    print(*cost, sep="\t")
