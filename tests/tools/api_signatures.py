"""Format the signatures in the API reference, in terms of public names."""

from dataclasses import dataclass, replace

import griffe

MAX_LINE_LENGTH = 100
PARAMETER_PREFIXES = {
    griffe.ParameterKind.var_positional: "*",
    griffe.ParameterKind.var_keyword: "**",
}


@dataclass(frozen=True)
class Signature:
    """A function's name with its type parameters, its parameters, and its return annotation."""

    name: str
    parameters: list[str]
    return_type: str

    def format_inline(self):
        return self._enclose_parameters(", ".join(self.parameters))

    def format_wrapped(self):
        """Return the signature on one line if it fits, and otherwise a parameter on each line."""
        if len(line := self.format_inline()) <= MAX_LINE_LENGTH:
            return line
        lines = [f"    {parameter},\n" for parameter in self.parameters]
        return self._enclose_parameters("\n" + "".join(lines))

    def _enclose_parameters(self, text):
        suffix = "" if self.return_type == "None" else f" -> {self.return_type}"
        return f"{self.name}({text}){suffix}"


@dataclass(frozen=True)
class SignatureFormatter:
    """Formats griffe's expressions, and expands the aliases and constants that are not public."""

    modules: griffe.ModulesCollection
    public_paths: frozenset[str]
    # The type arguments of a generic base class, by the name of the type parameter.
    type_arguments: frozendict[str, str] = frozendict()

    def find_definition(self, expression):
        """Return the object in cardkit that a name refers to, or None."""
        try:
            definition = self.modules[expression.canonical_path]
            return definition.final_target if definition.is_alias else definition
        except KeyError, griffe.AliasResolutionError:
            return None

    def format_expression(self, expression):
        if not isinstance(expression, griffe.Expr):
            return str(expression)
        if not isinstance(expression, griffe.ExprName | griffe.ExprAttribute):
            return "".join(map(self.format_expression, expression.iterate(flat=False)))
        if str(expression) in self.type_arguments:
            return self.type_arguments[str(expression)]
        definition = self.find_definition(expression)
        if definition is not None and self._should_expand(definition):
            return self.format_expression(definition.value)
        return str(expression)

    def format_type_parameters(self, definition):
        """Return text such as `[CardT: AbstractCard = Card]`, which is empty if there are none."""
        parameters = []
        for parameter in self._list_type_parameters(definition):
            text = parameter.name
            if parameter.annotation:
                text += f": {self.format_expression(parameter.annotation)}"
            if parameter.default:
                text += f" = {self.format_expression(parameter.default)}"
            parameters.append(text)
        return f"[{', '.join(parameters)}]" if parameters else ""

    def bind_type_arguments(self, cls, base_class):
        """Return a formatter for the members that `cls` inherits from `base_class`."""
        for base in cls.bases:
            if isinstance(base, griffe.ExprSubscript) and self.find_definition(base) is base_class:
                names = [parameter.name for parameter in self._list_type_parameters(base_class)]
                values = map(self.format_expression, _list_subscripts(base))
                return replace(self, type_arguments=frozendict(zip(names, values, strict=False)))
        return self

    def list_signatures(self, function):
        """Return the signature of each overload, or of the function itself if it has none."""
        return [self._make_signature(overload) for overload in function.overloads or [function]]

    def _make_signature(self, function):
        name, return_type = function.name, self.format_expression(function.returns)
        parameters = list(function.parameters)
        if name == "__init__":
            # An annotation on `self` is the type that this overload of the constructor returns.
            return_type = self.format_expression(parameters.pop(0).annotation)
            name = function.parent.name
        elif parameters and parameters[0].name in ("self", "cls") and not parameters[0].annotation:
            del parameters[0]

        texts = [self._format_parameter(parameter) for parameter in parameters]
        kinds = [parameter.kind for parameter in parameters]
        kind = griffe.ParameterKind
        if kind.keyword_only in kinds and kind.var_positional not in kinds:
            texts.insert(kinds.index(kind.keyword_only), "*")
        if kind.positional_only in kinds:
            texts.insert(kinds.count(kind.positional_only), "/")
        return Signature(name + self.format_type_parameters(function), texts, return_type)

    def _format_parameter(self, parameter):
        prefix = PARAMETER_PREFIXES.get(parameter.kind, "")
        text = f"{prefix}{parameter.name}: {self.format_expression(parameter.annotation)}"
        if parameter.default is None or prefix:
            return text
        return f"{text} = {self.format_expression(parameter.default)}"

    def _should_expand(self, definition):
        if definition.path in self.public_paths:
            return False
        if definition.is_type_alias:
            return not definition.type_parameters
        is_module_variable = definition.is_attribute and definition.parent.is_module
        return is_module_variable and not str(definition.value).startswith("TypeVar(")

    def _list_type_parameters(self, definition):
        """Return the parameters declared in brackets, or through a base class `Generic[...]`."""
        for base in definition.bases if definition.is_class else []:
            if base.canonical_path == "typing.Generic":
                return [self._convert_type_variable(name) for name in _list_subscripts(base)]
        return list(definition.type_parameters)

    def _convert_type_variable(self, name):
        _, *arguments = self.find_definition(name).value.arguments
        keywords = {keyword.name: keyword.value for keyword in arguments}
        return griffe.TypeParameter(
            str(name),
            kind=griffe.TypeParameterKind.type_var,
            bound=keywords.get("bound"),
            default=keywords.get("default"),
        )


def _list_subscripts(subscript):
    is_tuple = isinstance(subscript.slice, griffe.ExprTuple)
    return subscript.slice.elements if is_tuple else [subscript.slice]
