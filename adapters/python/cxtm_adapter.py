"""The engine's end of cxtm's JSON-lines protocol, version 1.

Copy this file beside your adapter. It needs only the standard library of
Python 2.7 or 3, which is why its types are in comments.
"""

import base64
import collections
import contextlib
import json
import os
import sys
import threading
import traceback

MYPY = False
if MYPY:
    from typing import Any, Callable, Iterator, Sequence  # noqa: F401, UP035

_UNICODE = type(b"".decode())


class Case(object):  # noqa: UP004
    """One input: its suite's syntax, its path, and the IRI to read it under.

    `inputs` has the named inputs: {"NAME": [{"path": ..., "base": ...}]}.
    The methods give the input with a name, or else the first.
    """

    def __init__(self, syntax, path, base, inputs=None):
        # type: (str, str, str, dict[str, list[dict[str, str]]] | None) -> None
        self.syntax = syntax
        self.path = path
        self.base = base
        self.inputs = inputs or {"input": [{"path": path, "base": base}]}

    def input(self, name=None):
        # type: (str | None) -> str
        """The path of an input."""
        return self.path if name is None else self.inputs[name][0]["path"]

    def bytes(self, name=None):
        # type: (str | None) -> bytes
        """The content of an input."""
        with open(self.input(name), "rb") as file:
            return file.read()

    def text(self, name=None):
        # type: (str | None) -> str
        """An input as UTF-8, with its line ends and any byte order mark as they are."""
        return self.bytes(name).decode("utf-8")

    def json(self, name=None):
        # type: (str | None) -> Any
        """The value of an input that is JSON."""
        return json.loads(self.text(name))


class _InlineCase(Case):
    """A case whose inputs came in the request. Its files are written once they are wanted."""

    def __init__(self, request, kit):
        # type: (dict[str, Any], _Kit) -> None
        self._request = request
        self._kit = kit
        self.syntax = request["syntax"]
        if "base" in request:
            self.base = request["base"]

    def __getattr__(self, name):
        # type: (str) -> Any
        if name in ("path", "base", "inputs"):
            written = self._kit.with_files(self, self._request)
            for key, value in vars(written).items():
                vars(self).setdefault(key, value)
        return object.__getattribute__(self, name)

    def __reduce__(self):
        # type: () -> tuple[Any, ...]
        """Another process cannot ask the kit, so a copy gets the paths."""
        return Case, (self.syntax, self.path, self.base, self.inputs)

    def bytes(self, name=None):
        # type: (str | None) -> bytes
        request = self._request
        key = request["first"] if name is None else name
        if key in request["texts"]:
            return self.text(key).encode("utf-8")
        if key in request.get("bytes", ()):
            return base64.b64decode(request["bytes"][key])
        return Case.bytes(self, name)

    def text(self, name=None):
        # type: (str | None) -> str
        request = self._request
        text = request["texts"].get(request["first"] if name is None else name)  # type: str | None
        return Case.text(self, name) if text is None else text


class Rejected(Exception):
    """Raise this when the input is invalid. Any other exception is a crash.

    `check` may name the check that refused it, such as "syntax" or "model".
    """

    # By this, the package `cxtm` recognizes it as well.
    cxtm_status = "rejected"

    def __init__(self, message, check=None):
        # type: (object, str | None) -> None
        Exception.__init__(self, message)
        self.reason = message
        self.check = check


class Unsupported(Exception):
    """Raise this when the engine does not read the input's syntax."""

    cxtm_status = "unsupported"


def serve(read, name=None, version=None, syntaxes=None, emits=None):
    # type: (Callable[[Case], object], str | None, str | None, Sequence[str] | None, str | None) -> None
    """Answer cases until cxtm closes standard input.

    `read` takes a Case and returns the output as text or bytes, or any other
    value to have it written as JSON. By default the engine is asked about every
    syntax, and emits what the preset says. What it prints goes to standard error.
    """
    kit = _Kit()
    claimed = None if syntaxes is None else list(syntaxes)
    identity = {"name": name, "version": version, "syntaxes": claimed}
    kit.send(_line(dict(identity, protocol=1, emits=emits, inline=True)))
    for request in kit.requests():
        is_inline = "path" not in request
        kit.case = _InlineCase(request, kit) if is_inline else _with_files(request)
        reply, has_crashed = _answer(read, kit.case, request["id"])
        kit.end_case()
        sys.stdout.flush()
        sys.stderr.flush()
        if is_inline:
            os.write(kit.log, b"\x1ecxtm %d\n" % request["id"])
        kit.send(reply)
        if has_crashed and is_inline:
            # Skip the waiting requests, since the kit sends them to a fresh process.
            list(kit.requests())


