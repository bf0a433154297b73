"""The characters of a page, in whichever encoding it was served."""

import codecs
import re

from dr.base.resources import require

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_IN_HEADER = re.compile(r"""(?i)charset\s*=\s*["']?([\w:.-]+)""")
_IN_MARKUP = re.compile(rb"""(?i)<(?:meta|\?xml)\b[^>]{0,300}?(?:charset|encoding)\s*=\s*["']?([\w:.-]+)""")
# Browsers read these labels as the larger encodings that extend them.
_SUPERSETS = {"gbk": "gb18030", "shift_jis": "cp932", "euc-kr": "cp949"}


def decode(data: bytes, content_type: str = "") -> str:
    """Valid UTF-8 is taken as such whatever is declared: tools that save a page recode it and keep its labels."""
    for mark, name in _MARKS:
        if data.startswith(mark):
            return data.decode(name, "replace")
    if b"\0" in data[:2] and data[:2] != b"\0\0":
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    is_iso_2022 = b"\x1b$" in data and data.isascii()
    if not is_iso_2022:
        try:
            # The incremental decoder forgives a last character that was cut in half.
            decoder = codecs.getincrementaldecoder("utf-8-sig")()
            text = decoder.decode(data)
            if not text.isascii() or not decoder.getstate()[0]:
                return text
        except UnicodeDecodeError:
            pass
    return data.decode(_encoding(data, content_type), "replace")


def _encoding(data: bytes, content_type: str) -> str:
    webencodings = require("webencodings", "html", "Reading a page that is not UTF-8")
    labels = _IN_HEADER.findall(content_type)
    labels += [label.decode() for label in _IN_MARKUP.findall(data[:20_000])]
    for label in labels:
        encoding = webencodings.lookup(label)
        if encoding is None or encoding.name.startswith(("x-user", "replacement", "utf-16")):
            continue
        if encoding.name != "utf-8" or _is_mostly_utf8(data):
            return str(_SUPERSETS.get(encoding.name, encoding.codec_info.name))
    if _is_mostly_utf8(data):
        return "utf-8"
    # Lone accented letters among ASCII are too little for a guess, and are nearly always Western.
    if not re.search(rb"[\x80-\xff]{3}", data):
        return "cp1252"
    guess = require("charset_normalizer", "html", "Reading a page that is not UTF-8").from_bytes(data).best()
    return str(guess.encoding) if guess else "cp1252"


def _is_mostly_utf8(data: bytes) -> bool:
    text = data.decode("utf-8", "replace")
    faulty = text.count("\ufffd")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return 4 * faulty < beyond_ascii
