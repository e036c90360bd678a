"""Measures with coverage.py. The user's settings say what counts, but not what is written or what fails."""

import glob
import os
import sys

import coverage
from coverage import files
from coverage.exceptions import ConfigError

from codedecay_paths import OUT, ROOT, is_installed, is_under, request, write

CONFIG_VARIABLE = "CODEDECAY_COVERAGE_CONFIG"
DATA = os.path.join(OUT, "lines")
QUIET = ["no-data-collected", "already-imported", "no-ctracer", "no-sysmon"]

# What `--cov` names. The plugin fills it in.
named_sources = []
running = None
config_file = True


def start(config):
    """`config` is a file, or whether coverage.py looks for one."""
    global running, config_file
    if running:
        running.stop()
        running.save()
    # The children of coverage.py's own `multiprocessing` support read the user's settings.
    os.environ["COVERAGE_FILE"] = DATA
    config_file = os.path.abspath(config) if isinstance(config, str) else config
    running = coverage.Coverage(config_file=config_file, data_file=DATA, data_suffix=True, auto_data=True)
    os.environ[CONFIG_VARIABLE] = running.config.config_file or ""

    # Everything is measured, and narrowed afterwards: other projects' files may get credit.
    for name, value in {
        "source": None,
        "source_pkgs": [],
        "source_dirs": [],
        "include": [],
        "omit": ["*/site-packages/*", "*/dist-packages/*", os.path.join(OUT, "*")],
        "branch": False,
        "relative_files": False,
        "dynamic_context": None,
        "disable_warnings": QUIET,
        # A forked child ends with `os._exit`.
        "patch": ["_exit"],
    }.items():
        try:
            running.set_option("run:" + name, value)
        except ConfigError:
            pass  # An older coverage.py lacks the option.
    running.start()


def finish():
    running.stop()
    running.save()
    os.chdir(request["cwd"])
    ran = lines_that_ran()
    own = {os.path.realpath(path): path for path in request["sources"] if path.endswith(".py")}

    settings = coverage.Coverage(config_file=config_file, data_file=None)
    is_omitted, is_listed, has_list = read_settings(settings.config)
    excluded = {path for path in own if is_omitted(path) or not is_listed(path)}
    others = {path for path in ran if request["isWide"] and not is_omitted(path)}

    # Only coverage.py knows which statement a line belongs to, and which lines the settings exclude.
    settings.set_option("run:relative_files", False)
    settings.get_data().add_lines(ran)
    with open(os.path.join(OUT, "coverage.lcov"), "w", encoding="utf-8") as report:
        for path in sorted((own.keys() - excluded) | others):
            report.write(record_of(settings, path))
    write("answer.json", {"excluded": [own[path] for path in excluded], "hasIncludeList": has_list})


def lines_that_ran():
    ran = {}
    for name in glob.glob(glob.escape(DATA) + ".*"):
        if name.endswith("-journal"):
            continue
        data = coverage.CoverageData(name)
        data.read()
        for measured in data.measured_files():
            path = os.path.realpath(measured)
            if path.endswith(".py") and is_under(ROOT, path) and not is_installed(path):
                ran.setdefault(path, set()).update(data.lines(measured) or [])
    return ran


def record_of(settings, path):
    try:
        _, statements, _, missing, _ = settings.analysis2(path)
    except coverage.CoverageException:
        return ""  # It is gone, or it does not parse, and so no test ran it.
    missed = set(missing)
    counts = "".join("DA:%d,%d\n" % (line, line not in missed) for line in statements)
    return "SF:%s\n%send_of_record\n" % (path, counts)


def read_settings(config):
    is_omitted = matcher([*(config.run_omit or []), *(config.report_omit or []), *request["omit"]])
    configured = [*(config.source or []), *config.source_pkgs, *getattr(config, "source_dirs", [])]
    sources = named_sources or request["namedSources"] or configured
    places = [place for source in sources for place in places_of(source)]
    # As in coverage.py, a list of sources overrules what a run includes.
    lists = [matcher(globs) for globs in ([] if sources else config.run_include, config.report_include) if globs]

    def is_listed(path):
        is_source = not sources or any(is_under(place, path) for place in places)
        return is_source and all(matches(path) for matches in lists)

    return is_omitted, is_listed, bool(sources or lists)


def places_of(source):
    """A source is a folder, or the name of a package or a module."""
    if os.path.isdir(source):
        return [os.path.realpath(source)]
    module = sys.modules.get(source)
    loaded = [*getattr(module, "__path__", []), getattr(module, "__file__", None)]
    stems = [os.path.join(entry, *source.split(".")) for entry in sys.path]
    return [os.path.realpath(path) for path in [*loaded, *stems, *(stem + ".py" for stem in stems)] if path]


def matcher(globs):
    kind = getattr(files, "GlobMatcher", None) or files.FnmatchMatcher
    return kind(files.prep_patterns(globs)).match if globs else lambda path: False
