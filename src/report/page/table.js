// Every row, in a table that sorts and filters. Only a screenful or two is in the document.
const textColumn = (name, valueOf) => ({name, side: 'l', valueOf, textOf: (row) => valueOf(row) ?? ''});
const numberColumn = (name, valueOf, format) =>
  ({name, side: 'r', valueOf, textOf: (row) => format(valueOf(row))});

const ratioColumn = (key) =>
  ({name: `/${key}`, side: 'r', valueOf: (row) => row[key]?.value, textOf: (row) => row[key]?.text ?? ''});

const columns = [
  textColumn('kernel', (row) => row.kernel),
  textColumn('variant', (row) => row.variant),
  {name: 'rate', side: 'r', valueOf: (row) => row.rate, textOf: rateText},
  textColumn('platform', platformOf),
  textColumn('precision', (row) => row.precision),
  {name: 'size', side: 'l', valueOf: (row) => row.work, textOf: (row) => row.size},
  ratioColumn('native'),
  ratioColumn('vendor'),
  numberColumn('time', (row) => row.seconds, duration),
  numberColumn('noise', (row) => row.noise, percent),
  textColumn('check', (row) => row.status),
  numberColumn('of roof', (row) => row.roof?.share, percent),
  numberColumn('L1 hit', (row) => row.cache?.l1, percent),
  numberColumn('L2 hit', (row) => row.cache?.l2, percent),
  numberColumn('LL hit', (row) => row.cache?.ll, percent),
  textColumn('shape', (row) => row.shape),
  textColumn('runs on', (row) => row.primitives),
  textColumn('file', (row) => row.file),
  textColumn('notes', (row) => [row.reason, ...row.warnings ?? [],
    row.superseded && 'a later file has this row too'].filter(Boolean).join('; ')),
];

/** Unknown values come last in both directions. */
function sorted(rows, {valueOf}, direction) {
  const order = ({value: a}, {value: b}) =>
    a === undefined || b === undefined ? (a === undefined) - (b === undefined) :
    direction * ((a > b) - (a < b));
  return rows.map((row) => ({row, value: valueOf(row)})).sort(order).map(({row}) => row);
}

function tableSection() {
  const alignments = columns.map((column) => column.side);
  const cellsOf = (row) => columns.map((column) => column.textOf(row));
  const body = element('tbody');
  const filter = element('input', {type: 'search', placeholder: 'Filter, as in: matmul cuda f32'});
  const more = element('button', {className: 'more'});
  let rows = data.rows;
  let limit = 100;

  const fill = () => {
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = words.length === 0 ? rows : rows.filter((row) => {
      const text = cellsOf(row).join(' ').toLowerCase();
      return words.every((word) => text.includes(word));
    });
    body.replaceChildren(...matches.slice(0, limit).map((row) =>
      Object.assign(tableRow('td', cellsOf(row), alignments), {className: isBad(row) ? 'alarm' : ''})));
    more.textContent = `Show more (${matches.length - limit} left)`;
    more.hidden = matches.length <= limit;
  };
  filter.oninput = fill;
  more.onclick = () => {
    limit *= 4;
    fill();
  };

  const head = tableRow('th', columns.map(({name}) => element('button', {}, name)), alignments);
  [...head.children].forEach((cell, index) => cell.onclick = () => {
    const ascending = cell.ariaSort !== 'ascending';
    for (const other of head.children) other.ariaSort = null;
    cell.ariaSort = ascending ? 'ascending' : 'descending';
    rows = sorted(rows, columns[index], ascending ? 1 : -1);
    fill();
  });
  fill();
  return section('rows', 'All rows', note('Times are medians. Click a heading to sort.'), filter,
      element('div', {className: 'table'}, element('table', {}, element('thead', {}, head), body)), more);
}
