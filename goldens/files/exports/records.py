"""Goldens as the API shows them: in JSON, in JSON Lines, and in a ZIP with their images."""

import shutil
import zipfile
from itertools import chain, repeat
from operator import add
from typing import IO

from django.core.files.storage import default_storage
from msgspec import Raw

from common import json
from goldens.images import MARK, PLACEHOLDER
from goldens.models import Image
from goldens.selectors import Listing


def write_json(listing: Listing, file: IO[bytes]) -> None:
    file.write(b"[")
    before = chain([b"\n"], repeat(b",\n"))
    file.writelines(map(add, before, map(json.encode, listing.structs(Raw))))
    file.write(b"\n]\n")


def write_json_lines(listing: Listing, file: IO[bytes]) -> None:
    for golden in listing.structs(Raw):
        line = json.encode(golden)
        if listing.columns:  # DeepEval's loader drops them without a word under any other name
            custom = json.encode(golden.custom_columns)
            line = b'%s,"custom_column_key_values":%s}' % (line[:-1], custom)
        file.write(line + b"\n")


def write_zip(listing: Listing, file: IO[bytes]) -> None:
    mark, mentioned = MARK.encode(), set()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("goldens.jsonl", "w", force_zip64=True) as member:
            for golden in listing.structs(Raw):
                member.write(line := json.encode(golden) + b"\n")
                if mark in line:
                    mentioned.update(PLACEHOLDER.findall(line.decode()))
        for image in Image.objects.filter(uses__dataset=listing.dataset).order_by("pk"):
            if str(image.pk) in mentioned:
                # Stored as it is: an image is compressed already.
                entry = zipfile.ZipInfo(image.path, image.created_at.timetuple()[:6])
                with default_storage.open(image.path) as source, archive.open(entry, "w") as member:
                    shutil.copyfileobj(source, member)
