-- +goose Up
-- When an answer first carried a piece of coaching. The agent confirms it only with a later call.
ALTER TABLE words ADD COLUMN sent_at INTEGER NOT NULL DEFAULT 0;

-- Every refusal, be it a row, a receipt or both. A query uses these only if it repeats their conditions.
CREATE INDEX activity_refusals ON activity (id) WHERE (kind GLOB '*refused' OR kind = 'recording' AND code NOT IN ('', 'stop_pressed'));
CREATE INDEX activity_refusals_by_receipt ON activity (receipt) WHERE (kind GLOB '*refused' OR kind = 'recording' AND code NOT IN ('', 'stop_pressed'));
CREATE INDEX receipts_refused ON receipts (id) WHERE outcome IN ('refused', 'failed');
