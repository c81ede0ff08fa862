// DRIVER chooses better-sqlite3 or node:sqlite. One process can load the extension into only one of them.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import * as canonurl from "canonurl";
import { saveLink, setUp } from "./links.mjs";

const driver = await import(process.env.DRIVER ?? "node:sqlite");
const open = () =>
  driver.DatabaseSync ? new driver.DatabaseSync(":memory:", { allowExtension: true }) : new driver.default(":memory:");

function saveSome() {
  const db = open();
  setUp(db);
  const urls = ["https://Example.com/Post/?utm_source=tw", "example.com/new", "example.com/Post/", "no URL", "none either"];
  const ids = urls.map((url) => saveLink(db, url));
  db.close();
  return ids;
}

if (isMainThread) {
  test("a duplicate gives the old row's id, on one connection after another", () => {
    for (let i = 0; i < 20; i++) assert.deepEqual(saveSome(), [1, 2, 1, 3, 4]);
  });

  test("workers load it too", async () => {
    const answers = await Promise.all([1, 2, 3].map(() => once(new Worker(new URL(import.meta.url)), "message")));
    for (const [ids] of answers) assert.deepEqual(ids, [1, 2, 1, 3, 4]);
  });

  // V8 finds this fault by a signal, which Go's handler sees first.
  test("WebAssembly still traps", () => {
    saveSome();
    const readsPastItsMemory = "0061736d010000000105016000017f03020100050301000007050101660000" + "0a0901070041002802000b";
    const { f } = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(readsPastItsMemory, "hex"))).exports;
    assert.throws(f, WebAssembly.RuntimeError);
  });

  if (driver.DatabaseSync) {
    test("the error names allowExtension", () => {
      assert.throws(() => canonurl.load(new driver.DatabaseSync(":memory:")), /allowExtension: true/);
    });
  }
} else {
  parentPort.postMessage(saveSome());
}
