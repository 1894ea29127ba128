"""Java wants a source named after its public class, and is started by the name of its main one."""

import re

_NAME = r"[\w$]{1,60}"
_TOKEN = re.compile(
    r"""
      //[^\n]* | /\*.*?(?:\*/|\Z)
    | "{3}(?:\\.|[^\\])*?(?:"{3}|\Z) | "(?:\\.|[^\\"\n])*+"? | '(?:\\.|[^\\'\n])*+'?
    | (?P<token>[\w$]+|\S)
    """,
    re.VERBOSE | re.DOTALL,
)
_TYPES = ("class", "enum", "interface", "record")
_DEFAULT = "Main"


def class_names(source: str) -> dict[str, str]:
    """The values of `{java_class}` and `{java_main}`."""
    tokens = [match["token"] for match in _TOKEN.finditer(source) if match["token"]]
    package, public, mains = "", None, []
    scopes: list[str | None] = []  # For each open brace, the type that it begins.
    declared, is_public = None, False
    for at, token in enumerate(tokens[:-1]):
        following = tokens[at + 1]
        if token == "package" and not (scopes or package) and ";" in tokens[at : at + 200]:
            package = "".join(tokens[at + 1 : tokens.index(";", at)]) + "."
        elif token == "public" and not scopes:
            is_public = True
        elif token in _TYPES and re.fullmatch(_NAME, following):
            declared = following
            if is_public and not scopes:
                public = public or following
        elif token == "{":
            scopes.append(declared)
            declared = None
        elif token == "}":
            del scopes[-1:]
        elif tokens[at : at + 3] == ["void", "main", "("] and 0 < len(scopes) < 4 and all(scopes):
            mains.append("$".join(filter(None, scopes)))
    main = public if public and public in mains else min(mains, key=_depth, default=_DEFAULT)
    if not re.fullmatch(r"[\w$.]*", package):
        package = ""
    return {"java_class": public or main.partition("$")[0] or _DEFAULT, "java_main": package + main}


def _depth(name: str) -> int:
    return name.count("$")
