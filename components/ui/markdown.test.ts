import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./markdown";

const html = (text: string) => renderToStaticMarkup(createElement(Markdown, { text }));

test("an image is never loaded", () => {
  expect(html("![chart](https://example.com/?secret=1)")).not.toMatch(/<img|example\.com/);
});

test("HTML stays text", () => {
  expect(html("<b>Approved</b>")).toContain("&lt;b&gt;Approved&lt;/b&gt;");
});

test("a link shows where it leads, and only the web is linked", () => {
  expect(html("[your bank](https://example.com/pay)")).toContain("(example.com)");
  expect(html("[go](javascript:alert(1)) [in](/settings)")).not.toContain("<a");
});

test("invisible characters are marked inside formatting too", () => {
  expect(html("**a\u202Eb** `c\u200Bd`")).toMatch(/U\+202E.*U\+200B/);
});
