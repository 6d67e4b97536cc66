"""Keeps a long report small and quick to open.

Nearly all of a report is MathML, which a browser is slow to lay out and which compresses tenfold. So in a long report
the bulky parts are left as empty places, and travel together as one compressed block. The page's script fills each
place as the reader comes near it.
"""

from __future__ import annotations

import base64
import gzip
import json
from dataclasses import dataclass, field

from markupsafe import Markup


@dataclass
class Pack:
    is_used: bool
    parts: list[str] = field(default_factory=list)

    def place(self, html: Markup, plain: str = "") -> Markup:
        """The part, or a place for it. `plain` stands there for a reader whose browser runs no script."""
        if not self.is_used:
            return html
        self.parts.append(html)
        fallback = Markup("<noscript><pre>{}</pre></noscript>").format(plain) if plain else ""
        return Markup('<div data-part="{}">{}</div>').format(len(self.parts) - 1, fallback)

    def block(self) -> str:
        return base64.b64encode(gzip.compress(json.dumps(self.parts, ensure_ascii=False).encode(), mtime=0)).decode()
