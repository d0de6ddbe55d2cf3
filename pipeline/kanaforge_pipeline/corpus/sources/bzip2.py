"""Reads a bzip2 file from any offset, without an index, whether it has one stream or many.

A stream is `BZh9`, blocks, and an end mark with a checksum. Blocks are compressed independently
and start with a 48-bit mark, though not at a byte boundary. So a block can be found by searching,
and decompressed as a stream of its own.
"""

import bz2
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

_BLOCK_MARK = 0x314159265359
_END_MARK = 0x177245385090
_MARK_BITS = 48
_CHECKSUM_BITS = 32
_READ_BYTES = 1 << 20
_MAX_BLOCK_BITS = 8 * 3_000_000
_STREAM_HEADER = re.compile(b"BZh[1-9]")


@dataclass(frozen=True)
class _Segment:
    """The bits from one mark up to the next, or to the end of the file."""

    position: int
    length: int
    bits: int

    def leading(self, count: int) -> int:
        return self.bits >> max(0, self.length - count)

    def joined(self, other: _Segment) -> _Segment:
        bits = self.bits << other.length | other.bits
        return _Segment(self.position, self.length + other.length, bits)


def read_blocks(file: IO[bytes], start: int) -> Iterator[tuple[int, bytes]]:
    """Each block that begins at or after the byte `start`: its offset and its content."""
    segments = _segments(file, start)
    is_complete = may_be_inside_block = start > 0
    for segment in segments:
        if segment.leading(_MARK_BITS) == _END_MARK:
            content, is_complete = _after_stream(segment)
        else:
            content, is_complete = _decompress(segment), False
        # Compressed data can spell a mark by chance. It then belongs to the block around it,
        # and if that began before `start`, the reader of the range before checks it.
        if content is None and may_be_inside_block:
            is_complete = True
        elif content is None:
            rest = next(segments, None)
            content = _decompress(segment.joined(rest)) if rest else None
            if content is None:
                raise OSError(f"bad bzip2 data after byte {segment.position // 8:,}")
        may_be_inside_block = False
        if content:
            yield segment.position // 8, content
    if not is_complete:
        raise EOFError("the bzip2 data ends before its end mark")


def _after_stream(segment: _Segment) -> tuple[bytes | None, bool]:
    """An end mark has no content; None if the wrong thing follows. Also, whether the file ends."""
    padding = -(segment.position + _MARK_BITS + _CHECKSUM_BITS) % 8
    following = segment.length - _MARK_BITS - _CHECKSUM_BITS - padding
    is_header = following == 32 and _STREAM_HEADER.match((segment.bits & 0xFFFFFFFF).to_bytes(4))
    return b"" if is_header or following == 0 else None, following == 0


def _decompress(block: _Segment) -> bytes | None:
    checksum = block.leading(_MARK_BITS + _CHECKSUM_BITS) & 0xFFFFFFFF
    bits = (block.bits << _MARK_BITS | _END_MARK) << _CHECKSUM_BITS | checksum
    length = block.length + _MARK_BITS + _CHECKSUM_BITS
    stream = b"BZh9" + (bits << -length % 8).to_bytes((length + 7) // 8)
    decompressor = bz2.BZ2Decompressor()
    try:
        content = decompressor.decompress(stream)
    except OSError:
        return None
    return content if decompressor.eof and not decompressor.unused_data else None


def _segments(file: IO[bytes], start: int) -> Iterator[_Segment]:
    file.seek(start)
    buffer, offset = b"", 8 * start
    opened = None

    def segment(begin: int, end: int) -> _Segment:
        covering = int.from_bytes(buffer[begin // 8 : (end + 7) // 8])
        bits = covering >> -end % 8 & (1 << end - begin) - 1
        return _Segment(offset + begin, end - begin, bits)

    while data := file.read(_READ_BYTES):
        searched = max(0, len(buffer) - 6)
        buffer += data
        for mark in _find_marks(buffer, searched):
            if opened is not None and mark > opened:
                yield segment(opened, mark)
            opened = mark
        if 8 * len(buffer) - (opened or 0) > _MAX_BLOCK_BITS:
            raise OSError(f"bad bzip2 data after byte {offset // 8:,}")
        if opened is not None:
            buffer, offset, opened = buffer[opened // 8 :], offset + opened // 8 * 8, opened % 8
    if opened is not None:
        yield segment(opened, 8 * len(buffer))


def _find_marks(buffer: bytes, start: int) -> list[int]:
    """Positions in bits. At each of the eight shifts, five bytes of a mark are whole."""
    found = []
    for mark in (_BLOCK_MARK, _END_MARK):
        for shift in range(8):
            middle = (mark << 8 - shift).to_bytes(7)[1:6]
            at = start
            while (at := buffer.find(middle, at + 1)) > 0:
                window = int.from_bytes(buffer[at - 1 : at + 6].ljust(7, b"\0"))
                if window >> 8 - shift & (1 << _MARK_BITS) - 1 == mark:
                    found.append(8 * (at - 1) + shift)
    return sorted(position for position in found if position + _MARK_BITS <= 8 * len(buffer))
