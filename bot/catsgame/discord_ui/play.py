"""``/tictactoe``, ``/ttt games`` and the buttons on a board."""

from catsgame.core.game import Game
from catsgame.core.levels import Level
from catsgame.core.refusals import Refusal, Why
from catsgame.discord_ui.access import require_may_play
from catsgame.discord_ui.boards import Boards
from catsgame.discord_ui.ids import Action, ButtonId
from catsgame.discord_ui.reply import Reply
from catsgame.discord_ui.screens.lists import own_games_screen
from catsgame.render.coaching import hint_text
from catsgame.render.pads import pad
from catsgame.service.coach import Coach
from catsgame.service.games import Games, Step
from catsgame.service.lobby import Lobby, Wish
from catsgame.service.preferences import Preferences


class Play:
    def __init__(
        self, games: Games, lobby: Lobby, coach: Coach, preferences: Preferences, boards: Boards
    ) -> None:
        self._games = games
        self._lobby = lobby
        self._coach = coach
        self._preferences = preferences
        self._boards = boards

    async def start(self, reply: Reply, wish: Wish) -> None:
        await self._require_may_play(reply)
        wish.check(reply.user)
        if not wish.against_ai and reply.interaction.context.dm_channel:
            raise Refusal(Why.NOBODY_ELSE_HERE)
        if not wish.against_ai and reply.forced_private:
            raise Refusal(Why.REPLIES_ARE_PRIVATE)
        # The interaction's id is unique across processes, and grows with time.
        game_id = reply.interaction.id
        async with self._boards.lock(game_id):
            game = await self._lobby.start(game_id, reply.place, reply.user, wish)
            ping = wish.opponent if await self._lobby.should_notify(game) else None
            await self._boards.post(reply, game, ping)

    async def press(self, reply: Reply, button: ButtonId) -> None:
        async with self._boards.lock(button.game):
            game = await self._boards.pressed(reply, button.game)
            game = await self._boards.adopt(reply, game)
            if await self._boards.retire(reply, game):
                return None
            try:
                if button.action in (Action.REMATCH, Action.LEVEL):
                    return await self._rematch(reply, button, game)
                if button.action is not Action.HINT:
                    return await self._boards.update(reply, await self._apply(reply, button, game))
                game.take_hint(reply.user, button.turn)  # only to refuse here, with a redraw
            except Refusal:
                await self._boards.put_right(reply, await self._games.latest(game))
                raise
        # The search comes after the lock, so that the player can move meanwhile.
        hint = await self._coach.hint(game, reply.user, button.turn)
        return await reply.tell(hint_text(reply.language, game.position, hint))

    async def list_games(self, reply: Reply) -> None:
        games = await self._games.live_for(reply.user)
        await reply.whisper(own_games_screen(reply.language, games, reply.channel_id))

    async def post_again(self, reply: Reply, button: ButtonId) -> None:
        async with self._boards.lock(button.game):
            game = await self._boards.pressed(reply, button.game)
            game.mark_of(reply.user)
            if reply.forced_private and not game.against_ai:
                raise Refusal(Why.REPLIES_ARE_PRIVATE)
            await self._boards.post(reply, game)

    async def leave(self, reply: Reply, button: ButtonId) -> None:
        game = await self._games.load(button.game)
        self._boards.redraw(await self._games.change(game, lambda g, now: g.leave(reply.user, now)))
        games = await self._games.live_for(reply.user)
        await reply.update(own_games_screen(reply.language, games, reply.channel_id))

    async def _apply(self, reply: Reply, button: ButtonId, game: Game) -> Game:
        if button.action is Action.ACCEPT:
            await self._require_may_play(reply)
            return await self._lobby.accept(game, reply.user)
        return await self._games.change(game, _step(reply.user, button))

    async def _rematch(self, reply: Reply, button: ButtonId, game: Game) -> None:
        level = None
        if button.action is Action.LEVEL:
            level = next((level for level in Level if [level] == reply.values), None)
            if not level:
                raise Refusal(Why.UNKNOWN_BUTTON)
        await self._require_may_play(reply)
        if reply.forced_private and not game.against_ai:
            raise Refusal(Why.REPLIES_ARE_PRIVATE)
        new_id = reply.interaction.id
        old = await self._lobby.rematch(game, reply.user, new_id, reply.place, level)
        if old.rematch_id != new_id:
            return await self._boards.update(reply, old)
        self._boards.redraw(old)
        async with self._boards.lock(new_id):
            return await self._boards.post(reply, await self._games.load(new_id))

    async def _require_may_play(self, reply: Reply) -> None:
        require_may_play(reply, await self._preferences.of_server(reply.guild_id))


def _step(user: int, button: ButtonId) -> Step:
    seen = button.turn

    def look(game: Game, _: float) -> Game:
        focus = button.number if button.argument else None
        looking = game.look_at(user, focus, seen)
        if focus is not None and pad(game.position, focus).focus != focus:
            raise Refusal(Why.ILLEGAL_MOVE)
        return looking

    steps: dict[Action, Step] = {
        Action.MOVE: lambda game, now: game.move(user, button.number, seen, now),
        Action.FOCUS: look,
        Action.UNDO: lambda game, now: game.undo(user, seen, now),
        Action.DRAW: lambda game, now: game.offer_draw(user, seen, now),
        Action.RESIGN: lambda game, now: game.resign(user, now),
        Action.DECLINE: lambda game, now: game.decline(user, now),
    }
    return steps[button.action]
