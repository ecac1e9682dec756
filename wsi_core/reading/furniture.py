"""Tell a web page's own text from what is the same on every page of its site."""

from lxml import etree

_ROLES = set("navigation banner contentinfo search complementary menu menubar dialog".split())
_NAMES = set(
    "nav navbar navigation sidebar breadcrumb breadcrumbs footer site-footer site-header navbox "
    "cookies cookie-banner cookie-notice cookie-consent".split()
)
# These name a page's own text as often, so they count only where there is little but links.
_NAMES_OF_LINKS = {"menu", "banner", "search", "toc"}
_CONTAINERS = set("div section ul ol dl table td p form header footer aside nav".split())
_OWN_PARTS = ("article", "main", "section", "blockquote", "figure")
_LANDMARK = etree.XPath("descendant-or-self::*[self::main or self::article or @role='main']")
_LENGTH = etree.XPath("string-length(normalize-space())")


def remove_furniture(root: etree._Element) -> bool:
    """Clear the menus, sidebars, headers and footers. Says whether they had any text."""
    found = [element for element in root.iter(*_CONTAINERS) if _looks_like_furniture(element)]
    if not found:
        return False
    prose, landmarks, had_text = _prose(root), len(_LANDMARK(root)), False
    for element in found:
        # A wrapper is often named for the layout around the text: class="site sidebar right".
        if landmarks:
            is_wrapper = len(_LANDMARK(element)) == landmarks
        else:
            is_titled = element.find(".//h1") is not None and element.find(".//p") is not None
            is_wrapper = (is_titled and element.tag != "header") or 2 * _prose(element) > prose
        if element.tag == "nav" or not is_wrapper:
            had_text = had_text or bool(_LENGTH(element))
            element.clear(keep_tail=True)
    return had_text


def _looks_like_furniture(element: etree._Element) -> bool:
    if element.tag == "nav":
        return True
    if element.tag in ("header", "footer", "aside"):
        is_title = element.tag == "header" and element.find(".//h1") is not None
        is_own = next(element.iterancestors(*_OWN_PARTS), None) is not None
        return _is_mostly_links(element) or not (is_own or is_title)
    if not element.attrib:
        return False
    names = f"{element.get('class', '')} {element.get('id', '')}".lower().split()
    if element.get("role") in _ROLES or not _NAMES.isdisjoint(names):
        return True
    return not _NAMES_OF_LINKS.isdisjoint(names) and _is_mostly_links(element)


def _is_mostly_links(element: etree._Element) -> bool:
    is_own_title = element.tag == "header" and element.getparent().tag in _OWN_PARTS
    return not is_own_title and 2 * _prose(element) < _LENGTH(element)


def _prose(element: etree._Element) -> float:
    """The number of characters outside links."""
    return _LENGTH(element) - sum(map(_LENGTH, element.iterfind(".//a[@href]")))
