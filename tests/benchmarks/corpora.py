"""Fetch the code base that a file of questions names, as a package from its registry."""

import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

CACHE = Path.home() / ".cache" / "kundun-corpora"


def fetch(corpus):
    """The folder of `{registry, package, version, root}`, or of `{folder}`."""
    if "folder" in corpus:
        return Path(corpus["folder"]).expanduser()
    home = CACHE / f"{corpus['package']}-{corpus['version']}"
    if not home.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            shutil.move(FETCHERS[corpus["registry"]](corpus, Path(scratch)), home)
    return home / corpus["root"]


def run(folder, *command):
    subprocess.run(command, cwd=folder, check=True, stdout=sys.stderr)


def from_debian(corpus, scratch):
    """Debian serves only its current revision, which is Debian 12's for these questions."""
    run(scratch, "apt-get", "download", corpus["package"], *corpus.get("extra_packages", ()))
    for package in scratch.glob("*.deb"):
        run(scratch, "dpkg-deb", "--extract", package, "unpacked")
    return scratch / "unpacked"


def from_npm(corpus, scratch):
    run(scratch, "npm", "pack", "{package}@{version}".format_map(corpus))
    return top_of_archive(scratch)


def from_pypi(corpus, scratch):
    source_only = ("--no-deps", "--no-binary", corpus["package"])
    run(scratch, "pip", "download", *source_only, "{package}=={version}".format_map(corpus))
    return top_of_archive(scratch)


def top_of_archive(scratch, pattern="*gz"):
    with tarfile.open(next(scratch.glob(pattern))) as archive:
        archive.extractall(scratch / "unpacked", filter="data")
    return next((scratch / "unpacked").iterdir())


def from_wheel(corpus, scratch):
    """An old release no longer builds, so take the wheel for a Python of its time."""
    python = "37" if corpus["version"].startswith("0.") else "38"
    tags = [f"--abi=cp{python}{suffix}" for suffix in ("", "m")]
    tags += [f"--platform=manylinux{name}_x86_64" for name in ("1", "2010", "2014")]
    options = ("--no-deps", "--only-binary=:all:", f"--python-version={python}", *tags)
    run(scratch, "pip", "download", *options, "{package}=={version}".format_map(corpus))
    shutil.unpack_archive(next(scratch.glob("*.whl")), scratch / "unpacked", "zip")
    return scratch / "unpacked"


def from_debian_source(corpus, scratch):
    """This needs a `deb-src` line in apt's sources."""
    run(scratch, "apt-get", "source", "--tar-only", "--only-source", corpus["package"])
    return top_of_archive(scratch, "*.orig.tar.*[z2]")


FETCHERS = {
    "debian": from_debian,
    "debian-source": from_debian_source,
    "npm": from_npm,
    "pypi": from_pypi,
    "pypi-wheel": from_wheel,
}
