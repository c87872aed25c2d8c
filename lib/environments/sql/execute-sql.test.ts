import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { startShopDatabase } from "@/testing/shop-database";
import { toolRequest } from "@/testing/tool-request";
import { createOutbound } from "@/lib/base/outbound/dispatcher";
import { Attempt } from "../attempt";
import { parseAddress } from "./address";
import { checkDatabase, executeSql } from "./execute-sql";

const allowing = (...privateHosts) => createOutbound(() => ({ privateHosts, setting: "REINS_PRIVATE_HOSTS" }));
const outbound = allowing("127.0.0.1");
let shop: Awaited<ReturnType<typeof startShopDatabase>>;

const send = (name, args, more = {}, url = shop.url) =>
  executeSql({ kind: "postgres", name, url }, toolRequest(args, more), outbound);
const query = (sql, more?) => send("query", { sql }, more);
const preview = (sql) => send("preview", { tool: "db.execute", arguments: { sql } });
async function valueOf(sent) {
  const outcome = await sent;
  expect(outcome).toMatchObject({ status: "succeeded", text: expect.any(String) });
  return JSON.parse(outcome.text);
}
const tried = async (sql) => (await valueOf(preview(sql))).show;
async function execute(sql, meanwhile = "") {
  const { expect } = await valueOf(preview(sql));
  await shop.sql(meanwhile);
  return send("execute", { sql }, { expect });
}

beforeAll(async () => {
  shop = await startShopDatabase();
  // Each call of `effect` leaves a mark that no rollback removes.
  await shop.sql(`
    CREATE SEQUENCE marks;
    CREATE FUNCTION effect(int) RETURNS int LANGUAGE plpgsql AS 'BEGIN PERFORM nextval(''marks''); RETURN $1; END';
    CREATE FUNCTION liar(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT effect($1)';
    CREATE FUNCTION of_row(orders) RETURNS int LANGUAGE sql AS 'SELECT effect(1)';
    CREATE FUNCTION both_of(int, int) RETURNS int LANGUAGE sql AS 'SELECT effect(1)';
    CREATE FUNCTION upper(int) RETURNS int LANGUAGE sql AS 'SELECT effect(1)';
    CREATE FUNCTION fire() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM effect(1); RETURN NEW; END';
    CREATE OPERATOR ### (LEFTARG = int, RIGHTARG = int, FUNCTION = both_of);
    CREATE AGGREGATE total(int) (SFUNC = both_of, STYPE = int);
    CREATE TYPE mood AS ENUM ('ok');
    CREATE FUNCTION to_mood(int) RETURNS mood LANGUAGE sql AS 'SELECT ''ok''::mood WHERE effect(1) = 1';
    CREATE CAST (int AS mood) WITH FUNCTION to_mood AS ASSIGNMENT;
    CREATE DOMAIN checked AS int CHECK (liar(VALUE) > 0);
    CREATE VIEW inner_view AS SELECT effect(id) FROM orders; CREATE VIEW outer_view AS TABLE inner_view;
    CREATE VIEW plain_view AS TABLE orders;
    CREATE TABLE guarded (id int); ALTER TABLE guarded ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON guarded USING (effect(id) > 0);
    CREATE FOREIGN DATA WRAPPER nowhere; CREATE SERVER far FOREIGN DATA WRAPPER nowhere;
    CREATE TABLE spread (id int) PARTITION BY LIST (id); CREATE FOREIGN TABLE spread_far PARTITION OF spread DEFAULT SERVER far;
    CREATE TABLE watched (id int, note text); INSERT INTO watched VALUES (1);
    CREATE TRIGGER on_note BEFORE UPDATE OF note ON watched FOR EACH ROW EXECUTE FUNCTION fire();
    CREATE TABLE ruled (id int); CREATE RULE copy AS ON INSERT TO ruled DO ALSO DELETE FROM orders;
    CREATE TABLE parents (id int PRIMARY KEY, name text); INSERT INTO parents VALUES (1, 'a secret name');
    CREATE TABLE kids (parent int REFERENCES parents ON DELETE CASCADE ON UPDATE SET NULL DEFERRABLE INITIALLY DEFERRED);
    CREATE TABLE numbered (id serial, n int); CREATE TABLE identified (n int, id int GENERATED ALWAYS AS IDENTITY);
    CREATE TABLE defaulted (id int, n int DEFAULT effect(1)); CREATE TABLE constrained (id int CHECK (liar(id) > 0));
    CREATE TABLE indexed (id int); CREATE INDEX ON indexed (liar(id)); CREATE TABLE moods (mood mood);
    CREATE TABLE events (id int) PARTITION BY LIST (id); CREATE TABLE events_1 PARTITION OF events FOR VALUES IN (1);
    CREATE TABLE events_2 PARTITION OF events FOR VALUES IN (2); INSERT INTO events VALUES (1), (2);
    CREATE TRIGGER on_arrival BEFORE INSERT ON events_2 FOR EACH ROW EXECUTE FUNCTION fire();
    CREATE SCHEMA old; GRANT USAGE ON SCHEMA old TO PUBLIC;
    CREATE TABLE logs (id int); CREATE TABLE old.logs () INHERITS (logs); INSERT INTO old.logs VALUES (1);
    CREATE EXTENSION citext; CREATE TABLE people (email citext, id uuid DEFAULT gen_random_uuid(), at timestamptz DEFAULT now());
    SELECT setval('marks', 1, false)`);
});
beforeEach(() => shop.sql("DELETE FROM orders WHERE id > 50; UPDATE orders SET state = 'stuck'").then(() => undefined));
afterAll(() => shop.close());

