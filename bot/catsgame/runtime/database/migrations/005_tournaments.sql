CREATE TABLE tournaments (
    id BIGINT PRIMARY KEY,
    version INTEGER NOT NULL, -- raised by every change, its entrants' and pairings' too
    shard_key BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    locale TEXT NOT NULL,
    can_attach SMALLINT NOT NULL,
    format TEXT NOT NULL,
    variant TEXT NOT NULL,
    clock INTEGER NOT NULL,
    name TEXT NOT NULL,
    chosen_rounds INTEGER,
    minutes INTEGER,
    repeats TEXT,
    in_thread SMALLINT NOT NULL,
    starts_at DOUBLE PRECISION NOT NULL,
    empty_runs INTEGER NOT NULL,
    phase TEXT NOT NULL,
    rounds INTEGER NOT NULL,
    ends_at DOUBLE PRECISION,
    message_id BIGINT,
    boards_channel_id BIGINT,
    announced SMALLINT NOT NULL DEFAULT 0 -- its podium
);
CREATE INDEX live_tournaments ON tournaments (guild_id) WHERE phase IN ('open', 'running');

CREATE TABLE entrants (
    tournament_id BIGINT NOT NULL,
    seed INTEGER NOT NULL,
    user_id BIGINT NOT NULL, -- 0 once they are erased
    status TEXT NOT NULL,
    medal INTEGER,
    PRIMARY KEY (tournament_id, seed)
);
CREATE INDEX entrants_by_user ON entrants (user_id);

-- A game's parent is its pairing.
CREATE TABLE pairings (
    id BIGINT PRIMARY KEY,
    tournament_id BIGINT NOT NULL,
    round INTEGER NOT NULL,
    first_seed INTEGER NOT NULL,
    second_seed INTEGER, -- NULL for a bye
    games TEXT NOT NULL, -- ids, separated by spaces
    results TEXT NOT NULL, -- likewise
    outcome TEXT,
    forfeited SMALLINT NOT NULL,
    closed_at DOUBLE PRECISION
);
CREATE INDEX pairings_by_tournament ON pairings (tournament_id, round, id);
