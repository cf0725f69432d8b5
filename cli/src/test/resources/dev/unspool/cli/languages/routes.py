"""Takes routes in turn; see Routes.java. Arguments: a way to run them, and the recording."""
import asyncio
import os
import sys
import threading
import time
import zlib

DATA = os.urandom(3000)


def route_native_1(): return route_native_2()
def route_native_2():
    DATA.count(b"x")
    return zlib.compress(DATA)  # calls zlib


def route_key_1(): return max(range(400), key=route_key_2)
def route_key_2(x): return route_key_3(x)
def route_key_3(x): return x * x % 13


def route_generator_1(): return sum(route_generator_2())
def route_generator_2():
    for _ in range(20):
        yield from route_generator_3()
def route_generator_3():
    for x in range(30):
        yield x ** 2


def route_raise_1():
    for _ in range(60):
        try:
            route_raise_2()
        except KeyError:
            pass
def route_raise_2(): return {}[sum(range(20))]


async def route_await_1():
    for _ in range(3):
        await route_await_2()
async def route_await_2():
    await asyncio.sleep(0)
    sum(x * x for x in range(300))


class Größe:
    def __init__(self): self.value = route_init_2()
def route_init_1(): return [Größe() for _ in range(100)]
def route_init_2(): return sorted(range(20))


def travel(loop):
    route_native_1(), route_key_1(), route_generator_1(), route_raise_1(), route_init_1()
    loop.run_until_complete(route_await_1())


def travel_for(seconds):
    loop, end = asyncio.new_event_loop(), time.thread_time() + seconds
    while time.thread_time() < end:
        travel(loop)
    loop.close()


def is_recorded(name):
    return os.path.exists(sys.argv[2]) and name.encode() in open(sys.argv[2], "rb").read()


def until_recorded(name, work):
    """However slow the recorder is, it gets to see this."""
    for _ in range(600):
        work()
        if is_recorded(name):
            return


def await_stops(): sum(x for x in range(500000))


def descend(levels):
    return travel_for(0.05) if levels == 0 else next(map(descend, [levels - 1]))


def in_thread(work):
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()


def threads():
    other = threading.Thread(target=travel_for, args=(0.5,))
    other.start()
    travel_for(0.7)
    other.join()


def deep(): in_thread(lambda: until_recorded("route_key_3", lambda: descend(200)))


def child():
    if os.fork() == 0:
        until_recorded("route_key_3", lambda: travel_for(0.05))
        os._exit(0)
    os.wait()


def reuse():
    """Makes and frees functions that differ only in their names."""
    for number in range(100, 250):
        scope = {}
        exec(f"def inner{number}(): sum(range(300000))\ndef outer{number}(): inner{number}()", scope)
        with open("/proc/thread-self/comm", "w") as comm:
            comm.write(str(number))
        scope[f"outer{number}"]()
        scope.clear()


def looped(_):
    """For a while, has the entry frame above this one be its own caller. From 3.12."""
    import ctypes
    word = ctypes.c_void_p.from_address
    entry = word(word(id(sys._getframe()) + 24).value + 8).value
    link, end = word(entry + 8), time.thread_time() + 0.3
    caller, link.value = link.value, entry
    while time.thread_time() < end: pass
    link.value = caller


def damaged(): next(map(looped, [0]))


def doze(): time.sleep(0.2)  # waits
def waits(): until_recorded("doze", doze)


def hang():
    open("started", "w").close()
    threading.Event().wait()


def unstopped(): until_recorded("route_native_2", lambda: travel_for(0.05))


if sys.argv[1] not in ("hang", "unstopped"):
    until_recorded("await_stops", await_stops)
globals()[sys.argv[1]]()
