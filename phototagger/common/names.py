"""People's names as they are stored and compared."""

import unicodedata

from phototagger.common.errors import UserError

MAX_NAME_LENGTH = 200
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\ufeff"))


def clean_name(text: str) -> str:
    """The name in composed form with single spaces, or a UserError that says why it is none."""
    name = " ".join(unicodedata.normalize("NFC", text.translate(_INVISIBLE)).split())
    if not name:
        raise UserError("The name is empty.")
    if len(name) > MAX_NAME_LENGTH:
        raise UserError(f"The name has {len(name)} characters; the limit is {MAX_NAME_LENGTH}.")
    for character in name:
        if unicodedata.category(character) in ("Cc", "Cs") or character in "\ufffe\uffff":
            raise UserError(f"The name holds U+{ord(character):04X}, which XMP cannot store.")
    return name


def name_key(text: str) -> str:
    """Equal for two spellings that differ only in case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold()).split())
