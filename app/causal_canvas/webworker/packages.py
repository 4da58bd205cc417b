"""Packages that are fetched when they are first imported, so that the page starts without them."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from causal_core.errors import StudyError

_FOLDER = Path("/packages")
_UNREACHABLE = "A part of Causal Canvas couldn’t be downloaded. Check your connection, and reload the page."


class LazyPackages:
    """The last finder on `sys.meta_path`. `fetch` gives a URL's bytes as a JavaScript array, empty if it fails."""

    def __init__(self, urls: Mapping[str, str], fetch: Callable[[str], Any]) -> None:
        self._urls, self._fetch = urls, fetch
        self._fetched: set[str] = set()
        self.refusal: type[BaseException] | None = None
        """While there is one, it is raised in place of a download."""

    def find_spec(self, name: str, _path: Sequence[str] | None = None, _target: object = None) -> ModuleSpec | None:
        url = self._urls.get(name)
        if url is None or url in self._fetched:
            return None
        if self.refusal:
            raise self.refusal
        if not (content := self._fetch(url).to_bytes()):
            raise StudyError(_UNREACHABLE)
        place, archive = _FOLDER / name, ZipFile(BytesIO(content))
        if all(member.endswith((".py", ".pyc")) for member in archive.namelist()):
            _FOLDER.mkdir(exist_ok=True)
            place.write_bytes(content)  # Python imports from the archive itself.
        else:
            _extract(archive, place)
        self._fetched.add(url)
        sys.path.append(str(place))
        return PathFinder.find_spec(name)


class ImportedFiles:
    """Pyodide's files live in memory, and a module's is never read again once it is imported."""

    def __init__(self, folder: str) -> None:
        self._folders = (f"{folder}/", f"{_FOLDER}/")
        self._seen: set[str] = set()

    def discard(self) -> int:
        """Returns how many bytes the files held. Call it only between imports."""
        size = 0
        for name in sys.modules.keys() - self._seen:
            self._seen.add(name)
            origin = getattr(getattr(sys.modules[name], "__spec__", None), "origin", None) or ""
            if origin.startswith(self._folders) and (file := Path(origin)).is_file():
                size += file.stat().st_size
                file.unlink()
        return size


def _extract(archive: ZipFile, place: Path) -> None:
    """Each file in one write, since Pyodide copies a file whenever it grows."""
    for member in archive.namelist():
        (place / member).parent.mkdir(parents=True, exist_ok=True)
        (place / member).write_bytes(archive.read(member))
