"""What the text of one cell stands for."""

import re
import unicodedata

from gemsim.support.text import shown

DASHES = "-–—"
UNCALCULATED = "#UNCALCULATED!"  # Stands for a formula whose result the workbook does not hold.

# Errors are known by their shape, since each language has its own names. #FF0000 and #1 are none.
_ERROR = re.compile(
    r"""\#[¡¿]?[^\W\d][\w/.' ]*[!?]     # REF!, ¿NOMBRE?, DIV/0!
      | \#[^\W\d_]+(?:[/_][^\W\d_]+)+   # N/A, Н/Д, GETTING_DATA
      | \#(?:NV|YOK|HIÁNYZIK|NEDOSTUPNÝ)""",
    re.VERBOSE,
)
_LIBREOFFICE_ERROR = re.compile(
    r"(?:Err|Error|Erro|Errore|Erreur|Fehler|Fout|Fel|Fejl|Feil|Virhe|Błąd|Chyba|Hiba|Hata|Ошибка"
    r"|Помилка|エラー|错误)\s?:\s?5\d\d"
)
_REFERENCE_OR_CALL = re.compile(r"[A-Z]\$?\d|\w\(")
# Three digits after the mark could be thousands, so "2.000" and "2,000" are no counts.
_COUNT = re.compile(r"\+?\d{1,9}(?:[.,](?:0{0,2}|0{4,})|(?:[.,]\d{0,20})?[eE]\+?0*\d)?")


def debris(text: str) -> str | None:
    """What a spreadsheet left in a cell in place of a value, and the remedy. None for a value."""
    if text == UNCALCULATED:
        return (
            "a formula whose result was never saved. "
            "Open the file in Excel or LibreOffice, recalculate it and save it again"
        )
    is_error = text.isupper() and _ERROR.fullmatch(text)
    if is_error or _LIBREOFFICE_ERROR.fullmatch(text):
        return f"the spreadsheet error {shown(text)}. Mend the formula, or type the value"
    if text in ("nan", "NaN"):
        return f"{shown(text)}, which pandas writes for a missing value. Type the value"
    if re.fullmatch("#{3,}", text):
        return f"{shown(text)}, which a spreadsheet shows in too narrow a column. Type the value"
    if text.startswith("=") and _REFERENCE_OR_CALL.search(text):
        return f"the formula {shown(text)} and not its result. Type the value"
    return None


def as_count(text: str) -> int | None:
    """The whole number from 0 up that a cell holds, such as "2,0" or "1.2E+01", or else None."""
    if not _COUNT.fullmatch(text):
        return None
    number = float(text.replace(",", "."))
    return int(number) if number.is_integer() else None


def folded(text: str) -> str:
    """A cell's text, the same whatever its capitals, spaces and forms of letters or digits."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def words_of(text: str) -> list[str]:
    """A heading's or a label's words in lower case, without punctuation."""
    return re.findall(r"[^\W_]+", text.casefold())
