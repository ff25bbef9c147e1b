-- +goose Up
-- What it takes to undo each of the latest changes to a game's notes or playbook.
CREATE TABLE undo (
    activity INTEGER PRIMARY KEY REFERENCES activity,
    game     TEXT NOT NULL,    -- the folded title
    total    INTEGER NOT NULL, -- the bytes of this one and of all before it, by which the oldest go
    way_back TEXT NOT NULL     -- JSON
) STRICT;
CREATE INDEX undo_by_game ON undo (game);

ALTER TABLE words ADD COLUMN eye TEXT NOT NULL DEFAULT ''; -- the names of its cameras when it was said
ALTER TABLE words ADD COLUMN record INTEGER NOT NULL DEFAULT 0;

-- The certificate that each camera showed first, or that the owner accepted since.
CREATE TABLE pins (
    address     TEXT PRIMARY KEY, -- host:port
    fingerprint TEXT NOT NULL     -- SHA-256
) STRICT;

-- When an answer first carried a piece of coaching. The agent confirms it only with a later call.
ALTER TABLE words ADD COLUMN sent_at INTEGER NOT NULL DEFAULT 0;

-- Every refusal, be it a row, a receipt or both. A query uses these only if it repeats their conditions.
CREATE INDEX activity_refusals ON activity (id) WHERE (kind GLOB '*refused' OR kind = 'recording' AND code NOT IN ('', 'stop_pressed'));
CREATE INDEX activity_refusals_by_receipt ON activity (receipt) WHERE (kind GLOB '*refused' OR kind = 'recording' AND code NOT IN ('', 'stop_pressed'));
CREATE INDEX receipts_refused ON receipts (id) WHERE outcome IN ('refused', 'failed');

-- What the hands last knew of the pause on each console. A console shows one game at a time.
CREATE TABLE beliefs (
    console TEXT PRIMARY KEY REFERENCES consoles (host_id) ON DELETE CASCADE,
    game    TEXT NOT NULL, -- the folded title
    state   TEXT NOT NULL,
    memory  BLOB           -- only the hands read it
) STRICT;

ALTER TABLE sessions ADD COLUMN game TEXT NOT NULL DEFAULT ''; -- '', 'paused', 'running' or 'unsure'
