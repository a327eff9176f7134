"""One tenant of the stand-in for Loki: what it takes, refuses and keeps. A test replays Loki's measured answers."""

import datetime
import re
from collections import defaultdict
from dataclasses import dataclass, field

SECOND, MIB = 10**9, 2**20
HOUR = 3600 * SECOND


def _date(nanoseconds):
    return datetime.datetime.fromtimestamp(nanoseconds // SECOND, datetime.timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass
class Bucket:
    rate: float
    burst: float
    used: float = 0
    at: int = 0

    def take(self, size, now):
        self.used, self.at = max(0, self.used - (now - self.at) / SECOND * self.rate), now
        fits = self.used + size <= self.burst
        self.used += size if fits else 0
        return fits


@dataclass
class Stream:
    entries: list = field(default_factory=list)  # (nanoseconds, line, metadata)
    block: set = field(default_factory=set)  # only a twin within one block is dropped; queries hide the others
    block_bytes: int = 0
    newest: int = 0
    bucket: Bucket = field(default_factory=lambda: Bucket(5 * MIB, 15 * MIB))

    def add(self, entry):
        if entry[:2] not in self.block:
            self.entries.append(entry)
            self.block.add(entry[:2])
            self.block_bytes += len(entry[1])
            self.newest = max(self.newest, entry[0])
        if self.block_bytes >= 256 * 1024:
            self.block, self.block_bytes = set(), 0


class Tenant:
    def __init__(self, ingestion_rate_mb=4, ingestion_burst_size_mb=6, time_shards=True, metadata=True):
        self.bucket = Bucket(ingestion_rate_mb * MIB, ingestion_burst_size_mb * MIB)
        self.time_shards, self.metadata = time_shards, metadata
        self.streams = {}

    def push(self, streams, now):
        """`streams` are (labels, entries). Returns the status and the text of the answer."""
        if not streams:
            return 422, "error at least one valid stream is required for ingestion"
        if any(not re.fullmatch(r"[a-zA-Z_]\w*", name) for labels, _ in streams for name in labels):
            return 400, "couldn't parse labels"
        errors, valid = [], defaultdict(list)
        for labels, entries in streams:
            labels = {name: value for name, value in labels.items() if value}
            for entry in entries:
                if problem := self._problem(labels, entry, now):
                    errors.append(problem)
                else:
                    valid[self._key(labels, entry[0], now)].append(entry)
        if not self.bucket.take(sum(len(entry[1].encode()) for some in valid.values() for entry in some), now):
            return 429, "ingestion rate limit exceeded"
        results = [self._store(key, entries, now) for key, entries in valid.items()]
        if results and results[-1]:  # as in Loki, only the last stream's fate is told
            return results[-1]
        return (400, "; ".join(dict.fromkeys(errors))) if errors else (204, "")

    def _problem(self, labels, entry, now):
        time, line, metadata = entry
        problems = {
            "error at least one label pair is required per stream": not labels,
            f"has {len(labels)} label names; limit 30": len(labels) > 30,
            "has label value too long": any(len(value.encode()) > 2048 for value in labels.values()),
            "has timestamp too old": time < now - 168 * HOUR,
            "has timestamp too new": time > now + 600 * SECOND,
            "max entry size '256000' bytes exceeded": len(line.encode()) > 256_000,
            "includes structured metadata, but this feature is disallowed": metadata and not self.metadata,
            "has too many structured metadata labels": len(metadata) > 128,
        }
        found = next((text for text, holds in problems.items() if holds), "")
        return f"{found}, oldest acceptable timestamp is: {_date(now - 168 * HOUR)}" if "too old" in found else found

    def _key(self, labels, time, now):
        if self.time_shards and time < now - 2400 * SECOND:
            labels = {**labels, "__time_shard__": f"{time // HOUR * 3600}_{time // HOUR * 3600 + 3600}"}
        return tuple(sorted(labels.items()))

    def _store(self, key, entries, now):
        if key not in self.streams and len(self.streams) >= 10_000:
            return 429, "maximum active stream limit exceeded"
        stream = self.streams.setdefault(key, Stream())
        if not stream.bucket.take(sum(len(entry[1].encode()) for entry in entries), now):
            return 429, "Per stream rate limit exceeded"
        oldest = stream.newest - HOUR
        for entry in entries:
            if entry[0] >= oldest:
                stream.add(entry)
        if any(entry[0] < oldest for entry in entries):
            return 400, f"entry too far behind, oldest acceptable timestamp is: {_date(oldest)}"
        return None