class _Kit(object):  # noqa: UP004
    """The pipes to cxtm, which the engine's own use of the standard streams leaves alone."""

    def __init__(self):
        # type: () -> None
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        self.log = os.dup(2)
        os.dup2(2, 1)
        # Otherwise a program that the engine starts could read the waiting requests.
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        self._later = collections.deque()  # type: collections.deque[Any]
        self._asking = threading.Lock()
        self.case = None  # type: Case | None
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(before=self._before_fork)

    def _before_fork(self):
        # type: () -> None
        """Gets the files now, since a child that asked would take its parent's requests."""
        # If another thread forks, the case may end meanwhile.
        with contextlib.suppress(RuntimeError):
            getattr(self.case, "path", None)

    def send(self, line):
        # type: (bytes) -> None
        self._output.write(line)
        self._output.flush()

    def requests(self):
        # type: () -> Iterator[dict[str, Any]]
        # This takes half as long as `json.loads` on a short line.
        decode = json.JSONDecoder().raw_decode
        for line in iter(self._input.readline, b""):
            yield decode(line.decode("utf-8"))[0]
            while self._later:
                yield self._later.popleft()

    def end_case(self):
        # type: () -> None
        """Waits for any thread that is asking for the case's files."""
        with self._asking:
            self.case = None

    def with_files(self, case, request):
        # type: (Case, dict[str, Any]) -> Case
        """Asks for the request with paths, and keeps any that arrive before it."""
        with self._asking:
            if self.case is not case:
                raise RuntimeError("a case's files last only until `read` returns")
            self.send(_line({"id": request["id"], "status": "needsPath"}))
            while True:
                message = json.loads(self._input.readline().decode("utf-8"))
                if message["id"] == request["id"]:
                    # This reads a file, which the kit deletes once the case has ended.
                    return _with_files(message)
                self._later.append(message)


def _with_files(request):
    # type: (dict[str, Any]) -> Case
    inputs = None
    if request.get("inputs"):
        with open(request["inputs"], "rb") as index:
            inputs = json.loads(index.read().decode("utf-8"))
    return Case(request["syntax"], request["path"], request["base"], inputs)


def _answer(read, case, number):
    # type: (Callable[[Case], object], Case, int) -> tuple[bytes, bool]
    """The line that answers the request with this number, and whether it is a crash."""
    try:
        return _acceptance(number, read(case)), False
    except Rejected as error:
        message = _text(error.reason)
        reply = {"status": "rejected", "error": message, "check": error.check}
    except Unsupported as error:
        reply = {"status": "unsupported", "error": _text(error)}
    except Exception as error:  # noqa: BLE001
        traceback.print_exc()
        message = type(error).__name__ + ": " + _text(error)
        reply = {"status": "crashed", "error": message}
    return _line(dict(reply, id=number)), reply["status"] == "crashed"


def _acceptance(number, output):
    # type: (int, object) -> bytes
    if output is None:
        return b'{"id":%d,"status":"accepted"}\n' % number
    if not isinstance(output, (bytes, bytearray)):
        text = output if isinstance(output, _UNICODE) else json.dumps(output)
        # Half of a surrogate pair is left for the kit to refuse, if the output counts.
        output = text.encode("utf-8", "surrogatepass")
    line = b'{"id":%d,"status":"accepted","outputBase64":"%s"}\n'
    return line % (number, base64.b64encode(output))


def _line(message):
    # type: (object) -> bytes
    return json.dumps(message).encode("ascii") + b"\n"


def _text(value):
    # type: (object) -> str
    """A message that JSON can carry: an engine's may quote bytes that are not text."""
    try:
        text = value if isinstance(value, _UNICODE) else str(value)
    except UnicodeError:
        text = repr(value)
    data = text if isinstance(text, bytes) else text.encode("utf-8", "replace")
    return data.decode("utf-8", "replace")
