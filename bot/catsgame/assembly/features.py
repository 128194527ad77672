"""Each feature: what it is made from, what it hears of, and what it adds to the menu."""

from functools import partial

from catsgame.assembly.parts import Parts
from catsgame.discord_io.roles import Roles
from catsgame.discord_io.tokens import Tokens
from catsgame.features.admin.commands import Admin
from catsgame.features.admin.tidying import Tidying
from catsgame.features.coach.analyses import Analyses
from catsgame.features.coach.commands import Coach
from catsgame.features.moderation import log as moderation_log
from catsgame.features.moderation.commands import Moderation
from catsgame.features.moderation.deeds import Deeds
from catsgame.features.notices import table as notice_table
from catsgame.features.notices.schedule import Schedule
from catsgame.features.notices.sending import Notices
from catsgame.features.play import commands as play
from catsgame.features.play import matches
from catsgame.features.play.challenges import Notifications
from catsgame.features.play.lobby import Lobby
from catsgame.features.play.own_games import OwnGames
from catsgame.features.play.presses import Presses
from catsgame.features.play.resigning import Resigning
from catsgame.features.play.starting import Starting
from catsgame.features.preferences.commands import Choices
from catsgame.features.privacy.commands import Privacy
from catsgame.features.privacy.erasure import Erasure
from catsgame.features.puzzles import table as puzzle_table
from catsgame.features.puzzles.bank import Bank
from catsgame.features.puzzles.commands import Puzzles
from catsgame.features.puzzles.posts import Posts
from catsgame.features.puzzles.tries import Tries
from catsgame.features.records import corrections, settling
from catsgame.features.records.commands import Records
from catsgame.features.records.leaderboard.commands import Leaderboards
from catsgame.features.records.leaderboard.ranking import Ranking
from catsgame.features.records.seasons.calendar import Calendar
from catsgame.features.records.seasons.commands import Seasons
from catsgame.features.records.seasons.crowning import Crowning
from catsgame.features.records.seasons.finale import Finale
from catsgame.features.records.seeding import strengths
from catsgame.features.rules.commands import Rules
from catsgame.features.tournaments.boards import Boards
from catsgame.features.tournaments.commands import Creating
from catsgame.features.tournaments.director import Director
from catsgame.features.tournaments.herald import Herald
from catsgame.features.tournaments.listeners import TournamentListeners
from catsgame.features.tournaments.presses import TournamentPresses
from catsgame.features.tournaments.service import Tournaments
from catsgame.games import preferences


class Features:
    """The order matters: a game is rated before its result starts the next."""

    def __init__(self, parts: Parts) -> None:
        self.ranking, self.calendar = _records(parts)
        _notices(parts)
        self.lobby, starting = _play(parts)
        _coach(parts, starting)
        _puzzles(parts)
        _tournaments(parts)
        _admin(parts)
        _moderation(parts)
        _personal(parts)


def _records(parts: Parts) -> tuple[Ranking, Calendar]:
    database, jobs, clock, menu = parts.database, parts.jobs, parts.clock, parts.menu
    records = Records(database.reader, parts.painter, parts.honours, parts.own_lines)
    ranking, calendar = (
        Ranking(database, parts.members.presence, clock),
        Calendar(database, jobs, clock),
    )
    finale = Finale(database, jobs, ranking, parts.announcer, parts.servers)
    crowning = Crowning(database, jobs, Roles(parts.bot, parts.link), parts.tasks)
    parts.listeners.ended += [settling.settle, calendar.game_ended]
    parts.listeners.voided += [corrections.take_back]
    parts.footnotes += [records.footnotes]
    parts.honours += [finale.honours]
    parts.erasers += [settling.erase, crowning.erase]
    records.add_to(menu)
    variants = parts.config.games.variants
    Leaderboards(database.reader, ranking, parts.servers, variants, clock).add_to(menu)
    Seasons(database.reader, calendar).add_to(menu)
    return ranking, calendar


