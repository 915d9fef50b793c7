"""Data packs: the data folder as one versioned zip file. The format is in docs/formats.md."""

import errno
import json
import lzma
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tokenlab._support.atomic import saving
from tokenlab.data.cache import DataError, copy_verified, data_folder, fetch
from tokenlab.data.manifest import MANIFEST, DataFile

FORMAT, VERSION, INDEX = "tokenlab-pack", 1, "pack.json"
# zipfile has no single error for a damaged archive.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError)
_BAD_INDEX = (KeyError, TypeError, ValueError, AttributeError)


def write_pack(path: Path, files: list[DataFile]) -> None:
    index = {"format": FORMAT, "version": VERSION, "files": {f.name: f.sha256 for f in files}}
    credits = "".join(f"{file.name}: {file.credit}. {file.licence}.\n" for file in files)
    with (
        saving(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as pack,
    ):
        pack.writestr(INDEX, json.dumps(index, indent=1))
        pack.writestr("CREDITS.txt", credits)
        for file in files:
            pack.write(fetch(file.name), file.name, zipfile.ZIP_STORED if file.optional else None)


def load_pack(path: Path) -> list[DataFile]:
    """Copy a pack into the data folder. Nothing there changes unless all of it is sound."""
    folder = data_folder()
    with path.open("rb") as stream:
        folder.mkdir(parents=True, exist_ok=True)
        with _staging(folder) as staging:
            try:
                files = _unpack(zipfile.ZipFile(stream), staging)
            except (*_DAMAGE, *_BAD_INDEX, RuntimeError, OSError) as error:
                if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                    raise DataError(f"The disk that holds {folder} is full.") from None
                cause = error if isinstance(error, DataError) else f"it is damaged ({error})"
                raise DataError(f"Refused the pack {path}: {cause}. No data changed.") from None
            for file in files:
                (staging / file.name).replace(folder / file.name)
    return files


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """It always has the same name, so that the next load clears up after one that was killed."""
    from filelock import FileLock  # only now, or every command would wait for it

    staging = folder / "unpacking"
    with FileLock(folder / "unpacking.lock"):
        staging.mkdir(exist_ok=True)
        try:
            yield staging
        finally:
            shutil.rmtree(staging)


def _unpack(pack: zipfile.ZipFile, staging: Path) -> list[DataFile]:
    index = json.loads(pack.read(INDEX)) if INDEX in pack.namelist() else {}
    if index.get("format") != FORMAT:
        raise DataError("it is not a tokenlab data pack")
    if index["version"] > VERSION:
        raise DataError(f"it has format version {index['version']}, so it needs a newer tokenlab")
    # Only names in our own manifest are written, so a pack cannot choose its paths.
    if unknown := sorted(set(index["files"]) - set(MANIFEST)):
        raise DataError(f"it holds {unknown[0]!r}, which this version of tokenlab does not know")
    files = [MANIFEST[name] for name in index["files"]]
    for file in files:
        with pack.open(file.name) as member, (staging / file.name).open("wb") as target:
            if not copy_verified(file, iter(partial(member.read, 1 << 20), b""), target):
                raise DataError(f"it is damaged ({file.name} has the wrong SHA-256)")
    return files
