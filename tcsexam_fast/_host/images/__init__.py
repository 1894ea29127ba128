"""Reads saved container images, and unpacks them into the cache. No daemon takes part."""

from .layers import root_of
from .saved import Image, is_image, read_images

__all__ = ["Image", "is_image", "read_images", "root_of"]
