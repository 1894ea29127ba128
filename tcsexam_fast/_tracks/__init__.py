"""One module for each track. `_catalogue/track.py` has their protocol and their registry."""