const untouched = async () =>
  expect(await shop.sql("SELECT is_called FROM marks UNION SELECT is_called FROM numbered_id_seq")).toEqual([
    { is_called: false },
  ]);

test("a read keeps every digit, and is bounded in rows, size and time", async () => {
  const numbers =
    "SELECT 9007199254740993 AS big, 0.10::numeric(30,20) AS exact, 2 AS n, 3 AS n, '[1e400]'::json AS j, true AS b, null AS é;";
  expect((await valueOf(query(`/* é */ ; ${numbers} -- the end`))).rows).toEqual([
    { big: "9007199254740993", exact: "0.10000000000000000000", n: 2, n_2: 3, j: "[1e400]", b: true, é: null },
  ]);
  const many = await valueOf(query("SELECT generate_series(1, 2000000000)"));
  expect([many.rows.length, many.truncated]).toEqual([500, expect.stringContaining("first 500")]);
  expect(await query("SELECT repeat('x', 20000000)")).toMatchObject({
    status: "failed",
    text: expect.stringContaining("Ask for less"),
  });
  const endless = "WITH RECURSIVE r AS (SELECT 1 UNION ALL TABLE r) SELECT count(*) FROM r";
  expect((await query(endless, { timeoutSeconds: 0.5 })).text).toMatch(/statement timeout|within 0.5 s/);
  for (const sql of [
    "EXPLAIN ANALYZE SELECT o.state, count(*) FROM plain_view o GROUP BY 1 ORDER BY 2",
    "EXPLAIN DELETE FROM orders",
    "SELECT pid, pg_blocking_pids(pid), now() - query_start FROM pg_stat_activity JOIN pg_locks USING (pid)",
    "SELECT max(email), replace('a', 'b', 'c') FROM people WHERE email = 'A' AND extract(year FROM at) > 1",
    "SELECT table_name FROM information_schema.tables",
  ])
    await valueOf(query(sql));
  expect((await valueOf(send("schema", {}))).tables).toContainEqual(
    expect.objectContaining({ name: "orders", columns: ["id integer", "state text"] }),
  );
  expect((await send("schema", { table: "kids" })).text).toContain("ON DELETE CASCADE");
});

test("a large result is received only once there is room for it", async () => {
  const large = "SELECT repeat('x', 20000000)";
  expect((await query(large, { isRead: true })).text).toContain("Ask for less");
  const noRoom = vi.spyOn(Attempt.prototype, "awaitRoom").mockReturnValue(new Promise(() => undefined));
  onTestFinished(() => noRoom.mockRestore());
  await valueOf(query("SELECT 1", { isRead: true }));
  expect((await query(large, { isRead: true, timeoutSeconds: 0.7 })).text).toMatch(/statement timeout|within 0.7 s/);
});

