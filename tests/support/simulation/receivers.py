"""A scripted receiver for each kind of output. Each speaks its protocol, has moods, and notes what it did."""

import collections
import json
import socket
import socketserver
import struct
import threading
import time
from http.server import BaseHTTPRequestHandler
from typing import NamedTuple

from support.serving import Server
from support.simulation.lines import numbers_in

REFUSED_NAMESPACE = "noisy"
RETRY_AFTER = 2
SMALL_BYTES = 100_000
# In these moods, the other namespaces' lines must go on arriving.
PARTLY_WORKING = (None, "refuses one stream", "takes small requests", "is busy in part")
# After these, a sender cannot know what was stored.
CAUSES_COPIES = ("loses its answers", "crashes while it reads")


class Record(NamedTuple):
    text: str  # the message, or the parsed message as compact JSON
    place: str = None  # the tenant or index
    key: str = None  # by which the store knows a second copy


def _message(record):
    return record["message"] if "message" in record else json.dumps(record["structured"], separators=(",", ":"))


def _reset(connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    connection.close()


class Receiver(Server):
    """`lines` has every line that was printed, by its number."""

    MOODS = ()
    scheme = "http"

    def __init__(self, handler, lines):
        super().__init__(handler)
        self.lines, self.lock, self.connections = lines, threading.RLock(), 0
        self.mood, self.has_shown_mood = None, False
        self.stored, self.discarded, self.complaints = collections.Counter(), set(), []
        self.forbidden = {"debug"}
        self.meet_new_sender()

    def meet_new_sender(self):
        """A sender's counts begin anew with each start."""
        self.confirmed, self.admitted_losses, self.not_before = [], 0, {}

    def set_mood(self, mood):
        with self.lock:
            self.mood, self.has_shown_mood = mood, False

    def shows(self, mood):
        self.has_shown_mood |= self.mood == mood
        return self.mood == mood

    def finish_request(self, request, client_address):
        with self.lock:
            self.connections += 1
        try:
            super().finish_request(request, client_address)
        finally:
            with self.lock:
                self.connections -= 1

    def outwait_mood(self):
        while self.mood == "hangs":
            time.sleep(0.05)

    def line_of(self, record):
        return next((self.lines.get(number) for number in numbers_in(record.text)), None)

    def is_bad(self, record):
        return (line := self.line_of(record)) and line.kind == "bad"

    def is_refused(self, record):
        line = self.line_of(record)
        return line and line.pod.namespace == REFUSED_NAMESPACE and self.shows("refuses one stream")

    def as_sent(self, text):
        return text

    def store(self, records):
        for record in records:
            line = self.line_of(record)
            # A zero byte in a log may be a power cut's, so it may be left out.
            if not line or record.text not in map(self.as_sent, (line.text, line.text.replace("\0", ""))):
                self.complaints.append(f"got {record.text!r:.100}, which no pod printed")
                continue
            if line.kind in self.forbidden:
                self.complaints.append(f"got a {line.kind} line, which a filter drops")
            if record.place not in (None, line.pod.team):
                self.complaints.append(f"got a line of {line.pod.team} for {record.place}")
            self.stored[line.number] += 1

    def confirm(self, records):
        self.confirmed += [record.text[:40] for record in records]


class _Http(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        size = int(self.headers["Content-Length"])
        body = self.rfile.read(size)
        with self.server.lock:
            answer = self.server.answer(self.path, self.headers, body) if len(body) == size else None
        if not answer:
            self.server.outwait_mood()
            self.close_connection = True
            return
        status, content = answer
        text = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(text)))
        if status == 503:
            self.send_header("Retry-After", str(RETRY_AFTER))
        self.end_headers()
        self.wfile.write(text)

    def log_message(self, *_):
        pass


