import { Children, createElement, memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { exposeHidden } from "./untrusted";

function exposed(children: ReactNode): ReactNode {
  return Children.map(children, (child) => (typeof child === "string" ? exposeHidden(child, true) : child));
}

function as(tag: string, className?: string): (props: { children?: ReactNode }) => ReactNode {
  return ({ children }) => createElement(tag, { className }, exposed(children));
}

const COMPONENTS: Components = {
  ...Object.fromEntries(["p", "li", "td", "th", "em", "strong", "del", "code"].map((tag) => [tag, as(tag)])),
  // A model's headings stay out of the page's outline.
  ...Object.fromEntries(["h1", "h2", "h3", "h4", "h5", "h6"].map((tag) => [tag, as("p", "font-semibold")])),
  // Loading an image would send whatever is in its address to a stranger.
  img: ({ alt }) => <span className="text-muted">[image not loaded{alt ? `: ${alt}` : ""}]</span>,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  a: ({ href = "", children }) => {
    const url = URL.canParse(href) ? new URL(href) : undefined;
    if (!url?.protocol.startsWith("http")) return exposed(children);
    return (
      <>
        <a href={url.href} target="_blank" rel="noopener noreferrer nofollow" className="link">
          {exposed(children)}
        </a>
        {children !== href && <span className="text-muted"> ({url.host})</span>}
      </>
    );
  },
};

/** A model's Markdown. HTML shows as text, images never load, and a link shows where it leads. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
