"""Where an address leads, once the link step has resolved it. Each writer makes it an address."""

import re
from typing import Literal, TypeAlias

from msgspec import Struct

#: What the address is for: a link to follow, a picture to show, a stylesheet or a font, or media.
Use = Literal["link", "picture", "style", "media"]
#: The start of an address that leaves the site: a scheme, or a host.
EXTERNAL = re.compile(r"[a-zA-Z][\w+.-]*:|//")


class LessonTarget(Struct, frozen=True, tag=True):
    """A lesson, or a place in one."""

    #: The lesson's name. Empty for a text that is no lesson's, such as the glossary.
    lesson: str
    #: Empty for the top of the lesson.
    anchor: str


class TermTarget(Struct, frozen=True, tag=True):
    """An entry of the glossary."""

    anchor: str


class CitationTarget(Struct, frozen=True, tag=True):
    """An entry of this document's list of references."""

    anchor: str


class PageTarget(Struct, frozen=True, tag=True):
    """Another file of the built site."""

    #: From the folder of the reader's language.
    path: str
    fragment: str = ""


class FileTarget(Struct, frozen=True, tag=True):
    """One of the course's own files, which is published with the document."""

    #: From the course's root.
    path: str
    fragment: str = ""
    use: Use = "link"


#: A place that has an id.
AnchorTarget: TypeAlias = LessonTarget | TermTarget | CitationTarget
Destination: TypeAlias = AnchorTarget | PageTarget | FileTarget
