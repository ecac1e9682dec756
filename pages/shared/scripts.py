"""Browser-side code: our own in `assets/`, and the libraries that plotly and pyvis ship."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from wsi_core.storage.home import ASSETS


def _shipped(package: str, path: str) -> Path:
    spec = find_spec(package)
    return Path(str(spec and spec.origin)).parent / path


_LIBRARIES = {
    "plotly.js": _shipped("plotly", "package_data/plotly.min.js"),
    "vis-network.js": _shipped("pyvis", "lib/vis-9.1.2/vis-network.min.js"),
}


async def _script(request: Request) -> Response:
    name = request.path_params["name"]
    path = (_LIBRARIES | {path.name: path for path in ASSETS.glob("*.js")}).get(name)
    if path is None:
        return Response(status_code=404)
    headers = {
        "Cache-Control": "max-age=86400" if name in _LIBRARIES else "no-cache",
        "Content-Encoding": "identity",  # compressing plotly takes longer than sending it
    }
    return FileResponse(path, media_type="text/javascript", headers=headers)


SCRIPTS = Route("/scripts/{name}", _script)


def preload(name: str) -> None:
    """Have the browser fetch a component's scripts while the server works out its data."""
    run_script(f'import("./scripts/{name}.js")')


def run_script(code: str) -> None:
    """It runs once, when it appears on the page. No user's text may be in it unescaped."""
    st.html(f"<script>{code}</script>", unsafe_allow_javascript=True)


@cache
def component(name: str, *, isolate_styles: bool = True) -> Any:
    """The component made of `assets/NAME.js`, with `NAME.html` and `NAME.css` if they exist.

    Its script is a module, and may import others of `assets/` as `"./other.js"`.
    """
    html, css = (
        path.read_text("utf-8") if path.is_file() else None
        for path in (ASSETS / f"{name}.html", ASSETS / f"{name}.css")
    )
    loader = (
        f'const module = await import(new URL("scripts/{name}.js", location.href));\n'
        "export default module.default;\n"
    )
    return st.components.v2.component(
        name, html=html, css=css, js=loader, isolate_styles=isolate_styles
    )
