"""Renders the conditions in macros/project/enabling.sql as YAML anchors."""

import re
import textwrap
from pathlib import Path

_MACRO_PATTERN = re.compile(
    r"{% macro (\w+)\((\w*)\) -%}\s*{{ return\(([^{}]*)\) }}\s*{%- endmacro %}"
)
_CALL_PATTERN = re.compile(r"churnline\.(\w+)\(([^()]*)\)")
_HEADER = "# The anchors are made from macros/project/enabling.sql by `make generated`.\nanchors:\n"
# In YAML, var.has_var sees only --vars.
_YAML_MACROS = {"is_input_set": ("name", "var('churnline_' ~ name, false) is not false")}


def render_anchors(path: Path, macro_directory: Path) -> str:
    """Returns the text of `path`, with an anchor for each alias, named after its macro."""
    macros = {
        name: (parameter, " ".join(expression.split()))
        for file in macro_directory.rglob("*.sql")
        for name, parameter, expression in _MACRO_PATTERN.findall(file.read_text())
    } | _YAML_MACROS
    _, _, body = path.read_text().partition("\n\n")
    anchors = [
        f"  - &{name} >-\n{textwrap.indent(_render_condition(name, macros), '    ')}\n"
        for name in dict.fromkeys(re.findall(r"enabled: \*(\w+)", body))
    ]
    return f"{_HEADER}{''.join(anchors)}\n{body}"


def _render_condition(name: str, macros: dict[str, tuple[str, str]]) -> str:
    variables: dict[str, str] = {}

    def expand_call(call: re.Match[str]) -> str:
        """Inlines a macro that has a parameter, and assigns any other to a variable."""
        parameter, expression = macros[call[1]]
        if parameter:
            expression = re.sub(rf"\b{parameter}\b", call[2], expression)
            return f"({_CALL_PATTERN.sub(expand_call, expression)})"
        variables[call[1]] = _CALL_PATTERN.sub(expand_call, expression)
        return call[1]

    _CALL_PATTERN.sub(expand_call, f"churnline.{name}()")
    lines = [f"{{%- set {key} = {value} -%}}" for key, value in variables.items()]
    text = "\n".join([*lines, f"{{{{ {name} | as_bool }}}}"]).replace("' ~ '", "")
    return "\n".join(textwrap.fill(line, 96) for line in text.splitlines())
