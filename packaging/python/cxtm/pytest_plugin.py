"""Collects what `suite` returns. Installing the package makes pytest load this."""

from __future__ import annotations

import bdb
import os
import re
import unittest
from collections.abc import Generator, Iterator
from pathlib import Path
from types import FunctionType
from typing import Any

import pytest

from ._engine import Message, answer
from ._judge import Judge, Trouble

_MARKS = pytest.StashKey["dict[str, pytest.MarkDecorator]"]()
_USED = pytest.StashKey["set[Judge]"]()
_ERRORS = pytest.StashKey["list[str]"]()
_WARNINGS = pytest.StashKey["list[str]"]()

# These are the user's wish to leave the debugger or pytest, and no crash of the engine.
_QUITTING = (bdb.BdbQuit, pytest.exit.Exception)
# By these, `read` could keep a case that `check` fails from failing the run.
_SKIPPING = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(
    collector: pytest.Module | pytest.Class, name: str, obj: object
) -> list[pytest.Item] | None:
    judge = vars(obj).get("cxtm_judge") if type(obj) is FunctionType else None
    if not isinstance(judge, Judge):
        return None
    config = collector.config
    config.add_cleanup(judge.close)
    try:
        listing = judge.start()
    except Trouble as trouble:
        raise collector.CollectError(str(trouble)) from None
    config.stash.setdefault(_WARNINGS, []).extend(listing["warnings"])

    items: list[pytest.Item] = []
    for test in listing["tests"]:
        full_name = f"{name}[{test['name']}]"
        # Given as text, the id equals the one that `--lf` reads back.
        nodeid = f"{collector.nodeid}::{full_name}"
        item = CaseItem.from_parent(collector, name=full_name, nodeid=nodeid)
        item.judge, item.test = judge, test["name"]
        item.extra_keyword_matches.update(test["tags"])
        for tag in test["tags"]:
            item.add_marker(_mark(config, tag))
        items.append(item)
    return items


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    # As a Python warning, this advice would fail the run under `-W error`.
    for warning in config.stash.get(_WARNINGS, []):
        terminalreporter.line(f"cxtm: warning: {warning}", yellow=True)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_teardown(
    item: pytest.Item, nextitem: pytest.Item | None
) -> Iterator[None]:
    """After the last test of this process, asks for what the tests show together."""
    yield
    if nextitem is not None:
        return
    for judge in item.config.stash.get(_USED, set()):
        try:
            result, _ = _carry_out(judge, {"do": "review"})
        except Trouble as trouble:
            result = {"result": "fail", "explanation": str(trouble)}
        if result["result"] == "fail":
            item.stash.setdefault(_ERRORS, []).append(result["explanation"])


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    """Reports those errors. An exception would be excused if the last test is an xfail."""
    report = (yield).get_result()
    if _ERRORS in item.stash:
        report.outcome = "failed"
        report.longrepr = "\n".join([*item.stash[_ERRORS], report.longreprtext]).strip()
        vars(report).pop("wasxfail", None)


class CaseItem(pytest.Item):
    """One test. A plain item is collected three times as fast as a function."""

    judge: Judge
    test: str

    def runtest(self) -> None:
        # The id of a case tells whether it is valid, so the engine does not get it.
        os.environ["PYTEST_CURRENT_TEST"] = f"{self.nodeid.partition('[')[0]} (call)"
        order = {"do": "test", "name": self.test}
        self.config.stash.setdefault(_USED, set()).add(self.judge)
        self._show(*_carry_out(self.judge, order))

    def _show(self, result: Message, crash: BaseException | None) -> None:
        if result["result"] == "pass":
            return
        if result["result"] == "skip":
            pytest.skip(result["reason"])
        if result["result"] == "excused":
            self.add_marker(pytest.mark.xfail(reason=result["reason"], strict=True))
        if crash is not None:
            self.add_report_section("call", "by cxtm", result["explanation"])
            raise crash
        # The summary at the end shows only the first line.
        rest = result["explanation"].removeprefix(result["reason"]).strip("\n")
        pytest.fail(f"{result['reason']}\n\n{rest}".rstrip(), pytrace=False)

    def repr_failure(
        self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None
    ) -> Any:
        """Starts a traceback at the engine's `read`."""
        for position, entry in enumerate(excinfo.traceback[:-1]):
            if entry.frame.code.raw is answer.__code__:
                excinfo.traceback = excinfo.traceback[position + 1 :]
                break
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def _carry_out(judge: Judge, order: Message) -> tuple[Message, BaseException | None]:
    try:
        return judge.carry_out(order, _QUITTING + _SKIPPING)
    except _SKIPPING as skip:
        advice = "`read` cannot skip a case; give `suite` skip= or known_failures="
        raise Trouble(advice) from skip


def _mark(config: pytest.Config, tag: str) -> pytest.MarkDecorator:
    """The mark of a tag. A suite is data, so a tag such as `skip` must not steer pytest."""
    marks = config.stash.setdefault(_MARKS, {})
    name = re.sub(r"[^\w.+/-]", "_", tag)
    if name not in marks:
        lines = config.getini("markers")
        taken = {re.split(r"[:(]", line)[0].strip() for line in lines}
        free = f"tag_{name}" if name in taken or not name[:1].isalnum() else name
        config.addinivalue_line("markers", f"{free}: a tag of cxtm's cases")
        marks[name] = getattr(pytest.mark, free)
    return marks[name]
