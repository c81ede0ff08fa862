import * as canonurl from "canonurl";

/** @typedef {import("node:sqlite").DatabaseSync | import("better-sqlite3").Database} Database */

/**
 * Loads the functions and makes the table. Call it on every connection.
 * @param {Database} db
 */
export function setUp(db) {
  canonurl.load(db);
  db.exec(`
    CREATE TABLE IF NOT EXISTS links (
      id INTEGER PRIMARY KEY,
      url TEXT NOT NULL,
      url_key TEXT AS (canonical_url(url)) STORED UNIQUE
    );
    CREATE TRIGGER IF NOT EXISTS links_guard BEFORE UPDATE ON links WHEN OLD.url_key IS NOT canonical_url(OLD.url)
    BEGIN SELECT RAISE(ABORT, 'links.url_key is stale: run canonurl check'); END;
  `);
}

/**
 * Returns the id of the page's row, new or old.
 * @param {Database} db
 * @param {string} url
 * @returns {number}
 */
export function saveLink(db, url) {
  const row =
    db.prepare("INSERT INTO links (url) VALUES (?) ON CONFLICT DO NOTHING RETURNING id").get(url) ??
    db.prepare("SELECT id FROM links WHERE url_key = canonical_url(?)").get(url);
  return /** @type {{id: number}} */ (row).id;
}
