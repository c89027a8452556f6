import { acceptCompletion, closeCompletion } from "@codemirror/autocomplete";
import { history, historyKeymap, isolateHistory, standardKeymap } from "@codemirror/commands";
import { Compartment, Prec } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { type ReactNode, useEffectEvent, useLayoutEffect, useRef } from "react";
import { cx } from "@/ui/cx";
import { FieldError } from "@/ui/Field";
import { fieldChips } from "./fieldChips";

const theme = EditorView.theme({
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "inherit", lineHeight: "22px", maxHeight: "220px" },
  ".cm-content": { padding: "9px 0 4px", minHeight: "48px", caretColor: "var(--text)" },
  ".cm-line": { padding: "0 12px" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-tooltip.cm-tooltip-autocomplete": {
    padding: "4px",
    border: "1px solid var(--line)",
    borderRadius: "10px",
    background: "var(--raised)",
    boxShadow: "0 8px 24px rgb(10 10 25 / 0.16)",
    "& > ul": { font: '12px "JetBrains Mono Variable", monospace', minWidth: "160px", maxHeight: "none" },
    "& > ul > li": { padding: "4px 8px", borderRadius: "6px" },
    "& > ul > li[aria-selected]": { background: "var(--violet-soft)", color: "var(--violet)" },
  },
});

const completionKeys = Prec.highest(
  keymap.of([
    // Otherwise the Escape that closes the list would also close the dialog.
    { key: "Escape", run: closeCompletion, stopPropagation: true },
    { key: "Tab", run: acceptCompletion },
  ]),
);

const attributes = new Compartment();
const chips = new Compartment();

interface PromptEditorProps {
  label?: string;
  /** The field that faults call it by. */
  name?: string;
  value: string;
  fields: readonly string[];
  error?: string;
  onChange: (prompt: string) => void;
  /** What it runs with, under the text. */
  children: ReactNode;
}

/** A prompt with chips for its fields. A value set from outside is an edit like any other, and can be undone. */
export function PromptEditor(props: PromptEditorProps) {
  const { label = "Prompt", name = "prompt", value, error, onChange, children } = props;
  // A new list of the same fields must not close the completions.
  const fields = props.fields.join(" ");
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const text = useEffectEvent(() => value);
  const changed = useEffectEvent((prompt: string) => prompt !== value && onChange(prompt));

  useLayoutEffect(() => {
    const view = new EditorView({
      parent: parent.current ?? undefined,
      doc: text(),
      selection: { anchor: text().replaceAll("\r\n", "\n").length },
      extensions: [
        completionKeys,
        chips.of([]),
        history(),
        keymap.of([...standardKeymap, ...historyKeymap]),
        placeholder("What should Claude do?"),
        theme,
        EditorView.lineWrapping,
        attributes.of([]),
        EditorView.updateListener.of((update) => update.docChanged && changed(update.state.doc.toString())),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useLayoutEffect(
    () => editor.current?.dispatch({ effects: chips.reconfigure(fieldChips(fields.split(" "))) }),
    [fields],
  );

  useLayoutEffect(() => {
    const named = EditorView.contentAttributes.of({ "aria-label": label, name, tabindex: "0" });
    editor.current?.dispatch({ effects: attributes.reconfigure(named) });
  }, [label, name]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || view.state.doc.eq(view.state.toText(value))) return;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: value },
      annotations: isolateHistory.of("full"),
    });
  }, [value]);

  return (
    <>
      <div
        className={cx("rounded-lg border has-[.cm-focused]:ring-focus", error ? "border-red" : "border-line-strong")}
      >
        <div ref={parent} />
        {/* Where both do not fit, the hint moves up and the chips keep their line. */}
        <div className="flex flex-wrap-reverse items-center gap-x-3 gap-y-1.5 px-3 pt-1 pb-2.5">
          {children}
          <span className="ml-auto text-muted text-sm">{"Type {{ for a field"}</span>
        </div>
      </div>
      <FieldError error={error} />
    </>
  );
}
