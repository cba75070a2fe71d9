"""Generate docs/api/ from the docstrings: python -m tests.tools.api_reference."""

import inspect
import re
import textwrap
from dataclasses import replace
from importlib import import_module
from itertools import takewhile

import griffe

from tests.helpers import PROJECT_ROOT
from tests.tools.api_signatures import SignatureFormatter

OUTPUT_DIRECTORY = PROJECT_ROOT / "docs" / "api"
MODULE_NAMES = [
    "cardkit",
    "cardkit.svg",
    "cardkit.reference",
    "cardkit.homework",
    "cardkit.casino",
    "cardkit.odds",
    "cardkit.counting",
    "cardkit.simulation",
    "cardkit.gym",
    "cardkit.testing.contracts",
    "cardkit.testing.strategies",
    "cardkit.cli",
]
CLASSES_WITH_PRIVATE_CONSTRUCTOR = {"Chart", "Indices"}
# The special methods that are listed if they have a docstring.
OPERATOR_METHODS = {
    *("__getitem__", "__setitem__", "__delitem__", "__contains__"),
    *("__iter__", "__len__", "__call__", "__or__"),
}
OMITTED_BASES = {"typing.Generic", "abc.ABC"}


def format_docstring(definition):
    text = definition.docstring.value if definition.docstring else ""
    # Markdown would render a doctest as a quotation, and an indented attribute as code.
    text = re.sub(r"(?m)^>>> .*(\n.+)*", "```pycon\n\\g<0>\n```", text)
    text = re.sub(r"(?m)^ {4}(\w+):", r"- `\1`:", text.replace("Attributes:\n", ""))
    return re.sub(r"(?m)^ {8}(?=\S)", "  ", text)


def format_code_block(lines):
    return "\n".join(["```python", *lines, "```"]) if lines else ""


def format_variable(variable, formatter):
    """Return `name = value` for a type alias or an enum member, and otherwise `name: type`."""
    if variable.is_type_alias:
        name = variable.name + formatter.format_type_parameters(variable)
        return f"type {name} = {formatter.format_expression(variable.value)}"
    if variable.parent.is_class:
        shows_value = variable.name.isupper() and not variable.annotation
    else:
        shows_value = variable.name[0].isupper() and not variable.name.isupper()
    if shows_value:
        return f"{variable.name} = {formatter.format_expression(variable.value)}"
    if variable.annotation:
        return f"{variable.name}: {formatter.format_expression(variable.annotation)}"
    return variable.name


def list_member_signatures(member, runtime_class, formatter):
    if not member.is_function:
        return [format_variable(member, formatter)]
    # griffe reports a custom property decorator as a method.
    descriptor = inspect.getattr_static(runtime_class, member.name)
    if not callable(descriptor) and not isinstance(descriptor, classmethod):
        return [f"{member.name}: {formatter.format_expression(member.returns)}"]
    return [signature.format_inline() for signature in formatter.list_signatures(member)]


def resolve_field_defaults(constructor, runtime_class):
    """Replace each default that is a call to a field specifier with the value that it declares."""
    for parameter in constructor.parameters:
        if isinstance(parameter.default, griffe.ExprCall):
            runtime_parameter = inspect.signature(runtime_class).parameters[parameter.name]
            parameter.default = repr(runtime_parameter.default)


def get_export(module, name):
    return module[name].final_target if module[name].is_alias else module[name]


