-- A desk that serves one person has no rows in these tables, and its space is 'default'.

-- Settings are JSON.
CREATE TABLE spaces (
    name     TEXT PRIMARY KEY,
    settings TEXT NOT NULL
);

-- The kind is 'project' or 'server'.
CREATE TABLE assignments (
    kind  TEXT NOT NULL,
    name  TEXT NOT NULL,
    space TEXT NOT NULL REFERENCES spaces (name),
    PRIMARY KEY (kind, name)
);

-- A member is known by name, and exists while they have a role somewhere.
CREATE TABLE memberships (
    member TEXT NOT NULL,
    space  TEXT NOT NULL REFERENCES spaces (name),
    role   TEXT NOT NULL,
    PRIMARY KEY (member, space)
);

CREATE TABLE gates (
    id         TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    owner      TEXT NOT NULL,
    space      TEXT NOT NULL REFERENCES spaces (name),
    token_hash TEXT NOT NULL UNIQUE,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT
);

-- The approvals of a request that needs several.
CREATE TABLE votes (
    request_id TEXT NOT NULL REFERENCES requests (id),
    member     TEXT NOT NULL,
    device_id  TEXT NOT NULL REFERENCES devices (id),
    voted_at   BIGINT NOT NULL,
    PRIMARY KEY (request_id, member)
);

-- Changes of policy, settings and membership, as JSON. One with no device was made on the database's command line.
CREATE TABLE changes (
    id         TEXT PRIMARY KEY,
    space      TEXT NOT NULL,
    changed_at BIGINT NOT NULL,
    device_id  TEXT REFERENCES devices (id),
    change     TEXT NOT NULL
);

CREATE INDEX changes_by_time ON changes (space, changed_at);

-- Whom the code enrols, as JSON.
ALTER TABLE pairing_codes ADD COLUMN invited TEXT;
ALTER TABLE devices ADD COLUMN member TEXT;

ALTER TABLE requests ADD COLUMN gate_id TEXT NOT NULL DEFAULT '';
-- The whole decision, as JSON, until the gate has it.
ALTER TABLE requests ADD COLUMN decision TEXT;

ALTER TABLE record ADD COLUMN gate_id TEXT NOT NULL DEFAULT '';
ALTER TABLE record ADD COLUMN policy_version BIGINT;
ALTER TABLE record ADD COLUMN space TEXT NOT NULL DEFAULT 'default';

DROP INDEX record_by_time;
CREATE INDEX record_by_time ON record (space, judged_at, seq);
CREATE INDEX undelivered_decisions ON requests (deadline) WHERE decision IS NOT NULL;
CREATE INDEX pending_by_gate ON requests (gate_id) WHERE state = 'pending';
