"""Unpack the lesson's data, and let unfinished exercises wait for you."""


def _enter(folder: str) -> None:
    """The lesson reads files beside its own folder, so it gets one here."""
    import os
    import pathlib

    if pathlib.Path.cwd().name != folder:
        pathlib.Path(folder).mkdir(exist_ok=True)
        os.chdir(folder)


def _unpack(files: dict[str, str], kept: str) -> None:
    import base64
    import pathlib
    import zlib

    for name, packed in files.items():
        path, data = pathlib.Path(name), zlib.decompress(base64.b64decode(packed))
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        elif path.read_bytes() != data:
            print(kept, name)


def _wait_at_gaps(transformers: list[object], to_do: str) -> None:
    """A cell that starts with "# TODO" runs up to the first statement that still holds `...`."""
    import ast

    def gaps(node: ast.AST) -> list[int]:
        if isinstance(node, ast.Constant) and node.value is Ellipsis:
            return [node.lineno]
        # In x[..., 0] the dots are NumPy's.
        parts = [node.value] if isinstance(node, ast.Subscript) else ast.iter_child_nodes(node)
        return [line for part in parts for line in gaps(part)]

    def up_to_the_gap(lines: list[str]) -> list[str]:
        try:
            cell = ast.parse("".join(lines))
        except SyntaxError:
            return lines
        if not gaps(cell) or not lines[0].startswith("# TODO"):
            return lines
        first = next(statement for statement in cell.body if gaps(statement))
        start = min(getattr(node, "lineno", first.lineno) for node in ast.walk(first))
        left = [f"    {lines[number - 1].strip()}" for number in sorted(set(gaps(cell)))]
        return [*lines[: start - 1], "print({!r})\n".format("\n".join([to_do, *left]))]

    transformers.append(up_to_the_gap)
