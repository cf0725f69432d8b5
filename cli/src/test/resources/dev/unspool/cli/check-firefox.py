"""Checks a file against version 58 of the Firefox Profiler's processed format, as its
src/types/profile.ts documents it: the members that must be there, their types, the lengths of
columns and the ranges of indices. Prints each thread's name, type of weight and total weight."""

import json
import sys

profile = json.load(open(sys.argv[1]))
shared = profile["shared"]


def of(*types):
    return lambda value: type(value) in types


def one_of(*values):
    return lambda value: value in values


def index(length, *others):
    return lambda value: value in others or (type(value) is int and 0 <= value < length)


def members(thing, **checks):
    for name, check in checks.items():
        assert check(thing[name]), (name, thing[name])


def table(thing, **checks):
    for name, check in checks.items():
        assert len(thing[name]) == thing["length"], name
        assert all(map(check, thing[name])), (name, thing[name])


null = type(None)
text, flag, number, maybe_number = of(str), of(bool), of(int, float), of(int, float, null)
string = index(len(shared["stringArray"]))
lib = index(len(profile["libs"]))
categories = profile["meta"]["categories"]

members(profile["meta"], interval=lambda ms: ms > 0, startTime=number, processType=number, product=text,
        stackwalk=one_of(0, 1), version=number, preprocessedProfileVersion=one_of(58), markerSchema=of(list))
assert any(category["color"] == "grey" for category in categories)
for category in categories:
    members(category, name=text, subcategories=lambda names: names[0] == "Other",
            color=one_of("grey", "yellow", "orange", "green", "blue", "purple", "red", "brown"))
assert all(map(text, shared["stringArray"]))
table(shared["sources"], uuid=of(str, null), filename=string)
for each in profile["libs"]:
    members(each, arch=text, name=text, path=text, debugName=text, debugPath=text, breakpadId=text,
            codeId=of(str, null))
assert len({str(thread["tid"]) for thread in profile["threads"]}) == len(profile["threads"])

for thread in profile["threads"]:
    def row(name, *others):
        return index(thread[name]["length"], *others)

    members(thread, processType=text, processStartupTime=number, processShutdownTime=maybe_number,
            registerTime=number, unregisterTime=maybe_number, pausedRanges=of(list), name=text,
            isMainThread=flag, pid=text, tid=of(int, str))
    samples = thread["samples"]
    table(samples, stack=row("stackTable", None), time=number, weight=number)
    members(samples, weightType=one_of("samples", "tracing-ms", "bytes"), time=lambda all: all == sorted(all))
    table(thread["markers"], data=of(dict, null), name=string, startTime=maybe_number, endTime=maybe_number,
          phase=number, category=index(len(categories)))
    table(thread["stackTable"], frame=row("frameTable"), prefix=row("stackTable", None))
    assert all(prefix is None or prefix < at for at, prefix in enumerate(thread["stackTable"]["prefix"]))
    table(thread["frameTable"], address=number, inlineDepth=number, category=index(len(categories), None),
          subcategory=one_of(0), func=row("funcTable"), nativeSymbol=row("nativeSymbols", None),
          innerWindowID=maybe_number, line=maybe_number, column=maybe_number)
    table(thread["funcTable"], name=string, isJS=flag, relevantForJS=flag, resource=row("resourceTable", -1),
          source=index(shared["sources"]["length"], None), lineNumber=maybe_number, columnNumber=maybe_number)
    table(thread["resourceTable"], lib=index(len(profile["libs"]), None), name=string,
          host=index(len(shared["stringArray"]), None), type=number)
    table(thread["nativeSymbols"], libIndex=lib, address=number, name=string, functionSize=maybe_number)
    print(thread["name"], samples["weightType"], "%.6f" % sum(samples["weight"]), sep="\t")
