"""Whatever puts a board in a channel, or a player in a game."""

from catsgame.discord_io.access import require_may_play, require_may_post
from catsgame.discord_io.ids import ButtonId
from catsgame.discord_io.publisher import Publisher
from catsgame.discord_io.reply import Reply
from catsgame.features.play.challenges import Notifications
from catsgame.features.play.lobby import Lobby, Options
from catsgame.features.play.presses import Presses
from catsgame.games.game import AI, ANONYMOUS
from catsgame.games.refusals import Refusal, Why
from catsgame.games.servers import Servers
from catsgame.games.service import Games
from catsgame.rules.levels import Level
from catsgame.rules.position import Mark
from catsgame.rules.time_controls import CLOCKS
from catsgame.variants import VARIANTS


class Starting:
    def __init__(
        self,
        games: Games,
        lobby: Lobby,
        notifications: Notifications,
        servers: Servers,
        publisher: Publisher,
        presses: Presses,
    ) -> None:
        self._games = games
        self._lobby = lobby
        self._notifications = notifications
        self._servers = servers
        self._publisher = publisher
        self._presses = presses

    async def start(self, reply: Reply, options: Options) -> None:
        await require_may_play(reply, self._servers)
        options.check(reply.user)
        require_visible(reply, against_ai=options.against_ai)
        game = await self._lobby.start(reply.place, reply.user, options)
        await self._publisher.open(reply, game, await self._notifications.whom_to_notify(game))

    async def practise(
        self, reply: Reply, variant: str, opening: tuple[int, ...], side: Mark
    ) -> None:
        """Play the AI from an unfinished position, under the same rules as any other start."""
        await self.start(reply, Options(variant=variant, side=side, opening=opening))

    async def accept(self, reply: Reply, button: ButtonId) -> None:
        game = await self._games.pressed(reply.press_on(button.game))
        await require_may_play(reply, self._servers)
        game = await self._lobby.accept(game, reply.user)
        self._notifications.accepted(game)
        await self._presses.show(reply, game)

    async def rematch(self, reply: Reply, button: ButtonId, level: Level | None = None) -> None:
        old = await self._games.pressed(reply.press_on(button.game))
        await require_may_play(reply, self._servers)
        require_visible(reply, against_ai=old.against_ai)
        game = await self._lobby.rematch(old, reply.user, reply.place, level)
        if game.id == old.id:
            await self._publisher.update(reply, game)
        else:
            await self._publisher.open(reply, game)

    async def change_level(self, reply: Reply, button: ButtonId) -> None:
        level = next((level for level in Level if [level] == reply.values), None)
        if not level:
            raise Refusal(Why.UNKNOWN_BUTTON)
        await self.rematch(reply, button, level)

    async def change_variant(self, reply: Reply, button: ButtonId) -> None:
        """Against the AI at once, and otherwise as a challenge on the same terms."""
        old = await self._games.pressed(reply.press_on(button.game))
        side, variant = old.mark_of(reply.user), "".join(reply.values)
        if variant not in VARIANTS:
            raise Refusal(Why.UNKNOWN_BUTTON)
        if (opponent := old.player(side.other)) == ANONYMOUS:
            raise Refusal(Why.PLAYER_GONE)
        if old.against_ai:
            return await self.start(reply, Options(variant=variant))
        clock = next((key for key, seconds in CLOCKS.items() if seconds == old.clock), None)
        return await self.start(reply, Options(opponent, variant, clock=clock, rated=old.rated))

    async def challenge_friend(self, reply: Reply, button: ButtonId) -> None:
        old = await self._games.pressed(reply.press_on(button.game))
        if not reply.picked_user:
            raise Refusal(Why.UNKNOWN_BUTTON)
        await self.start(reply, Options(seat_of(reply, *reply.picked_user), old.variant))


def seat_of(reply: Reply, user: int, is_bot: bool) -> int:
    """Naming this bot plays the AI."""
    if not is_bot:
        return user
    if not reply.interaction.client.user or user != reply.interaction.client.user.id:
        raise Refusal(Why.OTHER_BOT)
    return AI


def require_visible(reply: Reply, *, against_ai: bool) -> None:
    """Refuse to post a board where the user may not, or where the opponent could not see it."""
    if not against_ai and reply.interaction.context.dm_channel:
        raise Refusal(Why.NOBODY_ELSE_HERE)
    if not against_ai and reply.forced_private:
        raise Refusal(Why.REPLIES_ARE_PRIVATE)
    require_may_post(reply)