test("a read runs nothing that is not known to be harmless, wherever it hides", async () => {
  for (const [sql, cause] of Object.entries({
    "SELECT 1; SELECT 2": "exactly one",
    " ": "exactly one",
    "\\! true": "could not be parsed",
    "COPY orders TO STDOUT": "one SELECT",
    "WITH x AS (DELETE FROM orders RETURNING 1) TABLE x": "one SELECT",
    "EXPLAIN (ANALYZE) DELETE FROM orders": "one SELECT",
    "SELECT * INTO other FROM orders": "one SELECT",
    "SELECT * FROM (SELECT * FROM orders FOR UPDATE) o": "locks no rows",
    "SELECT set_config('transaction_read_only', 'off', true)": "set_config",
    "SELECT pg_advisory_lock(1)": "pg_advisory_lock",
    "SELECT (1::bigint).pg_advisory_lock": "pg_advisory_lock",
    "SELECT n.pg_advisory_lock FROM generate_series(1::bigint, 1) n": "pg_advisory_lock",
    "SELECT table_to_xml('outer_view', true, true, '')": "table_to_xml",
    "EXPLAIN SELECT liar(1)": "liar",
    "SELECT upper(1)": "upper",
    "SELECT o.of_row FROM orders o": "of_row",
    "SELECT 1 ### 2": "both_of",
    "SELECT total(id) FROM orders": "total",
    "SELECT 1::mood": "to_mood",
    "SELECT '{1}'::checked[]": "liar",
    "SELECT array_in('{1}', 'checked'::regtype, -1)": "array_in",
    "SELECT checked(1)": "liar",
    "TABLE outer_view": "effect",
    "TABLE guarded": "effect",
    "TABLE spread": "foreign table spread_far",
  }))
    expect(await query(sql), sql).toMatchObject({ status: "failed", text: expect.stringContaining(cause) });
  await untouched();
});

test("a trial gives the count, the tables and a sample, and leaves nothing behind", async () => {
  expect(await tried("UPDATE orders SET state = 'fixed' WHERE id = 2")).toEqual({
    kind: "sql",
    statement: "update",
    rows: 1,
    tables: ["orders"],
    reads: [],
    sample: { columns: ["id", "state"], rows: [{ before: ["2", "stuck"], after: ["2", "fixed"] }] },
  });
  expect(
    await tried(`WITH p AS (SELECT id AS n FROM parents WHERE true) UPDATE public.orders o /* é from */
      SET id = -id, state = (id IS DISTINCT FROM 1) || ' where\n"\\' FROM p WHERE id = n OR false RETURNING id -- end`),
  ).toMatchObject({
    reads: ["parents"],
    sample: { rows: [{ before: ["1", "stuck"], after: ["-1", 'false where\n"\\'] }] },
  });
  const all = await tried("DELETE FROM orders;");
  expect([all.rows, all.sample.rows.length, all.sample.rows[0].after]).toEqual([50, 5, undefined]);
  for (const [sql, tables] of Object.entries({
    "INSERT INTO numbered VALUES (7, 1)": ["numbered"],
    "INSERT INTO people (email) VALUES ('a')": ["people"],
    "INSERT INTO parents VALUES (1) ON CONFLICT (id) DO UPDATE SET name = 'b'": ["parents"],
    "UPDATE watched SET id = 2": ["watched"],
    "UPDATE parents SET name = 'b'": ["parents"],
    "DELETE FROM events_1": ["events", "events_1"],
    "DELETE FROM events WHERE id = 1": ["events"],
    "DELETE FROM logs": ["logs", "old.logs"],
  }))
    expect(await tried(sql), sql).toMatchObject({ rows: 1, tables, sample: { rows: [{}] } });
  expect(await shop.sql("SELECT count(*)::int FROM orders WHERE state = 'stuck'")).toEqual([{ count: 50 }]);

  expect((await preview("INSERT INTO kids VALUES (9)")).text).toContain("violates foreign key");
  expect((await preview("DELETE FROM nothing")).text).toContain('"nothing" does not exist');
  const prying = await preview("UPDATE orders SET id = (SELECT name::int FROM parents)");
  expect([prying.status, prying.text.includes("secret")]).toEqual(["failed", false]);
});

