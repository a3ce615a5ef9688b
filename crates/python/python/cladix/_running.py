"""One run of a command, and what comes of it."""

import html
import inspect
import os
import tempfile
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _native
from ._frames import Library, flags_of, table_of
from ._inputs import handed, is_path, name_of
from ._keywords import Words, grammar
from ._threads import limit_threads
from .errors import Error, Note

StrPath = str | os.PathLike[str]
# The format that comes back as values.
TABLE = "table"


@dataclass
class Log:
    """What the runs on some data have said."""

    lines: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def hear(self, line: str) -> None:
        note = line.removeprefix("note: ")
        if note == line:
            self.lines += [] if line in self.lines else [line]
        elif note not in self.notes:
            warnings.warn(note, Note, stacklevel=_depth_in_package())
            self.notes.append(note)


def _depth_in_package() -> int:
    frame = inspect.currentframe()
    depth = 0
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        depth += 1
    return depth


@dataclass(frozen=True)
class Run:
    """A command with its inputs and keywords."""

    command: str
    inputs: Sequence[Any]
    options: dict[str, Any]
    invocation: str
    library: Library | None
    log: Log
    # What was made of the first input before, and whether that will do again.
    earlier: _native.Kept | None = None
    reuses: bool = False

    def __call__(
        self, formats: Sequence[str] = (), files: Sequence[StrPath] = ()
    ) -> tuple[dict[str, Any], _native.Kept | None]:
        """The result in each of `formats`, after the `files` are written."""
        with limit_threads(self.options.get("threads")), _Folder() as folder:
            words = self._words(folder, files)
            in_memory = [
                (name, handed(data))
                for place, (name, data) in enumerate(self._named_inputs())
                if not is_path(data) and (place or not self.reuses)
            ]
            request = Request(
                words.words,
                in_memory,
                words.columns,
                words.labels,
                list(formats),
                self.invocation,
                self.earlier,
                self.reuses,
            )
            return _native.run(request, lambda line: self.log.hear(folder.left_out_of(line)))

    def check(self) -> None:
        """Refuses keywords that no data would suit."""
        with _Folder() as folder:
            _native.check_words(self._words(folder).words)

    def _words(self, folder: "_Folder", files: Sequence[StrPath] = ()) -> Words:
        words = Words([self.command, *(f"--output={os.path.abspath(file)}" for file in files)])
        for name, value in self.options.items():
            if name != "threads":
                words.add(grammar()[self.command][name], value, folder.path)
        words.words += ["--", *(name for name, _ in self._named_inputs())]
        return words

    def _named_inputs(self) -> list[tuple[str, Any]]:
        inputs = list(self.inputs)
        if self.command == "compare" and len(inputs) == 1 and not is_path(inputs[0]):
            # It is read once for each tree, and a run uses up what it is handed.
            inputs *= 2
        names: list[str] = []
        for data in inputs:
            name = name_of(data)
            is_taken = name in names and not is_path(data)
            names.append(f"{name} {len(names) + 1}" if is_taken else name)
        return list(zip(names, inputs, strict=True))


class _Folder:
    """A temporary folder for the keywords that stand for files. Messages name just the keyword."""

    def __init__(self) -> None:
        self._made: tempfile.TemporaryDirectory[str] | None = None

    def path(self) -> Path:
        self._made = self._made or tempfile.TemporaryDirectory()
        return Path(self._made.name)

    def left_out_of(self, message: str) -> str:
        return message.replace(self._made.name + os.sep, "") if self._made else message

    def __enter__(self) -> "_Folder":
        return self

    def __exit__(self, _kind: object, error: object, _traceback: object) -> None:
        if isinstance(error, Error):
            error.args = (self.left_out_of(str(error)),)
        if self._made:
            self._made.cleanup()


@dataclass(frozen=True)
class Request:
    """What the native module needs for a run."""

    words: list[str]
    in_memory: list[tuple[str, object]]
    columns: Sequence[object]
    labels: list[str] | None
    formats: list[str]
    invocation: str
    earlier: _native.Kept | None
    reuses: bool


class Output:
    """The result of a step in any of its formats. A notebook shows its figure.

    Each format is made when it is first asked for.
    """

    def __init__(self, run: Run, *formats: str) -> None:
        self._run = run
        if not formats:
            run.check()
        self._made = run(formats)[0] if formats else {}

    @property
    def notes(self) -> list[str]:
        """What the data's owner should know. Each was also a warning."""
        return self._run.log.notes

    @property
    def summary(self) -> str:
        """What was read and found, as the command says it."""
        return "\n".join(self._run.log.lines)

    def table(self) -> Any:
        """What the command writes as CSV: a frame like the input, or a dictionary of arrays."""
        columns = self._as(TABLE)
        if self._run.command == "assign":
            name, are_novel = columns[-1]
            columns = [*columns[:-1], (name, flags_of(are_novel))]
        return table_of(columns, self._run.library)

    def text(self, format: str = "txt") -> str:
        """The content of a file of text with this extension, such as `nwk`, `csv` or `svg`."""
        return self.content(format).decode()

    def content(self, format: str) -> bytes:
        """The content of a file with this extension, such as `png`."""
        return bytes(self._as(format))

    def save(self, path: StrPath, *more: StrPath) -> None:
        """Writes each file in its extension's format, and replaces none until all are whole."""
        self._run(files=[path, *more])

    def page(self) -> "Page":
        """The figure as a page that can be zoomed and searched."""
        return Page(self.text("html"))

    def _as(self, format: str) -> Any:
        if format not in self._made:
            self._made |= self._run([format])[0]
        return self._made[format]

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        if self._run.command == "report":
            return {"text/html": self.page()._repr_html_()}
        if "title" in grammar()[self._run.command]:
            return {"image/svg+xml": self.text("svg")}
        return {"text/plain": self.text()}

    def __repr__(self) -> str:
        return self._run.invocation


@dataclass(frozen=True, repr=False)
class Page:
    """A whole HTML page, which a notebook shows in a frame."""

    html: str

    def _repr_html_(self) -> str:
        return (
            '<iframe sandbox="allow-scripts allow-downloads" width="100%" height="720" '
            f'style="border: 0" srcdoc="{html.escape(self.html)}"></iframe>'
        )
