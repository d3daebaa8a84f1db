"""Put each footnote's text at its call, so that it goes wherever the call goes."""

from polycop.diagnostics import suggest
from polycop.document.tree import PRIVATE, Node
from polycop.read.parse.source import Source

DEFINITION = "footnote-definition"


def attach_footnotes(body: Node, source: Source) -> Node:
    #: Each note, with the private blocks that its text was written in.
    notes: dict[str, tuple[Node, frozenset[str]]] = {}

    def collect(node: Node, within: frozenset[str]) -> None:
        if node.kind == DEFINITION:
            if node.text in notes:
                source.report(f"[^{node.text}] is defined twice", node.place, "rename one")
            for inner in (one for one in node.walk() if one.kind == "footnote"):
                source.report("a footnote cannot have a footnote", inner.place, "merge the two")
            if not node.children:
                hint = "start its text on the same line"
                source.report(f"[^{node.text}] is empty", node.place, hint)
            notes[node.text] = (node, within)
        for child in node.children:
            collect(child, within | {node.kind} if node.kind in PRIVATE else within)

    def attach(node: Node, within: frozenset[str]) -> Node:
        if node.kind == "footnote" and node.text:
            if node.text not in notes:
                hint = f"define it with [^{node.text}]: Text; {suggest(node.text, notes)}"
                source.report(f"there is no footnote [^{node.text}]", node.place, hint)
                return Node("failed", node.place)
            note, private = notes[node.text]
            if not private <= within:
                hint = "move its text out of the private block"
                source.report(f"[^{node.text}] would publish private text", node.place, hint)
            return Node("footnote", node.place, note.children)
        within = within | {node.kind} if node.kind in PRIVATE else within
        kept = [attach(child, within) for child in node.without(DEFINITION)]
        return node.holding(kept) if node.children else node

    if not any(node.kind in ("footnote", DEFINITION) for node in body.walk()):
        return body
    collect(body, frozenset())
    called = {node.text for node in body.walk() if node.kind == "footnote"}
    for label, (note, _) in notes.items():
        if label not in called:
            hint = f"write [^{label}] where it belongs, or remove it"
            source.report(f"nothing calls the footnote [^{label}]", note.place, hint)
    return attach(body, frozenset())
