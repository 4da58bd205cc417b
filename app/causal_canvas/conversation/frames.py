"""A tab's latest drawing, of which the page is sent only the parts that it lacks."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import msgspec

encode = msgspec.json.Encoder(enc_hook=str).encode  # Markup is a subclass of str, which msgspec leaves to the hook.


def encoded(parts: Mapping[str, Any]) -> dict[str, bytes]:
    return {name: encode(part) for name, part in parts.items()}


class HeldFrame:
    def __init__(self) -> None:
        self.parts: dict[str, bytes] = {}
        self._sent: dict[str, bytes] = {}

    def give_up(self) -> None:
        """Withdraws the answers, for a study that can't be drawn."""
        verdict = '<p class="card bad" data-verdict="none" data-answer="none">This study can’t be shown.</p>'
        self.parts |= encoded({"verdict": verdict, "tabs": ""})

    def unsent(self, *names: str) -> dict[str, msgspec.Raw]:
        """Of these parts, or else of all, those that the page lacks. They count as sent from now on."""
        changed = [name for name in names or self.parts if self.parts.get(name) != self._sent.get(name)]
        self._sent |= {name: self.parts[name] for name in changed}
        return {name: msgspec.Raw(self.parts[name]) for name in changed}
