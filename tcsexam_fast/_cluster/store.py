"""A node's parcels, each in a folder named by its hash.

The store lies in the scratch folder, which no sandbox shows and which goes when the command ends.
"""

import tempfile
import threading
from collections import Counter, OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._host.sandbox import remove_tree

from . import parcels
from .parcels import Address, Entry, Piece

_MOST_BYTES = 16 << 30
_MOST_PARCELS = 10_000


class Missing(Exception):
    """Its arguments are the digests of the parcels that must be sent first."""


class _Arrival:
    def __init__(self, store: Path) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="arriving-", dir=store))
        self.hash = parcels.Hash()
        self.entries: dict[Entry, None] = {}
        self.size = 0

    def add(self, pieces: list[Piece]) -> None:
        parcels.write(pieces, self.folder)
        self.hash.add(pieces)
        self.entries |= {piece.entry: None for piece in pieces}
        self.size += sum(len(piece.data) for piece in pieces)


class Store:
    """Safe from many threads. Past its limits it drops what was used longest ago."""

    def __init__(
        self, folder: Path, most_bytes: int = _MOST_BYTES, most_parcels: int = _MOST_PARCELS
    ) -> None:
        self._folder = folder
        self._most_bytes, self._most_parcels = most_bytes, most_parcels
        self._lock = threading.Lock()
        self._sizes: OrderedDict[str, int] = OrderedDict()
        self._total_bytes = 0
        self._users: Counter[str] = Counter()
        self._never_used: set[str] = set()
        self._arrivals: dict[str, _Arrival] = {}

    def lacks(self, digest: str) -> bool:
        return digest not in self._sizes

    def receive(self, address: Address, pieces: list[Piece], is_first: bool, is_last: bool) -> None:
        """The messages of one parcel come one after another."""
        if is_first:
            if broken_off := self._arrivals.get(address.digest):
                remove_tree(broken_off.folder)
            self._arrivals[address.digest] = _Arrival(self._folder)
        self._arrivals[address.digest].add(pieces)
        if is_last:
            self._admit(address, self._arrivals.pop(address.digest))

    @contextmanager
    def opened(self, addresses: Sequence[Address]) -> Iterator[list[Path]]:
        """The parcels' paths, which last until the exit. Raises Missing."""
        digests = Counter(address.digest for address in addresses)
        with self._lock:
            self._users += digests
        try:
            for address in addresses:
                if address.enclosed is not None and self.lacks(address.digest):
                    arrival = _Arrival(self._folder)
                    arrival.add(address.enclosed)
                    self._admit(address, arrival)
            if missing := [digest for digest in digests if self.lacks(digest)]:
                raise Missing(*missing)
            self._note_use(digests)
            yield [self._folder / address.digest / address.name for address in addresses]
        finally:
            with self._lock:
                self._users -= digests

    def _admit(self, address: Address, arrival: _Arrival) -> None:
        try:
            if arrival.hash.digest() != address.digest:
                raise InputError(f"{address.origin}{address.name} changed while it was being sent")
            parcels.set_modes_and_times(arrival.entries, arrival.folder)
            with self._lock:
                if self.lacks(address.digest):
                    arrival.folder.rename(self._folder / address.digest)
                    self._sizes[address.digest] = arrival.size
                    self._total_bytes += arrival.size
                    self._never_used.add(address.digest)
        finally:
            remove_tree(arrival.folder)

    def _note_use(self, digests: Iterable[str]) -> None:
        with self._lock:
            for digest in digests:
                self._sizes.move_to_end(digest)
                self._never_used.discard(digest)
            while self._total_bytes > self._most_bytes or len(self._sizes) > self._most_parcels:
                spare = (d for d in self._sizes if not (self._users[d] or d in self._never_used))
                if (oldest := next(spare, None)) is None:
                    break
                self._total_bytes -= self._sizes.pop(oldest)
                remove_tree(self._folder / oldest)
