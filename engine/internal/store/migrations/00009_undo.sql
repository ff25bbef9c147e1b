-- +goose Up
-- What it takes to undo each of the latest changes to a game's notes or playbook.
CREATE TABLE undo (
    activity INTEGER PRIMARY KEY REFERENCES activity,
    game     TEXT NOT NULL,    -- the folded title
    total    INTEGER NOT NULL, -- the bytes of this one and of all before it, by which the oldest go
    way_back TEXT NOT NULL     -- JSON
) STRICT;
CREATE INDEX undo_by_game ON undo (game);
