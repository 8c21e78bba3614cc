// Names come from a file, so they only ever become text.
import type { Asset, Bundle, Parameter } from "animkiln";

const kindOrder = ["scene", "controller", "blend", "matcher", "model", "clip"];

export function element<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]>,
): HTMLElementTagNameMap[K] {
  return Object.assign(document.createElement(tag), properties);
}

/** The most complete things come first. */
export function sortedAssets(bundle: Bundle): Asset[] {
  const rank = ({ kind }: Asset): number =>
    kindOrder.includes(kind) ? kindOrder.indexOf(kind) : kindOrder.length;
  return [...bundle.assets].sort(
    (a, b) => rank(a) - rank(b) || a.kind.localeCompare(b.kind) || a.index - b.index,
  );
}

export function listAssets(list: HTMLSelectElement, bundle: Bundle, filter: string): void {
  const several = bundle.assets.filter(({ kind }) => kind === "model").length > 1;
  const groups = new Map<string, HTMLOptGroupElement>();
  for (const { kind, name, owner, index } of sortedAssets(bundle)) {
    const text = several && owner >= 0 ? `${bundle.assets[owner].name} / ${name}` : name;
    if (!`${kind} ${text}`.toLowerCase().includes(filter.toLowerCase())) continue;
    const group = groups.get(kind) ?? make("optgroup", { label: kind });
    groups.set(kind, group);
    group.append(new Option(text, String(index)));
  }
  list.replaceChildren(...groups.values());
}

/** A controller or a scene may play any blend, so it offers theirs too, and takes their ranges. */
export function parametersOf(bundle: Bundle, asset: Asset): Parameter[] {
  const kinds =
    asset.kind === "scene"
      ? ["controller", "blend", "matcher"]
      : asset.kind === "controller"
        ? ["blend", "matcher"]
        : [];
  const merged = new Map<string, Parameter>();
  for (const each of [asset, ...bundle.assets.filter(({ kind }) => kinds.includes(kind))].flatMap(
    (source) => bundle.parameters(source),
  )) {
    const first = merged.get(each.name) ?? each;
    merged.set(each.name, {
      ...first,
      min: Math.min(first.min, each.min),
      max: Math.max(first.max, each.max),
    });
  }
  return [...merged.values()];
}

export function parameterControl(
  { name, type, value, min, max }: Parameter,
  set: (value: number) => void,
): HTMLElement {
  if (type === "trigger") return make("button", { textContent: name, onclick: () => set(1) });
  const label = make("label", {});
  label.append(make("span", { textContent: name }));
  if (type === "boolean") {
    const box = make("input", {
      type: "checkbox",
      checked: value !== 0,
      oninput: () => set(Number(box.checked)),
    });
    label.append(box);
    return label;
  }
  const range = { min: String(min), max: String(max > min ? max : Math.max(2 * value, 1)) };
  const inputs = [
    make("input", { type: "range", step: "0.01", ...range }),
    make("input", { type: "number", step: "0.1" }),
  ];
  for (const input of inputs) {
    input.value = String(Number(value.toPrecision(6)));
    input.oninput = () => {
      if (Number.isNaN(input.valueAsNumber)) return;
      for (const other of inputs) if (other !== input) other.value = input.value;
      set(input.valueAsNumber);
    };
  }
  label.append(...inputs);
  return label;
}
