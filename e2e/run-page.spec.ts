import { expect, type Page } from "@playwright/test";
import { test, visit } from "@/testing/desk";
import { call, hold } from "@/testing/model-server";

const lookUp = (id: string) => call("shop.get_order", { id });
const refund = (amount: number) => call("shop.refund", { order: "A", amount });
const status = (page: Page) => page.getByRole("status", { name: "Run status" });

async function say(page: Page, mode: string, text: string) {
  await page.getByRole("button", { name: mode, exact: true }).click();
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await page.getByRole("button", { name: "Send", exact: true }).click();
  await expect(page.getByRole("textbox", { name: /Message|Continue/ })).toHaveValue("");
}

test("a note waits, an interruption withdraws the card, and a follow-up starts the next run", async ({
  page,
  desk,
}) => {
  const run = await desk.play(refund(200), "I will not refund it.");
  await visit(page, `/runs/${run.id}`);
  const card = page.getByRole("group", { name: "Call to shop.refund" });
  const note = page.getByRole("group", { name: "Note" });
  await expect(page.getByText("Waiting for approval")).toBeVisible();

  await say(page, "Note", "Be polite.");
  await expect(note).toContainText("Queued");
  await expect(card.getByRole("button", { name: "Approve" })).toBeVisible();
  await say(page, "Follow up", "Now write to the customer.");
  await say(page, "Interrupt", "Do not refund.");

  await expect(card).toContainText("Withdrawn");
  await expect(note).toContainText("Delivered");
  await expect(status(page)).toHaveText("Completed");
  expect(desk.model.requestsFor(run.input)[1]?.text).toMatch(/Be polite\.[^]*Do not refund\./);
  expect(desk.refunds()).toEqual([]);
  await page
    .getByRole("group", { name: "Runs in this session" })
    .getByRole("link", { name: /Now write to the customer/ })
    .click();
  await expect(page.getByRole("heading", { name: "Now write to the customer." })).toBeVisible();
});

test("after losing the network it shows every step once", async ({ page, desk, context }) => {
  const [second, last] = [hold(lookUp("2")), hold("All three are delivered.")];
  await visit(page, `/runs/${await desk.start(desk.model.script(lookUp("1"), second.turn, lookUp("3"), last.turn))}`);
  const cards = page.getByRole("group", { name: "Call to shop.get_order" });
  const connection = page.getByRole("status", { name: "Connection" });
  await expect(cards).toHaveText([/Succeeded/]);

  await context.setOffline(true);
  await expect(connection).toHaveText("Reconnecting");
  second.release();
  await last.asked;
  await expect(cards).toHaveCount(1);
  await context.setOffline(false);
  await expect(connection).toHaveText("Live");
  await expect(cards).toHaveText([/id: 1.*Succeeded/, /id: 2.*Succeeded/, /id: 3.*Succeeded/]);
  last.release();
  await expect(connection).toHaveText("Finished");
  await expect(page.getByText("All three are delivered.")).toHaveCount(1);
});

test("a pause and the stop switch each hold an approved call, and a cancel ends the run", async ({ page, desk }) => {
  await visit(page, `/runs/${(await desk.play(refund(200), refund(300))).id}`);
  await page.getByRole("button", { name: "Pause" }).click();
  await expect(page.getByRole("button", { name: "Resume" })).toBeVisible();
  await page.getByRole("button", { name: "Approve", exact: true }).click();
  await page.getByRole("button", { name: "Stop switch" }).click();
  await page.getByRole("button", { name: "Stop everything" }).click();
  await expect(page.getByRole("button", { name: "Resume everything" })).toBeVisible();
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Resume", exact: true }).click();
  await expect(page.getByRole("button", { name: "Pause" })).toBeVisible();
  await expect(status(page)).toHaveText("Waiting");
  await expect(page.getByText(`Approved by ${desk.email}. It will be sent once the pause`)).toBeVisible();
  await expect(page.getByText(`${desk.email} paused the run`)).toBeVisible();
  expect(desk.refunds()).toEqual([]);

  await page.getByRole("button", { name: "Review" }).click();
  await page.getByRole("button", { name: "Resume everything" }).click();
  await expect.poll(desk.refunds).toHaveLength(1);
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Cancel run" }).click();
  await page.getByRole("button", { name: "Cancel the run" }).click();
  await expect(page.getByText(`It was cancelled by ${desk.email}`)).toBeVisible();
  expect(desk.refunds()).toHaveLength(1);
});

