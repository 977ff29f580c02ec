"""The diagnostics rules of this pack."""

from kundun_lang_cpp.rules.buffers import RAW_BUFFER, UNSAFE_FUNCTION
from kundun_lang_cpp.rules.pointers import POINTER_ARITHMETIC, RAW_DELETE, RAW_NEW

RULES = (UNSAFE_FUNCTION, RAW_BUFFER, RAW_NEW, RAW_DELETE, POINTER_ARITHMETIC)
