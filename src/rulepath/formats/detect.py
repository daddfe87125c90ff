"""Tells a file's format from its name and content."""

from __future__ import annotations

import io
import re
import warnings
from pathlib import Path

from rulepath.errors import InputError
from rulepath.formats.cells import looks_like_table
from rulepath.formats.files import text_lines
from rulepath.formats.literals import opens_literal
from rulepath.quick_typing import NamedTuple


class FileFormat(NamedTuple):
    module: str
    suffixes: str
    options: str  # those of `Request` that mean something only to some formats

    @property
    def is_collection(self) -> bool:
        """Whether a file holds several levels. The module then has `titles(data)`."""
        return "level" in self.options.split()


_LEGEND = "walls floor digits"
FORMATS = {
    "level": FileFormat("level", ".toml", ""),
    "text": FileFormat("text", "", f"{_LEGEND} header"),
    "table": FileFormat("table", ".csv .tsv", f"{_LEGEND} invert header index"),
    "json": FileFormat("lists", ".json", f"{_LEGEND} invert"),
    "npy": FileFormat("npy", ".npy", "digits invert"),
    "image": FileFormat(
        "image",
        ".png .bmp .gif .jpg .jpeg .pbm .pgm .ppm .tif .tiff .webp",
        "invert threshold shrink margin",
    ),
    "movingai": FileFormat("movingai", "", ""),  # too many other things are called .map
    "tiled": FileFormat(
        "tiled", ".tmx .tmj", "layer tile_property start_object goal_object invert"
    ),
    "ldtk": FileFormat(
        "ldtk", ".ldtk .ldtkl", "level layer wall_values start_object goal_object invert"
    ),
    "sokoban": FileFormat("sokoban", ".xsb .sok", "level"),
    "ros": FileFormat("ros", ".yaml .yml", "unknown"),
    "raster": FileFormat("raster", "", "digits invert band"),  # .asc is also any ASCII text
}
OPTIONS = tuple(dict.fromkeys(name for f in FORMATS.values() for name in f.options.split()))

TIFF = re.compile(rb"II[*+]\0|MM\0[*+]")
# Pixel scale, tie points, transformation, GeoTIFF's keys, and GDAL's no-data value.
_RASTER_TAGS = {33550, 33922, 34264, 34735, 42113}
_SAMPLE_FORMAT, _FLOATS = 339, 3
_IMAGE = re.compile(
    rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|II\*\0|MM\0\*|BM....\0\0\0\0|RIFF....WEBP|"
    rb"P[1-6]\s+(#|\d+ \d)",
    re.DOTALL,
)
# Each is tried at the start of the text.
_OPENINGS = {
    "movingai": re.compile(
        r"type[ \t]+octile|(type|height|width)[ \t]+\w+\s+(height|width)\s", re.I
    ),
    "ldtk": re.compile(r'\{\s*"(?:__header__|jsonVersion)"|\{[^\[]*?"(?:jsonVersion|__bgColor)"'),
    "tiled": re.compile(r"<\?xml|<map\s|<!DOCTYPE"),
}
# Each is tried on every line.
_KEYS = {
    "level": re.compile(r"^[ \t]*(version|map)[ \t]*=", re.MULTILINE),
    "ros": re.compile(r"^[ \t]*(image|resolution):[ \t]", re.MULTILINE),
}
# Under any name or title, since a table would drop these lines and walk through no-data.
_RASTER_HEADER = re.compile(
    rb"(?i)(?:\b(?:ncols|nrows|[xy]llc\w+|cellsize|north:|south:|east:)\s++[-+.\d]\S*+\s++){3}"
)
_VERSION = re.compile(r"^[ \t]*version[ \t]*=", re.MULTILINE)
_TILED_KEY = re.compile(r'"(?:layers|tiles|tilewidth|type|compressionlevel)"')
_SCENARIO = re.compile(r"(version[ \t]+\d[\d.]*\s+)?\d+\s+\S+\.map\s")
_SOKOBAN_ROW = re.compile(rb"(?<![^\r\n])[ _*-]*+#[#@+$*. _|-]*+(?![^\r\n])")
_HEAD = 2**14


def format_of_name(path: Path | None) -> str | None:
    suffix = path.suffix.lower() if path else ""
    return next((name for name, f in FORMATS.items() if suffix in f.suffixes.split()), None)


def draws_sokoban(data: bytes) -> bool:
    """Whether a text has rows in Sokoban's tiles alone, with a player and a box among them."""
    rows = b"".join(_SOKOBAN_ROW.findall(data[: 4 * _HEAD].replace(b"\0", b"")))
    return all(set(rows) & set(kind) for kind in (b"@+", b"$*", b".*+"))


def _is_raster(tiff: bytes) -> bool:
    """Whether a TIFF holds measurements and not a picture."""
    from PIL.TiffImagePlugin import ImageFileDirectory_v2

    if b"+" in tiff[:4]:  # BigTIFF
        return True
    try:
        with warnings.catch_warnings(action="ignore"):
            tags, file = ImageFileDirectory_v2(tiff[:8]), io.BytesIO(tiff)
            file.seek(tags.next or 0)
            tags.load(file)
            return bool(_RASTER_TAGS & set(tags)) or _FLOATS in tags.get(_SAMPLE_FORMAT, ())
    except Exception:  # the reader of images says what is wrong
        return False


def detect(data: bytes, path: Path | None) -> str:
    if data.startswith(b"\x93NUMPY"):
        return "npy"
    if TIFF.match(data) and _is_raster(data):
        return "raster"
    if _IMAGE.match(data):
        return "image"
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise InputError("this is a workbook or an archive; save the sheet as CSV, or unpack it")
    if (named := format_of_name(path)) and named not in ("json", "table"):  # Tiled saves .json too
        return named
    if _RASTER_HEADER.search(data[:_HEAD].replace(b"\0", b"")):
        return "raster"
    if named == "table":
        return named
    lines = text_lines(data, may_have_title=True)
    head = "\n".join(line[:_HEAD] for line in lines[:100]).lstrip()
    if _SCENARIO.match(head):
        raise InputError("this is a Moving AI scenario, not a map; `rulepath scen` runs it")
    found = [name for name, opening in _OPENINGS.items() if opening.match(head)]
    if re.match(r'\{\s*"', head):  # if it is no editor's, the reader of lists says why not
        found.append("tiled" if any(map(_TILED_KEY.search, lines)) else "json")
    if opens_literal(head) and not _VERSION.search(head):
        found.append("json")
    found += [name for name, key in _KEYS.items() if key.search(head)]
    if found or named:
        return found[0] if found else "json"
    return "table" if looks_like_table(lines) else "text"
