// The page's input, and its building blocks. Names enter the document only as text nodes.
const data = JSON.parse(document.getElementById('data').textContent);

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

const note = (text) => element('p', {className: 'note'}, text);

const hint = (lack, command) =>
  element('p', {className: 'hint'}, `${lack} To get it: `, element('code', {}, command));

const section = (id, title, ...children) =>
  element('section', {id}, element('h2', {}, title), ...children);

/** A grid of the cards that `makers` return, a dozen at a time. */
function grid(makers) {
  const cards = element('div', {className: 'grid'});
  const more = element('button', {className: 'more'});
  more.onclick = () => {
    const shown = cards.children.length;
    cards.append(...makers.slice(shown, shown + 12).map((make) => make()));
    more.textContent = `Show more (${makers.length - cards.children.length} left)`;
    more.hidden = cards.children.length === makers.length;
  };
  more.onclick();
  return element('div', {}, cards, more);
}

function tableRow(tag, cells, alignments) {
  const classOf = (cell, column) =>
    alignments[column] === 'r' ? 'r' : cell.length > 44 ? 'long' : '';
  return element('tr', {},
      cells.map((cell, column) => element(tag, {className: classOf(cell, column)}, cell)));
}

function tableElement({header, rows, alignments}) {
  if (rows.length === 0) return null;
  return element('div', {className: 'table'}, element('table', {},
      element('thead', {}, tableRow('th', header, alignments)),
      element('tbody', {}, rows.map((cells) => tableRow('td', cells, alignments)))));
}

/** Lists of the items that share a key, in the order in which the keys first occur. */
function groups(items, keyOf) {
  const lists = new Map();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    if (!lists.has(key)) lists.set(key, []);
    lists.get(key).push(item);
  }
  return [...lists.values()];
}

const distinct = (items) => [...new Set(items)];
const greatest = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);
const least = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);

function number(value) {
  if (value === undefined || value === null) return '';
  const size = Math.abs(value);
  return value.toFixed(size >= 99.95 ? 0 : size >= 9.995 ? 1 : size >= 0.0995 ? 2 : 3);
}

const percent = (fraction) => fraction === undefined ? '' : `${(100 * fraction).toFixed(1)}%`;

function scaled(value, step, units) {
  let unit = 0;
  for (; value >= step - 0.5 && unit + 1 < units.length; ++unit) value /= step;
  return `${Number.isInteger(value) ? value : number(value)} ${units[unit]}`;
}

const duration = (seconds) =>
  seconds === undefined ? '' : scaled(seconds * 1e9, 1000, ['ns', 'µs', 'ms', 's']);
const capacity = (bytes) => scaled(bytes, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);
const rateText = (row) => row.rate === undefined ? '' : `${number(row.rate)} ${row.unit}`;
const platformOf = (row) => `${data.sites[row.site].name}, ${row.place}${row.conditions}`;
