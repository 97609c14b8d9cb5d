"""The source distribution holds only what the root manifest includes, and must still build."""

import re

import pytest

tomllib = pytest.importorskip("tomllib")


@pytest.fixture(scope="module")
def manifest(data):
    return tomllib.loads((data.parent / "Cargo.toml").read_text(encoding="utf-8"))


def test_cargo_need_not_look_for_the_targets_that_are_left_out(manifest):
    targets = [target for kind in ("test", "bench", "example") for target in manifest.get(kind, [])]
    assert [target["name"] for target in targets if "path" not in target] == []


def test_every_embedded_file_is_included(manifest, data):
    root = data.parent.resolve()
    included = [path for pattern in manifest["package"]["include"] for path in root.glob(pattern.strip("/"))]
    embedded = [
        (source.parent / name).resolve()
        for source in (root / "src").rglob("*.rs")
        for name in re.findall(r'include_(?:str|bytes)!\(\s*"([^"]+)"', source.read_text(encoding="utf-8"))
    ]
    assert embedded
    assert [path for path in embedded if not any(map(path.is_relative_to, included))] == []
