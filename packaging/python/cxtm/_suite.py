"""`suite`, and how its keyword arguments become the options of the command."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, TypedDict

from ._engine import Read, handshake
from ._judge import Judge

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Options(TypedDict, total=False):
    """The options of `cxtm check`. Paths start from the current folder."""

    preset: str | os.PathLike[str]
    root: str | os.PathLike[str]
    edition: int
    manifest: str | os.PathLike[str]
    published_at: str
    test_types: str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
    numbers_by_value: bool
    suites: str | Sequence[str]
    case: str | Sequence[str]
    tag: str | Sequence[str]
    all_tags: bool
    skip: str | Sequence[str]
    shard: str
    failed_in: str | os.PathLike[str]
    order: int | str
    repeat: int
    max_failures: int
    known_failures: str | os.PathLike[str]
    write_known_failures: bool
    report: str | Sequence[str] | Mapping[str, str | os.PathLike[str]]
    byte_diff: bool
    engine: str | os.PathLike[str]


def suite(
    read: Read,
    *,
    name: str | None = None,
    version: str | None = None,
    syntaxes: Sequence[str] | None = None,
    emits: str | None = None,
    **options: Unpack[Options],
) -> Callable[[], None]:
    """A pytest test for each case. Assign the result to a name such as `test_spec`.

    `name`, `version`, `syntaxes` and `emits` are as for `serve`.
    """

    def without_the_plugin() -> None:
        raise RuntimeError(
            "cxtm's plugin was not loaded; run pytest with -p cxtm.pytest_plugin"
        )

    identity = handshake(name, version, syntaxes, emits)
    judge = Judge(read, identity, _arguments(options))
    vars(without_the_plugin)["cxtm_judge"] = judge
    return without_the_plugin


def _arguments(options: Mapping[str, object]) -> list[str]:
    flags: list[str] = []
    suites: list[str] = []
    for key, value in options.items():
        flag = "--" + key.replace("_", "-")
        if value is None or value is False:
            continue
        if key == "suites":
            suites = _words(value)
        elif value is True:
            flags.append(flag)
        else:
            flags += [f"{flag}={word}" for word in _words(value)]
    return [*flags, "--", *suites]


def _words(value: object) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{key}={_word(item)}" for key, item in value.items()]
    if isinstance(value, (list, tuple, set, frozenset)):
        return [_word(item) for item in value]
    return [_word(value)]


def _word(value: object) -> str:
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)
