"""What a part's own metadata says of it: the mark of its run, and a checksum of the whole file.

Parquet's page checksums leave out the headers and the footer, which hold the columns' names.
"""

import zlib

KEY, MARK = b"gemsim.crc32", b"gemsim.run"
BLANKS = {MARK: b"0" * 16, KEY: b"0" * 8}  # A part is written with these, and then `sealed`.


def _place(content: bytes | bytearray, key: bytes) -> slice | None:
    """Where a key's value lies. Two bytes of Thrift stand between them, the last its length."""
    footer, size = len(content) - 8 - int.from_bytes(content[-8:-4], "little"), len(BLANKS[key])
    at = content.rfind(key + bytes([0x18, size]), max(0, footer))
    start = at + len(key) + 2
    return None if at < 0 else slice(start, start + size)


def _checksum(content: bytes | bytearray, place: slice) -> bytes:
    view = memoryview(content)
    return b"%08x" % zlib.crc32(view[place.stop :], zlib.crc32(view[: place.start]))


def sealed(content: bytearray, mark: str) -> bytearray:
    """Fill in the run's mark and the checksum of a file that was written with `BLANKS`."""
    marked, summed = _place(content, MARK), _place(content, KEY)
    assert marked is not None
    assert summed is not None
    memoryview(content)[marked] = mark.encode()
    content[summed] = _checksum(content, summed)
    return content


def checked(content: bytes) -> bytes:
    """`content`, unless its checksum fails. A part need not have one."""
    place = _place(content, KEY)
    if place is not None and content[place] != _checksum(content, place):
        raise ValueError("its checksum does not match")
    return content
