"""Put each footnote's text at its call, so that it goes wherever the call goes."""

from polycop.diagnostics import suggest
from polycop.document.blocks import Privacy
from polycop.document.nodes import Body, Failed, Footnote, N, Node
from polycop.document.visibility import privacy_inside
from polycop.read.parse.source import Source


class FootnoteCall(Footnote, frozen=True):
    """`[^label]`, until its text is attached."""

    label: str = ""


class FootnoteText(Body, frozen=True):
    """`[^label]: Text`, until it is moved to its call."""

    label: str = ""


def attach_footnotes(body: Body, source: Source) -> Body:
    #: Each note, with the privacy of the blocks that its text was written in.
    notes: dict[str, tuple[FootnoteText, frozenset[Privacy]]] = {}

    def collect(node: Node, within: frozenset[Privacy]) -> None:
        if isinstance(node, FootnoteText):
            if node.label in notes:
                source.report(f"[^{node.label}] is defined twice", node.place, "rename one")
            for inner in node.find(Footnote):
                source.report("a footnote cannot have a footnote", inner.place, "merge the two")
            if not node.children:
                hint = "start its text on the same line"
                source.report(f"[^{node.label}] is empty", node.place, hint)
            notes[node.label] = (node, within)
        for child in node.children:
            collect(child, privacy_inside(node, within))

    def with_text(call: FootnoteCall, within: frozenset[Privacy]) -> Node:
        if call.label not in notes:
            hint = f"define it with [^{call.label}]: Text; {suggest(call.label, notes)}"
            source.report(f"there is no footnote [^{call.label}]", call.place, hint)
            return Failed(call.place)
        note, privacy = notes[call.label]
        if not privacy <= within:
            hint = "move its text out of the private block"
            source.report(f"[^{call.label}] would publish private text", call.place, hint)
        return Footnote(call.place, note.children)

    def attach(node: N, within: frozenset[Privacy]) -> N:
        within = privacy_inside(node, within)
        return node.with_children(
            with_text(child, within) if isinstance(child, FootnoteCall) else attach(child, within)
            for child in node.without(FootnoteText)
        )

    if not any(isinstance(node, Footnote | FootnoteText) for node in body.walk()):
        return body
    collect(body, frozenset())
    called = {call.label for call in body.find(FootnoteCall)}
    for label, (note, _) in notes.items():
        if label not in called:
            hint = f"write [^{label}] where it belongs, or remove it"
            source.object_to(f"nothing calls the footnote [^{label}]", note.place, hint)
    return attach(body, frozenset())
