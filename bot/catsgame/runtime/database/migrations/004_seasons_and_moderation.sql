ALTER TABLE server_settings ADD COLUMN tidy SMALLINT NOT NULL DEFAULT 0;
ALTER TABLE server_settings ADD COLUMN puzzle_channel BIGINT;

-- A post that has been sent to Discord, with no answer recorded yet.
CREATE TABLE unsure_posts (
    kind TEXT NOT NULL,
    subject BIGINT NOT NULL,
    tried_at DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (kind, subject)
);

CREATE TABLE bars (
    user_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    ends_at DOUBLE PRECISION, -- NULL until it is lifted
    manager_id BIGINT NOT NULL, -- who set it, or 0 once they have been erased
    PRIMARY KEY (user_id, guild_id)
);
CREATE INDEX bars_by_server ON bars (guild_id);
CREATE INDEX bars_by_manager ON bars (manager_id);

-- What managers have done to players. A manager who has been erased is 0.
CREATE TABLE moderation_log (
    id BIGINT PRIMARY KEY,
    guild_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    manager_id BIGINT NOT NULL,
    deed TEXT NOT NULL,
    done_at DOUBLE PRECISION NOT NULL,
    game_id BIGINT, -- of a void
    ends_at DOUBLE PRECISION -- of a bar
);
CREATE INDEX moderation_by_server ON moderation_log (guild_id, id);
CREATE INDEX moderation_by_user ON moderation_log (user_id, guild_id, id);
CREATE INDEX moderation_by_manager ON moderation_log (manager_id);

CREATE TABLE season_plans (
    guild_id BIGINT PRIMARY KEY,
    months INTEGER NOT NULL, -- 0 if no season follows the current one
    channel_id BIGINT,
    role_id BIGINT,
    locale TEXT NOT NULL
);

CREATE TABLE seasons (
    guild_id BIGINT NOT NULL,
    number INTEGER NOT NULL,
    started_at DOUBLE PRECISION NOT NULL,
    ends_at DOUBLE PRECISION NOT NULL,
    stage TEXT NOT NULL,
    main_variant TEXT, -- the most played, once its titles have been given
    PRIMARY KEY (guild_id, number)
);

CREATE TABLE season_titles (
    user_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    season INTEGER NOT NULL,
    variant TEXT NOT NULL,
    place INTEGER NOT NULL,
    PRIMARY KEY (user_id, guild_id, season, variant)
);
CREATE INDEX titles_by_season ON season_titles (guild_id, season);

-- Whom we have given a champion's role, so that we can take it back.
CREATE TABLE crowns (
    user_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    role_id BIGINT NOT NULL,
    PRIMARY KEY (user_id, guild_id, role_id)
);
CREATE INDEX crowns_by_server ON crowns (guild_id);

-- The three tables of records get a season in their keys, where 0 is all time. SQLite cannot
-- change a key, so each is made anew.
ALTER TABLE settlements RENAME TO old_settlements;
CREATE TABLE settlements (
    game_id BIGINT NOT NULL,
    x_wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    o_wins INTEGER NOT NULL,
    x_before INTEGER, -- the ratings are NULL if the game was not rated
    x_after INTEGER,
    x_provisional SMALLINT,
    o_before INTEGER,
    o_after INTEGER,
    o_provisional SMALLINT,
    season INTEGER NOT NULL,
    x_narrowing DOUBLE PRECISION, -- what the game multiplied sigma by
    o_narrowing DOUBLE PRECISION,
    PRIMARY KEY (game_id, season)
);
INSERT INTO settlements SELECT *, 0, 1, 1 FROM old_settlements;
DROP TABLE old_settlements;

ALTER TABLE rivalries RENAME TO old_rivalries;
CREATE TABLE rivalries (
    low_id BIGINT NOT NULL,
    high_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    variant TEXT NOT NULL,
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    rated_games INTEGER NOT NULL,
    rated_lead INTEGER NOT NULL,
    season INTEGER NOT NULL,
    PRIMARY KEY (low_id, high_id, guild_id, season, variant)
);
INSERT INTO rivalries SELECT *, 0 FROM old_rivalries;
DROP TABLE old_rivalries;
CREATE INDEX rivalries_by_high_id ON rivalries (high_id);

ALTER TABLE standings RENAME TO old_standings;
CREATE TABLE standings (
    user_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    variant TEXT NOT NULL,
    mu DOUBLE PRECISION NOT NULL,
    sigma DOUBLE PRECISION NOT NULL,
    rated_games INTEGER NOT NULL,
    rated_opponents INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    streak INTEGER NOT NULL,
    ai_wins INTEGER NOT NULL,
    ai_draws INTEGER NOT NULL,
    ai_losses INTEGER NOT NULL,
    best_level TEXT,
    sort_key DOUBLE PRECISION, -- the leaderboard's order, highest first. NULL until a rated game
    season INTEGER NOT NULL,
    rated_at DOUBLE PRECISION, -- when their latest rated game ended, if that is known
    has_left SMALLINT NOT NULL DEFAULT 0, -- the server, when Discord was last asked
    PRIMARY KEY (user_id, guild_id, season, variant)
);
INSERT INTO standings
SELECT old_standings.*, 0, rated_at, 0 FROM old_standings LEFT JOIN (
    SELECT CASE seat WHEN 'x' THEN x ELSE o END AS user_id, guild_id, variant,
        MAX(ended_at) AS rated_at
    FROM settlements JOIN games ON id = game_id CROSS JOIN (SELECT 'x' AS seat UNION SELECT 'o') seats
    WHERE x_before IS NOT NULL GROUP BY 1, 2, 3
) latest USING (user_id, guild_id, variant);
DROP TABLE old_standings;
-- The last three columns spare a visit to each row, when ranks or a season's games are counted.
CREATE INDEX standings_by_rank
    ON standings (guild_id, season, variant, sort_key, user_id, rated_at, has_left, rated_games)
    WHERE sort_key IS NOT NULL;
