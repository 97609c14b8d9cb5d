-- Format 2.

-- The fields of an answer that have no column, as a JSON object.
ALTER TABLE answers RENAME reason TO details;
UPDATE answers SET details = json_object('reason', details) WHERE details IS NOT NULL;
