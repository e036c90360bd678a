"""As `sitecustomize`, it runs first in each Python of a suite, and guards against faults as the hook for Node does."""

import builtins
import hashlib
import io
import json
import os
import re
import sys
import weakref
from types import SimpleNamespace

# Taken now, since tests replace what is in them.
io, json, os = (SimpleNamespace(**vars(module)) for module in (io, json, os))
os.path = SimpleNamespace(**vars(os.path))

VARIABLE = "CODEDECAY_HOOK"
PROBE = "codedecay probe "
HERE = os.path.dirname(os.path.abspath(__file__))
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
MOST_BYTES = 8 << 30
# They connect from native code, where no hook sees it.
NATIVE_CLIENTS = {"psycopg", "psycopg2", "MySQLdb", "pyodbc", "grpc", "confluent_kafka"}
# Tests may tidy up after a refusal, but may also wait for their server for ever.
GRACE_SECONDS = 3
DEVICE = re.compile(r"/dev/(null|tty|stdout|stderr|fd/\d+|shm/.*)$|nul$")

# For each audit event: what it does, to which argument, whether it follows a link, and which argument is its folder.
CHANGES = {
    "os.truncate": [("write", 0, True, None)],
    "os.chmod": [("change", 0, True, 2)],
    "os.chown": [("change", 0, True, 3)],
    "os.utime": [("change", 0, True, 3)],
    "os.mkdir": [("create", 0, True, 2)],
    "os.remove": [("delete", 0, False, 1)],
    "os.rmdir": [("delete", 0, False, 1)],
    "shutil.rmtree": [("delete all of", 0, False, None)],
    "os.rename": [("move", 0, False, 2), ("write", 1, False, 3)],
    "os.link": [("link to", 0, True, 2), ("write", 1, False, 3)],
    "os.symlink": [("write", 1, False, 2)],
    "sqlite3.connect": [("write", 0, True, None)],
}


def is_under(folder, path):
    return path == folder or path.startswith(os.path.join(folder, ""))


def landing_of(path, follows):
    if follows or os.path.basename(path) in ("", ".", ".."):
        return os.path.realpath(path)
    return os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))


def cap_memory():
    """An endless loop that appends would fill the machine before its time is over. Only Linux enforces this."""
    import resource

    if sys.platform == "linux" and resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, resource.RLIM_INFINITY))


class Switches(dict):
    """Whether each is on. They stand in the hottest loops, so only the first question in a test runs any Python."""

    def __init__(self, guard):
        self.guard, self.test = guard, None

    def start(self, test):
        self.clear()
        self.test = test

    def __missing__(self, number):
        fault = self.guard.settings.get("fault")
        if fault in (None, number):
            self.guard.note("reach", number, **({} if self.test is None else {"test": self.test}))
        return self.setdefault(number, fault == number)


