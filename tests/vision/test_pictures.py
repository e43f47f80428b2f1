import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from pillow_heif import register_heif_opener

from vision import PictureError, load_picture, pictures

RED, BLUE = (220, 30, 20), (20, 40, 210)


def halves():
    """Red on the left and blue on the right."""
    image = Image.new("RGB", (96, 64), RED)
    image.paste(BLUE, (48, 0, 96, 64))
    return image


def is_upright(picture):
    sides = picture[32, [10, 85], ::-1]
    return picture.shape == (64, 96, 3) and np.allclose(sides, [RED, BLUE], atol=14)


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        *[(f"a.{end}", "RGB") for end in ("jpg", "png", "webp", "heic", "tiff", "bmp", "gif")],
        ("a.jpg", "CMYK"),
        ("a.png", "RGBA"),
    ],
)
def test_formats_open_as_blue_green_red(tmp_path, name, mode):
    register_heif_opener()
    halves().convert(mode).save(tmp_path / name)
    assert is_upright(load_picture((tmp_path / name).rename(tmp_path / "grüne Karte.dat")))


@pytest.mark.parametrize("end", ["jpg", "png", "webp", "heic", "tiff"])
def test_exif_rotation_is_applied_once(tmp_path, end):
    register_heif_opener()
    exif = Image.Exif()
    exif[0x0112] = 6
    halves().rotate(90, expand=True).save(tmp_path / f"a.{end}", exif=exif.tobytes())
    assert is_upright(load_picture(tmp_path / f"a.{end}"))


@pytest.mark.parametrize(
    ("pixels", "level"),
    [
        (np.full((8, 8), 100, np.uint8), 100),
        (np.full((8, 8), 100 * 257, np.uint16), 100),
        (np.zeros((8, 8, 4), np.uint8), 255),
    ],
    ids=["grey", "16-bit", "transparent"],
)
def test_grey_deep_and_transparent_pictures_look_as_in_a_viewer(tmp_path, pixels, level):
    Image.fromarray(pixels).save(tmp_path / "a.png")
    assert load_picture(tmp_path / "a.png").tolist() == [[[level] * 3] * 8] * 8


def test_fifty_megapixels_open_at_half_size(tmp_path):
    Image.new("L", (8192, 6144), 90).save(tmp_path / "a.jpg")
    assert load_picture(tmp_path / "a.jpg").shape == (3072, 4096, 3)


@pytest.mark.parametrize("side", [12_000, 60_000])
def test_a_picture_past_the_limit_is_refused_from_its_header(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    png = b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header))
    with pytest.raises(PictureError, match="120 megapixels"):
        pictures.decode_picture(png + b"\0\0\0\0IDAT")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF"])
def test_a_file_cut_short_is_called_damaged(kind):
    register_heif_opener()
    file = io.BytesIO()
    Image.effect_noise((96, 64), 60).convert("RGB").save(file, kind)
    with pytest.raises(PictureError, match="damaged") as refusal:
        pictures.decode_picture(file.getvalue()[: file.tell() * 2 // 3])
    assert "\n" not in str(refusal.value)


def test_what_is_no_picture_is_named(tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "words").write_text("hello")
    for name, cause in (
        ("empty", "empty"),
        ("words", "not a JPEG"),
        ("", "folder"),
        ("x", "no such"),
    ):
        with pytest.raises(PictureError, match=cause):
            load_picture(tmp_path / name)
