"""Keeps pytest warm, and forks for each trial. This process never loads the workspace's code. warm.ts has the messages."""

import contextlib
import gc
import hashlib
import json
import marshal
import os
import sys
import tempfile
from importlib.machinery import SourceFileLoader

import pytest
from codedecay_forks import HOOK, answer, forked, start
from codedecay_paths import OUT, ROOT, is_installed, is_under, request
from codedecay_reload import reload


def run(given):
    """Loads everything anew, and so also takes a fault as plain text."""
    report = os.path.join(OUT, "tests.json")

    def work(link):
        HOOK.begin(None, given.get("isFaulty", False))
        request["bails"] = given.get("bails")
        link.send(int(start(given["files"])))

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


def handle(given):
    if not given["files"] or given.get("skipsTests"):
        return []
    return reload(given["files"]) if given.get("reloads") else run(given)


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
    loaded = [os.path.realpath(module.__file__) for module in list(sys.modules.values()) if getattr(module, "__file__", None)]
    if any(is_under(ROOT, path) and not is_installed(path) and not is_under(sys.base_prefix, path) for path in loaded):
        return "pytest itself loads code of the workspace, which no fork would load again."
    os.environ.update(dict.fromkeys(["TMPDIR", "TMP", "TEMP"], request["warm"]["tmp"]))
    tempfile.tempdir = None
    keep_compiled()
    gc.freeze()
    answer({"files": [request["cwd"]], "typeTests": [], "isOwnWorker": True}, handle)
