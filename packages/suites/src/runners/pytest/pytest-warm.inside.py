"""Keeps pytest warm, and forks for each trial. This process never loads the workspace's code. warm.ts has the messages."""

import builtins
import contextlib
import gc
import hashlib
import json
import marshal
import os
import signal
import socket
import sys
import tempfile
import threading
import time
from importlib.machinery import SourceFileLoader

import pytest
from codedecay_paths import OUT, request

HOOK = builtins._codedecay.__self__
# They connect from native code, where the hook does not see it.
NATIVE_CLIENTS = {"psycopg", "psycopg2", "MySQLdb", "pyodbc", "grpc", "confluent_kafka"}


class Link:
    """Lines of JSON over a socket. Nothing comes back once the other side has gone."""

    def __init__(self, connection):
        self.connection, self.lines = connection, connection.makefile("rb")

    def send(self, message):
        self.connection.sendall(json.dumps(message).encode() + b"\n")

    def receive(self, deadline=None):
        self.connection.settimeout(deadline and max(deadline - time.monotonic(), 0.001))
        return json.loads(self.lines.readline() or "null")


@contextlib.contextmanager
def forked(work):
    """Does some work in a child, which gets the other end of the link."""
    ours, theirs = socket.socketpair()
    pid = os.fork()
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
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        ours.close()


def answer(hello, handle):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(request["warm"]["address"])
        link = Link(connection)
        link.send([0, hello])
        for number, given in iter(link.receive, None):
            link.send([number, handle(given)])


def start(files, *plugins):
    request["only"] = None if files == [request["cwd"]] else files
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return pytest.main(["-p", "codedecay_plugin", *sys.argv[1:]], list(plugins))


def run(files, is_faulty):
    """Loads everything anew, and so also takes a fault as plain text."""
    report = os.path.join(OUT, "tests.json")

    def work(link):
        HOOK.begin(None, is_faulty)
        link.send(int(start(files)))

    with contextlib.suppress(FileNotFoundError):
        os.remove(report)
    with forked(work) as link:
        code = link.receive()
    tests = []
    with contextlib.suppress(FileNotFoundError), open(report, encoding="utf-8") as file:
        tests = [{**one, "file": one["path"], "name": one.get("name") or one["path"] or "pytest"} for one in json.load(file)]
    has_ended = code in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
    is_explained = any(test["status"] in ("failed", "broken") for test in tests)
    return tests if has_ended or is_explained else [*tests, {"name": "pytest", "status": "broken"}]


class Collected:
    """A plugin that stops pytest once it has loaded a test file, and forks from there for each pass."""

    def __init__(self, link):
        self.link = link

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session):
        self.reporter = session.config.pluginmanager.get_plugin("codedecay-reporter")
        # A fork would lack the threads.
        if not session.testsfailed and threading.active_count() == 1:
            # Otherwise each fork would copy all that the collector looks at.
            gc.freeze()
            self.link.send([number for number, _ in HOOK.reached])
            for given in iter(self.link.receive, None):
                self.link.send(self.one_pass(session, given))
        os._exit(0)

    def one_pass(self, session, given):
        tests = [{"name": item.nodeid.partition("::")[2], "status": "skipped"} for item in session.items]
        chosen = [at for at in sorted(given.get("only") or range(len(tests))) if at <= given.get("last", at)]
        started, has_ended, is_endless = time.monotonic(), False, False
        heard = started
        with forked(lambda link: self.run_tests(session, chosen, given.get("fault"), link)) as link:
            try:
                while not has_ended and (news := link.receive(given.get("limitMs") and started + given["limitMs"] / 1000)):
                    has_ended = news == "ended"
                    if not has_ended:
                        test, before, heard = tests[news[0]], heard, time.monotonic()
                        test.update(status=news[1], spentMs=test.get("spentMs", 0) + 1000 * (heard - before))
            except socket.timeout:
                is_endless = True
        is_broken = not has_ended and all(test["status"] != "failed" for test in tests)
        return result_of(tests, is_broken, is_endless, started)

    def run_tests(self, session, chosen, fault, link):
        HOOK.begin(fault, fault is not None)
        items = [session.items[at] for at in chosen]
        for at, item, following in zip(chosen, items, [*items[1:], None]):
            # A crash or a hang leaves this as the last word.
            link.send([at, "failed"])
            HOOK.test = at
            # Printing a failure takes longer than most tests.
            item.repr_failure = lambda *_, **__: "It has failed."
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
            status = self.reporter.tests[item.nodeid]["status"]
            link.send([at, {"flaky": "passed", "todo": "skipped"}.get(status, status)])
            if status == "failed":
                session._setupstate.teardown_exact(None)
                break
        if not NATIVE_CLIENTS.isdisjoint(sys.modules):
            HOOK.note("port", "any")
        link.send("ended")


def result_of(tests, is_broken, is_endless, started):
    result = {"tests": tests, "isBroken": is_broken, "isEndless": is_endless, "renews": "modules", "heapBytes": 0}
    return {**result, "durationMs": 1000 * (time.monotonic() - started)}


def collected(file, fault=None):
    def work(link):
        HOOK.begin(fault, fault is not None)
        start([file], Collected(link))

    return forked(work)


def reload(file):
    with collected(file) as usual:
        at_load = usual.receive()
        if at_load is None:
            return []

        def ask(link, given):
            link.send(given)
            return link.receive()

        def one_pass(given):
            started = time.monotonic()
            if given.get("fault") not in at_load:
                return ask(usual, given)
            with collected(file, given["fault"]) as own:
                return result_of([], True, False, started) if own.receive() is None else ask(own, given)

        first = ask(usual, {})
        answer(first, one_pass)
    return []


def handle(given):
    if not given["files"] or given.get("skipsTests"):
        return []
    return reload(given["files"][0]) if given.get("reloads") else run(given["files"], given.get("isFaulty", False))


def keep_compiled():
    """Python's own cache goes by a file's size and second, which two faults may share. This one goes by its text."""
    from _pytest.assertion import rewrite

    def kept(compile_it, *parts):
        path = os.path.join(OUT, hashlib.sha256(repr(parts).encode()).hexdigest())
        if not os.path.exists(path):
            with open("%s.%d" % (path, os.getpid()), "wb") as file:
                marshal.dump(compile_it(), file)
            os.replace(file.name, path)
        with open(path, "rb") as file:
            return marshal.loads(file.read())

    to_code, rewrite_test = SourceFileLoader.source_to_code, rewrite._rewrite_test
    SourceFileLoader.source_to_code = lambda loader, *given, **more: kept(lambda: to_code(loader, *given, **more), given)
    rewrite._rewrite_test = lambda path, config: (
        os.stat(path),
        kept(lambda: rewrite_test(path, config)[1], path, path.read_bytes()),
    )


def serve():
    os.environ.update(dict.fromkeys(["TMPDIR", "TMP", "TEMP"], request["warm"]["tmp"]))
    tempfile.tempdir = None
    keep_compiled()
    gc.freeze()
    answer({"files": [request["cwd"]], "typeTests": []}, handle)
