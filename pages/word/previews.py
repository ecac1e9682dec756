"""The cards and lines of another cut, which the browser asks for while the slider is held.

No page is run for them, so a drag leaves no trail in the browser's history.
"""

from dataclasses import replace

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pages.word.lines import lines_scene
from pages.word.refining import without_unasked_encoder
from pages.word.session import find_session
from wsi_core.errors import WsiError
from wsi_core.figures.explorer import sense_cards
from wsi_core.storage.files import to_json


def _preview(request: Request) -> Response:
    if not (session := find_session(request)) or not session.cut:
        return Response(status_code=404)
    model, view = session.model, replace(session.view, word=session.cut.word)
    view = without_unasked_encoder(model, view.recut(k=request.path_params["k"]))
    try:
        cut = view.cut(model)
    except WsiError:
        return Response(status_code=404)
    lines = None if view.tab else lines_scene(model, cut, view)[0]
    scene = {"senses": sense_cards(cut), "lines": lines}
    return Response(to_json(scene), media_type="application/json")


PREVIEWS = Route("/previews/{token}/{k:int}", _preview)
