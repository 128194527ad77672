import pytest

from tests.fake_discord import APP_ID, V2, ApiError, schema
from tests.fake_discord.tests.puppet import button, refusal
from tests.fake_discord.validation import validate_choices, validate_message


def select(placeholder="", **option):
    options = [{"label": "a", "value": "a", **option}]
    menu = {"type": 3, "custom_id": "s", "placeholder": placeholder, "options": options}
    return {"type": 1, "components": [menu]}


@pytest.mark.parametrize(
    ("limit", "component"),
    [
        (100, lambda text: select(label=text)),
        (100, lambda text: select(value=text)),
        (100, lambda text: select(description=text)),
        (150, lambda text: select(placeholder=text)),
        (1024, lambda text: {"type": 12, "items": [{"description": text}]}),
        (4000, lambda text: {"type": 10, "content": text}),
        (80, lambda text: {"type": 1, "components": [{"type": 2, "label": text}]}),
    ],
)
def test_lengths_in_messages(limit, component):
    validate_message("", V2, [component("x" * limit)], bool)
    with pytest.raises(ApiError, match="50035"):
        validate_message("", V2, [component("x" * (limit + 1))], bool)


@pytest.mark.parametrize(("count", "length"), [(26, 100), (25, 101)])
def test_limits_of_choices(count, length):
    validate_choices({"choices": [{"name": "x" * 100, "value": 1}] * 25}, ())
    with pytest.raises(ApiError, match="50035"):
        validate_choices({"choices": [{"name": "x" * length, "value": 1}] * count}, ())


def option(name, **more):
    return {"type": 3, "name": name, "description": "d", **more}


async def test_command_definitions(bot):
    def sync(**fields):
        return bot.http.bulk_upsert_global_commands(APP_ID, [option("play", type=1) | fields])

    (before,) = await bot.tree.fetch_commands()
    assert [(o.name, o.required) for o in before.options] == [("game", False), ("opponent", False)]
    for fields in [
        {"name_localizations": {"de": "Spielen"}},
        {"name_localizations": {"xx": "play"}},
        {"description_localizations": {"de": "x" * 101}},
        {"options": [option("a"), option("b", name_localizations={"de": "a"})]},
        {"options": [option("a"), option("b", required=True)]},
        {
            "options": [
                option(n, choices=[{"name": "x" * 99, "value": "x" * 99}] * 25) for n in "ab"
            ]
        },
    ]:
        assert (await refusal(sync(**fields))).code == 50035
    (synced,) = await sync(name_localizations={"ja": "遊ぶ"}, default_member_permissions=32)
    assert synced["name_localizations"] == {"ja": "遊ぶ"}
    assert synced["integration_types"] == [0]
    (after,) = await bot.tree.fetch_commands()
    assert (after.id, after.name_localizations) == (before.id, {})
    assert after.default_member_permissions.manage_guild


@pytest.mark.skipif(not schema.description_path(), reason="DISCORD_OPENAPI is not set")
async def test_the_schema_check_names_what_does_not_fit(fake, bot):
    await bot.post(button("a"))
    assert {kind for kind, _ in fake.bodies} == {"commands", "message"}
    assert schema.problems(fake.bodies) == []
    messages = [("message", {"components": [select(label="x" * n)]}) for n in (101, 100)]
    choices = ("choices", {"choices": [{"name": "", "value": "a"}]})
    found = schema.problems([*messages, choices])
    assert len(found) == 2
    assert found[0].startswith("message $.components[0].components[0].options[0].label")
