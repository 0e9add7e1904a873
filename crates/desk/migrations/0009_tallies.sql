-- Sums of the record for each quarter of an hour since 1970, which every time zone's days are made of.
-- They are only ever worked out from the record. `project` is empty where a call had none.

-- The quarters whose sums and search index may lag behind the record, in any space.
CREATE TABLE stale_quarters (
    quarter    BIGINT PRIMARY KEY,
    -- Grows with every change, even within a millisecond.
    changed_at BIGINT NOT NULL
);

CREATE INDEX record_by_age ON record (judged_at);

INSERT INTO stale_quarters (quarter, changed_at) SELECT DISTINCT judged_at / 900000, 0 FROM record;

CREATE TABLE tallies (
    space      TEXT NOT NULL,
    quarter    BIGINT NOT NULL,
    project    TEXT NOT NULL,
    agent      TEXT NOT NULL,
    passed     BIGINT NOT NULL,
    blocked    BIGINT NOT NULL,
    approved   BIGINT NOT NULL,
    denied     BIGINT NOT NULL,
    expired    BIGINT NOT NULL,
    unanswered BIGINT NOT NULL,
    waited_ms  BIGINT NOT NULL,
    PRIMARY KEY (space, quarter, project, agent)
);

CREATE INDEX tallies_by_quarter ON tallies (quarter);

-- For the kinds 'approved' and 'denied', `name` says what was. For 'trip' it is a channel and a band of time.
CREATE TABLE answer_tallies (
    space     TEXT NOT NULL,
    quarter   BIGINT NOT NULL,
    project   TEXT NOT NULL,
    agent     TEXT NOT NULL,
    kind      TEXT NOT NULL,
    name      TEXT NOT NULL,
    calls     BIGINT NOT NULL,
    person_ms BIGINT NOT NULL,
    system_ms BIGINT NOT NULL
);

CREATE INDEX answer_tallies_by_quarter ON answer_tallies (quarter);
CREATE INDEX answer_tallies_by_name ON answer_tallies (space, kind, name, quarter, project, agent, calls, person_ms, system_ms);

-- The sorts of call that each quarter holds, so that History reads only the quarters that can match.
CREATE TABLE quarter_sorts (
    quarter BIGINT NOT NULL,
    space   TEXT NOT NULL,
    session TEXT NOT NULL,
    outcome TEXT NOT NULL,
    risk    TEXT NOT NULL,
    state   TEXT NOT NULL,
    PRIMARY KEY (quarter, space, session, outcome, risk, state)
);

-- When each rule last matched. `rule` is a digest of its outcome and title.
CREATE TABLE rule_matches (
    space   TEXT NOT NULL,
    rule    TEXT NOT NULL,
    project TEXT NOT NULL,
    agent   TEXT NOT NULL,
    last_at BIGINT NOT NULL,
    PRIMARY KEY (space, rule, project, agent)
);
