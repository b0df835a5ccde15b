// Puts the page together, and draws it again when the theme or the precision changes.
const isBad = (row) => row.status === 'wrong' || row.status === 'failed';
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

const isOnlyTraces = data.traces.length > 0 && data.rows.length === 0;

function resultSections(precision) {
  const rows = data.rows.filter((row) => row.precision === precision && !row.superseded);
  const traces = data.traces.map(traceSection);
  if (isOnlyTraces) return traces;
  return [
    ...overview(precision), ...answerSections(precision), sizeSection(precision), rooflineSection(rows),
    cacheSection(rows), scalingSection(rows), movementSection(rows), diagnosisSection(rows), ...traces,
  ];
}

function pageHeader() {
  const bad = data.rows.filter(isBad).length;
  return element('header', {}, element('h1', {}, 'Ridgeline report'),
      note(isOnlyTraces ? counted(data.traces.length, 'trace') :
          `${counted(data.rows.length, 'row')} from ${data.sites.map(({name}) => name).join(' · ')}`),
      bad > 0 && element('p', {className: 'alarm'},
          `Wrong or failed: ${counted(bad, 'row')}. No figure rests on them; see the table.`),
      !hasCharts && hint('This ridgeline was built without its chart library.',
          'scripts/fetch-plotly .deps/plotly.js, and build again'));
}

const linkNames = {
  cost: 'Cost', gpu: 'GPU and CPU', portability: 'Portability', sizes: 'Sizes',
  roofline: 'Rooflines', caches: 'Caches', scaling: 'Scaling', movement: 'Transfers',
  diagnoses: 'Diagnoses',
  machines: 'Machines', rows: 'All rows',
};

function start() {
  const root = document.documentElement;
  const drawn = element('div');
  const precisions = distinct(data.rows.map((row) => row.precision)).sort();
  const precision = element('select', {title: 'Precision of the charts', hidden: precisions.length < 2},
      precisions.map((name) => element('option', {value: name}, name)));
  const theme = element('button');

  const draw = () => {
    const {scrollY} = window;
    if (hasCharts) for (const node of drawn.querySelectorAll('.chart')) Plotly.purge(node);
    document.body.dataset.state = 'drawn';
    drawn.replaceChildren(...resultSections(precision.value));
    scrollTo(0, scrollY);
  };
  const setTheme = (dark) => {
    root.dataset.theme = dark ? 'dark' : 'light';
    theme.textContent = dark ? 'Light' : 'Dark';
    draw();
  };
  const darkness = matchMedia('(prefers-color-scheme: dark)');
  darkness.onchange = () => setTheme(darkness.matches);
  theme.onclick = () => setTheme(root.dataset.theme !== 'dark');
  precision.onchange = draw;
  let drawnWidth = overviewWidth();
  new ResizeObserver(() => {
    if (overviewWidth() === drawnWidth) return;
    drawnWidth = overviewWidth();
    document.getElementById('overview')?.replaceWith(...overview(precision.value));
  }).observe(root);

  const links = element('div', {className: 'links'});
  document.body.append(pageHeader(), element('nav', {}, element('div', {}, links, precision, theme)),
      element('main', {}, drawn,
          isOnlyTraces ? [] : [section('machines', 'Machines', tableElement(data.tables.machines)), tableSection()]));
  setTheme(darkness.matches);
  links.append(...[...document.querySelectorAll('section')].map(
      ({id}) => element('a', {href: `#${id}`}, linkNames[id] ?? 'Trace')));
}

start();