def _notices(parts: Parts) -> None:
    schedule = Schedule(parts.jobs)
    notices = Notices(parts.database, parts.games, parts.jobs, parts.channels, parts.painter)
    parts.listeners.turns_began += [schedule.turns_began]
    parts.listeners.ended += [partial(schedule.game_ended, parts.games.clocks)]
    parts.afterwords += [notices.explain]
    parts.erasers += [notice_table.erase]


def _play(parts: Parts) -> tuple[Lobby, Starting]:
    games, servers, publisher, menu = parts.games, parts.servers, parts.publisher, parts.menu
    lobby = Lobby(parts.config, parts.database, games, servers, parts.executor, parts.jobs)
    presses, tokens = Presses(games, publisher, parts.afterwords), Tokens(parts.clock)
    pings = Notifications(parts.database.reader, parts.clock)
    starting = Starting(games, lobby, pings, servers, publisher, presses)
    parts.listeners.ended += [partial(matches.go_on, games)]
    play.add_tictactoe(menu, starting)
    play.add_own_games(menu, OwnGames(games, publisher, tokens))
    presses.add_to(menu)
    Resigning(games, presses, tokens).add_to(menu)
    Rules(parts.config.games.variants, servers, parts.painter).add_to(menu)
    return lobby, starting


def _coach(parts: Parts, starting: Starting) -> None:
    analyses = Analyses(parts.executor, parts.config.ai.seconds)
    Coach(parts.games, analyses, parts.servers, parts.painter, starting.practise).add_to(parts.menu)


def _puzzles(parts: Parts) -> None:
    database, clock, bank = parts.database, parts.clock, Bank(parts.config.games.variants)
    posts = Posts(database, bank, parts.jobs, parts.announcer, parts.channels, clock)
    tries = Tries(database, bank, clock, posts.solved)
    puzzles = Puzzles(database.reader, bank, tries, parts.painter)
    parts.servers.listeners += [posts.settings_changed]
    parts.own_lines += [puzzles.stats_lines]
    parts.erasers += [puzzle_table.erase]
    puzzles.add_to(parts.menu)


def _tournaments(parts: Parts) -> None:
    bot, games, jobs, servers = parts.bot, parts.games, parts.jobs, parts.servers
    tournaments = Tournaments(parts.database, games, jobs, strengths)
    herald = Herald(
        tournaments, parts.database.reader, jobs, servers,
        parts.channels, parts.announcer, parts.members, parts.clock,
    )  # fmt: skip
    Director(
        tournaments, games, jobs, herald,
        hears=lambda guild_id: parts.uptime.hears(guild_id, bot.shard_count or 1),
        finished=partial(bot.dispatch, "catsgame_tournament_finished"),
    )  # fmt: skip
    news, boards = TournamentListeners(tournaments, jobs), Boards(tournaments, games)
    parts.listeners.turns_began += [news.turns_began]
    parts.listeners.ended += [news.game_ended]
    parts.listeners.voided += [news.game_voided]
    parts.listeners.barred += [news.member_barred]
    parts.uptime.listeners += [news.time_lost]
    parts.publisher.rescuers += [boards.rescue]
    parts.footnotes.insert(0, boards.footnotes)
    parts.honours += [herald.honours]
    parts.erasers += [news.erase]
    Creating(tournaments, herald, servers, parts.config.games).add_to(parts.menu)
    TournamentPresses(tournaments, games, servers).add_to(parts.menu)


def _admin(parts: Parts) -> None:
    parts.listeners.ended += [Tidying(parts.servers, parts.jobs, parts.publisher).game_ended]
    Admin(parts.config, parts.games, parts.servers).add_to(parts.menu)


def _moderation(parts: Parts) -> None:
    deeds = Deeds(parts.database, parts.games, parts.jobs, corrections.reset_ratings)
    parts.erasers += [moderation_log.erase]
    Moderation(parts.database.reader, parts.games, deeds).add_to(parts.menu)


def _personal(parts: Parts) -> None:
    parts.erasers += [preferences.erase]
    Choices(parts.database, parts.games).add_to(parts.menu)
    erasure = Erasure(parts.database, parts.games, parts.jobs, parts.erasers)
    Privacy(erasure, parts.publisher).add_to(parts.menu)
