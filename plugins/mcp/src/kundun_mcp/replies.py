"""The forms in which a tool can answer."""

from typing import Literal

ReplyFormat = Literal["json", "text"]
