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
    PRIMARY KEY (user_id, guild_id)
);
CREATE INDEX bars_by_server ON bars (guild_id);