test("a run with an attachment and a criterion is verified, shows its prompt, forks and continues", async ({
  page,
  desk,
}) => {
  const input = desk.model.script(refund(20), "Refunded.");
  await visit(page, "/runs/new?agent=support");
  await page.getByLabel("Goal").fill(input);
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "ticket.txt", mimeType: "text/plain", buffer: Buffer.from("The vase arrived broken.") });
  await page.getByText("Criteria of success").click();
  await page.getByRole("button", { name: "Add a criterion" }).click();
  await page.getByLabel("Check").fill("history.exists(");
  await page.getByRole("button", { name: "Start the run" }).click();
  await expect(page.getByLabel("Check")).toHaveAttribute("aria-invalid", "true");
  await page.getByLabel("Check").fill('history.exists(h, h.tool == "shop.refund")');
  await page.getByRole("button", { name: "Start the run" }).click();
  await expect(status(page)).toHaveText("CompletedVerified");
  const original = page.url();

  await page.getByRole("button", { name: "Step 2" }).click();
  await page.getByRole("menuitem", { name: "What the model was sent" }).click();
  await expect(page.getByRole("dialog")).toContainText(/ticket\.txt[^]*receipt-/);
  expect(desk.model.last(input).text).toContain("The vase arrived broken.");
  await expect(page).toHaveURL(/prompt=2/);
  await page.keyboard.press("Escape");
  await expect(page).toHaveURL(original);

  await page.getByRole("button", { name: "Step 1" }).click();
  await page.getByRole("menuitem", { name: "Fork from this step" }).click();
  await page.getByLabel("Goal of the fork").fill(desk.model.script("Nothing more to do."));
  await page.getByRole("button", { name: "Start the fork" }).click();
  await page.getByRole("link", { name: "forked from another run after step 1" }).click();
  await expect(page.getByRole("group", { name: "Forks of this run" })).toContainText("after step 1");
  await page.getByLabel("Continue this session").fill(desk.model.script("You are welcome."));
  await page.getByRole("button", { name: "Continue" }).click();
  await expect(page.getByText("You are welcome.")).toBeVisible();
  expect(desk.refunds()).toHaveLength(1);
});

test("the model can be switched in mid-run, and a sub-agent's run is in the tree", async ({ page, desk }) => {
  const goal = desk.model.script("Order A is delivered.");
  const run = await desk.play(call("reins.delegate", { agent: "researcher", goal }), refund(200));
  await visit(page, `/runs/${run.id}`);
  await expect(page.getByText("Waiting for approval")).toBeVisible();
  await desk.api("POST", "/apply", { providers: [{ ...desk.model.provider, name: "spare" }] });
  await page.getByRole("button", { name: "Switch model" }).click();
  await page.getByLabel("Model", { exact: true }).fill("spare/small");
  await page.getByRole("button", { name: "Switch the model" }).click();
  await expect(page.getByRole("group", { name: "Call to shop.refund" })).toContainText("Withdrawn");
  await page.getByRole("button", { name: "Step 3" }).click();
  await expect(page.getByRole("menu")).toContainText("spare/small");
  await page.keyboard.press("Escape");
  await page
    .getByRole("group", { name: "Sub-agents" })
    .getByRole("link", { name: /researcher/ })
    .click();
  await expect(page.getByRole("link", { name: "from its parent run" })).toBeVisible();
});

test("a long run loads only its tail, and earlier steps and long results on request", async ({ page, desk }) => {
  desk.shop.on("/orders/big", { body: `${"lorem ipsum ".repeat(100_000)}the last words` });
  const turns = Array.from({ length: 130 }, (_, i) => (i === 3 ? refund(99_999) : lookUp(i === 129 ? "big" : `${i}`)));
  const run = await desk.play(...turns);
  const answers: Promise<Buffer>[] = [];
  page.on("response", (response) => response.url().includes("/excerpt") && answers.push(response.body()));
  await visit(page, `/runs/${run.id}`);
  const cards = page.getByRole("group", { name: /^Call to/ });
  await expect(page.getByText("The agent says it is done")).toBeInViewport();
  await expect(cards).toHaveCount(99);
  expect(Buffer.concat(await Promise.all(answers)).length).toBeLessThan(300_000);
  await cards.last().getByRole("button").click();
  await page.getByRole("button", { name: /^Show all/ }).click();
  await expect(cards.last()).toContainText("the last words");
  await page.getByRole("switch", { name: "Problems only" }).check();
  await expect(cards).toHaveText([/Denied/]);
  await page.getByRole("switch", { name: "Problems only" }).uncheck();
  await page.getByRole("button", { name: "Show earlier steps" }).click();
  await expect(cards).toHaveCount(130);

  const [first] = (await desk.api("GET", `/runs/${run.id}/invocations?limit=1`)).data;
  await visit(page, `/runs/${run.id}?call=${first.id}`);
  await expect(page.getByRole("dialog")).toContainText("delivered");
});

