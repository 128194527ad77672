"""A tournament's buttons. Each is answered in private, and the card follows at its own pace."""

from catsgame.discord_io.access import require_manager, require_may_play
from catsgame.discord_io.admission import Cost
from catsgame.discord_io.ids import Action, ButtonId
from catsgame.discord_io.menu import Menu
from catsgame.discord_io.parts import Screen, text
from catsgame.discord_io.reply import Reply
from catsgame.discord_io.words import mention
from catsgame.features.tournaments import screens, words
from catsgame.features.tournaments.service import SHOW_CARD, Tournaments, job
from catsgame.features.tournaments.tournament import Phase, Tournament
from catsgame.games.refusals import Refusal, Why
from catsgame.games.servers import Servers
from catsgame.games.service import Games


class TournamentPresses:
    def __init__(self, tournaments: Tournaments, games: Games, servers: Servers) -> None:
        self._tournaments = tournaments
        self._games = games
        self._servers = servers

    def add_to(self, menu: Menu) -> None:
        menu.button(Action.JOIN, self.join, Cost.FULL)
        menu.button(Action.WITHDRAW, self.withdraw, Cost.LIGHT)
        menu.button(Action.STANDINGS, self.standings, Cost.LIGHT)
        menu.button(Action.NEXT, self.whats_next, Cost.LIGHT)
        menu.button(Action.BEGIN, self.begin, Cost.LIGHT)
        menu.button(Action.MANAGE, self.manage, Cost.LIGHT)
        menu.button(Action.EXPEL, self.remove, Cost.LIGHT)
        menu.button(Action.CALL_OFF, self.cancel, Cost.LIGHT)

    # Players

    async def join(self, reply: Reply, button: ButtonId) -> None:
        pressed = await self._pressed(reply, button)
        await require_may_play(reply, self._servers)
        joined = await self._tournaments.change(pressed.id, lambda t, _: t.join(reply.user))
        await reply.tell(await self._prospect(reply, joined))

    async def withdraw(self, reply: Reply, button: ButtonId) -> None:
        pressed = await self._pressed(reply, button)
        left = await self._tournaments.change(pressed.id, lambda t, _: t.withdraw(reply.user))
        await reply.tell(await self._prospect(reply, left) or reply.language("You have withdrawn."))

    async def standings(self, reply: Reply, button: ButtonId) -> None:
        page = button.turn if reply.is_on_private_message else None
        await self._show_standings(reply, await self._pressed(reply, button), page)

    async def whats_next(self, reply: Reply, button: ButtonId) -> None:
        game = await self._games.load(button.game)
        if not game.in_tournament or game.place.guild_id != reply.guild_id:
            raise Refusal(Why.NO_SUCH_TOURNAMENT)
        await self._show_standings(reply, await self._tournaments.of_game(game), None)

    # Managers

    async def begin(self, reply: Reply, button: ButtonId) -> None:
        await self._tournaments.begin((await self._managed(reply, button)).id)
        await reply.tell(reply.language("The tournament has begun."))

    async def manage(self, reply: Reply, button: ButtonId) -> None:
        await _show(reply, screens.panel_screen(reply.language, await self._managed(reply, button)))

    async def remove(self, reply: Reply, button: ButtonId) -> None:
        tr, tournament = reply.language, await self._managed(reply, button)
        if picked := reply.picked_user:
            tournament.remove(picked[0], reply.arrived)  # to refuse now what would be refused then
            return await _show(reply, screens.remove_screen(tr, tournament, picked[0]))
        user = button.number
        await self._tournaments.change(tournament.id, lambda t, now: t.remove(user, now))
        news = tr("{player} has been removed.", player=mention(user))
        return await _show(reply, screens.panel_screen(tr, tournament, news))

    async def cancel(self, reply: Reply, button: ButtonId) -> None:
        tr, tournament = reply.language, await self._managed(reply, button)
        if button.argument != "yes":
            return await _show(reply, screens.cancel_screen(tr, tournament))
        await self._tournaments.change(tournament.id, lambda t, now: t.end(Phase.CANCELLED, now))
        return await _show(reply, Screen(text(tr("The tournament is cancelled."))))

    async def _pressed(self, reply: Reply, button: ButtonId) -> Tournament:
        tournament = await self._tournaments.load(button.game)
        if tournament.place.guild_id != reply.guild_id:
            raise Refusal(Why.NO_SUCH_TOURNAMENT)
        if not tournament.message_id and reply.shown_id and not reply.is_on_private_message:
            await self._tournaments.shown_in(tournament.id, reply.shown_id)  # lost in a crash
        if tournament.is_over and reply.custom_ids(f":{Action.JOIN}:"):  # its last edit was refused
            await self._tournaments.owe(job(SHOW_CARD, tournament), 0)
        return tournament

    async def _managed(self, reply: Reply, button: ButtonId) -> Tournament:
        require_manager(reply)
        if (tournament := await self._pressed(reply, button)).is_over:
            raise Refusal(Why.TOURNAMENT_OVER)
        return tournament

    async def _show_standings(self, reply: Reply, tournament: Tournament, page: int | None) -> None:
        prospect = await self._prospect(reply, tournament)
        screen = screens.standings_screen(reply.language, tournament, reply.user, prospect, page)
        await _show(reply, screen)

    async def _prospect(self, reply: Reply, tournament: Tournament) -> str:
        game_id = tournament.live_game_of(reply.user)
        game = await self._games.find(game_id) if game_id else None
        return words.prospect(reply.language, tournament, reply.user, game)


async def _show(reply: Reply, screen: Screen) -> None:
    await (reply.update if reply.is_on_private_message else reply.show_privately)(screen)
