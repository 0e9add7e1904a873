-- The id is the authenticator's, and the key a SubjectPublicKeyInfo. Both are in base64url.
CREATE TABLE passkeys (
    id         TEXT PRIMARY KEY,
    member     TEXT NOT NULL,
    name       TEXT NOT NULL,
    public_key TEXT NOT NULL,
    counter    BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    used_at    BIGINT
);

CREATE INDEX passkeys_by_member ON passkeys (member);

-- The purpose is a digest of the one call that the challenge can confirm.
CREATE TABLE challenges (
    challenge  TEXT PRIMARY KEY,
    device_id  TEXT NOT NULL REFERENCES devices (id),
    purpose    TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
