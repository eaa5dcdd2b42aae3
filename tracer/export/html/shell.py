"""What every page is set in: its head, its style, and a policy that lets it fetch nothing."""

from __future__ import annotations

from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template
from typing import NamedTuple
from urllib.parse import quote

SIGNATURE = '<meta name="generator" content="Pencil Trace">'
_POLICY = "default-src 'none'; img-src data:; style-src 'sha256-{}'; script-src 'sha256-{}'"


class Link(NamedTuple):
    file: str
    title: str


def link_html(link: Link, kind: str, lead: str = "") -> str:
    return f'<a class="{kind}" href="{quote(link.file)}">{lead}{escape(link.title)}</a>'


def asset(name: str) -> str:
    return (files("tracer.export") / "assets" / name).read_text(encoding="utf-8")


def filled(template: str, title: str, script: str = "", **markup: str) -> str:
    style = asset("page.css") + asset("screen.css") * bool(script)
    return Template(asset("shell.html")).substitute(
        policy=_POLICY.format(_hash(style), _hash(script)),
        signature=SIGNATURE,
        title=escape(title),
        style=style,
        script=f"<script>{script}</script>" * bool(script),
        body=Template(asset(template)).substitute(markup, title=escape(title)),
    )


def _hash(text: str) -> str:
    return b64encode(sha256(text.encode()).digest()).decode()
