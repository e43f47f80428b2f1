"""Opening pictures as people have them. Pillow is imported only when one is opened."""

import io
import os
import warnings
from typing import IO, TYPE_CHECKING

import numpy as np

from vision.card import Picture
from vision.errors import PictureError

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_MEGAPIXELS = 120
"""Above a phone's 108-megapixel mode, and within a Pi's memory once shrunk."""
MAX_MEGABYTES = 400
"""A 50-megapixel, 16-bit TIFF fits."""
HALVE_ABOVE_MEGAPIXELS = 20
"""Such pictures hold far more detail than a card needs, so they are opened at half size."""
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF", "PPM")


def load_picture(path: str | os.PathLike[str]) -> Picture:
    """Open a picture, upright and in 8-bit blue, green and red. Raises PictureError."""
    try:
        with open(path, "rb") as file:
            if not file.seekable():
                return decode_picture(file.read(MAX_MEGABYTES * 10**6 + 1))
            return _decode(file, os.fstat(file.fileno()).st_size)
    except FileNotFoundError:
        raise PictureError("there is no such file") from None
    except IsADirectoryError:
        raise PictureError("it is a folder, not a picture") from None
    except OSError as error:
        raise PictureError(f"it cannot be opened: {error.strerror}") from error


def decode_picture(data: bytes, longest: int | None = None) -> Picture:
    """As `load_picture`, for a file in memory. It is shrunk if a side is over `longest`."""
    return _decode(io.BytesIO(data), len(data), longest)


def _decode(file: IO[bytes], size: int, longest: int | None = None) -> Picture:
    if size == 0:
        raise PictureError("the file is empty")
    if size > MAX_MEGABYTES * 10**6:
        raise PictureError(f"the file is over the limit of {MAX_MEGABYTES} MB")

    from PIL import Image, ImageOps, UnidentifiedImageError
    from pillow_heif import register_heif_opener

    register_heif_opener()
    Image.init()
    too_large = PictureError(f"the picture is over the limit of {MAX_MEGAPIXELS} megapixels")
    try:
        # Pillow warns of sizes below our own limit, and of odd metadata that does no harm.
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(file, formats=[name for name in FORMATS if name in Image.OPEN])
            if image.width * image.height > MAX_MEGAPIXELS * 10**6:
                raise too_large
            if longest and image.mode in ("RGB", "RGBA", "L"):
                # Before it is turned, so that there is never a second copy at full size.
                image.thumbnail((longest, longest), reducing_gap=1)
            elif _is_huge(image):
                image.draft(None, (image.width // 2, image.height // 2))
            ImageOps.exif_transpose(image, in_place=True)
            colour = _in_colour(image)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise PictureError(
            "it is damaged, or is not a JPEG, PNG, WebP, HEIC, AVIF, TIFF, BMP or GIF picture"
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise PictureError(f"the picture is damaged: {' '.join(str(error).split())}") from error
    if longest:
        colour.thumbnail((longest, longest))
    elif _is_huge(colour):
        colour = colour.reduce(2)
    pixels = np.frombuffer(colour.tobytes("raw", "BGR"), np.uint8)
    return pixels.reshape(colour.height, colour.width, 3).copy()


def _is_huge(image: "Image") -> bool:
    return image.width * image.height > HALVE_ABOVE_MEGAPIXELS * 10**6


def _in_colour(image: "Image") -> "Image":
    """Eight-bit RGB, with anything transparent laid on white as a viewer would show it."""
    from PIL import Image

    if image.mode.startswith("I") or image.mode == "F":
        levels = np.asarray(image, np.float32)
        brightest = float(levels.max())
        full_scale = 1 if brightest <= 1 else 255 if brightest <= 255 else 65535
        image = Image.fromarray((levels * (255 / full_scale)).clip(0, 255).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")
