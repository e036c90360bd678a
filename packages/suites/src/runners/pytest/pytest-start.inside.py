"""Starts pytest as `python -m pytest` would, but measures from before its first plugin loads."""

import importlib.util
import os
import sys


def main():
    out = os.path.dirname(os.path.abspath(__file__))
    import codedecay_paths as paths

    request = paths.request
    # Poetry starts us in the folder whose environment it is, which a copy's is not.
    os.chdir(request["cwd"])
    sys.path[:1] = [os.getcwd(), out]
    paths.arrange()

    needed = ["pytest", "coverage"] if request["measures"] else ["pytest"]
    missing = [name for name in needed if importlib.util.find_spec(name) is None]
    if missing:
        paths.write("missing.json", missing)
        return "No module named " + missing[0]

    # Every Python that the tests start finds our `sitecustomize` there.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [out, os.environ.get("PYTHONPATH")]))
    if request["measures"]:
        import codedecay_measure as measure

        measure.start(request["coverageConfig"])

    if request.get("warm"):
        import codedecay_warm

        return codedecay_warm.serve()
    import pytest

    code = pytest.main(["-p", "codedecay_plugin", *sys.argv[1:]])
    if request["measures"]:
        measure.finish()
    # Whether a run without tests is a fault is decided from its results.
    return 0 if code == pytest.ExitCode.NO_TESTS_COLLECTED else int(code)


if __name__ == "__main__":
    sys.exit(main())
