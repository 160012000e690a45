"""Prints the first canonical form with expat, for the preset xml. It omits notations."""

from pathlib import Path
from typing import Any
from xml.parsers import expat

from cxtm_adapter import Case, Rejected, serve

NAMES = {38: "amp", 60: "lt", 62: "gt", 34: "quot", 9: "#9", 10: "#10", 13: "#13"}
ESCAPES = {code: f"&{name};" for code, name in NAMES.items()}


def parse(parser: Any, path: Path, out: list[str]) -> int:
    def start(name: str, values: dict[str, str]) -> None:
        pairs = (f' {it}="{values[it].translate(ESCAPES)}"' for it in sorted(values))
        out.append(f"<{name}{''.join(pairs)}>")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda name: out.append(f"</{name}>")
    parser.CharacterDataHandler = lambda text: out.append(text.translate(ESCAPES))
    parser.ProcessingInstructionHandler = lambda pi, it: out.append(f"<?{pi} {it}?>")
    parser.ExternalEntityRefHandler = lambda context, base, name, _: parse(
        parser.ExternalEntityParserCreate(context), Path(base, name), out
    )
    parser.SetBase(str(path.parent))
    parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)
    return int(parser.Parse(path.read_bytes(), True))


def read(case: Case) -> str:
    try:
        if case.text("namespaces") == "yes":
            parse(expat.ParserCreate(namespace_separator="\1"), Path(case.path), [])
        parse(expat.ParserCreate(), Path(case.path), out := list[str]())
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise Rejected(error) from error
    return "".join(out)


serve(read, "expat", expat.EXPAT_VERSION.removeprefix("expat_"), ["xml"], emits="text")