test("a run without budget says why, and shows the new budget once it is raised", async ({ page, desk }) => {
  const setBudget = (usd: number) =>
    desk.api("POST", "/apply", { agents: [{ name: "support", model: "mock/small", limits: { usd } }] });
  await setBudget(0.001);
  await visit(page, `/runs/${(await desk.play("Hello.")).id}`);
  await expect(page.getByText("has no room for a step")).toBeVisible();
  await expect(page.getByRole("link", { name: "The agent's limits" })).toHaveAttribute("href", "/agents/support");
  await setBudget(7);
  await expect(status(page)).toContainText("Completed");
  await expect(page.getByRole("region", { name: "Details" })).toContainText("of $7.00");
});

test("a file that cannot be attached is named, and the others stay", async ({ page, desk: _desk }) => {
  const file = (name: string, mimeType: string, buffer: Buffer) => ({ name, mimeType, buffer });
  await visit(page, "/runs/new?agent=nosuch");
  await expect(page.getByLabel("Agent", { exact: true })).toHaveValue("");
  await page
    .locator("input[type=file]")
    .setInputFiles([
      file("code.ts", "video/mp2t", Buffer.from("\uFEFFconst é = 1;\r\n")),
      file("notes.txt", "text/plain", Buffer.from("\uFEFFHello", "utf16le")),
      file("empty.png", "image/png", Buffer.alloc(0)),
      file("scans.zip", "application/zip", Buffer.from([80, 75, 0, 255])),
    ]);
  await expect(page.getByText("was not attached")).toHaveText([/notes\.txt.*saved as UTF-8/, /empty\.png.*is empty/]);
  await expect(page.getByRole("button", { name: /^Remove/ }).locator("..")).toHaveText([
    "code.ts",
    /^scans\.zip\s*for tools only$/,
  ]);
});

test("a parent shows its child's unknown refund, and a resolution shows on an ended run", async ({ page, desk }) => {
  desk.shop.on("/refunds", { status: 500 });
  const run = await desk.play(call("reins.delegate", { agent: "researcher", goal: desk.model.script(refund(20)) }));
  const inbox = async () => (await desk.api("GET", "/inbox")).data;
  await expect.poll(inbox).toHaveLength(1);
  await desk.api("POST", `/runs/${run.id}/cancel`);
  await visit(page, `/runs/${run.id}?problems=true`);
  await expect(status(page)).toHaveText("Cancelled");
  await expect(page.getByText("by sub-agents")).toBeVisible();
  await page.getByRole("link", { name: /Refund \$20\.00.*Unknown/ }).click();
  await expect(page.getByRole("link", { name: "from its parent run" })).toBeVisible();
  await page.getByRole("switch", { name: "Problems only" }).uncheck();
  const card = page.getByRole("group", { name: "Call to shop.refund" });
  await expect(card).toContainText("Unknown");
  const [{ id }] = (await desk.api("GET", "/invocations?effect=write")).data;
  await desk.api("POST", `/invocations/${id}/resolution`, { outcome: "happened" });
  await expect(card).toContainText(new RegExp(`Marked as succeeded.*${desk.email}.* marked it as succeeded`));
});

test("an approval among many requests reloads only the open ones", async ({ page, desk }) => {
  const run = await desk.play(Array.from({ length: 30 }, (_, i) => refund(200 + i)));
  await expect.poll(async () => (await desk.api("GET", `/approvals?runId=${run.id}`)).data).toHaveLength(30);
  const loaded = new Set<string>();
  page.on("request", (request) => request.url().includes("/api/v1/inbox/") && loaded.add(request.url()));
  await visit(page, `/runs/${run.id}`);
  const approve = page.getByRole("button", { name: "Approve", exact: true });
  await expect(approve).toHaveCount(5);
  await approve.first().click();
  await expect.poll(desk.refunds).toHaveLength(1);
  await expect.poll(() => loaded.size).toBe(6);
  await expect(approve).toHaveCount(5);
});
