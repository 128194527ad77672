import io
from dataclasses import replace

import discord
import pytest
from discord import ui

from tests.fake_discord import (
    GUILD,
    MANAGE_GUILD,
    SEND,
    USE_EXTERNAL_APPS,
    VIEW,
    FakeDiscord,
    Place,
)
from tests.fake_discord.tests.puppet import PLAYER, RIVAL, Puppet, button, layout, refusal


async def test_a_reply_notifies_and_an_edit_does_not(fake, bot):
    record, interaction = await bot.command(opponent=RIVAL)
    assert interaction.namespace.opponent.name == "rival"
    await interaction.response.send_message("<@12> <@&5> @everyone")
    await interaction.edit_original_response(content="<@11>")
    assert fake.pings == ["12"]
    assert [m.text() for m in record.message.history] == ["<@12> <@&5> @everyone", "<@11>"]


async def test_late_answers_and_old_tokens_are_refused(fake, bot):
    _, late = await bot.command()
    record, prompt = await bot.command()
    await prompt.response.send_message("hello")
    fake.skew += 901
    assert (await refusal(late.response.defer())).code == 10062
    assert (await refusal(prompt.edit_original_response(content="late"))).code == 50027
    await bot.by_channel(record.message).edit(content="by channel")
    assert record.message.text() == "by channel"


async def test_repeated_and_lost_interactions(fake, bot):
    lost = fake.prepare_slash(PLAYER, "play")
    record, first = await bot.command()
    second = await bot.receive(record)
    await first.response.send_message("once")
    assert (await refusal(second.response.send_message("twice"))).code == 40060
    fake.skew += fake.ack_seconds
    assert (await fake.answered(lost)).callback_type is None


async def test_lagging_and_forged_presses(fake, bot):
    message = await bot.post(button("old"))
    earlier = message.snapshot()
    await bot.by_channel(message).edit(view=layout(button("new")))
    with pytest.raises(AssertionError, match="not among"):
        fake.prepare_press(PLAYER, message, "old")
    interaction = await bot.receive(fake.prepare_press(PLAYER, earlier, "old"))
    assert interaction.custom_id == "old"
    await interaction.response.edit_message(view=layout(button("newest")))
    assert message.controls()[0]["custom_id"] == "newest"

    forged = await bot.receive(fake.prepare_forged(RIVAL, Place(7, 2 << 22), "x" * 500))
    assert (forged.channel_id, forged.guild_id, len(forged.custom_id)) == (7, 2 << 22, 500)


async def test_autocomplete(fake, bot):
    record = await fake.autocomplete(PLAYER, "play", game="ab")
    assert record.choices == [{"name": "abab", "value": "1"}]


async def test_selects_resolve_what_was_picked(fake, bot):
    role = fake.admin.add_role("moderators", permissions=MANAGE_GUILD)
    channels = ui.ChannelSelect(custom_id="c", max_values=2, default_values=[discord.Object(2000)])
    roles = ui.RoleSelect(custom_id="r")
    message = await bot.post(channels, roles)
    thread = replace(GUILD, channel_id=2001, parent_id=2000)
    moderator = replace(PLAYER, roles=(role,))

    picked = await bot.receive(fake.prepare_press(moderator, message, "c", GUILD, thread))
    channels._refresh_state(picked, picked.data)
    assert [channel.resolve().id for channel in channels.values] == [2000, 2001]
    assert picked.message.components[0].children[0].children[0].default_values[0].id == 2000
    assert picked.permissions.manage_guild
    assert [r.name for r in picked.user.roles] == ["@everyone", "moderators"]

    picked = await bot.receive(fake.prepare_press(PLAYER, message, "r", role))
    roles._refresh_state(picked, picked.data)
    assert [r.name for r in roles.values] == ["moderators"]
    assert not picked.permissions.manage_guild


@pytest.mark.parametrize(
    ("place", "kind", "context"),
    [
        (Place(1), discord.DMChannel, "dm_channel"),
        (Place(2, installer=PLAYER), discord.DMChannel, "private_channel"),
        (Place(3, installer=PLAYER, group=True), discord.GroupChannel, "private_channel"),
        (Place(4, 9 << 22, installer=PLAYER), discord.TextChannel, "guild"),
    ],
)
async def test_places(bot, place, kind, context):
    record, interaction = await bot.command(place)
    assert isinstance(interaction.channel, kind)
    assert getattr(interaction.context, context)
    assert interaction.is_user_integration() == bool(place.installer)
    await interaction.response.send_message(file=discord.File(io.BytesIO(b"."), "a.png"))
    assert not record.message.ephemeral
    if place.installer:
        assert (await refusal(bot.by_channel(record.message).edit(content="x"))).code == 50001


@pytest.mark.parametrize("permissions", [VIEW | SEND, VIEW | USE_EXTERNAL_APPS])
async def test_a_user_install_can_be_forced_to_reply_privately(bot, permissions):
    user = replace(PLAYER, permissions=permissions)
    _, interaction = await bot.command(Place(4, 9 << 22, installer=user), user)
    assert interaction.permissions.value == permissions
    assert (await interaction.response.send_message("hello")).is_ephemeral()
    assert not (await bot.post(user=user)).ephemeral


async def test_a_follow_up_fills_the_placeholder_unless_that_was_deleted(bot):
    record, interaction = await bot.command()
    await interaction.response.defer()
    await interaction.followup.send("secret", ephemeral=True)
    assert (record.message.text(), record.message.ephemeral) == ("secret", False)

    record, interaction = await bot.command()
    await interaction.response.defer()
    await interaction.delete_original_response()
    await interaction.followup.send("secret", ephemeral=True)
    assert [message.ephemeral for message in record.followups] == [True]


async def test_the_hook_sees_every_version_and_its_failure_surfaces(fake, bot):
    seen = []
    fake.on_message = lambda message: seen.append(message.controls()[0]["custom_id"])
    message = await bot.post(button("a"))
    await bot.by_channel(message).edit(view=layout(button("b")))
    assert seen == ["a", "b"]
    fake.on_message = lambda _: 1 / 0
    await bot.post()
    with pytest.raises(ZeroDivisionError):
        await fake.until(lambda: True)


async def test_until_gives_up(fake):
    with pytest.raises(TimeoutError, match="still false"):
        await fake.until(lambda: fake.messages, seconds=0)


async def test_lean_mode_keeps_nothing():
    async with FakeDiscord(lean=True, ack_seconds=30) as fake, fake.connect(Puppet(fake)) as bot:
        record, interaction = await bot.command()
        await interaction.response.send_message("hello", ephemeral=True)
        fake.forget(record)
        assert record.message.text() == "hello"
        kept = [fake.bodies, fake.requests, fake.interactions, fake.messages]
        assert not any([*kept, record.message.history])
