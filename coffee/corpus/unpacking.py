"""From a file's bytes to its text, through gzip or zip."""

import gzip
import io
import re
import zipfile
import zlib
from pathlib import PurePosixPath

import charset_normalizer

from coffee.corpus.columns import listed
from coffee.corpus.limits import check_size, take
from coffee.errors import CoffeeError

SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".cha", ".eaf", ".zip", ".gz")
"""Of the files that can be read."""

ZIP = b"PK\x03\x04"
_GZIP = b"\x1f\x8b"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Devanagari, curly quotes, a byte order mark or an emoji. Windows-1252 would read them too, as nonsense.
_SURELY_UTF8 = re.compile(rb"\xe0[\xa4\xa5][\x80-\xbf]|\xe2\x80[\x80-\xbf]|\xef\xbb\xbf|\xf0\x9f")
_FOREIGN = {
    b"%PDF": "The file is a PDF; copy its text into a .txt file.",
    b"{\\rtf": "The file is rich text; save it as plain text (.txt).",
    b"\xd0\xcf\x11\xe0": "The file is an old or password-protected Office file; save it as .xlsx, .csv or .txt.",
}


def unpack(data: bytes, name: str) -> tuple[bytes, str]:
    """The file inside an archive, and its name. Other files, workbooks among them, come back as they are."""
    check_size(len(data))
    try:
        if data.startswith(_GZIP):
            data, name = take(gzip.GzipFile(fileobj=io.BytesIO(data))), name.lower().removesuffix(".gz")
        if data.startswith(ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if _is_workbook(archive):
                    return data, name
                member = _only_corpus(archive)
                data, name = take(archive.open(member)), member
        if data.startswith(_GZIP) or (data.startswith(ZIP) and not _is_workbook(zipfile.ZipFile(io.BytesIO(data)))):
            raise CoffeeError("The archive holds another archive; unpack it and give the file with the dialogues.")
    except NotImplementedError as error:
        raise CoffeeError("The zip file is packed in an unusual way; unpack it and give the file inside.") from error
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
        raise CoffeeError("The file is damaged, cut short or protected by a password; export it again.") from error
    return data, name


def decode(data: bytes) -> str:
    for signature, advice in _FOREIGN.items():
        if data.startswith(signature):
            raise CoffeeError(advice)
    # Chat is full of emoji and mixed scripts, which the library would score as noise: any clean decoding counts.
    matches = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in str(match):
        raise CoffeeError("The file holds bytes that are not UTF-8, UTF-16 or Windows-1252 text; save it as UTF-8.")
    if match.encoding == "cp1252" and _SURELY_UTF8.search(data):
        line = data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        raise CoffeeError(f"Line {line} is cut short or is not UTF-8 like the rest; mend it, and save as UTF-8.")
    return str(match)


def _is_workbook(archive: zipfile.ZipFile) -> bool:
    members = archive.namelist()
    if "word/document.xml" in members:
        raise CoffeeError("The file is a Word document; save it as plain text (.txt), or paste its text.")
    if "content.xml" in members or any(member.endswith(".iwa") for member in members):
        raise CoffeeError("The file is in LibreOffice's or Apple's own format; export it as .xlsx, .csv or .txt.")
    if "xl/workbook.xml" not in members:
        return False
    check_size(sum(member.file_size for member in archive.infolist()))
    return True


def _only_corpus(archive: zipfile.ZipFile) -> str:
    """WhatsApp packs a chat with its attachments, macOS adds hidden twins, and Excel one for an open file."""
    paths = {member: PurePosixPath(member.lower()) for member in archive.namelist()}
    readable = [
        member for member, path in paths.items() if path.suffix in SUFFIXES and not path.name.startswith((".", "~$"))
    ]
    chats = [member for member in readable if paths[member].name.startswith(("_chat.", "whatsapp chat"))]
    match chats or readable:
        case [member]:
            return member
        case []:
            raise CoffeeError("The zip file holds no chat, table or transcript; give one that does.")
        case several:
            raise CoffeeError(f"The zip file holds several files ({listed(several)}); unpack it and give one of them.")
