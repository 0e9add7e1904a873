-- Every text that a space's policy has had. A device is named if the change came from one.
CREATE TABLE policy_versions (
    space      TEXT NOT NULL DEFAULT 'default',
    number     BIGINT NOT NULL,
    version    TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    device_id  TEXT REFERENCES devices (id),
    -- Lines, against the version before.
    added      BIGINT NOT NULL,
    removed    BIGINT NOT NULL,
    problem    TEXT,
    -- A JSON string, since a text that does not load may hold a NUL.
    content    TEXT NOT NULL,
    PRIMARY KEY (space, number)
);

-- What judging the call again takes, as JSON.
ALTER TABLE record ADD COLUMN outline TEXT;
