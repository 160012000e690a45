"""The test runner's end of the protocol of `cxtm judge`, which makes every decision."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
from importlib import metadata

from ._engine import Message, Read, answer, case_of, line

SECONDS_TO_EXIT = 5


class Trouble(Exception):
    """The kit could not do its job. The message is its own."""


class Judge:
    """One process of the kit, which is started again if a test was cut short."""

    def __init__(self, read: Read, handshake: Message, arguments: list[str]) -> None:
        self._read = read
        self._handshake = handshake
        self._arguments = arguments
        self._folder = os.getcwd()
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> Message:
        """Gives the list of the tests, and any warnings."""
        self.close()
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                [_program(), "judge", *self._arguments],
                cwd=self._folder,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                # Ctrl-C in a debugger must not end it. It ends with its input.
                start_new_session=True,
            )
        except OSError as error:
            raise Trouble(f"cxtm cannot be started: {error}") from None
        return self._exchange(self._handshake)

    def carry_out(
        self, order: Message, passes_through: tuple[type[BaseException], ...] = ()
    ) -> tuple[Message, BaseException | None]:
        """The result of an order, and the engine's exception if the case crashed."""
        if self._process is None:
            self.start()
        first_crash = None
        try:
            message = self._exchange(order)
            while "result" not in message:
                reply, crash = answer(self._read, case_of(message), message["id"])
                if isinstance(crash, passes_through):
                    raise crash
                if first_crash is None:
                    first_crash = crash
                message = self._exchange(reply)
        except BaseException:
            # The kit may still be waiting for an answer.
            self.close()
            raise
        return message, first_crash if message.get("response") == "crashed" else None

    def close(self) -> None:
        self._end()

    def _end(self) -> str:
        """Ends the process, and gives what it wrote to standard error."""
        process, self._process = self._process, None
        if process is None:
            return ""
        try:
            _, errors = process.communicate(timeout=SECONDS_TO_EXIT)
        except subprocess.TimeoutExpired:
            # A process that the engine has forked can hold the kit's input open.
            process.kill()
            _, errors = process.communicate()
        return errors.decode("utf-8", "replace").strip()

    def _exchange(self, message: Message) -> Message:
        assert self._process and self._process.stdin and self._process.stdout
        # If the kit has ended, it has said why. The buffer would fail again on closing.
        with contextlib.suppress(OSError):
            unsent = memoryview(line(message))
            while unsent:
                unsent = unsent[os.write(self._process.stdin.fileno(), unsent) :]
        reply = self._process.stdout.readline()
        if not reply:
            raise Trouble(self._end() or "cxtm ended without an answer")
        received: Message = json.loads(reply)
        return received


def _program() -> str:
    """The command that came with this package, which need not be on the path."""
    with contextlib.suppress(metadata.PackageNotFoundError):
        for file in metadata.files("cxtm") or []:
            if file.name in ("cxtm", "cxtm.exe"):
                return str(file.locate())
    return "cxtm"
