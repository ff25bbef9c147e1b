-- +goose Up
ALTER TABLE words ADD COLUMN eye TEXT NOT NULL DEFAULT ''; -- the names of its cameras when it was said
ALTER TABLE words ADD COLUMN record INTEGER NOT NULL DEFAULT 0;

-- The certificate that each camera showed first, or that the owner accepted since.
CREATE TABLE pins (
    address     TEXT PRIMARY KEY, -- host:port
    fingerprint TEXT NOT NULL     -- SHA-256
) STRICT;