class Http(Receiver):
    """It takes a request whole or not at all, and does not say which record it minds."""

    MOODS = (
        *("accepts and closes", "hangs", "asks for patience", "refuses everything", "loses its answers"),
        *("refuses one stream", "takes small requests"),
    )
    STORED, STREAM_REFUSED = (200, ""), (403, "blocked by a rule")

    def __init__(self, lines):
        super().__init__(_Http, lines)

    def answer(self, path, headers, body):
        """The status and the content, or None to close the connection."""
        try:
            records = self.read(headers, body.decode())
        except ValueError as error:
            self.complaints.append(f"got a request that it cannot read: {error}")
            return 400, "cannot be read"
        if any(self.not_before.get(record.text, 0) > time.monotonic() for record in records):
            self.complaints.append("got a record again before Retry-After had passed")
        if self.shows("accepts and closes") or self.shows("hangs"):
            return None
        if self.shows("asks for patience"):
            self.not_before.update({record.text: time.monotonic() + RETRY_AFTER * 0.9 for record in records})
            return 503, "try later"
        if self.shows("refuses everything"):
            return self.refuse(records)
        if self.shows("takes small requests") and len(body) > SMALL_BYTES:
            return 413, "too large"
        confirmed = len(self.confirmed), self.admitted_losses
        answer = self.take(records, headers)
        if not self.shows("loses its answers"):
            return answer
        self.confirmed[confirmed[0] :], self.admitted_losses = [], confirmed[1]
        return None

    def read(self, headers, body):
        return [Record(_message(record)) for record in json.loads(body)]

    def refuse(self, records):
        return 400, "bad request"

    def take(self, records, headers):
        if any(map(self.is_refused, records)):
            return self.STREAM_REFUSED
        if any(map(self.is_bad, records)):
            return 400, "bad request"
        self.store(records)
        self.confirm(records)
        return self.STORED


class Loki(Http):
    STORED, STREAM_REFUSED = (204, ""), (429, "Per stream rate limit exceeded")

    def read(self, headers, body):
        values = [value for stream in json.loads(body)["streams"] for value in stream["values"]]
        return [Record(_message(json.loads(value[1])), headers["X-Scope-OrgID"] or "no tenant") for value in values]


class Otlp(Http):
    def read(self, headers, body):
        scopes = [scope for logs in json.loads(body)["resourceLogs"] for scope in logs["scopeLogs"]]
        return [Record(record["body"]["stringValue"]) for scope in scopes for record in scope["logRecords"]]

    def take(self, records, headers):
        if any(map(self.is_refused, records)):
            return Loki.STREAM_REFUSED
        bad, good = [*filter(self.is_bad, records)], [record for record in records if not self.is_bad(record)]
        self.store(good)
        self.confirm(good)
        self.discarded.update(self.line_of(record).number for record in bad)
        self.admitted_losses += len(bad)
        # In the protocol's JSON, a number of 64 bits is text.
        return 200, {"partialSuccess": {"rejectedLogRecords": str(len(bad)), "errorMessage": "bad"} if bad else {}}


class Elasticsearch(Http):
    MOODS = (*Http.MOODS, "is busy in part")

    def __init__(self, lines):
        super().__init__(lines)
        self.keys, self.put_off = set(), set()

    def read(self, headers, body):
        parts = [json.loads(line) for line in body.split("\n")[:-1]]
        pairs = zip((action["create"] for action in parts[::2]), parts[1::2])
        return [Record(_message(record), action["_index"], action["_id"]) for action, record in pairs]

    def refuse(self, records):
        return self._bulk(records, lambda record: (400, "illegal_argument_exception", "no such ingest pipeline"))

    def take(self, records, headers):
        return self._bulk(records, self._index)

    def _index(self, record):
        if self.is_refused(record):
            return 403, "cluster_block_exception", f"index [{record.place}] blocked by: [FORBIDDEN/8/index write (api)]"
        if self.is_bad(record):
            return 400, "mapper_parsing_exception", "failed to parse field [message]"
        if self.shows("is busy in part") and len(record.text) % 2 and record.key not in self.put_off:
            self.put_off.add(record.key)
            return 429, "es_rejected_execution_exception", "rejected execution"
        self.confirm([record])
        if record.key in self.keys:
            return 409, "version_conflict_engine_exception", "document already exists"
        self.keys.add(record.key)
        self.store([record])
        return 201, None, None

    def _bulk(self, records, index):
        items = [
            {"_index": record.place, "status": status, **({"error": {"type": kind, "reason": reason}} if kind else {})}
            for record, (status, kind, reason) in zip(records, map(index, records))
        ]
        return 200, {"errors": any("error" in item for item in items), "items": [{"create": item} for item in items]}


