/** A connection of better-sqlite3, or of node:sqlite opened with `allowExtension: true`. */
export interface Connection {
  loadExtension(path: string): unknown;
}

/** Adds `canonical_url()` and the other SQL functions to one connection. */
export function load(db: Connection): void;

/** Returns the path of the SQLite extension, for a client that loads it by itself. Throws if there is none for this system. */
export function getLoadablePath(): string;
