"""What links can lead to in a numbered document."""

from msgspec import Struct

from polycop.document.blocks import Privacy
from polycop.document.language import Language
from polycop.document.nodes import Container, Equation, EquationLine, Heading, Node, Raw
from polycop.document.visibility import privacy_inside
from polycop.read.link.markup import ids_in


class LinkTarget(Struct, frozen=True):
    """A node that has an id, or raw HTML that holds one."""

    node: Node
    #: The kinds of private block that it is in, or is.
    privacy: frozenset[Privacy]

    def reference_in(self, language: Language) -> str:
        """How a reference to it reads, with {number} for its number."""
        if isinstance(self.node, Container):
            return self.node.kind.reference_in(language)
        if isinstance(self.node, Heading):
            return language.words["ref_heading"]
        is_equation = isinstance(self.node, Equation | EquationLine)
        return language.words["ref_equation"] if is_equation else "{number}"


def link_targets(body: Node) -> dict[str, LinkTarget]:
    own: dict[str, LinkTarget] = {}
    in_html: dict[str, LinkTarget] = {}

    def collect(node: Node, around: frozenset[Privacy]) -> None:
        within = privacy_inside(node, around)
        if node.id:
            own[node.id] = LinkTarget(node, within)
        elif isinstance(node, Raw):
            in_html.update(dict.fromkeys(ids_in(node), LinkTarget(node, within)))
        for child in node.children:
            collect(child, within)

    collect(body, frozenset())
    return in_html | own
