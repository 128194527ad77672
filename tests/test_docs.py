"""The examples in the docs run, and their tables match the code."""

import doctest
import os
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

import catsgame
from catsgame.games.game import RESULTS, Ending
from tests.end_to_end.table import ALICE, X_WINS, Players
from tests.fake_discord import FakeDiscord
from tests.hosting.machine import ROOT, Machine

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EMBEDDING = ROOT / "docs" / "embedding.md"


def text(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", text(page), re.M | re.S)


def table(page, heading):
    """The rows of the table whose first column has this heading."""
    lines = re.search(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", text(page), re.M)[1].splitlines()
    return [[cell.strip() for cell in line.replace("`", "").split(" | ")] for line in lines]


@pytest.mark.parametrize("page", [p for p in PAGES if ">>>" in text(p)], ids=lambda p: p.name)
def test_interactive_examples(page):
    unfenced = re.sub(r"(?m)^```.*", "", text(page))
    examples = doctest.DocTestParser().get_doctest(unfenced, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(examples)
    assert result.attempted
    assert not result.failed


async def test_the_example_bot_pays_a_winner(tmp_path):
    [example] = blocks(EMBEDDING, "python")
    (tmp_path / "bot.py").write_text(example)
    ambient = {name: None for name in os.environ if name.startswith("CATSGAME_")}
    async with FakeDiscord(ack_seconds=60) as fake:
        machine = Machine(fake, tmp_path)
        async with machine.bot("bot.py", **ambient):
            await Players(fake).played(X_WINS)
            await machine.logs(f"{ALICE.id} won classic and has 10 coins")


def test_importing_the_package_is_light():
    probe = "import catsgame, sys; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", probe], text=True).split())
    assert "catsgame" in loaded
    assert not loaded & {"discord", "numba", "numpy", "pydantic", "PIL"}


def test_the_whole_api_is_documented():
    listed = re.search(r"`catsgame.__all__`:(.*?)\.", text(EMBEDDING), re.S)[1]
    assert sorted(re.findall(r"`(\w+)`", listed)) == sorted(catsgame.__all__)


@pytest.mark.parametrize(
    ("event", "heading"),
    [(catsgame.GameFinished, "Attribute"), (catsgame.TournamentFinished, "Field")],
)
def test_each_event_is_documented(event, heading):
    properties = {name for name, value in vars(event).items() if isinstance(value, property)}
    attributes = {n for row in table(EMBEDDING, heading) for n in re.findall(r"\w+", row[0])}
    assert attributes == {field.name for field in fields(event)} | properties


def test_every_ending_of_a_started_game_is_documented():
    results = {row[0].strip("| "): row[1] for row in table(EMBEDDING, "Ending")}
    unplayed = {Ending.DECLINED, Ending.CANCELLED, Ending.EXPIRED}
    assert set(results) == set(Ending) - unplayed
    assert {ending for ending, result in results.items() if result != "none"} == RESULTS


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_make_targets_exist(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(page)):
        target = page.parent / Path(path or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text(target), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}
    targets = re.findall(r"^(\w+):", text(ROOT / "Makefile"), re.M)
    assert set(re.findall(r"`make (\w+)", text(page))) <= set(targets)
