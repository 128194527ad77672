-- Someone's first try at a puzzle, from when it is shown. Ratings and streaks are worked out of these.
CREATE TABLE puzzle_tries (
    user_id BIGINT NOT NULL,
    day INTEGER NOT NULL, -- of a daily puzzle, in UTC days since 1970; 0 for practice
    puzzle INTEGER NOT NULL,
    step INTEGER NOT NULL,
    result TEXT, -- NULL while it goes on
    rating_change INTEGER, -- NULL unless it was rated
    guild_id BIGINT, -- the server in which a daily puzzle was solved
    PRIMARY KEY (user_id, day, puzzle)
);
CREATE UNIQUE INDEX puzzle_rated_once ON puzzle_tries (user_id, puzzle) WHERE rating_change IS NOT NULL;
CREATE INDEX puzzle_solvers ON puzzle_tries (guild_id, day) WHERE guild_id IS NOT NULL;

-- The daily puzzle's posts of today and yesterday.
CREATE TABLE puzzle_posts (
    guild_id BIGINT NOT NULL,
    day INTEGER NOT NULL,
    channel_id BIGINT NOT NULL,
    message_id BIGINT, -- NULL if Discord refused it, or it is gone
    solvers INTEGER NOT NULL, -- as it shows them
    recount_owed SMALLINT NOT NULL DEFAULT 0,
    PRIMARY KEY (guild_id, day, channel_id)
);
