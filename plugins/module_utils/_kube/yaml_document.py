"""Reads YAML with libyaml, as Go does, with the position of every node, and writes what Go reads as Python does."""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass, field
from typing import Any

from .._core import inputs
from .._core.errors import InputError, MissingLibraryError

try:
    import yaml
except ImportError as error:
    _IMPORT_ERROR: ImportError | None = error
else:
    _IMPORT_ERROR = None

MAX_LENGTH = 1024 * 1024  # a ConfigMap holds no more
MAX_NESTING = 64
MAX_NODES = 100_000  # counting what aliases stand for


@dataclass
class Element:
    """PyYAML's own nodes will not do: an alias has its anchor's position, and a block ends at the next token."""

    kind: str  # mapping, sequence, scalar or alias
    start: int
    end: int
    flow: bool = False
    value: str = ""
    children: list[Element] = field(default_factory=list)  # of a mapping: key, value, key, value
    size: int = 1


@dataclass(frozen=True)
class Document:
    data: Any
    root: Element | None


def read(name: str, text: str) -> Document:
    """Errors give the line but never its content, which may be a secret."""
    _require_yaml()
    if len(text) > MAX_LENGTH:
        raise InputError(f"{name} is longer than {MAX_LENGTH} characters. Shorten it.")
    try:
        return _read(name, text)
    except yaml.MarkedYAMLError as error:
        marks = [mark.line + 1 for mark in (error.problem_mark, error.context_mark) if mark]
        begun = f", in what begins at line {marks[-1]}" if marks[-1] != marks[0] else ""
        raise InputError(f"{name} is not valid YAML at line {marks[0]}{begun}. Correct it.") from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise InputError(f"{name} has a control character at line {line}. Remove it.") from None
    except (ValueError, KeyError, AttributeError):
        raise InputError(f"{name} has a value that does not fit its YAML type. Put it in quotes.") from None


def dump(data: Any, blocks: bool = False) -> str:
    """With `blocks`, a text of several lines stays readable."""
    _require_yaml()

    class Dumper(yaml.SafeDumper):
        def ignore_aliases(self, data: Any) -> bool:
            return True

    def represent_text(dumper: Any, value: str) -> Any:
        # Go takes y, n and 1e3 for booleans and numbers, which PyYAML would leave bare.
        is_word = re.fullmatch(r"[A-Za-z_][\w./:-]+", value, re.ASCII)
        style = None if is_word else "|" if blocks and "\n" in value.strip() else '"'
        return dumper.represent_scalar("tag:yaml.org,2002:str", str(value), style=style)

    Dumper.add_multi_representer(str, represent_text)
    Dumper.add_representer(str, represent_text)
    return yaml.dump(data, Dumper=Dumper, sort_keys=False, width=sys.maxsize)


def line_number(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _require_yaml() -> None:
    if _IMPORT_ERROR:
        raise MissingLibraryError(_IMPORT_ERROR, "PyYAML")


def _read(name: str, text: str) -> Document:
    root = _tree(name, text)  # first, for its limits

    class Loader(yaml.CSafeLoader):
        """A date is text to Kubernetes, valid or not, and so is a bare `=`. `y` and `n` are booleans."""

        bool_values = {**yaml.CSafeLoader.bool_values, "y": True, "n": False}  # noqa: RUF012

    for tag in ("timestamp", "value"):
        Loader.add_constructor(f"tag:yaml.org,2002:{tag}", lambda _loader, node: node.value)
    Loader.add_implicit_resolver("tag:yaml.org,2002:bool", re.compile(r"[yYnN]\Z"), list("yYnN"))
    data = next(yaml.load_all(text, Loader), None)
    inputs.require_small(name, data)
    return Document(data, root)


def _tree(name: str, text: str) -> Element | None:
    stack = [Element("sequence", 0, 0)]
    anchors: dict[str, Element] = {}
    total = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        start, end = (mark.index if mark else 0 for mark in (event.start_mark, event.end_mark))
        if isinstance(event, yaml.CollectionEndEvent):
            done = stack.pop()
            done.end = end if done.flow else done.children[-1].end
            done.size += sum(child.size for child in done.children)
            continue
        if isinstance(event, yaml.AliasEvent):
            target = anchors.get(event.anchor or "")
            is_endless = any(target is parent for parent in stack)
            node = Element("alias", start, end, size=MAX_NODES if is_endless else target.size if target else 1)
        elif isinstance(event, yaml.ScalarEvent):
            if start == end and stack[-1].flow:  # libyaml puts a missing value at the next token, not after its colon
                start = end = len(text[:start].rstrip())
            node = Element("scalar", start, end, value=event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            kind = "mapping" if isinstance(event, yaml.MappingStartEvent) else "sequence"
            node = Element(kind, start, end, flow=bool(event.flow_style))
        else:
            continue
        stack[-1].children.append(node)
        if event.anchor and node.kind != "alias":
            anchors[event.anchor] = node
        if node.kind in ("mapping", "sequence"):
            stack.append(node)
        total += node.size
        if total > MAX_NODES or len(stack) > MAX_NESTING + 1:
            raise InputError(
                f"{name} has more than {MAX_NODES} values or {MAX_NESTING} levels at line "
                f"{line_number(text, start)}. Simplify it."
            )
    # Go reads only the first document, so more than a closing `---` would look as if it counted.
    if ignored := [later for later in stack[0].children[1:] if later.start != later.end]:
        raise InputError(f"{name} has a second document at line {line_number(text, ignored[0].start)}. Keep one.")
    return next(iter(stack[0].children), None)
