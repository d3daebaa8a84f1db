"""The templates: the course's own where it has them, else the built-in ones."""

import marshal
import threading
import traceback
from collections.abc import Callable, Hashable, MutableMapping
from functools import partial
from typing import Any, TypeVar, cast

import jinja2

from polycop.cache.dependencies import GENERATOR, LIBRARIES, digest
from polycop.cache.reader import Reader
from polycop.cache.store import Cache, Entry
from polycop.diagnostics import Mistake, Place, mistake
from polycop.locks import PARSER_LOCK
from polycop.write.colours import colour, colour_sheet

T = TypeVar("T")


def _environment(loader: jinja2.BaseLoader | None = None) -> jinja2.Environment:
    return jinja2.Environment(
        loader=loader,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # Folding constants costs more than it saves in one build.
    )


def _compiled(source: str, name: str) -> bytes:
    with PARSER_LOCK:
        return marshal.dumps(_environment().compile(source, name, f"templates/{name}"))


class Theme(jinja2.BaseLoader):
    def __init__(self, reader: Reader, accent: str) -> None:
        self.reader = reader
        #: The stylesheet that sets every colour.
        self.colours = colour_sheet(reader, accent)
        self._jinja = _environment(self)
        self._jinja.globals["colour"] = partial(colour, self.colours)
        self._shared: dict[Hashable, Any] = {}
        self._lock = threading.Lock()

    def once(self, key: Hashable, render: Callable[[], T]) -> T:
        """A fragment that many pages of one build have in common."""
        with self._lock:
            if key not in self._shared:
                self._shared[key] = render()
            return cast(T, self._shared[key])

    def remembered(self, compute: Callable[..., bytes], *texts: str) -> bytes:
        """The result of a function of texts alone, which later builds take from the cache."""
        cache, now = Cache.of(self.reader.root), self.reader.fingerprints
        key = digest(repr((compute.__name__, texts)).encode())
        entry = cache.get(key)
        if not entry or now.first_change(entry.dependencies):
            entry = Entry({name: now[name] for name in (GENERATOR, LIBRARIES)}, compute(*texts))
            cache.put(key, entry)
        return entry.payload

    def load(
        self,
        environment: jinja2.Environment,
        name: str,
        globals: MutableMapping[str, Any] | None = None,
    ) -> jinja2.Template:
        code = marshal.loads(self.remembered(_compiled, self.reader.theme_text(name), name))
        return jinja2.Template.from_code(environment, code, globals or {})

    def render(self, template: str, /, **variables: Any) -> str:
        try:
            return self._jinja.get_template(template).render(variables)
        except Mistake:
            raise
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if frame.filename.startswith("templates/")]
            if not own:
                raise
            place = Place(own[-1].filename, own[-1].lineno or 1)
            hint = "compare it with the built-in template of the same name"
            raise mistake(f"the template failed: {error}", place, hint) from error
