const { existsSync } = require("node:fs");
const { join } = require("node:path");

/** @type {Partial<Record<NodeJS.Platform, string>>} */
const suffixes = { win32: ".dll", darwin: ".dylib" };

/** @type {typeof import("./index.d.ts").getLoadablePath} */
function getLoadablePath() {
  const system = `${process.platform}-${process.arch}`;
  const path = join(__dirname, "lib", system, `canonurl${suffixes[process.platform] ?? ".so"}`);
  if (!existsSync(path)) {
    throw new Error(
      `canonurl has no extension for ${system}: ${path} is missing. If you use a bundler, mark canonurl as external.`,
    );
  }
  return path;
}

/** @type {typeof import("./index.d.ts").load} */
function load(db) {
  try {
    db.loadExtension(getLoadablePath());
  } catch (cause) {
    if (cause instanceof Error && cause.message.includes("extension loading is not allowed")) {
      throw new Error("canonurl cannot be loaded: open the database with new DatabaseSync(path, { allowExtension: true })", {
        cause,
      });
    }
    throw cause;
  }
}

module.exports = { getLoadablePath, load };
