"""The least that a Panel app can do: a key press goes up as a message, and comes back as a parameter."""

from typing import Any

import panel as pn
import param
from panel.custom import JSComponent


class Echo(JSComponent):
    count = param.Integer()

    _esm = """
    export function render({ model, el }) {
      const shown = el.appendChild(document.createElement("p"));
      shown.dataset.path = "0";
      addEventListener("keydown", () => model.send_msg("c"));
      model.on("count", () => { shown.textContent = shown.dataset.path = model.count; });
    }"""

    def _handle_msg(self, _data: Any) -> None:
        self.count += 1


pn.extension()
Echo().servable()  # type: ignore[no-untyped-call]
