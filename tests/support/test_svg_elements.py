from xml.etree import ElementTree

from cardkit._support.svg_elements import make_document, make_group, make_text


def test_text_and_attributes_are_escaped():
    text = "<script>\"&'</script>"
    group = make_group(make_text(text + "\x1b", aria_label=text), x=1.5, y=2)
    root = ElementTree.fromstring(make_document(group, width=10, height=20, scale=0.5))
    assert root.attrib == {"width": "5", "height": "10", "viewBox": "0 0 10 20"}
    assert root[0].attrib == {"transform": "translate(1.5 2) scale(1)"}
    assert (root[0][0].text, root[0][0].attrib) == (text + r"\x1b", {"aria-label": text})
