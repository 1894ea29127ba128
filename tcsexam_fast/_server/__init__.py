"""Checks and gradings over HTTP. Only `serve` can be imported without the extra of that name."""
