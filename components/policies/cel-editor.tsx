"use client";

import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { linter } from "@codemirror/lint";
import CodeMirror, { EditorView } from "@uiw/react-codemirror";
import { type ReactNode, useMemo } from "react";
import { cn } from "@/components/ui/cn";
import { CONTROL_CLASSES } from "@/components/ui/input";
import type { Diagnostic, FieldChoice } from "@/lib/policy/editing/lint";
import { CEL_EXTENSIONS } from "./cel-language";

export interface CelEditorProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  lint: (source: string) => Diagnostic[];
  fields: FieldChoice[];
  placeholder?: string;
}

// Completions replace the search and folding of the usual set-up, and Tab must leave the field.
const SET_UP = {
  lineNumbers: false,
  foldGutter: false,
  highlightActiveLine: false,
  autocompletion: false,
  drawSelection: false,
  searchKeymap: false,
};

const OTHER_VARIABLES = ["history", "unsettled", "now"];

function completionsOf(fields: FieldChoice[]): CompletionSource {
  const options = [
    ...fields.map(({ field, type }) => ({ label: field, detail: type })),
    ...OTHER_VARIABLES.map((label) => ({ label })),
  ];
  return (context) => {
    const word = context.matchBefore(/[a-z_][\w.]*/i);
    return word || context.explicit ? { from: word?.from ?? context.pos, options } : null;
  };
}

export default function CelEditor({ label, value, onChange, lint, fields, placeholder }: CelEditorProps): ReactNode {
  const extensions = useMemo(
    () => [
      ...CEL_EXTENSIONS,
      EditorView.contentAttributes.of({ "aria-label": label }),
      linter((view) => lint(view.state.doc.toString()), { delay: 200 }),
      autocompletion({ override: [completionsOf(fields)], icons: false }),
    ],
    [label, lint, fields],
  );
  return (
    <CodeMirror
      value={value}
      onChange={onChange}
      placeholder={placeholder}
      extensions={extensions}
      basicSetup={SET_UP}
      indentWithTab={false}
      theme="none"
      className={cn(CONTROL_CLASSES, "font-mono outline-accent focus-within:outline-2 md:text-xs")}
    />
  );
}