class ReferenceGenerator:
    """Generates the pages in order. A repeated definition links to its first occurrence."""

    def __init__(self):
        package = griffe.load("cardkit", search_paths=[PROJECT_ROOT / "src"], resolve_aliases=True)
        self.modules = [package.modules_collection[name] for name in MODULE_NAMES]
        self.public_paths = frozenset(
            get_export(module, name).path for module in self.modules for name in module.exports
        )
        self.formatter = SignatureFormatter(package.modules_collection, self.public_paths)
        self.first_module_by_path = {}
        self.first_class_by_member = {}

    def format_page(self, module):
        paragraphs = [f"# `{module.path}`", format_docstring(module)]
        for name in sorted(module.exports):
            paragraphs += [f"## `{name}`", *self.format_export(module, name)]
        return "\n\n".join(filter(None, paragraphs)) + "\n"

    def format_export(self, module, name):
        definition = get_export(module, name)
        first_module = self.first_module_by_path.setdefault(definition.path, module.path)
        if first_module != module.path:
            return [f"See [`{first_module}`]({first_module}.md#{name.lower()})."]
        if definition.is_class:
            return self.format_class(definition, getattr(import_module(module.path), name))
        if definition.is_function:
            signatures = self.formatter.list_signatures(definition)
            lines = [signature.format_wrapped() for signature in signatures]
        else:
            lines = [format_variable(definition, self.formatter)]
        return [format_code_block(lines), format_docstring(definition)]

    def format_class(self, cls, runtime_class):
        """Return the paragraphs for a class, with the members that it gets from private bases."""
        private_bases = takewhile(lambda base: base.path not in self.public_paths, cls.mro())
        members = {}
        for owner in [cls, *private_bases]:
            members |= {
                name: member for name, member in owner.members.items() if name not in members
            }
        constructor = members.get("__init__")
        docstring = format_docstring(cls)

        # A field without a docstring needs no entry if the docstring or the constructor lists it.
        listed_fields = set(re.findall(r"(?m)^- `(\w+)`:", docstring))
        if constructor and "dataclass" in cls.labels:
            listed_fields |= {parameter.name for parameter in constructor.parameters}
            resolve_field_defaults(constructor, runtime_class)
        entries = [
            self.format_member(member, cls, runtime_class)
            for name, member in members.items()
            if (not name.startswith("_") and (member.docstring or name not in listed_fields))
            or (name in OPERATOR_METHODS and member.docstring)
        ]
        header = format_code_block(self.format_class_header(cls, constructor))
        return [header, docstring, self.format_bases(cls), "\n".join(entries)]

    def format_class_header(self, cls, constructor):
        """Return the lines that show the type parameters and each constructor of `cls`."""
        lines = []
        if type_parameters := self.formatter.format_type_parameters(cls):
            lines.append(f"class {cls.name}{type_parameters}")
        if constructor and cls.name not in CLASSES_WITH_PRIVATE_CONSTRUCTOR:
            for signature in self.formatter.list_signatures(constructor):
                # An inherited constructor has the name of the base class.
                name = signature.name.replace(constructor.parent.name, cls.name, 1)
                lines.append(replace(signature, name=name).format_wrapped())
        return lines

    def format_bases(self, cls):
        names = []
        for base in cls.bases:
            definition = self.formatter.find_definition(base)
            is_private = definition is not None and definition.path not in self.public_paths
            if not is_private and base.canonical_path not in OMITTED_BASES:
                names.append(f"`{self.formatter.format_expression(base)}`")
        return f"Inherits from {' and '.join(names)}." if names else ""

    def format_member(self, member, cls, runtime_class):
        formatter = self.formatter.bind_type_arguments(cls, member.parent)
        signatures = list_member_signatures(member, runtime_class, formatter)
        first_class = self.first_class_by_member.setdefault((member.path, *signatures), cls.name)
        if first_class != cls.name:
            return f"- **`{member.name}`** As for `{first_class}`."
        heading = " or ".join(f"**`{signature}`**" for signature in signatures)
        return f"- {heading} {textwrap.indent(format_docstring(member), '  ').lstrip()}".rstrip()


def generate_pages():
    """Return the Markdown of each page, by file name."""
    generator = ReferenceGenerator()
    return {f"{module.path}.md": generator.format_page(module) for module in generator.modules}


if __name__ == "__main__":
    OUTPUT_DIRECTORY.mkdir(exist_ok=True)
    for file_name, markdown in generate_pages().items():
        (OUTPUT_DIRECTORY / file_name).write_text(markdown, "utf-8", newline="\n")
