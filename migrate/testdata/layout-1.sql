-- layout-1.sqlite is this database after:
--   canonurl migrate layout-1.sqlite links --per user --where 'NOT hidden' --ref notes.link_id --keep first
-- It stands for users' files, so it is never made again. A new layout gets a file of its own.
PRAGMA page_size = 512;
CREATE TABLE links (id INTEGER PRIMARY KEY AUTOINCREMENT, user, hidden, url TEXT);
CREATE TABLE tags (link REFERENCES links, tag, PRIMARY KEY (link, tag)) WITHOUT ROWID;
CREATE TABLE notes (link_id, body);
CREATE TABLE visits (id INTEGER PRIMARY KEY, link REFERENCES links, at);
CREATE TABLE cache (page, body);
CREATE TABLE users (name TEXT PRIMARY KEY, favorite);
CREATE TRIGGER forget AFTER DELETE ON links BEGIN
  DELETE FROM cache WHERE page = old.id;
  UPDATE users SET favorite = NULL WHERE favorite = old.id;
END;
INSERT INTO links VALUES (1, 'one', 0, 'https://example.com/a'), (2, 'one', 0, 'https://example.com/a/'),
  (3, 'two', 0, 'https://example.com/a'), (4, 'one', 1, 'https://example.com/a');
INSERT INTO tags VALUES (1, 'both'), (2, 'both'), (2, 'moved');
INSERT INTO notes VALUES (2, x'00ff'), (2, 1.5);
INSERT INTO visits VALUES (1, 2, 1700000000);
INSERT INTO cache VALUES (2, 'saved');
INSERT INTO users VALUES ('one', 2);
