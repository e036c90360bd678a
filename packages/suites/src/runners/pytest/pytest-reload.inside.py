"""The passes over one test file.

Until pytest meets a fault's switch, it does the same with the fault as without. So it goes that way once, and stops
after its set-up, after loading the file, and between tests. A pass forks from the last stop before its switch.
"""

import contextlib
import functools
import gc
import os
import random
import socket
import sys
import threading
from glob import glob
from time import monotonic

import pytest
from codedecay_forks import HOOK, answer, forked, start

# They connect from native code, where the hook does not see it.
NATIVE_CLIENTS = {"psycopg", "psycopg2", "MySQLdb", "pyodbc", "grpc", "confluent_kafka"}
# With this one on, none is noted. Only the first pass has to say what it reaches.
NO_SWITCH = -1


def reload(file):
    with stage(lambda link: start([file], SetUp(link))) as one_pass:
        if one_pass:
            answer(one_pass({}), one_pass)
    return []


@contextlib.contextmanager
def stage(go_on):
    """Goes on to the next stop in a fork. It gives the function that asks for a pass, if that stop is reached."""

    def one_pass(given):
        if not given.pop("isRewritten", False) and given.get("fault") not in on_the_way:
            return usual.ask(given)

        def with_fault(link):
            HOOK.begin(given["fault"], True)
            go_on(link)

        started = monotonic()
        with forked(with_fault, has_forks=True) as own:
            return result_of([], True, False, started) if own.receive() is None else own.ask(given)

    with forked(go_on, has_forks=True) as usual:
        on_the_way = usual.receive()
        yield None if on_the_way is None else one_pass


def stop(link, one_pass):
    """Names the switches that were off on the way here, and serves passes."""
    # Otherwise each fork would copy all that the collector looks at.
    gc.freeze()
    link.send([] if HOOK.settings.get("hasMetFault") else list(HOOK.switches))
    for given in link:
        link.send(one_pass(given))


def is_fit_to_fork():
    # A fork would lack the threads.
    return threading.active_count() == 1


class SetUp:
    """A plugin that stops pytest once it has read its settings, plugins and first `conftest.py` files."""

    def __init__(self, link):
        self.link = link

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_sessionstart(self, session):
        def load(link):
            session.config.pluginmanager.register(Loaded(link))
            session.config.hook.pytest_collection(session=session)
            session.config.hook.pytest_runtestloop(session=session)

        if not (yield).excinfo and is_fit_to_fork():
            with stage(load) as one_pass:
                if one_pass:
                    stop(self.link, one_pass)
        os._exit(0)


class Loaded:
    """A plugin that stops pytest before the first test, with one fork that goes ahead to later ones."""

    def __init__(self, link):
        self.link = link
        # How many tests this process has run.
        self.position = 0

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session):
        self.session, self.items = session, session.items
        self.reporter = session.config.pluginmanager.get_plugin("codedecay-reporter")
        if not session.testsfailed and is_fit_to_fork():
            with contextlib.ExitStack() as stack:
                ahead = functools.lru_cache(None)(lambda: stack.enter_context(forked(self.go_ahead, has_forks=True)))
                stop(self.link, lambda given: (given.get("from") and ahead().ask(given)) or self.one_pass(given))
        os._exit(0)

    def go_ahead(self, link):
        """It ends at the first test that leaves something behind which a fork would lose, or share with the next."""
        HOOK.begin(NO_SWITCH, False)
        for given in link:
            while self.position < given["from"]:
                before = outside_memory()
                status = self.run_test(self.position, self.items[self.position + 1])
                if status == "failed" or outside_memory() != before:
                    return self.session._setupstate.teardown_exact(None)
                self.position += 1
            link.send(self.position == given["from"] and self.one_pass(given))

    def one_pass(self, given):
        tests = [{"name": item.nodeid.partition("::")[2], "status": "skipped"} for item in self.items]
        wanted = sorted(given.get("only") or range(len(tests)))
        chosen = [at for at in wanted if self.position <= at <= given.get("last", at)]
        started, has_ended, is_endless = monotonic(), False, False
        heard = started
        with forked(lambda link: self.run_tests(chosen, given, link)) as link:
            try:
                while not has_ended and (news := link.receive(given.get("limitMs") and started + given["limitMs"] / 1000)):
                    has_ended = news == "ended"
                    if not has_ended:
                        test, before, heard = tests[news[0]], heard, monotonic()
                        test.update(status=news[1], spentMs=test.get("spentMs", 0) + 1000 * (heard - before))
            except socket.timeout:
                is_endless = True
        is_broken = not has_ended and all(test["status"] != "failed" for test in tests)
        return result_of(tests, is_broken, is_endless, started)

    def run_tests(self, chosen, given, link):
        HOOK.begin(given.get("fault", NO_SWITCH if given else None), "fault" in given)
        items = [self.items[at] for at in chosen]
        # The last test before this stop has kept the fixtures of its neighbour.
        self.session._setupstate.teardown_exact(items[0] if items else None)
        for at, following in zip(chosen, [*items[1:], None]):
            # A crash or a hang leaves this as the last word.
            link.send([at, "failed"])
            status = self.run_test(at, following)
            link.send([at, status])
            if status == "failed":
                self.session._setupstate.teardown_exact(None)
                break
        if not NATIVE_CLIENTS.isdisjoint(sys.modules):
            HOOK.note("port", "any")
        link.send("ended")

    def run_test(self, at, following):
        item = self.items[at]
        HOOK.switches.start(at)
        # Printing a failure takes longer than most tests.
        item.repr_failure = lambda *_, **__: "It has failed."
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        status = self.reporter.tests[item.nodeid]["status"]
        return {"flaky": "passed", "todo": "skipped"}.get(status, status)


def outside_memory():
    """What forks lose or share. With the same random numbers in each, a failure by chance would repeat."""
    # Only Linux shows the threads of native code.
    threads = threading.active_count(), glob("/proc/self/task/*")
    return HOOK.effects, threads, os.listdir("/dev/fd"), random.getstate(), NATIVE_CLIENTS.intersection(sys.modules)


def result_of(tests, is_broken, is_endless, started):
    result = {"tests": tests, "isBroken": is_broken, "isEndless": is_endless, "renews": "modules", "heapBytes": 0}
    return {**result, "durationMs": 1000 * (monotonic() - started)}
