"""Reads YAML on standard input and prints PyYAML's events as in `test.event`."""

import sys

import yaml

ESCAPES = {"\\": r"\\", "\0": r"\0", "\b": r"\b", "\t": r"\t", "\n": r"\n", "\r": r"\r"}
NAMES = {"Stream": "STR", "Document": "DOC", "Mapping": "MAP", "Sequence": "SEQ"}


def line(event: yaml.Event) -> str:
    if isinstance(event, yaml.AliasEvent):
        return f"=ALI *{event.anchor}\n"
    name = type(event).__name__.removesuffix("Event")
    is_start = name.endswith("Start")
    name = NAMES.get(name.removesuffix("Start").removesuffix("End"), "")
    words = [("+" if is_start else "-") + name if name else "=VAL"]
    if getattr(event, "explicit", False):
        words.append("---" if is_start else "...")
    if getattr(event, "flow_style", False):
        words.append("{}" if name == "MAP" else "[]")
    if anchor := getattr(event, "anchor", None):
        words.append(f"&{anchor}")
    if tag := getattr(event, "tag", None):
        words.append(f"<{tag}>")
    if isinstance(event, yaml.ScalarEvent):
        text = event.value.translate(str.maketrans(ESCAPES))
        words.append((event.style or ":") + text)
    return " ".join(words) + "\n"


try:
    lines = [line(event) for event in yaml.parse(sys.stdin.buffer.read())]
except yaml.YAMLError as error:
    print(" ".join(str(error).split()), file=sys.stderr)
    sys.exit(65)
sys.stdout.buffer.write("".join(lines).encode("utf-8"))
