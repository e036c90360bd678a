"""What the parts of a warm pytest have in common: forks, and the links to them and to the engine."""

import builtins
import contextlib
import json
import os
import random
import signal
import socket
import sys
from time import monotonic  # Taken now, since tests replace the clock.

import pytest
from codedecay_paths import request

HOOK = builtins._codedecay.__self__.guard
is_seeded = False


class Link:
    """Lines of JSON over a socket. Nothing comes back once the other side has gone."""

    def __init__(self, connection):
        self.connection, self.lines = connection, connection.makefile("rb")

    def send(self, message):
        self.connection.sendall(json.dumps(message).encode() + b"\n")

    def receive(self, deadline=None):
        self.connection.settimeout(deadline and max(deadline - monotonic(), 0.001))
        return json.loads(self.lines.readline() or "null")

    def ask(self, message):
        with contextlib.suppress(ConnectionError):
            self.send(message)
            return self.receive()

    def __iter__(self):
        return iter(self.receive, None)


def seeding(original):
    def seed(*given, **named):
        global is_seeded
        is_seeded = next(iter([*given, *named.values()]), None) is not None
        return original(*given, **named)

    return seed


random.seed, random.setstate = seeding(random.seed), seeding(random.setstate)


def fork():
    """Python gives each fork a new seed. That keeps a failure by chance from repeating, but undoes the tests' own."""
    state, pid = random.getstate(), os.fork()
    if pid == 0 and is_seeded:
        random.setstate(state)
    return pid


@contextlib.contextmanager
def forked(work, has_forks=False):
    """Does some work in a child, which gets the other end of the link."""
    ours, theirs = socket.socketpair()
    pid = fork()
    if pid == 0:
        try:
            ours.close()
            work(Link(theirs))
        finally:
            os._exit(0)
    theirs.close()
    try:
        yield Link(ours)
    finally:
        # A killed one would leave its own forks to the system, and a container may have nobody who collects them.
        if has_forks:
            with contextlib.suppress(OSError):
                ours.shutdown(socket.SHUT_RDWR)
        else:
            os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        ours.close()


def answer(hello, handle):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(request["warm"]["address"])
        link = Link(connection)
        link.send([0, hello])
        for number, given in link:
            link.send([number, handle(given)])


def start(files, *plugins):
    request["only"] = None if files == [request["cwd"]] else files
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return pytest.main(["-p", "codedecay_plugin", *sys.argv[1:]], list(plugins))
