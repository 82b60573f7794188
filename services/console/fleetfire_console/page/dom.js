/** Drawing. Whatever comes from the server goes in as text, and never as markup. */

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Text that has not changed is left alone, so that it can be selected. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Brings a table's rows in line with `items`, each `{key, cells, className}`.
 * A row that stays keeps its elements, and so its focus and a click that is under way.
 * A cell that is a function makes its content, once.
 */
export function showRows(body, items) {
  const rows = new Map([...body.rows].map((row) => [row.dataset.key, row]));
  const keys = new Set(items.map((item) => item.key));
  for (const [key, row] of rows) if (!keys.has(key)) row.remove();
  items.forEach(({ key, cells, className = "" }, place) => {
    const row = rows.get(key) ?? element("tr", {}, ...cells.map(newCell));
    row.dataset.key = key;
    row.className = className;
    cells.forEach((cell, column) => {
      if (typeof cell === "string") setText(row.cells[column], cell);
    });
    if (body.rows[place] !== row) body.insertBefore(row, body.rows[place] ?? null);
  });
}

const newCell = (cell) => element("td", {}, typeof cell === "string" ? "" : cell());

/** A description list, from names and their texts. */
export function showFacts(list, facts) {
  const texts = Object.entries(facts).flat();
  if (list.children.length !== texts.length) {
    list.replaceChildren(...texts.map((_, place) => element(place % 2 ? "dd" : "dt", {})));
  }
  texts.forEach((text, place) => {
    setText(list.children[place], text);
  });
}

export function onSubmit(form, handle) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handle(form.elements, form.querySelector("button"));
  });
}
