"""Build SVG elements, escaping all text and attribute values."""

from html import escape

from cardkit._support.text import escape_control_characters


def make_element(tag: str, *children: str, **attributes: str | float) -> str:
    """Return an element that contains the markup in `children`.

    An underscore in an attribute's name is written as a hyphen.

    >>> make_element("g", make_element("path", d="M0 0", stroke_width=2.0), fill="red")
    '<g fill="red"><path d="M0 0" stroke-width="2"/></g>'
    """
    formatted_attributes = "".join(
        f' {name.replace("_", "-")}="{_format_value(value)}"' for name, value in attributes.items()
    )
    if not children:
        return f"<{tag}{formatted_attributes}/>"
    return f"<{tag}{formatted_attributes}>{''.join(children)}</{tag}>"


def make_text(text: str, **attributes: str | float) -> str:
    """Return a `<text>` element that displays `text` literally."""
    return make_element("text", escape(escape_control_characters(text)), **attributes)


def make_group(*children: str, x: float, y: float, scale: float = 1) -> str:
    """Return a group whose origin is at `x` and `y`. A `scale` of -1 rotates it by 180 degrees."""
    return make_element("g", *children, transform=f"translate({x:g} {y:g}) scale({scale:g})")


def make_document(
    body: str, *, width: float, height: float, scale: float = 1, **attributes: str | float
) -> str:
    """Return an `<svg>` element of `width` by `height` user units, displayed at `scale`."""
    return make_element(
        "svg",
        body,
        xmlns="http://www.w3.org/2000/svg",
        width=round(width * scale),
        height=round(height * scale),
        viewBox=f"0 0 {round(width)} {round(height)}",
        **attributes,
    )


def _format_value(value: str | float) -> str:
    return escape(value) if isinstance(value, str) else f"{value:g}"
