import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { nextCard, useGateway } from "@/e2e/support/gateway";
import { tempFolder } from "@/e2e/support/temp-folder";
import { rule, useWorld } from "@/e2e/support/world";
import { connect } from "../commands/connect";
import { answerHook } from "./hook";

const scene = useWorld();
const open = useGateway();

test("the hooks join a user's settings, block what is denied or undecided, and report what ran", async () => {
  const w = await scene({
    connections: [{ name: "cc", kind: "client", harness: "claude-code" }],
    rules: [rule("deny", "cc.Read", 'file.name == ".env"')],
    main: { tools: ["cc.*"] },
  });
  const { origin, token } = await open(w);
  using folder = tempFolder();
  const cwd = folder.path;
  const env = { CLAUDE_CONFIG_DIR: cwd, XDG_CONFIG_HOME: cwd, CLAUDE_PROJECT_DIR: cwd, REINS_GATEWAY_TOKEN: token };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.spyOn(console, "log").mockRestore());
  vi.spyOn(console, "log").mockReturnValue();

  const file = join(cwd, "settings.json");
  const theirs = { model: "opus", hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "lint" }] }] } };
  writeFileSync(file, JSON.stringify(theirs));
  for (let i = 0; i < 2; i++) await connect({ url: origin, user: true, wait: 0 });
  const text = readFileSync(file, "utf8");
  expect(text).not.toContain(token);
  expect(JSON.parse(text).hooks.PreToolUse).toMatchObject([
    theirs.hooks.PreToolUse[0],
    { hooks: [{ onFailure: "block" }] },
  ]);

  const link = /--link '([^']+)'/.exec(text)?.[1] ?? "";
  async function hook(tool_name: string, tool_input: object, hook_event_name = "PreToolUse") {
    const event = { hook_event_name, session_id: "s", tool_use_id: tool_name, cwd, tool_name, tool_input };
    return (await answerHook(link, JSON.stringify(event)))?.hookSpecificOutput.permissionDecision;
  }
  writeFileSync(join(cwd, ".env"), "");
  symlinkSync(".env", join(cwd, "notes"));
  expect(await hook("Read", { file_path: join(cwd, "notes") })).toBe("deny");
  expect(await hook("Read", { file_path: file })).toBeUndefined();
  expect(await hook("Bash", { command: "git push" })).toBe("deny");
  const card = await nextCard(w);
  await w.approve(card);
  expect(await hook("Bash", { command: "git push" })).toBe("allow");
  await hook("Bash", { command: "git push" }, "PostToolUse");
  expect(await w.statuses({ id: card.runId })).toEqual(["denied", "running", "succeeded"]);

  await connect({ user: true, remove: true, wait: 0 });
  expect(JSON.parse(readFileSync(file, "utf8"))).toEqual(theirs);
});