class Guard:
    def __init__(self, settings):
        self.settings = settings
        self.log = os.open(settings["log"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        self.theirs, self.servers = [], weakref.WeakSet()
        self.switches = Switches(self)
        # How often this process has changed a file outside the copy, used a socket or started a program.
        self.effects = 0
        self.own_name = re.compile("(%s)[\\w./@+-]*" % "|".join(map(re.escape, settings["own"])))

    def note(self, kind, value, **more):
        os.write(self.log, (json.dumps({"kind": kind, "value": value, **more}) + "\n").encode())

    def begin(self, fault, is_faulty):
        """Starts a pass in a fork, and tells the Pythons that its tests will start."""
        self.settings.update(fault=fault, hasMetFault=is_faulty)
        self.switches.start(None)
        os.environ[VARIABLE] = json.dumps(self.settings)
        cap_memory()

    def is_own(self, path):
        return any(is_under(folder, path) for folder in self.settings["own"] + self.settings["caches"])

    def hear(self, event, args):
        if event == "os.putenv":
            name, value = map(os.fsdecode, args)
            if re.search(self.settings["secretNames"], name, re.I):
                self.note("secret", name + "=" + value)
        elif not self.settings["isCopy"]:
            return
        elif event == "exec":
            for constant in getattr(args[0], "co_consts", ()):
                if type(constant) is str and constant.startswith(PROBE):
                    self.switches.__missing__(int(constant[len(PROBE) :]))
        elif event == "open" and args[2] & WRITING:
            self.changes("write", args[0], True, appends=args[2] & os.O_APPEND)
        elif event in CHANGES:
            for verb, at, follows, folder_at in CHANGES[event]:
                self.changes(verb, args[at], follows, folder_at and args[folder_at])
        elif event in ("socket.bind", "socket.connect"):
            self.uses(*args, event == "socket.bind")
        elif event == "import":
            package = args[0].partition(".")[0]
            # Code may try to import one that is not installed. One that is loads its parts, or a library.
            if package in NATIVE_CLIENTS and (package in sys.modules or args[1]):
                self.shares(package)
        elif event == "subprocess.Popen":
            self.starts(args[1], args[2], args[3])
        elif event in ("os.exec", "os.posix_spawn", "os.spawn"):
            self.starts(args[-2], None, args[-1])
        elif event == "os.system":
            self.starts(["sh", args[0]], None, None)

    def uses(self, socket, address, binds):
        """A server that the tests have started on a free port is theirs alone."""
        self.effects += 1
        if not isinstance(address, tuple):
            return
        if binds and not address[1] and hasattr(socket, "__weakref__"):
            self.servers.add(socket)
        elif address[1] and all(one.fileno() < 0 or one.getsockname()[1] != address[1] for one in list(self.servers)):
            self.shares(address[1])

    def shares(self, what):
        if not self.settings.get("refusesShared"):
            return
        from threading import Timer

        self.note("port", what)
        timer = Timer(GRACE_SECONDS, os._exit, [1])
        timer.daemon = True
        timer.start()
        raise PermissionError(13, "CodeDecay runs tests alone that use %s" % what)

    def changes(self, verb, given, follows, folder=None, appends=False):
        if isinstance(given, int) or DEVICE.match(os.fsdecode(given)):
            return
        path = os.fsdecode(given)
        if folder not in (None, -1) and not os.path.isabs(path):
            # Where no system says which folder that is, it is one that `shutil.rmtree` was allowed to empty.
            if not os.path.exists("/proc/self/fd"):
                return
            path = os.path.join("/proc/self/fd/%d" % folder, path)
        path = landing_of(os.path.join(os.getcwd(), path), follows)
        is_bytecode = verb != "delete all of" and "__pycache__" in path.split(os.sep)
        is_idle = verb == "create" and os.path.exists(path)
        if any(is_under(folder, path) for folder in self.settings["own"]):
            return self.note("write", path)
        if is_bytecode or is_idle or self.is_own(path):
            return
        self.effects += 1
        if any(is_under(one, path) for one in self.theirs):
            return
        self.require_allowed([verb, path], verb + " " + path)
        # Runs can share a log.
        if not appends:
            self.shares(path)
        if verb in ("create", "delete all of"):
            self.theirs.append(path)

    def starts(self, words, cwd, env):
        self.effects += 1
        words = [os.fsdecode(word) for word in ([words] if isinstance(words, (str, bytes)) else words)]
        env = {os.fsdecode(name): os.fsdecode(value) for name, value in (os.environ if env is None else env).items()}
        is_python = re.match(r"python[\d.]*(\.exe)?$", os.path.basename(words[0]))
        skips_site = any(re.match(r"-[a-zA-Z]*[ISE]", word) for word in words[1:])
        if is_python and not skips_site and VARIABLE in env and HERE in env.get("PYTHONPATH", ""):
            return
        self.note("program", os.path.basename(words[0]))
        line = [os.path.realpath(os.fsdecode(cwd or ".")), *words]
        self.require_allowed([self.own_name.sub(self.without_own_name, word) for word in line], "run " + " ".join(words))

    def without_own_name(self, match):
        landing = os.path.realpath(match.group())
        return "<own>" if self.is_own(landing) else landing

    def require_allowed(self, name, description):
        digest = hashlib.sha256(json.dumps(name).encode()).hexdigest()[:20]
        if not self.settings.get("hasMetFault"):
            return self.note("allow", digest)
        with io.open(self.settings["allowed"], encoding="utf-8") as file:
            if digest not in file.read():
                self.note("refusal", description)
                raise PermissionError(13, "CodeDecay does not let a fault " + description)


def run_hidden_namesake():
    from importlib.machinery import PathFinder
    from importlib.util import module_from_spec

    later = sys.path[sys.path.index(HERE) + 1 :] if HERE in sys.path else []
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in later if entry != HERE])
    if spec:
        spec.loader.exec_module(module_from_spec(spec))


if VARIABLE in os.environ:
    guard = Guard(json.loads(os.environ[VARIABLE]))
    builtins._codedecay = guard.switches.__getitem__
    sys.addaudithook(lambda event, args: guard.hear(event, args))
run_hidden_namesake()
