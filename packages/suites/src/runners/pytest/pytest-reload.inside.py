"""The passes over the test files.

Until pytest meets a fault's switch, it does the same with the fault as without. So it goes that way once, and stops
after its set-up, after loading the files, and between tests. A pass forks from the last stop before its switch.
"""

import contextlib
import gc
import os
import socket
import threading
from glob import glob
from time import monotonic, sleep

import pytest
from codedecay_forks import HOOK, answer, forked, start

# With this one on, none is noted. Only the first pass has to say what it reaches.
NO_SWITCH = -1


def reload(files):
    with stage(lambda link: start(files, SetUp(link))) as one_pass:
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
    # A fork would lack the threads. That of pytest-rerunfailures only waits for xdist's workers.
    targets = [getattr(thread, "_target", None) for thread in threading.enumerate()]
    return sum(getattr(target, "__module__", None) != "pytest_rerunfailures" for target in targets) == 1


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
        # Passes start before this test. The fork that has gone there ends with the stack.
        self.position, self.ahead, self.stack = 0, None, contextlib.ExitStack()
        # The living fixtures that have done something outside, which the first fork would tear down for all.
        self.holders = set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session):
        self.session, self.items = session, session.items
        self.reporter = session.config.pluginmanager.get_plugin("codedecay-reporter")
        if not session.testsfailed and is_fit_to_fork():
            with self.stack:
                stop(self.link, self.pass_on)
        os._exit(0)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef):
        before = HOOK.effects
        yield
        if HOOK.effects > before:
            self.holders.add(fixturedef)
            fixturedef.addfinalizer(lambda: self.holders.discard(fixturedef))

    def pass_on(self, given):
        position = given.get("goesTo", self.position)
        if position < self.position:
            self.ahead = self.stack.close()
        if position > 0 and not self.ahead:
            self.position = 0
            self.ahead = self.stack.enter_context(forked(self.go_ahead, has_forks=True))
        self.position = position
        if self.ahead:
            return self.ahead.ask(given) or result_of([], True, False, monotonic())
        return result_of([], False, False, monotonic()) if "goesTo" in given else self.one_pass(given)

    def go_ahead(self, link):
        HOOK.begin(NO_SWITCH, False)
        at_start = self.outside_memory()
        for given in link:
            if "goesTo" not in given:
                link.send(self.one_pass(given))
                continue
            started, statuses = monotonic(), []
            for at in self.chosen({"only": given.get("only"), "last": given["goesTo"] - 1}):
                statuses.append(self.run_test(at, self.items[at + 1]))
            self.position = given["goesTo"]
            # The system lists a thread for a moment after it has ended.
            is_fit = any(self.outside_memory() == at_start or sleep(0.01) for _ in range(10))
            if "failed" in statuses or not is_fit:
                return self.session._setupstate.teardown_exact(None)
            gc.freeze()
            link.send(result_of([], False, False, started))

    def chosen(self, given):
        wanted = range(len(self.items)) if given.get("only") is None else sorted(given["only"])
        return [at for at in wanted if self.position <= at <= given.get("last", at) and at < len(self.items)]

    def one_pass(self, given):
        tests = [{"name": item.nodeid.partition("::")[2], "status": "skipped"} for item in self.items]
        started, has_ended, is_endless = monotonic(), False, False
        deadline = for_all = given.get("limitMs") and started + given["limitMs"] / 1000
        limits = dict(enumerate(given.get("limitsMs", [])))
        with forked(lambda link: self.run_tests(given, link)) as link:
            try:
                while not has_ended and (news := link.receive(deadline)):
                    has_ended = news == "ended"
                    if not has_ended:
                        at, known = news
                        tests[at].update(known)
                        deadline = for_all if "spentMs" in known or at not in limits else monotonic() + limits[at] / 1000
            except socket.timeout:
                is_endless = True
        for test, item in zip(tests, [] if given else self.items):
            test["file"] = str(item.path)
        is_broken = not has_ended and (not given or all(test["status"] != "failed" for test in tests))
        return result_of(tests, is_broken, is_endless, started)

    def run_tests(self, given, link):
        """The first pass is given nothing. It runs all tests, and finds the stops."""
        HOOK.begin(given.get("fault", NO_SWITCH if given else None), "fault" in given)
        chosen, at_start = self.chosen(given), not given and self.outside_memory()
        for at, following in zip(chosen, [*(self.items[at] for at in chosen[1:]), None]):
            # A crash or a hang leaves this as the last word.
            link.send([at, {"status": "failed", "isStop": at_start and self.outside_memory() == at_start}])
            started = monotonic()
            status = self.run_test(at, following)
            link.send([at, {"status": status, "spentMs": 1000 * (monotonic() - started)}])
            if status == "failed" and given:
                self.session._setupstate.teardown_exact(None)
                break
        link.send("ended")

    def run_test(self, at, following):
        item = self.items[at]
        # The last test may have kept the fixtures of a neighbour that is left out.
        self.session._setupstate.teardown_exact(item)
        HOOK.switches.start(at)
        # Printing a failure takes longer than most tests.
        item.repr_failure = lambda *_, **__: "It has failed."
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        status = self.reporter.tests[item.nodeid]["status"]
        return {"flaky": "passed", "todo": "skipped"}.get(status, status)

    def outside_memory(self):
        """What forks lose or share. The engine gives each the same files."""
        # Only Linux shows the threads of native code.
        threads = threading.active_count(), glob("/proc/self/task/*")
        return threads, os.listdir("/dev/fd"), has_children(), len(self.holders)


def has_children():
    with contextlib.suppress(ChildProcessError):
        return bool(os.waitpid(-1, os.WNOHANG))


def result_of(tests, is_broken, is_endless, started):
    result = {"tests": tests, "isBroken": is_broken, "isEndless": is_endless, "startsAnew": True, "heapBytes": 0}
    return {**result, "durationMs": 1000 * (monotonic() - started)}
