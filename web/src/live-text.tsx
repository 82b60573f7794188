/**
 * Keeps the page live under a browser's translator. A translator swaps text nodes for nodes of its own, and
 * Preact would go on writing to the old ones. So each run of text gets an element, `<text-run>`, which is
 * replaced whenever the text changes. The translator may do as it likes inside it.
 */

import { type ComponentChildren, Fragment, h, options, type VNode } from "preact";

const TAG = "text-run";
// These can hold no element, so they are replaced themselves.
const TEXT_ONLY: unknown[] = ["option", "text"];
// A name marked by `isolated`, a cell, a cell of `xl`, a room code, a clock, and our own name.
const VERBATIM = /(\u2068.*?\u2069|\b(?:[A-Z]\d\d?|[\dA-F]x[\dA-F]|[A-HJ-NP-Z2-9]{6}|\d+:\d\d|Fleetfire)\b)/;

function verbatim(part: string) {
  if (!part.startsWith("\u2068")) return <span translate={false}>{part}</span>;
  return <bdi translate={false}>{part.slice(1, -1)}</bdi>;
}

function TextRun({ text }: { text: string }) {
  const parts = text.split(VERBATIM).map((part, index) => (index % 2 ? verbatim(part) : part || null));
  return h(TAG, { key: text, class: text.trim() ? undefined : "is-blank" }, parts);
}

const isText = (child: unknown) => typeof child === "string" || typeof child === "number";

/** Neighbours are joined, so that a sentence is translated whole. Every other child keeps its place. */
function inRuns(children: ComponentChildren): ComponentChildren {
  if (isText(children)) return children === "" ? null : <TextRun text={`${children}`} />;
  if (!Array.isArray(children)) return children;
  let run = "";
  return children.map((child, index) => {
    run = isText(child) ? run + child : "";
    if (!isText(child)) return inRuns(child);
    return isText(children[index + 1]) ? null : inRuns(run);
  });
}

const earlierHook = options.vnode;
options.vnode = (vnode) => {
  const { type, props } = vnode as VNode<{ translate?: boolean }>;
  const isMarkup = typeof type === "string" || type === Fragment;
  if (TEXT_ONLY.includes(type)) vnode.key = `${vnode.key} ${props.children}`;
  else if (isMarkup && type !== TAG && props.translate !== false && props.children !== undefined) {
    props.children = inRuns(props.children);
  }
  earlierHook?.(vnode);
};