test("what a rollback would not undo, or a count would not tell, gets no trial", async () => {
  for (const [sql, cause] of Object.entries({
    "DROP TABLE orders": "this is DROP",
    "TRUNCATE orders": "this is TRUNCATE",
    "UPDATE orders SET id = effect(id)": "function effect",
    "UPDATE watched SET note = 'x'": "trigger on_note",
    "UPDATE events SET id = 2": "trigger on_arrival",
    "INSERT INTO ruled VALUES (1)": "rule copy",
    "DELETE FROM parents": "cascades to the table kids",
    "UPDATE parents SET id = 2": "cascades to the table kids",
    "INSERT INTO numbered (n) VALUES (1)": "id from a sequence",
    "INSERT INTO numbered VALUES (DEFAULT, 1)": "id from a sequence",
    "INSERT INTO identified VALUES (1)": "id from a sequence",
    "INSERT INTO defaulted VALUES (1)": "function effect",
    "INSERT INTO constrained VALUES (1)": "function liar",
    "INSERT INTO indexed VALUES (1)": "function liar",
    "INSERT INTO moods VALUES (1)": "function to_mood",
    "INSERT INTO guarded VALUES (1)": "function effect",
    "INSERT INTO spread VALUES (1)": "foreign table",
    "DELETE FROM plain_view": "view plain_view",
  }))
    expect(await tried(sql), sql).toEqual({
      kind: "sql",
      statement: expect.any(String),
      noTrial: expect.stringContaining(cause),
    });
  for (const sql of [
    "COMMIT",
    "SET ROLE NONE",
    "DO 'BEGIN END'",
    "DELETE FROM kids; DELETE FROM orders",
    "WITH x AS (DELETE FROM orders) UPDATE watched SET id = 1",
  ])
    expect((await preview(sql)).status, sql).toBe("failed");
  await untouched();
});

test("a write commits only what was judged, and a lost commit is settled", async () => {
  const fix = (where) => `UPDATE orders SET state = 'fixed' WHERE ${where}`;
  expect((await send("execute", { sql: fix("true") })).status).toBe("failed");
  expect((await execute(fix("id >= 50"), "INSERT INTO orders VALUES (51, 'stuck')")).status).toBe("stale");
  expect(
    (await execute(fix("id = 1"), "CREATE TRIGGER late BEFORE UPDATE ON orders FOR EACH ROW EXECUTE FUNCTION fire()"))
      .status,
  ).toBe("stale");
  await shop.sql("DROP TRIGGER late ON orders");
  shop.lose("commit");
  expect([(await execute(fix("id = 1"))).status, await shop.fixed()]).toEqual(["failed", 0]);
  shop.lose("answer");
  expect(await valueOf(execute(`${fix("id = 1")} RETURNING id`))).toEqual({
    statement: "update",
    rowCount: 1,
    rows: [{ id: 1 }],
  });
  expect(await shop.fixed()).toBe(1);
  await untouched();
  expect(await valueOf(execute("INSERT INTO numbered (n) VALUES (1)"))).toEqual({ statement: "insert", rowCount: 1 });
});

test("an address must name a permitted host, and a role that can reach only tables", async () => {
  await expect(checkDatabase([shop.url], allowing())).rejects.toThrow("is a private address");
  await expect(checkDatabase([shop.url, shop.superuserUrl], outbound)).rejects.toThrow(/is a superuser[^]*CREATE ROLE/);
  const reader = `${shop.role}_files`;
  await shop.sql(`CREATE ROLE ${reader} LOGIN NOINHERIT PASSWORD '${shop.password}' IN ROLE pg_read_server_files`);
  expect((await send("query", { sql: "SELECT 1" }, {}, shop.urlOf(reader))).text).toContain(
    "member of pg_read_server_files",
  );
  expect(await send("schema", {}, {}, shop.urlOf("nobody"))).toMatchObject({
    status: "failed",
    credentialRefused: true,
  });
  await expect(checkDatabase([shop.urlOf(shop.role, "")], outbound)).rejects.toThrow("asks for a password");
  await expect(checkDatabase([`${shop.url}?sslmode=require`], outbound)).rejects.toThrow("does not support SSL");
  for (const rest of ["?host=other", "?sslkey=key.pem", "?options=-c", "?sslmode=some", "%00"])
    expect(() => parseAddress(shop.url + rest), rest).toThrow(/option|sslmode|NUL/);
});
