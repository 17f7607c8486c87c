"""A checksum of a whole Parquet file, kept in its own metadata.

Parquet's page checksums leave out the headers and the footer, which hold the columns' names.
"""

import zlib

KEY, BLANK = b"gemsim.crc32", b"00000000"


def _place(content: bytes | bytearray) -> int | None:
    """Where the value lies. Two bytes of Thrift stand between it and its key."""
    footer = len(content) - 8 - int.from_bytes(content[-8:-4], "little")
    at = content.rfind(KEY + b"\x18\x08", max(0, footer))
    return None if at < 0 else at + len(KEY) + 2


def _checksum(content: bytes | bytearray, place: int) -> bytes:
    view = memoryview(content)
    return b"%08x" % zlib.crc32(view[place + len(BLANK) :], zlib.crc32(view[:place]))


def sealed(content: bytearray) -> bytes:
    """A file that was written with `KEY` as `BLANK`, with its checksum filled in."""
    place = _place(content)
    assert place is not None
    content[place : place + len(BLANK)] = _checksum(content, place)
    return bytes(content)


def checked(content: bytes) -> bytes:
    """`content`, unless its checksum fails. A part need not have one."""
    place = _place(content)
    if place is not None and content[place : place + len(BLANK)] != _checksum(content, place):
        raise ValueError("its checksum does not match")
    return content
