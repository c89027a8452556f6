import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { Decoration, EditorView, MatchDecorator, ViewPlugin, type ViewUpdate, WidgetType } from "@codemirror/view";

class Chip extends WidgetType {
  constructor(readonly text: string) {
    super();
  }
  eq(other: Chip) {
    return other.text === this.text;
  }
  toDOM() {
    const className = "mono rounded bg-violet-soft px-1 py-px text-violet";
    return Object.assign(document.createElement("span"), { className, textContent: this.text });
  }
  ignoreEvent() {
    return false;
  }
}

/** Offers fields, such as `event.title`, after `{{`, and draws each one that is named as a chip. */
export function fieldChips(fields: readonly string[]): Extension {
  const matcher = new MatchDecorator({
    regexp: new RegExp(`\\{\\{\\s*(${fields.join("|").replaceAll(".", "\\.")})\\s*\\}\\}`, "gi"),
    decoration: ([, name = ""]) => Decoration.replace({ widget: new Chip(name) }),
  });
  const chips = ViewPlugin.define(
    (view) => ({
      ranges: matcher.createDeco(view),
      update(update: ViewUpdate) {
        this.ranges = matcher.updateDeco(update, this.ranges);
      },
    }),
    { decorations: ({ ranges }) => ranges },
  );

  function complete(context: CompletionContext) {
    const typed = context.matchBefore(/\$?\{\{\s*[\p{L}\p{Nd}_.-]*/u);
    // ${{ opens one of GitHub's own expressions.
    if (!typed || typed.text.startsWith("$")) return null;
    const word = typed.text.slice(2).trim().toLowerCase();
    return {
      from: typed.from,
      filter: false,
      options: fields
        .filter((field) => field.startsWith(word) || field.includes(`.${word}`))
        .map((field) => ({ label: field, apply: `{{${field}}}` })),
    };
  }

  return [
    chips,
    EditorView.atomicRanges.of((view) => view.plugin(chips)?.ranges ?? Decoration.none),
    autocompletion({ override: [complete], icons: false, interactionDelay: 0, activateOnTypingDelay: 0 }),
  ];
}
