"""Packs a binary with the notices and the licences of its dependencies: `pack.py BINARY FOLDER`."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Package = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
OWN_FILES = ["README.md", "README.zh.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT"]
LICENCE_NAME = re.compile("licen[cs]e|copying|copyright|notice", re.IGNORECASE)
# What a package keeps in these folders is not compiled.
UNSHIPPED = {"benches", "examples", "resources", "tests"}
# For each package that is published without a licence file, the package that has its text.
# Their copyright lines are in the command's notice.
TEXT_IS_IN = {
    "alloc-stdlib": "alloc-no-stdlib",
    "include-flate-codegen": "include-flate",
    "include-flate-compress": "include-flate",
    "jieba-macros": None,
    "jieba-rs": None,
    "mimalloc": "libmimalloc-sys",
    "selectors": "cssparser",
}


def cargo(*args: str) -> str:
    return subprocess.run(
        ["cargo", *args], cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout


def packages_of_binary(host: str) -> dict[str, Package]:
    """The packages that the command is built from on this system, by `name-version`."""
    tree = cargo("tree", "--locked", "-p", "webmine-cli", "--edges", "normal", "--prefix", "none")
    used = {f"{name}-{version}" for name, version in re.findall(r"^(\S+) v(\S+)", tree, re.MULTILINE)}
    metadata = json.loads(cargo("metadata", "--locked", "--format-version", "1", "--filter-platform", host))
    known = {f"{package['name']}-{package['version']}": package for package in metadata["packages"]}
    return {name: known[name] for name in sorted(used)}


def folder_of(package: Package) -> Path:
    return Path(package["manifest_path"]).parent


def licence_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        is_shipped = relative.parts[0] not in UNSHIPPED
        if (
            is_shipped
            and path.is_file()
            and path.suffix != ".rs"
            and LICENCE_NAME.search(relative.as_posix())
        ):
            yield relative


def copy_licences(packages: dict[str, Package], out: Path) -> None:
    by_name = {package["name"]: package for package in packages.values()}
    index = ["# Licences", "", "| package | licence | source |", "| --- | --- | --- |"]
    for name, package in packages.items():
        folder = folder_of(package)
        files = list(licence_files(folder))
        if package["source"] is None:
            files = [file for file in files if file.name not in OWN_FILES]
        else:
            source = f"https://crates.io/crates/{package['name']}/{package['version']}"
            index.append(f"| {name} | {package['license']} | <{source}> |")
            if not files and package["name"] not in TEXT_IS_IN:
                sys.exit(f"{name} has no licence file: add it to TEXT_IS_IN and to crates/cli/NOTICE.md")
            if not files and (other := TEXT_IS_IN[package["name"]]):
                folder = folder_of(by_name[other])
                files = list(licence_files(folder))
        for file in files:
            (out / name / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / file, out / name / file)
    (out / "README.md").write_text("\n".join(index) + "\n", "utf-8")


def main(binary: Path, out: Path) -> None:
    is_windows = sys.platform == "win32"
    host = cargo("-vV").split("host: ")[1].split()[0]
    packages = packages_of_binary(host)
    version = next(package["version"] for package in packages.values() if package["name"] == "webmine-cli")
    name = f"webmine-{version}-{host}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        copy_licences(packages, folder / "licences")
        shutil.copy(binary.with_suffix(".exe") if is_windows else binary, folder)
        for file in [*OWN_FILES, "crates/cli/NOTICE.md"]:
            shutil.copy(ROOT / file, folder)
        print(
            shutil.make_archive(str(out.absolute() / name), "zip" if is_windows else "gztar", scratch, name)
        )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
