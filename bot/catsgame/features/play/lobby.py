"""Starting games: options, challenges, rematches and the limits on all three."""

import random
from contextlib import suppress
from dataclasses import dataclass, replace

from catsgame.features.play.levels import ADAPTIVE, adapted
from catsgame.games import bars, preferences, table
from catsgame.games.executor import Executor
from catsgame.games.game import AI, OPEN_SEAT, Ending, Game, Place
from catsgame.games.match import MatchScore
from catsgame.games.refusals import Refusal, Why
from catsgame.games.servers import Servers, ServerSettings
from catsgame.games.service import Games
from catsgame.games.spec import GameSpec
from catsgame.rules.levels import Level
from catsgame.rules.position import Mark
from catsgame.rules.time_controls import CLOCKS
from catsgame.runtime.database.base import Connection, Database
from catsgame.runtime.jobs import Job, Jobs
from catsgame.settings import Config

EXPIRE_REMATCH = "expire_rematch"
RECENT_GAMES = 25


@dataclass(frozen=True, slots=True)
class Options:
    """The options of ``/tictactoe``. None is an option that was not given."""

    opponent: int | None = None  # a user id, or AI
    variant: str | None = None
    level: str | None = None  # a Level, or ADAPTIVE
    side: str | None = None
    clock: str | None = None
    open: bool = False
    rated: bool | None = None
    games: int = 1
    opening: tuple[int, ...] | None = None  # makes it practice, which only a review offers

    @property
    def against_ai(self) -> bool:
        return self.opponent in (None, AI) and not self.open

    def check(self, user: int) -> None:
        """Refuse options that contradict each other."""
        if self.opponent == user:
            raise Refusal(Why.SELF_CHALLENGE)
        if self.opponent and self.open:
            raise Refusal(Why.OPPONENT_AND_OPEN)
        if self.level and not self.against_ai:
            raise Refusal(Why.LEVEL_WITH_PERSON)
        if self.clock and self.against_ai:
            raise Refusal(Why.CLOCK_WITH_AI)
        if self.rated and self.against_ai:
            raise Refusal(Why.RATED_WITH_AI)


