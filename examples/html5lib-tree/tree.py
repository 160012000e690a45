"""Builds trees with html5lib, for the preset html5lib-tree."""

import re
from importlib.metadata import version
from typing import Any

import html5lib
from cxtm_adapter import Case, serve

# The library keeps a template's contents in the element, and the suite under `content`.
TEMPLATE = re.compile(r"(?m)^\|( +)<template>\n(?:\|\1  [^<\"\n].*\n)*((?:\|\1 .*\n)*)")


def with_content(template: re.Match[str]) -> str:
    inside = TEMPLATE.sub(with_content, re.sub(r"(?m)^\|", "|  ", template[2]))
    return f"{template[0].removesuffix(template[2])}|{template[1]}  content\n{inside}"


def read(case: Case) -> str:
    data, context, modes = map(case.text, ("data", "context", "scripting"))
    output = ""
    for mode in modes.split():
        builder = html5lib.getTreeBuilder("dom")
        parser: Any = html5lib.HTMLParser(builder, namespaceHTMLElements=False)
        if context:
            tree = parser.parseFragment(data, context, scripting=mode == "on")
        else:
            tree = parser.parse(data, scripting=mode == "on")
        # The library has a first line of its own, and indents by one more space.
        nodes = (parser.tree.testSerializer(tree) + "\n").partition("\n")[2]
        output += "#document\n" + re.sub(r"(?m)^\|  ", "| ", nodes)
    return TEMPLATE.sub(with_content, output)


serve(read, "html5lib", version("html5lib"), ["html5lib-tree"], emits="text")
