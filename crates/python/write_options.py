"""Writes the types of the keywords from the command's options. Run it when one of those changes."""

import textwrap
from pathlib import Path

from cladix import _native
from cladix._keywords import grammar

TARGET = Path(__file__).parent / "python" / "cladix" / "options.py"
HEAD = '''"""The keywords of each step. This file is written by `write_options.py`."""

import os
from collections.abc import Iterable
from typing import Any, TypedDict

# A name or a number; some keywords take a list of them, and some a dictionary.
Value = str | float | Iterable[Any]
# A column's name or its number from 1, or else a value for each item.
Column = str | int | Iterable[Any]
# A path, or the content: a frame, a list of pairs, or a list of lines.
File = str | os.PathLike[str] | Iterable[Any]
'''
SHARED = {"input": "Input", "settings": "Settings", "cut": "Cutting"}


def type_of(keyword: _native.Keyword) -> str:
    if keyword.kind == "bool":
        return "bool"
    if "FILE" in keyword.stand_in:
        return "File | None"
    if keyword.stand_in == "COL":
        return "Column | None"
    if keyword.kind == "int" and "|" in keyword.stand_in:
        return "int | str | None"
    plain = {"int": "int", "float": "float", "text": "str"}.get(keyword.kind)
    return f"{plain if plain and not keyword.is_repeated else 'Value'} | None"


def class_of(name: str, bases: list[str], keywords: list[_native.Keyword]) -> str:
    lines = [f"class {name}({', '.join(bases or ['TypedDict'])}, total=False):"]
    for keyword in keywords:
        lines += textwrap.wrap(
            keyword.help, 100, initial_indent="    #: ", subsequent_indent="    #: "
        )
        lines += [f"    {each}: {type_of(keyword)}" for each in [keyword.name, *keyword.aliases]]
    return "\n".join(lines if keywords else [*lines, "    pass"]) + "\n"


def source() -> str:
    of_tree = grammar()["tree"].values()
    shared = {
        name: [keyword for keyword in of_tree if keyword.group == group]
        for group, name in SHARED.items()
    }
    shared["Style"] = [
        keyword
        for keyword in of_tree
        if keyword.group == "figure" and keyword.name in grammar()["score"]
    ]
    classes = [class_of(name, [], keywords) for name, keywords in shared.items()]
    for command, offered in grammar().items():
        bases = [name for name, group in shared.items() if all(k.name in offered for k in group)]
        inherited = {keyword.name for base in bases for keyword in shared[base]}
        own = [keyword for name, keyword in offered.items() if name not in inherited]
        classes.append(class_of(command.title(), bases, own))
    return "\n\n".join([HEAD, *classes])


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8")
