"""Only ``variants/`` may know which variant it is dealing with."""

import ast
from pathlib import Path

import pytest

import catsgame
from catsgame.variants import VARIANTS

PACKAGE = Path(catsgame.__file__).parent
FOLDERS = {path.parent.name for path in PACKAGE.glob("variants/*/__init__.py")}
FAMILIES = FOLDERS - {"shared", "coach", "transcripts"}
KEYS = {*VARIANTS, *(key.partition("-")[0] for key in VARIANTS)}
CLASSES = {type(variant.start).__name__ for variant in VARIANTS.values()}


def singled_out(source):
    """The code that names a variant's key, a position's class or a family's folder."""
    tree = ast.parse(source)
    # A setting's default has to name a variant, and tests for none.
    defaults = [node.value for node in ast.walk(tree) if isinstance(node, ast.AnnAssign)]
    for node in ast.walk(tree):
        match node:
            case ast.Constant(value=str(text)) if text in KEYS and node not in defaults:
                yield ast.unparse(node)
            case ast.Call(func=ast.Name(id="isinstance")) | ast.MatchClass() | ast.Compare():
                if any(name in ast.unparse(node) for name in CLASSES):
                    yield ast.unparse(node)
            case ast.ImportFrom(module=str(module), names=names):
                paths = [f"{module}.{name.name}.".split(".") for name in names]
                if any(path[1] == "variants" and path[2] in FAMILIES for path in paths):
                    yield ast.unparse(node)


def test_nothing_outside_a_family_singles_out_a_variant():
    found = {
        str(path.relative_to(PACKAGE)): code
        for path in PACKAGE.rglob("*.py")
        if FAMILIES.isdisjoint(path.relative_to(PACKAGE).parts)
        and path != PACKAGE / "variants/__init__.py"
        and (code := list(singled_out(path.read_text(encoding="utf-8"))))
    }
    assert found == {}


@pytest.mark.parametrize(
    "source",
    [
        "game.variant == '4x4x4'",
        "LARGE = {'ultimate'}",
        "key.startswith('horizontal')",
        "isinstance(position, LinePosition)",
        "type(position) is UltimatePosition",
        "match position:\n case UltimatePosition(): pass",
        "from catsgame.variants import cube",
        "from catsgame.variants.ultimate.rules import BOARD",
    ],
)
def test_the_check_notices(source):
    assert list(singled_out(source))
