"""Carrying out the orders that change the document."""

from __future__ import annotations

import logging

import msgspec

from causal_canvas.conversation.protocol import Apply, Notice, Open, Receipt
from causal_canvas.conversation.start import study_text
from causal_canvas.edits import DeclinedError, Edit
from causal_canvas.edits.offline import with_offline_edits
from causal_canvas.edits.released import upgraded
from causal_canvas.messages import decode
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.formats.study_file import parse_study_file
from causal_core.layout import placed
from causal_core.limits import MAX_BYTES, require_at_most

_log = logging.getLogger(__name__)


def carry_out(order: Open | Apply, document: Document | None) -> tuple[Receipt, Document | None]:
    """The receipt, and the next document unless the order was declined."""
    told: list[str] = []
    final = False
    try:
        if isinstance(order, Open):
            document = placed(with_offline_edits(parse_study_file(order.study)))
        elif document is None:
            raise StudyError("No study is open.")
        else:
            edit, before = decode(Edit, upgraded(msgspec.json.decode(order.edit), document)), document
            document = edit.apply(before)
            told, final = edit.side_effects(before, document), edit.is_final(document)
        text = study_text(document)
        require_at_most(len(text.encode()), MAX_BYTES, "bytes in the study")
        parse_study_file(text)  # The browser keeps only this text, so it must open again.
    except Exception as error:
        return Receipt(order.number, refusal=refusal(error)), None
    return Receipt(order.number, text, side_effects=" ".join(told), final=final), document


def refusal(error: Exception) -> Notice:
    if isinstance(error, StudyError):
        text = str(error).encode(errors="replace").decode()  # It may quote half a surrogate pair, which can't be sent.
        return Notice(text, error=True, spotlight=error.spotlight if isinstance(error, DeclinedError) else None)
    _log.error("An order failed", exc_info=error)
    return Notice("Something went wrong, so nothing was changed.", error=True)
