import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useId } from "preact/hooks";

interface Props<T extends string> {
  label: string;
  chosen: Signal<T>;
  /** Each value with its words. */
  options: Record<T, string>;
}

/** Radio buttons in a row. */
export function Choice<T extends string>({ label, chosen, options }: Props<T>): JSX.Element {
  const name = useId();
  return (
    <fieldset class="choice">
      <legend>{label}</legend>
      {(Object.keys(options) as T[]).map((value) => (
        <label key={value}>
          <input
            type="radio"
            name={name}
            checked={chosen.value === value}
            onChange={() => (chosen.value = value)}
          />
          {options[value]}
        </label>
      ))}
    </fieldset>
  );
}

export function Toggle({ on, children }: { on: Signal<boolean>; children: string }): JSX.Element {
  return (
    <button aria-pressed={on.value} onClick={() => (on.value = !on.value)}>
      {children}
    </button>
  );
}
