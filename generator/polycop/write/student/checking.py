"""Find the gaps of an exercise, and run its checks."""

import ast as _ast


def _before_gap(code: str) -> tuple[str, list[int]]:
    """The code up to the first statement that still holds `...`, and the lines of all the gaps."""

    def gaps(node: _ast.AST) -> list[int]:
        if isinstance(node, _ast.Constant) and node.value is Ellipsis:
            return [node.lineno]
        # In x[..., 0] the dots are NumPy's.
        parts = [node.value] if isinstance(node, _ast.Subscript) else _ast.iter_child_nodes(node)
        return [line for part in parts for line in gaps(part)]

    try:
        tree = _ast.parse(code)
    except (SyntaxError, ValueError):
        return code, []
    if not (first := next((statement for statement in tree.body if gaps(statement)), None)):
        return code, []
    start = min(getattr(node, "lineno", first.lineno) for node in _ast.walk(first))
    return "".join(line + "\n" for line in code.split("\n")[: start - 1]), sorted(set(gaps(tree)))


def _run_checks(checks: str, variables: dict[str, object]) -> tuple[int, int, str, object]:
    """How many pass before one fails, how many there are, its message, and any other error."""
    import traceback

    tree, scope = _ast.parse(checks), dict(variables)
    asserts = [node for node in _ast.walk(tree) if isinstance(node, _ast.Assert)]
    asserts.sort(key=lambda node: node.lineno)
    try:
        exec(compile(tree, "<checks>", "exec"), scope)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = [frame.lineno or 0 for frame in frames if frame.filename == "<checks>"][-1]
        passed = sum((node.end_lineno or 0) < line for node in asserts[:-1])
        if isinstance(error, AssertionError) and frames[-1].filename == "<checks>":
            return passed, len(asserts), str(error), None
        message = getattr(asserts[passed].msg, "value", "")
        return passed, len(asserts), message if isinstance(message, str) else "", error
    return len(asserts), len(asserts), "", None


def _follow_exercises(transformers: list[object], to_do: str, score: str) -> None:
    """In a notebook, a "# TODO" cell stops at its first gap, and a "# CHECKS" cell only reports."""

    def report(checks: str) -> None:
        passed, count, message, error = _run_checks(checks, globals())
        verdict = score.replace("{passed}", str(passed)).replace("{count}", str(count))
        cause = f"{type(error).__name__}: {error}" if error else ""
        print(*filter(None, ["✗✓"[passed == count] + " " + verdict, message, cause]), sep="\n")

    def transform(lines: list[str]) -> list[str]:
        code = "".join(lines)
        if code.startswith("# CHECKS"):
            return [f"_report({code!r})\n"]
        done, gaps = _before_gap(code)
        if not gaps or not code.startswith("# TODO"):
            return lines
        left = [f"    {lines[number - 1].strip()}" for number in gaps]
        return [done, "print({!r})\n".format("\n".join([to_do, *left]))]

    globals()["_report"] = report
    transformers.append(transform)
