-- Format 2. `migration.rs` then converts the vectors, the links and the hashes, drops `vectors`, and fills
-- `words` and `stories`.

-- Answers and vectors belong to a generation: one for each model that has classified the library. A new one is
-- filled in short transactions beside the current one, and then takes its place.
ALTER TABLE library ADD generation INTEGER NOT NULL DEFAULT 0;
-- The generation that is being filled, if any; the `sorting` of its model; and the last document that it has reached.
ALTER TABLE library ADD next_generation INTEGER;
ALTER TABLE library ADD next_sorting INTEGER;
ALTER TABLE library ADD next_reached INTEGER;
-- The highest number that a removed document had. Numbers are shown in feeds, so none is used twice.
ALTER TABLE library ADD last_removed INTEGER NOT NULL DEFAULT 0;

-- The address that was subscribed to, without credentials, if a permanent redirect has replaced it.
ALTER TABLE feeds ADD first_url TEXT;
-- Failures in a row, and the end of the pause that we take after them. `retry_at` ends one that the server asked for.
ALTER TABLE feeds ADD failures INTEGER NOT NULL DEFAULT 0;
ALTER TABLE feeds ADD paused_until INTEGER;
-- Whether its server has answered 410.
ALTER TABLE feeds ADD gone INTEGER NOT NULL DEFAULT FALSE;

-- What edits have replaced.
CREATE TABLE versions (
    document INTEGER NOT NULL REFERENCES documents,
    stored   INTEGER NOT NULL,
    title    TEXT,
    text     TEXT NOT NULL
) STRICT;
CREATE INDEX versions_by_document ON versions (document);

-- How a document is recognised when it comes again. The rows of a removed one stay, so that no feed brings it back.
ALTER TABLE signs RENAME TO hashes;
ALTER TABLE hashes RENAME sign TO hash;

-- One narrow row for each document and generation: all that a list is filtered and sorted by.
CREATE TABLE all_answers (
    generation         INTEGER NOT NULL,
    document           INTEGER NOT NULL,
    -- Counts edits, so that an answer for an earlier text is never stored.
    revision           INTEGER NOT NULL,
    date               INTEGER NOT NULL,
    pending            INTEGER NOT NULL,
    model_topic        INTEGER,
    model_subtopic     INTEGER,
    model_confidence   REAL NOT NULL,
    -- The answer's other fields, as a JSON object.
    details            TEXT,
    corrected          INTEGER NOT NULL DEFAULT FALSE,
    corrected_topic    INTEGER,
    corrected_subtopic INTEGER,
    topic      INTEGER AS (iif(corrected, corrected_topic, model_topic)) STORED,
    subtopic   INTEGER AS (iif(corrected, corrected_subtopic, model_subtopic)) STORED,
    confidence REAL AS (iif(corrected, 1.0, model_confidence)) STORED,
    -- The bound is above one half, so that a model of two topics can be in doubt too.
    doubtful   INTEGER AS (NOT corrected AND model_topic IS NOT NULL AND model_confidence < 0.6) STORED,
    PRIMARY KEY (generation, document)
) STRICT, WITHOUT ROWID;
INSERT INTO all_answers
SELECT 0, document, revision, date, pending, model_topic, model_subtopic, model_confidence,
       iif(reason IS NULL, NULL, json_object('reason', reason)), corrected, corrected_topic, corrected_subtopic
FROM answers;
DROP TABLE answers;
CREATE INDEX answers_by_date ON all_answers (generation, date);
CREATE INDEX answers_by_topic ON all_answers (generation, topic, date);
CREATE INDEX answers_by_confidence ON all_answers (generation, topic, confidence);
CREATE INDEX answers_doubtful ON all_answers (generation, date) WHERE doubtful;
CREATE INDEX answers_pending ON all_answers (generation, document) WHERE pending;
CREATE VIEW answers AS SELECT * FROM all_answers WHERE generation = (SELECT generation FROM library);

-- Running totals, since counting on every page would take longer than the rest of it. Topic -1 is none.
CREATE TABLE all_sizes (
    generation INTEGER NOT NULL,
    topic      INTEGER NOT NULL,
    size       INTEGER NOT NULL,
    doubtful   INTEGER NOT NULL,
    corrected  INTEGER NOT NULL,
    PRIMARY KEY (generation, topic)
) STRICT, WITHOUT ROWID;
INSERT INTO all_sizes SELECT 0, * FROM sizes;
DROP TABLE sizes;
CREATE VIEW sizes AS SELECT * FROM all_sizes WHERE generation = (SELECT generation FROM library);

CREATE TRIGGER count_new AFTER INSERT ON all_answers BEGIN
    INSERT INTO all_sizes VALUES (new.generation, ifnull(new.topic, -1), 1, new.doubtful, new.corrected)
    ON CONFLICT DO UPDATE SET size = size + 1, doubtful = doubtful + new.doubtful, corrected = corrected + new.corrected;
END;
CREATE TRIGGER count_removed AFTER DELETE ON all_answers BEGIN
    UPDATE all_sizes SET size = size - 1, doubtful = doubtful - old.doubtful, corrected = corrected - old.corrected
    WHERE generation = old.generation AND topic = ifnull(old.topic, -1);
END;
CREATE TRIGGER count_moved AFTER UPDATE ON all_answers
WHEN (old.topic, old.doubtful, old.corrected) IS NOT (new.topic, new.doubtful, new.corrected) BEGIN
    UPDATE all_sizes SET size = size - 1, doubtful = doubtful - old.doubtful, corrected = corrected - old.corrected
    WHERE generation = old.generation AND topic = ifnull(old.topic, -1);
    INSERT INTO all_sizes VALUES (new.generation, ifnull(new.topic, -1), 1, new.doubtful, new.corrected)
    ON CONFLICT DO UPDATE SET size = size + 1, doubtful = doubtful + new.doubtful, corrected = corrected + new.corrected;
END;

-- The high and the low bytes of the latent vectors, in blocks that `vectors.rs` describes.
CREATE TABLE high_bytes (block INTEGER PRIMARY KEY, bytes BLOB NOT NULL) STRICT;
CREATE TABLE low_bytes (block INTEGER PRIMARY KEY, bytes BLOB NOT NULL) STRICT;

-- For a document dated later than its arrival, the time of that arrival, by which it is listed.
ALTER TABLE documents ADD listed INTEGER;
UPDATE documents SET listed = stored WHERE date > stored;
CREATE INDEX documents_postdated ON documents (date, listed) WHERE listed NOT NULL;
UPDATE all_answers SET date = listed FROM documents WHERE number = document AND listed NOT NULL;

-- The story of each document that has joined another's, up to the last that has been grouped. See `grouping.rs`.
CREATE TABLE stories (document INTEGER PRIMARY KEY, story INTEGER NOT NULL) STRICT;
CREATE INDEX stories_by_story ON stories (story);
ALTER TABLE library ADD last_grouped INTEGER NOT NULL DEFAULT 0;

-- Which documents have each word. See `word_index.rs`.
CREATE VIRTUAL TABLE words USING fts5 (
    forms, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '+#&'"
);

-- What a document's correction was before it was last changed, so that the change can be undone.
CREATE TABLE earlier_corrections (
    document INTEGER PRIMARY KEY REFERENCES documents,
    existed  INTEGER NOT NULL,
    lineage  INTEGER,
    topic    INTEGER,
    name     TEXT,
    terms    TEXT
) STRICT;
