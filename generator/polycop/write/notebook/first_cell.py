"""Unpack the lesson's data."""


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
