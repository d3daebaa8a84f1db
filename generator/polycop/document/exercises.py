"""Which listings of a document are for students to complete."""

from polycop.document.nodes import Code, Node, Starter
from polycop.document.tree import is_like


def is_programming(node: Node) -> bool:
    """Whether it is an exercise that is marked `.code`, or that has checks."""
    return is_like(node, "exercise") and (
        "code" in node.marks
        or any(isinstance(part, Starter) or is_like(part, "checks") for part in node.children)
    )


def is_python(node: Node) -> bool:
    return isinstance(node, Code) and node.language.lower() in ("python", "python3", "py")


def starters(node: Node) -> list[Code]:
    """The code that students complete, if this is a programming exercise."""
    fences = node.children if is_programming(node) else ()
    return [one for one in fences if isinstance(one, Code) and is_python(one)]
