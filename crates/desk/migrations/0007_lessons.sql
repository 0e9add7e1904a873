-- What the answer to a call that asked can teach. JSON, with secrets masked.
CREATE TABLE lessons (
    id        TEXT PRIMARY KEY REFERENCES record (id) ON DELETE CASCADE,
    judged_at BIGINT NOT NULL,
    names     TEXT NOT NULL,
    traces    TEXT NOT NULL
);

CREATE INDEX lessons_by_time ON lessons (judged_at);

-- Every denial counts, however old, so they are found without reading the other requests.
CREATE INDEX refusable_requests ON requests (state, id) WHERE state IN ('denied', 'answered-at-terminal');

CREATE TABLE dismissed_suggestions (
    id           TEXT PRIMARY KEY,
    dismissed_at BIGINT NOT NULL
);
