"""Tokenizes with html5lib, for the preset html5lib-tokenizer."""

import json
import re
from typing import Any

from cxtm_adapter import Case, serve
from html5lib import __version__, _tokenizer

DOCTYPE, TEXT, SPACE, START, END, COMMENT = 0, 1, 2, 3, 4, 6
ENCODER = json.JSONEncoder(ensure_ascii=False)
SURROGATE = re.compile("[\ud800-\udfff]")


def tokenize(text: str, state: str, last_start_tag: str) -> list[Any]:
    tokenizer: Any = _tokenizer.HTMLTokenizer(text)
    first, *rest = state.split()
    tokenizer.state = getattr(tokenizer, first.lower() + "".join(map(str.title, rest)))
    if last_start_tag:
        tokenizer.currentToken = {"type": START, "name": last_start_tag}
    tokens: list[Any] = []
    for it in tokenizer:
        if it["type"] in (TEXT, SPACE) and tokens and tokens[-1][0] == "Character":
            tokens[-1][1] += it["data"]
        elif it["type"] in (TEXT, SPACE):
            tokens.append(["Character", it["data"]])
        elif it["type"] == DOCTYPE:
            ids = [it["publicId"], it["systemId"]]
            tokens.append(["DOCTYPE", it["name"] or None, *ids, it["correct"]])
        elif it["type"] == START:
            closes = [True] if it["selfClosing"] else []
            tokens.append(["StartTag", it["name"], it["data"], *closes])
        elif it["type"] == END:
            tokens.append(["EndTag", it["name"]])
        elif it["type"] == COMMENT:
            tokens.append(["Comment", it["data"]])
    return tokens


def read(case: Case) -> str:
    tokens = tokenize(case.json(), case.text("state"), case.text("last-start-tag"))
    return SURROGATE.sub(lambda it: rf"\\u{ord(it[0]):X}", ENCODER.encode(tokens))


if __name__ == "__main__":
    serve(read, "html5lib", __version__, ["html5lib-tokenizer"], emits="json")
