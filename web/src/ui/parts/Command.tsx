import { useSignal } from "@preact/signals";
import type { JSX } from "preact";

/** A button that copies text, where the browser lets it. */
export function Copy({ text, label }: { text: () => string; label: string }): JSX.Element {
  const outcome = useSignal("");
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text());
      outcome.value = "Copied";
    } catch {
      outcome.value = "Copy it by hand";
    }
    setTimeout(() => (outcome.value = ""), 2000);
  }
  return (
    <button class="quiet" aria-live="polite" onClick={() => void copy()}>
      {outcome.value || label}
    </button>
  );
}

export function Command({ line }: { line: string }): JSX.Element {
  return (
    <div class="command">
      <code tabIndex={0}>{line}</code>
      <Copy text={() => line} label="Copy" />
    </div>
  );
}

/** A link that saves text as a file. */
export function Download({
  name,
  type,
  text,
  label,
}: Record<"name" | "type" | "text" | "label", string>): JSX.Element {
  return (
    <a class="button" download={name} href={`data:${type};charset=utf-8,${encodeURIComponent(text)}`}>
      {label}
    </a>
  );
}
