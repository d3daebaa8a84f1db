"""Find the private names that a module takes from elsewhere."""

import ast
import re

#: Public in spite of their underscore.
_DOCUMENTED = {"_replace", "_exit"}


def borrowed_names(source):
    """Private attributes, keywords, imports and strings that the module does not define."""
    own, used = set(), set()
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Name(name, ast.Store()):
                own.add(name)
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                own.add(name)
            case ast.Attribute(attr=name) | ast.keyword(arg=str(name)) | ast.Constant(str(name)):
                used.update(name.split("."))
            case ast.alias(name=name) | ast.ImportFrom(module=str(name)):
                used.update(name.split("."))
    return {name for name in used - own - _DOCUMENTED if re.fullmatch(r"_[A-Za-z]\w+", name)}