class Lobby:
    def __init__(
        self,
        config: Config,
        database: Database,
        games: Games,
        servers: Servers,
        executor: Executor,
        jobs: Jobs,
    ) -> None:
        self._config = config
        self._database = database
        self._games = games
        self._servers = servers
        self._executor = executor
        self._jobs = jobs
        jobs.handle(EXPIRE_REMATCH, self._expire_rematch)

    async def start(self, place: Place, user: int, options: Options) -> Game:
        """Store a game against the AI, or a challenge, from options that have been checked."""
        server = await self._servers.settings(place.guild_id)
        spec = await self._spec(place, user, options, server)
        await _require_takes_challenges(self._database.reader, options.opponent or AI)

        async def add(connection: Connection) -> Game:
            await _remember(connection, user, options.level)
            return await self._add(connection, spec, server)

        return await self._make_way_for(await self._database.transact(add), user)

    async def accept(self, game: Game, user: int) -> Game:
        async def admit(connection: Connection, accepted: Game) -> None:
            await self._admit(connection, accepted, user, Why.TOO_MANY_GAMES)

        coin, sender = random.choice(list(Mark)), game.player(game.challenger)
        named = await preferences.either_names_cells(self._database.reader, sender, user)
        game = await self._games.change(
            game, lambda g, now: g.accept(user, now, coin).but(named_cells=named), admit
        )
        return await self._make_way_for(game, user)

    async def rematch(self, game: Game, user: int, place: Place, level: Level | None) -> Game:
        """The new game or, if this is only an offer so far, the old one.

        Sides are swapped, unless this is the same game again at another ``level``.
        """
        if level and not game.against_ai:
            raise Refusal(Why.ONLY_AGAINST_AI)
        server, new_id = await self._servers.settings(place.guild_id), self._games.new_id()
        next_level = level or game.level
        if game.level and not level:
            chosen = await preferences.load(self._database.reader, user)
            if chosen.level == ADAPTIVE:
                next_level = await self._level(ADAPTIVE, place, user, game.variant)

        async def offer_or_begin(connection: Connection, old: Game) -> None:
            if old.rematch_offer:
                await _require_takes_challenges(connection, old.player(old.rematch_offer.other))
                expiry = Job(EXPIRE_REMATCH, old.id, old.place.guild_id)
                return await self._jobs.schedule(connection, [expiry], self._patience(old.clock))
            x, o = (old.x, old.o) if level else (old.o, old.x)
            spec = GameSpec(
                variant=old.variant, place=place, x=x, o=o, clock=old.clock,
                level=next_level, rated=old.rated, opening=old.moves[: old.opening],
                challenger=Mark.X if x == user else Mark.O,
                match_score=old.match_score and MatchScore(old.match_score.length),
            )  # fmt: skip
            await _remember(connection, user, level)
            await self._add(connection, spec, server, new_id)
            return await self._games.owe_board(connection, old)

        game = await self._games.change(
            game, lambda g, _: g.ask_rematch(user, new_id), offer_or_begin
        )
        if game.rematch_offer:
            return game
        return await self._make_way_for(await self._games.load(new_id), user)

    async def _make_way_for(self, game: Game, user: int) -> Game:
        """Close the user's other games against the AI in which they never moved."""

        def close(other: Game, now: float) -> Game:
            return other.end(Ending.ABORTED, now) if other.is_untouched else other

        for other in await self._games.live_for(user):
            if other.is_untouched and (other.id < game.id or not game.against_ai):
                with suppress(Refusal):  # erased meanwhile
                    await self._games.change(other, close, self._games.owe_board)
        return game

    async def _level(self, name: str, place: Place, user: int, variant: str) -> Level:
        if name != ADAPTIVE:
            return Level(name)
        return adapted(await self._games.recent(user, place.guild_id, RECENT_GAMES), user, variant)

    async def _expire_rematch(self, game_id: int) -> None:
        if game := await self._games.find(game_id):
            await self._games.change(
                game, lambda g, _: g.but(rematch_offer=None), self._games.owe_board
            )

    def _patience(self, clock: int) -> int:
        """How many seconds a challenge or an offer waits for its answer."""
        return max(60 * self._config.games.challenge_minutes, clock)

    async def _spec(
        self, place: Place, user: int, options: Options, server: ServerSettings
    ) -> GameSpec:
        defaults = self._config.games
        side = random.choice(list(Mark)) if options.side == "random" else Mark(options.side or "X")
        opponent = AI if options.against_ai else options.opponent or OPEN_SEAT
        x, o = (user, opponent) if side is Mark.X else (opponent, user)
        variant = options.variant or await self._servers.default_variant(place.guild_id)
        clock = CLOCKS[options.clock or server.clock or defaults.clock]
        spec = GameSpec(
            variant=variant, place=place, x=x, o=o, clock=clock, challenger=side,
            match_score=MatchScore(options.games) if options.games > 1 else None,
        )  # fmt: skip
        if not options.against_ai:
            rated, toss = options.rated is not False, options.side in (None, "random")
            return replace(spec, rated=rated, toss=toss, answer_within=self._patience(clock))
        remembered = (await preferences.load(self._database.reader, user)).level
        name = options.level or server.level or remembered or defaults.level
        level = await self._level(name, place, user, variant)
        if options.opening is not None:
            spec = replace(spec, opening=options.opening, rated=False)
        return replace(spec, level=level, clock=60 * defaults.idle_minutes)

    async def _add(
        self, connection: Connection, spec: GameSpec, server: ServerSettings, game_id: int = 0
    ) -> Game:
        if spec.variant not in self._config.games.variants:
            raise Refusal(Why.VARIANT_OFF)
        draft = spec.game(game_id, self._games.now())
        await self._admit(connection, draft, draft.player(draft.challenger), Why.TOO_MANY_GAMES)
        opponent = draft.player(draft.challenger.other)
        await bars.require_none(connection, spec.place.guild_id, opponent, self._games.now())
        if draft.against_ai:
            self._executor.for_play(spec.variant).require_room()
        elif draft.started:
            await self._admit(connection, draft, opponent, Why.OPPONENT_HAS_TOO_MANY_GAMES)
        limit = self._config.limits.games_per_channel
        limit = min(limit, server.games_per_channel or limit)
        if await table.count_in_channel(connection, spec.place) >= limit:
            oldest = await table.live_in_channel(connection, spec.place, 1)
            raise Refusal(Why.CHANNEL_FULL, next(iter(oldest), None))
        return await self._games.create(connection, spec, game_id, answering=True)

    async def _admit(self, connection: Connection, game: Game, user: int, why: Why) -> None:
        """Refuse unless ``user`` has room for ``game``.

        Being challenged takes none. Nor does a tournament's game, or one that will give way.
        """
        others = [
            other
            for other in await table.live_for_user(connection, user)
            if other.id != game.id
            and not (other.is_untouched or other.in_tournament)
            and (other.started or other.player(other.challenger) == user)
        ]
        for other in others:
            if _repeats(game, other):
                raise Refusal(Why.ALREADY_CHALLENGED, other)
        if len(others) >= self._config.limits.games_per_user:
            # A link would tell one player where the other is.
            raise Refusal(why, others[0] if why is Why.TOO_MANY_GAMES else None)


async def _remember(connection: Connection, user: int, level: str | None) -> None:
    if level:
        await preferences.change(connection, user, lambda old: replace(old, level=level))


async def _require_takes_challenges(connection: Connection, seat: int) -> None:
    if seat > 0 and not await preferences.takes_challenges(connection, seat):
        raise Refusal(Why.CHALLENGES_OFF)


def _repeats(challenge: Game, other: Game) -> bool:
    if challenge.started or other.started or {challenge.x, challenge.o} != {other.x, other.o}:
        return False
    return (
        OPEN_SEAT not in (other.x, other.o) or other.place.channel_id == challenge.place.channel_id
    )
