-- Format 1. Times are Unix seconds.

-- One row: the library's own name, and the model that its answers come from.
CREATE TABLE library (
    uid         TEXT NOT NULL,
    fingerprint INTEGER,
    -- The fingerprint without the topics' names, which no answer depends on.
    sorting     INTEGER,
    lineage     INTEGER,
    -- From the library's folder if it is in there, so that the two can move together.
    model_path  TEXT
) STRICT;
INSERT INTO library (uid) VALUES (lower(hex(randomblob(16))));

-- That model's topics and subtopics, so that listing needs no model.
CREATE TABLE topics (
    id     INTEGER PRIMARY KEY,
    parent INTEGER,
    name   TEXT NOT NULL,
    terms  TEXT NOT NULL
) STRICT;

-- A feed's row outlives its subscription, since its documents name it.
CREATE TABLE feeds (
    id            INTEGER PRIMARY KEY,
    url           TEXT NOT NULL UNIQUE,
    subscribed    INTEGER NOT NULL DEFAULT TRUE,
    title         TEXT,
    etag          TEXT,
    last_modified TEXT,
    fetched       INTEGER,
    retry_at      INTEGER,
    error         TEXT
) STRICT;

CREATE TABLE documents (
    number INTEGER PRIMARY KEY,
    id     TEXT NOT NULL UNIQUE,
    feed   INTEGER REFERENCES feeds,
    stored INTEGER NOT NULL,
    date   INTEGER,
    title  TEXT,
    url    TEXT,
    label  TEXT,
    fields TEXT,
    -- The caller's own sentence vector, as little-endian f32.
    vector BLOB,
    text   TEXT NOT NULL
) STRICT;
CREATE INDEX documents_by_feed ON documents (feed) WHERE feed IS NOT NULL;

-- Hashes of the other signs by which a document is recognised when it comes again.
CREATE TABLE signs (
    sign     INTEGER PRIMARY KEY,
    document INTEGER NOT NULL
) STRICT;

-- One narrow row for each document: all that a list is filtered and sorted by.
CREATE TABLE answers (
    document           INTEGER PRIMARY KEY,
    -- Counts edits, so that an answer for an earlier text is never stored.
    revision           INTEGER NOT NULL DEFAULT 0,
    date               INTEGER NOT NULL,
    pending            INTEGER NOT NULL,
    model_topic        INTEGER,
    model_subtopic     INTEGER,
    model_confidence   REAL NOT NULL,
    reason             TEXT,
    corrected          INTEGER NOT NULL DEFAULT FALSE,
    corrected_topic    INTEGER,
    corrected_subtopic INTEGER,
    topic      INTEGER AS (iif(corrected, corrected_topic, model_topic)) STORED,
    subtopic   INTEGER AS (iif(corrected, corrected_subtopic, model_subtopic)) STORED,
    confidence REAL AS (iif(corrected, 1.0, model_confidence)) STORED,
    -- The bound is above one half, so that a model of two topics can be in doubt too.
    doubtful   INTEGER AS (NOT corrected AND model_topic IS NOT NULL AND model_confidence < 0.6) STORED
) STRICT;
CREATE INDEX answers_by_date ON answers (date);
CREATE INDEX answers_by_topic ON answers (topic, date);
CREATE INDEX answers_by_confidence ON answers (topic, confidence);
CREATE INDEX answers_doubtful ON answers (date) WHERE doubtful;
CREATE INDEX answers_pending ON answers (document) WHERE pending;

-- Latent vectors, as little-endian i16 of any scale.
CREATE TABLE vectors (
    document INTEGER PRIMARY KEY,
    vector   BLOB NOT NULL
) STRICT;

-- What a person said, with enough of the topic to know it again in another model. No topic means uncategorised.
CREATE TABLE corrections (
    document INTEGER PRIMARY KEY REFERENCES documents,
    lineage  INTEGER,
    topic    INTEGER,
    name     TEXT,
    terms    TEXT
) STRICT;

-- Running totals, since counting on every page would take longer than the rest of it. Topic -1 is none.
CREATE TABLE sizes (
    topic     INTEGER PRIMARY KEY,
    size      INTEGER NOT NULL,
    doubtful  INTEGER NOT NULL,
    corrected INTEGER NOT NULL
) STRICT;
CREATE TRIGGER count_new AFTER INSERT ON answers BEGIN
    INSERT INTO sizes VALUES (ifnull(new.topic, -1), 1, new.doubtful, new.corrected)
    ON CONFLICT DO UPDATE SET size = size + 1, doubtful = doubtful + new.doubtful, corrected = corrected + new.corrected;
END;
CREATE TRIGGER count_moved AFTER UPDATE ON answers
WHEN (old.topic, old.doubtful, old.corrected) IS NOT (new.topic, new.doubtful, new.corrected) BEGIN
    UPDATE sizes SET size = size - 1, doubtful = doubtful - old.doubtful, corrected = corrected - old.corrected
    WHERE topic = ifnull(old.topic, -1);
    INSERT INTO sizes VALUES (ifnull(new.topic, -1), 1, new.doubtful, new.corrected)
    ON CONFLICT DO UPDATE SET size = size + 1, doubtful = doubtful + new.doubtful, corrected = corrected + new.corrected;
END;

-- "LTNA"
PRAGMA application_id = 0x4C544E41;
