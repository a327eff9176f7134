"""Reads the labels out of a remote-write request: Snappy's block format around Protocol Buffers."""


def _varint(data, at):
    value = shift = 0
    while True:
        value |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 0x80:
            return value, at


def _decompress(data):
    _, at = _varint(data, 0)
    output = bytearray()
    while at < len(data):
        kind, size, at = data[at] & 3, data[at] >> 2, at + 1
        width = max(size - 59, 0) if kind == 0 else (1, 2, 4)[kind - 1]
        number, at = int.from_bytes(data[at : at + width], "little"), at + width
        if kind == 0:
            length = (number if width else size) + 1
            output += data[at : at + length]
            at += length
        else:
            length, distance = ((size & 7) + 4, (size >> 3) << 8 | number) if kind == 1 else (size + 1, number)
            piece = output[len(output) - distance : len(output) - distance + length]
            output += (piece * (length // len(piece) + 1))[:length]  # a copy may overlap its own result
    return bytes(output)


def _fields(message, wanted):
    """The values of one field, in a message that has only length-prefixed ones."""
    at = 0
    while at < len(message):
        tag, at = _varint(message, at)
        length, at = _varint(message, at)
        if tag >> 3 == wanted:
            yield message[at : at + length]
        at += length


def label_sets(body):
    def text(label, field):
        return b"".join(_fields(label, field)).decode()

    return [{text(one, 1): text(one, 2) for one in _fields(series, 1)} for series in _fields(_decompress(body), 1)]