class Splunk(Http):
    """It keeps the events before the first that it refuses. With `acknowledges`, it confirms at the second asking."""

    acknowledges = False

    def __init__(self, lines):
        super().__init__(lines)
        self.unconfirmed, self.asked = [], set()

    def answer(self, path, headers, body):
        channel = headers["X-Splunk-Request-Channel"]
        if self.acknowledges and not channel:
            return 400, {"text": "Data channel is missing", "code": 10}
        if not path.startswith("/services/collector/ack"):
            return super().answer(path, headers, body)
        return 200, {"acks": {str(number): self._is_indexed(channel, number) for number in json.loads(body)["acks"]}}

    def _is_indexed(self, channel, number):
        own_channel, records = self.unconfirmed[number]
        if number not in self.asked or channel != own_channel:
            self.asked.add(number)
            return False
        self.confirm(records)
        self.unconfirmed[number] = (None, [])  # Splunk says so only once
        return True

    def read(self, headers, body):
        records, decoder, end = [], json.JSONDecoder(), 0
        while end < len(body.rstrip()):
            event, end = decoder.raw_decode(body, body.index("{", end))
            records.append(Record(_message(event["event"]), event["index"]))
        return records

    def refuse(self, records, number=0):
        return 400, {"text": "Incorrect index", "code": 7, "invalid-event-number": number}

    def take(self, records, headers):
        for number, record in enumerate(records):
            if self.is_refused(record) or self.is_bad(record):
                self.store(records[:number])
                self.confirm(records[:number])
                malformed = 400, {"text": "Invalid data format", "code": 6, "invalid-event-number": number}
                return self.refuse(records, number) if self.is_refused(record) else malformed
        self.store(records)
        if not self.acknowledges:
            self.confirm(records)
            return 200, {"text": "Success", "code": 0}
        self.unconfirmed.append((headers["X-Splunk-Request-Channel"], records))
        return 200, {"text": "Success", "code": 0, "ackId": len(self.unconfirmed) - 1}


class _Syslog(socketserver.BaseRequestHandler):
    def handle(self):
        server = self.server
        with server.lock:
            closes, hangs, crashes = map(server.shows, ("accepts and closes", "hangs", "crashes while it reads"))
        if closes:
            return self.request.close()
        if hangs:
            server.outwait_mood()
            return _reset(self.request)
        with self.request.makefile("rb") as stream:
            messages = [stream.readline()] if crashes else list(stream)
        records = [Record(text.decode()[:-1].split(" ", 7)[-1]) for text in messages if text.endswith(b"\n")]
        with server.lock:
            server.store(records)
            return _reset(self.request) if crashes else server.confirm(records)


class Syslog(Receiver):
    MOODS = (None, "accepts and closes", "hangs", "crashes while it reads")
    scheme = "tcp"

    def __init__(self, lines):
        super().__init__(_Syslog, lines)

    def as_sent(self, text):
        return text.replace("\0", "#000").replace("\r", "#015")

    def store(self, records):
        """A parsed record has no message, so the whole of it comes."""
        super().store(Record(_message(json.loads(it.text))) if '"structured":' in it.text else it for it in records)


KINDS = {"http": Http, "loki": Loki, "otlp": Otlp, "elasticsearch": Elasticsearch, "splunk": Splunk, "syslog": Syslog}
