"""Read a user's file as the text that they see in their editor, or say why not."""

import codecs
import re
import unicodedata
import warnings
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from tokenlab._support.input_checks import checked_text
from tokenlab._support.legible import file_name, one_line

__all__ = ["FileError", "read_text"]

SIZE_LIMIT = 100_000_000
_BOMS = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")  # UTF-32's begins UTF-16's
_LIKE_ASCII = ("utf-7", "hz-gb-2312")  # these take "+Abstract" or "~{" for other letters
_OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_COMBINING = re.compile("[\u0300-\u036f\u1160-\u11ff\u3099\u309a]")  # accents, Korean, Japanese
_ESCAPE = re.compile(r"\\u[0-9a-fA-F]{4}")
_BASE64 = re.compile(r"(?=.{0,200}[a-z])(?=.{0,200}[A-Z])(?=.{0,200}\d)[A-Za-z\d+/\\]{200}")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")


class FileError(ValueError):
    """A file that cannot be read as text. The message names the file and the cause."""

    def _render_traceback_(self) -> list[str]:
        """In a notebook, show the message alone. Our code is not where the trouble is."""
        return [str(self)]


@dataclass(frozen=True)
class Document:
    name: str
    text: str
    encoding: str
    notices: list[str]


def read_text(path: str | PathLike[str], encoding: str | None = None, raw: bool = False) -> str:
    """The text of a file, without its BOM and with \\n line ends. A guessed encoding warns."""
    return with_warnings(read_file(path, encoding, raw, "pass encoding=..."))


def with_warnings(document: Document) -> str:
    for notice in document.notices:
        warnings.warn(f"{one_line(document.name)}: {notice}", stacklevel=3)
    return document.text


def read_file(path: str | PathLike[str], encoding: str | None, raw: bool, remedy: str) -> Document:
    """`remedy` is what the caller's user can do about a wrong encoding."""
    name, location = file_name(path), Path(path).expanduser()
    try:
        if location.is_dir():
            raise _error(name, "this is a folder. Name the files inside it.")
        _check_size(name, location.stat().st_size)
        with location.open("rb") as stream:
            return read_stream(stream, name, encoding, raw, remedy)
    except FileNotFoundError:
        raise _error(name, "there is no such file.") from None
    except OSError as error:
        raise _error(name, f"it cannot be read ({error.strerror}).") from None


def read_stream(
    stream: BinaryIO, name: str, encoding: str | None, raw: bool, remedy: str
) -> Document:
    data = stream.read(SIZE_LIMIT + 1)
    _check_size(name, len(data))
    if data.startswith((b"%PDF-", b"{\\rtf")) or not encoding or b"\0" in data[:4096]:
        _refuse_other_kinds(name, data)
    marked = next((bom for bom in _BOMS if data.startswith("\ufeff".encode(bom))), None)
    notices = []
    encoding = encoding and checked_encoding(encoding)
    if marked:
        if encoding and not marked.startswith(encoding.removesuffix("-sig")):
            notices.append(f"Its byte order mark says {marked}, so {encoding} was not used.")
        encoding = marked  # named with its byte order, the codec leaves the mark for `raw`
    elif not encoding:
        import chardet  # only now, or every command would wait for it

        found = chardet.detect(data, max_bytes=len(data) or 1, exclude_encodings=_LIKE_ASCII)
        guess = found["encoding"] or "utf-8"
        encoding = "utf-8" if guess == "ascii" else guess.lower()  # ASCII is a part of UTF-8
        if encoding != "utf-8":
            notices.append(f"Guessed the encoding {encoding}. If that is wrong, {remedy}.")
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        place = f" at byte {error.start:,}" if isinstance(error, UnicodeDecodeError) else ""
        raise _error(name, f"it is not valid {encoding}{place}. To read it, {remedy}.") from None
    # One emoji makes 100 MB of text take 400 MB, so each copy is let go before the next is made.
    del data
    text = checked_text(text)
    if not raw:
        text = text.removeprefix("\ufeff")
        text = text.replace("\r\n", "\n")
        text = text.replace("\r", "\n")
    return Document(name, text, encoding, notices + typing_notices(text))


def checked_encoding(encoding: str) -> str:
    try:
        "a".encode(encoding)  # unlike a look-up, this also refuses codecs such as base64
    except (LookupError, ValueError):
        raise FileError(f"Unknown encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from None
    return codecs.lookup(encoding).name


def typing_notices(text: str) -> list[str]:
    """Things that cost tokens and cannot be seen. They are counted as typed."""
    notices = []
    windows = (text[start : start + 100_010] for start in range(0, len(text), 100_000))
    if any(
        _COMBINING.search(part) and not unicodedata.is_normalized("NFC", part) for part in windows
    ):
        notices.append("Has decomposed accents (a letter, then its mark), counted as typed.")
    if found := text.count("\xa0") + text.count("\u202f"):
        notices.append(f"Has no-break spaces ({found:,}), counted as typed.")
    if found := text.count("\0") + text.count("\x1b"):
        notices.append(f"Has NULs or terminal colour codes ({found:,}), counted as typed.")
    if _ESCAPE.search(text):
        notices.append("Has \\u escapes, counted as typed and not as the letters they stand for.")
    if ";base64," in text or any(_BASE64.match(text, at) for at in range(0, len(text), 200)):
        notices.append("Has base64, counted as typed. A model charges for an image in another way.")
    return notices


def _refuse_other_kinds(name: str, data: bytes) -> None:
    import filetype

    kind = filetype.guess(data[:8192]) if data else None
    extension = "doc" if data.startswith(_OLD_OFFICE) and not kind else kind and kind.extension
    if not extension or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return
    # A text may begin with "BM" or "MZ" by chance. Only PDF and RTF can be free of control bytes.
    if extension not in ("pdf", "rtf") and not _CONTROL.search(data[:512].decode("latin-1")):
        return
    if extension in ("doc", "docx", "rtf") or b"word/document.xml" in data[-65536:]:
        what = "a Word file"
    elif kind and kind.mime.startswith("image/"):
        what = f"an image ({extension.upper()})"
    else:
        what = f"a {extension.upper()} file"
    raise _error(name, f"this is {what}, not plain text. Export its text as .txt first.")


def _check_size(name: str, size: int) -> None:
    if size > SIZE_LIMIT:
        raise _error(name, f"it is over the limit of {SIZE_LIMIT // 10**6} MB. Split it first.")


def _error(name: str, cause: str) -> FileError:
    return FileError(f"{one_line(name)}: {cause}")
