"""Refusals in words. Each says what to do instead, where there is something."""

from catsgame.discord_io.words import link
from catsgame.games.refusals import Refusal, Why
from catsgame.runtime.languages import Language, msgid

_WORDS = {
    Why.NO_SUCH_GAME: msgid("I can't find that game. Start a new one with `/tictactoe`."),
    Why.NOT_A_PLAYER: msgid("You aren't playing in this game. Start your own with `/tictactoe`."),
    Why.NOT_YOUR_TURN: msgid("It isn't your turn yet."),
    Why.CELL_TAKEN: msgid("That cell is taken. Pick a free one."),
    Why.MARK_NOT_GONE: msgid(
        "That mark vanishes next, but its cell isn't free yet. Pick a free one."
    ),
    Why.ILLEGAL_MOVE: msgid("You can't play there."),
    Why.BOARD_CHANGED: msgid("The board changed just before your press. Have another look."),
    Why.NOT_STARTED: msgid("This challenge hasn't been accepted yet."),
    Why.GAME_OVER: msgid("This game is over."),
    Why.NOT_OVER: msgid("This game isn't over yet."),
    Why.NOTHING_TO_UNDO: msgid("You have no move to take back."),
    Why.ONLY_AGAINST_AI: msgid("That only works in games against the AI."),
    Why.ONLY_BETWEEN_PEOPLE: msgid("That only works in games between people."),
    Why.ALREADY_OFFERED: msgid("Your offer stands. It's up to your opponent now."),
    Why.REMATCH_STARTED: msgid("The next game has already begun. `/ttt games` lists your games."),
    Why.PLAYER_GONE: msgid("Your opponent has left, so there can be no rematch."),
    Why.NO_PUZZLES: msgid("Those puzzles are switched off on this bot."),
    Why.TRY_IS_OVER: msgid("This try is over. Go on with the buttons under the board."),
    Why.OWN_CHALLENGE: msgid("This is your own challenge. Someone else has to accept it."),
    Why.NOT_YOUR_CHALLENGE: msgid("This challenge isn't yours to answer."),
    Why.ALREADY_ACCEPTED: msgid("This challenge has already been accepted."),
    Why.ALREADY_CHALLENGED: msgid("Your earlier challenge is still waiting for an answer."),
    Why.CHALLENGES_OFF: msgid("That player has turned challenges off."),
    Why.SELF_CHALLENGE: msgid("You can't play yourself. Leave out `opponent` to play the AI."),
    Why.OTHER_BOT: msgid("Other bots can't press buttons. Leave out `opponent` to play the AI."),
    Why.OPPONENT_AND_OPEN: msgid(
        "`open` lets anyone accept, so it can't go with `opponent`. Choose one of the two."
    ),
    Why.LEVEL_WITH_PERSON: msgid(
        "`level` is for games against the AI. Leave it out to play a person."
    ),
    Why.CLOCK_WITH_AI: msgid(
        "`clock` is for games between people. Add `opponent` or `open`, or leave it out."
    ),
    Why.RATED_WITH_AI: msgid("Games against the AI are never rated. Add `opponent` or `open`."),
    Why.NOBODY_ELSE_HERE: msgid(
        "Nobody else can see this chat. Challenge them in a server, or play the AI here."
    ),
    Why.REPLIES_ARE_PRIVATE: msgid(
        "This server keeps my replies private, so nobody else would see it."
        " You can still play the AI here."
    ),
    Why.VARIANT_OFF: msgid("That variant is switched off on this bot."),
    Why.NO_ENGINE: msgid(
        "My AI can't run that variant on this machine. You can still play it against a friend."
    ),
    Why.NO_SUCH_TOURNAMENT: msgid("I can't find that tournament."),
    Why.ROUNDS_WITHOUT_SWISS: msgid("`rounds` is for a Swiss. Leave it out, or change `format`."),
    Why.MINUTES_WITHOUT_ARENA: msgid(
        "`minutes` is how long an arena lasts. For the time until the start, use `starts_in`."
    ),
    Why.ARENA_WITH_DAILY_CLOCK: msgid("An arena is too short for a day a move. Change `clock`."),
    Why.CANNOT_HOLD_TOURNAMENT: msgid(
        "A tournament's boards are posted by me, so I need the View Channel and Send Messages"
        " permissions here. In a thread, that is Send Messages in Threads."
    ),
    Why.TOO_MANY_TOURNAMENTS: msgid(
        "A server can have {count} tournaments at a time. Wait for one to end, or cancel it."
    ),
    Why.TOURNAMENT_FULL: msgid("This tournament is full: it has {count} players."),
    Why.TOO_FEW_ENTRANTS: msgid("It takes two players to start. Wait for more to join."),
    Why.TOURNAMENT_BEGUN: msgid("This tournament has already begun."),
    Why.ENTRIES_CLOSED: msgid("It's too late to join this tournament."),
    Why.TOURNAMENT_OVER: msgid("This tournament is over."),
    Why.NOT_ENTERED: msgid("You aren't in this tournament."),
    Why.NOT_AN_ENTRANT: msgid("That member isn't in this tournament."),
    Why.KNOCKED_OUT: msgid("You have been knocked out of this tournament."),
    Why.BOARD_QUEUED: msgid("That board is still queued. Its clock starts only once it is up."),
    Why.REMOVED_FROM_TOURNAMENT: msgid("You have been removed from this tournament."),
    Why.TOO_MANY_GAMES: msgid(
        "You have reached your limit of games. Finish one first: `/ttt games` lists them."
    ),
    Why.OPPONENT_HAS_TOO_MANY_GAMES: msgid("Your opponent has too many games going right now."),
    Why.CHANNEL_FULL: msgid(
        "This channel has reached its limit of games. Wait for one to end, or use a thread."
    ),
    Why.CHANNEL_NOT_ALLOWED: msgid("On this server, games are played in these channels:"),
    Why.ROLE_NOT_ALLOWED: msgid("On this server, playing needs one of these roles:"),
    Why.BARRED: msgid("A manager has barred you from playing in this server."),
    # Translators: {when} reads like "in 5 days".
    Why.BARRED_UNTIL: msgid(
        "A manager has barred you from playing in this server. That ends {when}."
    ),
    Why.OPPONENT_BARRED: msgid("That player can't play in this server right now."),
    Why.NOT_A_MANAGER: msgid("You need the Manage Server permission for that."),
    Why.SERVERS_ONLY: msgid("That only works in a server."),
    Why.CANNOT_ATTACH: msgid("I need the Attach Files permission in this channel for that."),
    Why.TOO_FAST: msgid("You're going a little fast. Try again in a few seconds."),
    # Translators: {when} reads like "in 5 seconds".
    Why.OVER_LIMIT: msgid("You're going a little fast. Try again {when}."),
    Why.CANNOT_SEND: msgid("That would post a message, and you can't send messages here."),
    Why.RESTARTING: msgid("I'm restarting. Please try again in a minute: no game is lost."),
    Why.ALREADY_SHARED: msgid("This game has been shared already."),
    Why.STILL_WORKING: msgid("I'm still working on your last request."),
    Why.BUSY: msgid("I'm very busy right now. Please try again in a moment."),
    Why.NOTHING_TO_REVIEW: msgid("There is no finished game with moves to review."),
    Why.NO_GAME_WITH_THEM: msgid("I can't find such a finished game between you two here."),
    Why.IN_A_RATED_GAME: msgid(
        "You are playing a rated game of that variant, so analysis has to wait until it ends."
    ),
    Why.NO_LIVE_GAMES: msgid("No games are in progress."),
    Why.SAME_EMOJI: msgid("X and O need different emoji."),
    Why.CANNOT_POST_THERE: msgid(
        "I can't post in {channel}. Give me the View Channel and Send Messages permissions there,"
        " or choose another."
    ),
    Why.ROLE_NOT_GRANTABLE: msgid("That role can't be handed out. Make one just for the champion."),
    Why.ROLE_HAS_POWERS: msgid(
        "That role has moderation powers, in the server or in a channel, so it can't be a prize."
        " Make one just for the champion."
    ),
    Why.ROLE_NOT_YOURS: msgid(
        "You can only choose a role that you could grant yourself: you need the Manage Roles"
        " permission, and a role above that one."
    ),
    Why.ROLE_TOO_HIGH: msgid(
        "That role is too high for me to grant. In the server's list of roles, drag mine above it."
    ),
    Why.CANNOT_MANAGE_ROLES: msgid("I need the Manage Roles permission to hand out a role."),
    Why.SEASON_OVER: msgid("That season has ended already."),
    Why.NO_SUCH_SEASON: msgid("This server has no such season. Pick one of the suggestions."),
    # Translators: {when} reads like "in 20 seconds".
    Why.JUST_PUBLISHED: msgid("A table was just published in this channel. Try again {when}."),
    Why.ALREADY_VOIDED: msgid("That game has been voided already."),
    Why.NOTHING_TO_VOID: msgid("Only a result between two people can be voided."),
    Why.UNKNOWN_BUTTON: msgid(
        "I don't recognise that button: it is from another version of me. Use the command again."
    ),
    Why.UNKNOWN_OPTION: msgid(
        "Your app has an out-of-date `{option}` for that command. Restart Discord and try again."
    ),
    Why.UNKNOWN_VARIANT: msgid("That game's variant is from a newer version of me."),
}
_BLOCKED = msgid("This server's AutoMod blocked my message. A moderator can see why.")
_NO_UPLOAD = msgid("Discord won't take my picture here.")
_CANNOT_UPDATE = msgid("I can't update that message. `/ttt games` can post a board again.")
# By Discord's error code.
_DISCORD_WORDS = {
    **dict.fromkeys((200000, 200001), _BLOCKED),
    **dict.fromkeys((400001, 20009, 40005), _NO_UPLOAD),
    # The message is deleted or invalid, or its thread is archived or locked.
    **dict.fromkeys((10008, 50035, 50083, 160005), _CANNOT_UPDATE),
}


def explained(tr: Language, refusal: Refusal) -> str:
    sigil = "#" if refusal.why is Why.CHANNEL_NOT_ALLOWED else "@&"
    allowed = [f"<{sigil}{n}>" for n in refusal.ids]
    in_the_way = [link(refusal.game)] if refusal.game else []
    return " ".join([tr(_WORDS[refusal.why], **refusal.details), *allowed, *in_the_way])


def discord_refusal_text(tr: Language, code: int) -> str:
    if code in _DISCORD_WORDS:
        return tr(_DISCORD_WORDS[code])
    return tr("Discord refused my answer (error {code}). Please try again.", code=code)
