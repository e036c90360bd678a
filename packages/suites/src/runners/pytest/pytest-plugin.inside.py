"""A pytest plugin that reports each test, narrows the run, and turns off what would write into the workspace."""

import os

import pytest

from codedecay_paths import request, write

# Whether they come from the command or from `addopts`, these would wait, stop early, choose tests or write files.
OVERRULED = {
    "maxfail": 1 if request.get("bails") else 0,
    "continue_on_collection_errors": True,
    "usepdb": False,
    "trace": False,
    "stepwise": False,
    "looponfail": False,
    "testmon": False,
    "xmlpath": None,
    "htmlpath": None,
    "json_report": False,
    "report_log": None,
    "allure_report_dir": None,
    "update_snapshots": False,
    "snapshot_update": False,
}
# The forks of a warm runner take the place of xdist's workers.
if request.get("warm"):
    OVERRULED.update(numprocesses=0, dist="no", tx=[])
ONLY = None if request.get("only") is None else {os.path.realpath(path) for path in request["only"]}


def is_chosen(path):
    return ONLY is None or os.path.realpath(path) in ONLY


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config, parser, args):
    options = early_config.known_args_namespace
    if not hasattr(options, "cov_source"):
        accept_cov_flags(parser)
        options = parser.parse_known_args(args)
    if request["measures"]:
        take_over_from_pytest_cov(options)
    # Without sources, pytest-cov does not start, and so has no threshold and writes no report.
    options.cov_source = []

    outcome = yield
    error = outcome.excinfo and outcome.excinfo[1]
    if type(error).__name__ == "ConftestImportFailure":
        write("tests.json", [broken(str(error.path), str(error))])


def accept_cov_flags(parser):
    """The user's `--cov` flags hold without pytest-cov, too."""
    group = parser.getgroup("codedecay")
    group.addoption("--cov", action="append", nargs="?", const=True, default=[], dest="cov_source")
    for name in ["config", "report", "fail-under", "context", "precision"]:
        group.addoption("--cov-" + name)
    for name in ["cov-branch", "cov-append", "cov-reset", "no-cov", "no-cov-on-fail"]:
        group.addoption("--" + name, action="store_true")


def take_over_from_pytest_cov(options):
    import codedecay_measure as measure

    # A bare `--cov` leaves the sources to the settings.
    if True not in options.cov_source:
        measure.named_sources[:] = options.cov_source
    if options.cov_config not in (None, ".coveragerc"):
        measure.start(options.cov_config)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config):
    for name, value in OVERRULED.items():
        if hasattr(config.option, name):
            setattr(config.option, name, value)
    yield


@pytest.hookimpl(trylast=True)
def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Reporter(str(config.rootpath)), "codedecay-reporter")


def pytest_ignore_collect(collection_path):
    is_module = collection_path.suffix == ".py" and collection_path.name != "__init__.py"
    return True if is_module and not is_chosen(collection_path) else None


def pytest_collection_modifyitems(items):
    # A file that the user's command names is collected in any case.
    items[:] = [item for item in items if is_chosen(item.path)]


def broken(path, message):
    return {"path": path, "status": "broken", "message": message}


def message_of(report):
    """The cause comes first, since a finding shows only the first line."""
    text = report.longreprtext
    crash = getattr(report.longrepr, "reprcrash", None)
    marked = [line[1:].strip() for line in text.splitlines() if line.startswith("E ")]
    cause = crash.message.splitlines()[:1] if crash else marked[-1:]
    return "\n".join([*cause, text[-8000:]])


class Reporter:
    def __init__(self, root):
        self.root = root
        self.tests = {}
        self.files = {}

    def pytest_itemcollected(self, item):
        self.files[item.nodeid] = str(item.path)

    def path_of(self, report):
        """The file that holds the test. Its `location` may be that of a base class."""
        return self.files.get(report.nodeid) or os.path.join(self.root, report.nodeid.partition("::")[0])

    def pytest_collectreport(self, report):
        path = self.path_of(report)
        if report.passed or (os.path.isfile(path) and not is_chosen(path)):
            return
        skipped = {"path": path, "status": "skipped"}
        self.tests[report.nodeid] = broken(path, message_of(report)) if report.failed else skipped

    def pytest_runtest_logreport(self, report):
        path = self.path_of(report)
        name = report.nodeid.partition("::")[2] or None
        test = self.tests.setdefault(report.nodeid, {"name": name, "path": path, "status": "skipped", "seconds": 0})
        defined_in, line, _ = report.location
        if line is not None and os.path.normpath(os.path.join(self.root, defined_in)) == os.path.normpath(path):
            test["line"] = line + 1
        test["seconds"] += report.duration

        if test["status"] == "failed":
            return
        if report.failed:
            test.update(status="failed", message=message_of(report))
        elif report.outcome == "rerun":
            test["status"] = "flaky"
        elif report.when == "call" and report.passed and test["status"] != "flaky":
            test["status"] = "passed"
        elif report.skipped and hasattr(report, "wasxfail"):
            test["status"] = "todo"

    def pytest_keyboard_interrupt(self, excinfo):
        # `pytest.exit` may end the run with any exit code.
        self.tests[None] = broken(None, "It was stopped before its last test: " + excinfo.exconly())

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self):
        write("tests.json", list(self.tests.values()))
