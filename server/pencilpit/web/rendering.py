"""Fills in a page's template, and sends it with the headers that confine it."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from litestar import MediaType, Response
from msgspec import json

from pencilpit.game.encoding import encode_sorted
from pencilpit.game.interface import OpenGame
from pencilpit.web import prose, shapes
from pencilpit.web.assets import Assets

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
    # With no policy to make them, no script can turn a string into markup.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "content-security-policy": "; ".join(_POLICY),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


class Renderer:
    def __init__(self, assets: Assets, **shared: Any) -> None:
        self._templates = Environment(
            loader=PackageLoader("pencilpit.web"),
            autoescape=True,
            undefined=StrictUndefined,
            auto_reload=False,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.globals.update(shared, asset=assets.url)
        self._templates.filters.update(
            blocks=prose.blocks,
            inline=prose.inline,
            has_secrets=lambda plugin: not issubclass(plugin.cls, OpenGame),
            rows=shapes.rows,
            type_of=shapes.type_of,
            usual_options=lambda plugin: json.decode(encode_sorted(plugin.default)),
        )
        # The order of a schema's fields is its author's.
        self._templates.policies["json.dumps_kwargs"] = {}

    def compile(self) -> None:
        for name in self._templates.list_templates():
            self._templates.get_template(name)

    def reply(self, page: str, status: int = 200, **values: Any) -> Response[str]:
        html = self._templates.get_template(f"{page}.html").render(values)
        return Response(html, status_code=status, media_type=MediaType.HTML, headers=_HEADERS)
