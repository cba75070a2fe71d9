"""Name the extra to install when an optional dependency is missing."""

from importlib import import_module


def require_extra(extra: str, *module_names: str) -> None:
    """Import each of `module_names`, or raise a `ModuleNotFoundError` that names `extra`."""
    try:
        for module_name in module_names:
            # An import statement would not raise here under PYTHON_LAZY_IMPORTS=all.
            import_module(module_name)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{error.name} is not installed; it is part of cardkit's '{extra}' extra. "
            f'In a clone of cardkit, run: pip install ".[{extra}]"',
            name=error.name,
        ) from None
