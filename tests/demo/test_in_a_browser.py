"""One visit serves every check, since a browser takes seconds to start."""

from tests.demo.running import demo_in, visitor_at


async def test_a_visit(tmp_path):
    async with (
        demo_in(tmp_path, "--no-browser") as demo,
        visitor_at(demo.address, height=600) as visitor,
    ):
        await lose_to_the_ai(visitor)
        await visitor.fall_behind()
        await win_a_challenge(visitor)
        await see_a_picture_and_a_late_move(visitor)
        await challenge_from_the_menu(visitor)
        await find_the_managers_commands(visitor)

        await visitor.page.get_by_text("More", exact=True).click()
        await visitor.page.get_by_text("End preview session").click()
        assert await demo.ended() == (0, "The demo has stopped.\n")


async def lose_to_the_ai(visitor):
    await visitor.command("/tictactoe")
    while "Rematch" not in await visitor.reads("X to move|Rematch"):
        await visitor.play((await visitor.cells()).index(""))
    assert (await visitor.cells()).count("O") == 3
    await visitor.reads(r"AI \(Master\) wins")


async def win_a_challenge(visitor):
    await visitor.command("/tictactoe", opponent="friend", side="X")
    await visitor.reads("player challenges @friend.*Expires in 10 minutes")
    await visitor.sees_the_end()
    await visitor.become("friend")
    await visitor.press("Accept")
    await visitor.reads("X to move")
    await visitor.sees_the_end()
    for number, cell in enumerate([0, 3, 1, 4, 2]):
        await visitor.become(("player", "friend")[number % 2])
        await visitor.play(cell)
    await visitor.reads("player wins")


async def see_a_picture_and_a_late_move(visitor):
    """Master thinks for longer than an answer may take, so its move comes unasked."""
    await visitor.command("/tictactoe", variant="Ultimate", side="O")
    await visitor.reads("Last move")
    await visitor.sees_a_picture()


async def challenge_from_the_menu(visitor):
    await visitor.say("@manager")
    await visitor.reads("player challenges @manager")


async def find_the_managers_commands(visitor):
    assert "/ttt-admin settings" not in await visitor.commands()
    await visitor.become("manager")
    assert "/ttt-admin settings" in await visitor.commands()
