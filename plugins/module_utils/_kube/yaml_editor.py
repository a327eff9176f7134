"""Changes one place in a YAML text and leaves every other byte alone.

Removing what was added gives back the earlier text exactly. Each result is parsed again, and returned only if it
holds the intended data.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any, Union

from .._core.errors import InputError
from . import yaml_document
from .yaml_document import Element

Path = Sequence[Union[str, int]]

_BOM = "\ufeff"


class Editor:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self._bom = _BOM if text.startswith(_BOM) else ""
        self._text = text[len(self._bom) :]
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._document = yaml_document.read(name, self._text)

    @property
    def text(self) -> str:
        return self._bom + self._text

    def get(self, path: Path) -> Any:
        """The value at a path that exists."""
        value = self._document.data
        for step in path:
            value = value[step]
        return value

    def line(self, path: Path) -> int:
        return yaml_document.line_number(self._text, self._node(path).start)

    def source(self, path: Path) -> str:
        """A scalar as written, with the spaces before it."""
        if self._document.root is None:
            return ""
        start, end = self._padded(self._node(path))
        return self._text[start:end] if self._text[start:end].strip() else ""

    def set_source(self, path: Path, source: str) -> None:
        """Write `source` in place of a scalar or a flow collection."""
        start, end = self._padded(self._node(path))
        value = yaml_document.read(self.name, source).data
        self._commit(path, value, self._splice(start, end, source))

    def set_inline(self, path: Path, value: Any) -> None:
        """Replace a scalar."""
        source = self.source(path)
        padding = source[: len(source) - len(source.lstrip(" "))] if source else " "
        self.set_source(path, padding + _flow(value))

    def set_lines(self, path: Path, text: str) -> None:
        """Replace a scalar by a literal block. One that is there keeps its heading and its indentation."""
        node = self._node(path)
        if self.is_flow(path[:-1]) or not text.strip():
            self.set_inline(path, text)
            return
        start, heading_end = self._padded(node)[0], self._line_end(node.start + 1)
        lines = re.findall(r"(?m)^( *)\S", self._text[heading_end : node.end])
        indent = self._indent(self._line_start(start)) + 2
        if self._text.startswith("|", node.start) and lines:
            heading, indent = self._text[start:heading_end], min(map(len, lines))
            end = self._line_end(len(self._text[: node.end].rstrip()))
        else:
            end = self._line_end(node.end + 1 if node.start == node.end else node.end)
            comment = self._text[node.end : end].rstrip("\r\n")
            heading = (" |" if text.endswith("\n") else " |-") + comment + self._newline
        block = "".join((" " * indent + line if line else "") + self._newline for line in text.splitlines())
        if not self._text.endswith("\n", 0, end) and not text.endswith("\n"):
            block = block.removesuffix(self._newline)
        try:
            self._commit(path, text, self._splice(start, end, heading + block))
        except InputError:  # no block can hold it
            self._commit(path, text, self._splice(start, node.end, f" {_flow(text)}{self._newline}"))

    def add(self, path: Path, addition: Any) -> None:
        """Add a one-key mapping to the mapping at `path`, or a one-item list to the list. Null counts as empty."""
        current = self.get(path)
        if current is None:
            self._fill(path, addition)
            return
        node = self._node(path)
        intended = {**current, **addition} if isinstance(current, dict) else current + addition
        if node.kind == "alias":
            self._commit(path, intended)
        elif node.flow:
            position, comma = (node.children[-1].end, ", ") if node.children else (node.end - 1, "")
            self._commit(path, intended, self._splice(position, position, comma + _flow(addition)[1:-1]))
        else:
            first = self._entry_line(node, 0)
            block = self._block(addition, self._indent(first))
            try:
                self._commit(path, intended, self._insert_lines(self._line_end(node.end), block))
            except InputError:
                # A line break after a block scalar that ends the text would become part of its value.
                intended = intended if isinstance(current, dict) else addition + current
                self._commit(path, intended, self._insert_lines(first, block))

    def replace_item(self, path: Path, index: int, value: Any) -> None:
        node = self._node(path)
        item = self._node([*path, index])
        if node.flow:
            text = self._splice(item.start, item.end, _flow(value))
        else:
            start, end = self._entry_line(node, index), self._line_end(item.end)
            block = self._comments(start, item.end) + self._block([value], self._indent(start))
            text = self._splice(start, end, block if self._text[end - 1] == "\n" else block.rstrip("\r\n"))
        self._commit([*path, index], value, text)

    def remove(self, path: Path) -> None:
        """Remove a key or an item. A block that loses its last entry becomes null."""
        parent, last = self._node(path[:-1]), self._node(path)
        index = next(number for number, child in enumerate(parent.children) if child is last)
        first = index - (parent.kind == "mapping")
        remaining = self.get(path[:-1]).copy()
        del remaining[path[-1]]
        if parent.flow:
            self._commit(path[:-1], remaining, self._without_flow_entry(parent, first, last.end))
            return
        start, end = self._entry_line(parent, first), self._line_end(last.end)
        comments = self._comments(start, last.end)
        if start and not comments and self._text[end - 1] != "\n":
            start -= 2 if self._text.endswith("\r\n", 0, start) else 1  # the text had no final line break
        self._commit(path[:-1], remaining or None, self._splice(start, end, comments))

    def is_flow(self, path: Path) -> bool:
        return self._node(path).flow

    def _fill(self, path: Path, value: Any) -> None:
        if not path and not self.source(path):
            block = self._block(value, 0)
            root = self._document.root
            end_marker = re.compile(r"(?m)^(\.\.\.|---)").search(self._text, root.start if root else 0)
            self._commit(path, value, self._insert_lines(end_marker.start() if end_marker else len(self._text), block))
            return
        node = self._node(path)
        start, end = self._padded(node)
        if not path or self.is_flow(path[:-1]) or not self._text.endswith(":", 0, start):
            self.set_inline(path, value)
            return
        block = self._block(value, self._indent(self._line_start(start)) + 2)
        text = self._insert_lines(self._line_end(end), block)
        self._commit(path, value, text[:start] + text[end:])

    def _without_flow_entry(self, parent: Element, first: int, end: int) -> str:
        start = parent.children[first].start
        if first:
            previous = parent.children[first - 1].end
            if self._text[previous:start].strip() == ",":
                return self._splice(previous, end, "")
        comma = re.compile(r"((?:\s|#[^\n]*\n)*), *").match(self._text, end)
        return self._splice(start, comma.end(), comma[1]) if comma else self._splice(start, end, "")

    def _commit(self, path: Path, value: Any, text: str | None = None) -> None:
        try:
            document = None if text is None else yaml_document.read(self.name, text)
        except InputError:
            document = None
        if text is None or document is None or document.data != _replaced(self._document.data, path, value):
            raise self._tangled(path)
        self._text, self._document = text, document

    def _tangled(self, path: Path) -> InputError:
        place = ".".join(map(str, path)) or "the top level"
        return InputError(
            f"{self.name} cannot be changed at {place} without changing something else. "
            "Write that part plainly, without anchors, aliases or merge keys."
        )

    def _node(self, path: Path) -> Element:
        node = self._document.root
        for step in path:
            if node and node.kind == "sequence" and isinstance(step, int):
                node = node.children[step]
                continue
            pairs = zip(node.children[::2], node.children[1::2]) if node else ()
            found = [(key, value) for key, value in pairs if key.value == step]
            if len(found) > 1:
                line = yaml_document.line_number(self._text, found[1][0].start)
                raise InputError(f"{self.name} repeats the key {step} at line {line}. Keep one.")
            node = found[0][1] if found else None
        if node is None:
            raise self._tangled(path)
        return node

    def _padded(self, node: Element) -> tuple[int, int]:
        return len(self._text[: node.start].rstrip(" ")), node.end

    def _entry_line(self, parent: Element, index: int) -> int:
        """Where the line with a block entry's key or dash starts."""
        start = self._line_start(parent.children[index].start)
        while parent.kind == "sequence" and start and not re.compile(r" *-(\s|$)").match(self._text, start):
            start = self._line_start(start - 1)
        return start

    def _line_start(self, position: int) -> int:
        return self._text.rfind("\n", 0, position) + 1

    def _line_end(self, position: int) -> int:
        """Past the line break. A block scalar already ends there."""
        return self._text.find("\n", max(position - 1, 0)) + 1 or len(self._text)

    def _indent(self, line_start: int) -> int:
        rest = self._text[line_start:]
        return len(rest) - len(rest.lstrip(" "))

    def _comments(self, start: int, end: int) -> str:
        """What others wrote among and after the lines of an entry that is about to go."""
        lines = [line for line in self._text[start:end].splitlines() if line.lstrip().startswith("#")]
        trailing = self._text[end : self._line_end(end)].strip()
        if trailing:
            lines.append(" " * self._indent(start) + trailing)
        return "".join(line + self._newline for line in lines)

    def _block(self, value: Any, indent: int) -> str:
        return "".join(" " * indent + line + self._newline for line in yaml_document.dump(value).splitlines())

    def _insert_lines(self, position: int, block: str) -> str:
        if position and self._text[position - 1] != "\n":
            block = self._newline + block.removesuffix(self._newline)
        return self._splice(position, position, block)

    def _splice(self, start: int, end: int, text: str) -> str:
        return self._text[:start] + text + self._text[end:]


def _flow(value: Any) -> str:
    """JSON, which suits both a flow collection and a text that is JSON throughout."""
    return json.dumps(value, ensure_ascii=False)


def _replaced(data: Any, path: Path, value: Any) -> Any:
    if not path:
        return value
    copy = data.copy()
    copy[path[0]] = _replaced(data[path[0]], path[1:], value)
    return copy
