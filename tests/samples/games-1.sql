PRAGMA application_id = 1413705581;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE counter (rev INTEGER NOT NULL);
INSERT INTO "counter" VALUES(4);
CREATE TABLE finishes (
    game INTEGER NOT NULL,
    round INTEGER NOT NULL,
    finish TEXT NOT NULL,
    PRIMARY KEY (game, round)
);
INSERT INTO "finishes" VALUES(1,1,'[{"seat":1,"ms":0.0}]');
CREATE TABLE games (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    origin TEXT NOT NULL,
    header TEXT NOT NULL,
    started REAL NOT NULL,
    rev INTEGER NOT NULL,
    length INTEGER NOT NULL
);
INSERT INTO "games" VALUES(1,'bb2fb970c671','table','{"game":"buzzer","players":["Ann","Bo"],"options":{"to":2}}',1.79816484315857028964e+09,4,3);
CREATE TABLE log (
    entry INTEGER PRIMARY KEY,
    game INTEGER NOT NULL,
    kind TEXT NOT NULL,
    keep INTEGER NOT NULL,
    moves TEXT NOT NULL
);
INSERT INTO "log" VALUES(1,1,'move',0,'[{"move":"open"},{"move":"buzz","seat":2}]');
INSERT INTO "log" VALUES(2,1,'undo',1,'[]');
INSERT INTO "log" VALUES(3,1,'move',1,'[{"move":"buzz","seat":1,"reaction_ms":412},{"move":"right"}]');
CREATE TABLE renames (
    entry INTEGER PRIMARY KEY,
    old TEXT NOT NULL,
    new TEXT NOT NULL,
    last_game INTEGER NOT NULL
);
INSERT INTO "renames" VALUES(1,'Ann','Anne',1);
CREATE TABLE summaries (game INTEGER PRIMARY KEY, rev INTEGER NOT NULL, summary TEXT NOT NULL);
CREATE INDEX games_by_origin ON games (origin);
CREATE INDEX log_by_game ON log (game);
COMMIT;
