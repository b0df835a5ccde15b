// Charts on Plotly.js: colours, themes, drawing and download.

// Okabe and Ito's colours, which stay apart under colour blindness; markers differ as well.
const knownVariants = new Map([
  ['tuned', ['#0072b2', 'circle']],
  ['portable', ['#3399bb', 'hexagram']],
  ['generic', ['#7766cc', 'star-square']],
  ['native', ['#e69f00', 'square']],
  ['vendor', ['#009e73', 'diamond']],
  ['naive', ['#d55e00', 'triangle-down']],
  ['interchanged', ['#56b4e9', 'triangle-up']],
  ['single-step', ['#44aa99', 'bowtie']],
  ['tf32x3', ['#cc79a7', 'star']],
  ['native-single-step', ['#999933', 'pentagon']],
  ['native-naive', ['#8c8c8c', 'x']],
]);
const otherColours = ['#aa4499', '#44aa99', '#999933', '#cc6677', '#7766cc', '#88ccee', '#ddcc77'];
const otherSymbols = ['cross', 'hexagon', 'triangle-left', 'triangle-right', 'hourglass'];

const nthMarker = (index) => ({
  color: otherColours[index % otherColours.length], symbol: otherSymbols[index % otherSymbols.length], size: 8,
});

/** A look for each variant: by its name, so that it is the same in every report, or else the next free. */
const markers = new Map([...knownVariants].map(([name, [color, symbol]]) => [name, {color, symbol, size: 8}]));
{
  const looks = otherColours.length * otherSymbols.length;
  const taken = new Set();
  const others = data.rows.filter((row) => row.role !== 'ceiling' && !markers.has(row.variant));
  for (const name of distinct(others.map((row) => row.variant)).sort()) {
    let look = [...name].reduce((sum, letter) => (31 * sum + letter.codePointAt(0)) % 9973, 7) % looks;
    if (taken.size === looks) taken.clear();
    while (taken.has(look)) look = (look + 1) % looks;
    taken.add(look);
    markers.set(name, nthMarker(look));
  }
}
const markerOf = (name) => markers.get(name) ?? nthMarker(0);

/** Plotly reads tags in its labels. */
const plain = (text) => text.replace(/&/g, '&amp;').replace(/</g, '&lt;').replace(/>/g, '&gt;');
const tooltip = (...lines) => lines.filter(Boolean).map(plain).join('<br>');
const rowTooltip = (row, ...more) =>
  tooltip(`${row.kernel} ${row.variant}, ${row.precision}`, platformOf(row), row.size, row.shape,
      `${rateText(row)} in ${duration(row.seconds)}`, ...more);

const paper = {ink: '#1b2330', faint: '#5a6575', line: '#dfe3e9', card: '#ffffff'};

function screenColours() {
  const style = getComputedStyle(document.documentElement);
  return Object.fromEntries(
      Object.keys(paper).map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
}

const axis = (title, more = {}) => ({title: {text: plain(title), standoff: 6}, ...more});

/** A logarithmic axis with ticks at round numbers, the fewer the wider `values` spread. */
function logAxis(title, values, more = {}) {
  const positive = values.filter((value) => value > 0);
  const [low, high] = [least(positive), greatest(positive)].map(Math.log10);
  const steps = high - low > 3 ? [1] : high - low > 0.8 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 7];
  const tickvals = [];
  for (let power = Math.floor(low) - 1; power <= high + 1; ++power) {
    for (const step of steps) tickvals.push(Number(`${step}e${power}`));
  }
  const ticktext = tickvals.map((value) => value.toLocaleString('en', {maximumFractionDigits: 9}));
  return axis(title, {type: 'log', tickvals, ticktext, ...more});
}

const guide = (colours) => ({color: colours.faint, width: 1, dash: 'dot'});
const verticalGuide = (x, colours) =>
  ({type: 'line', x0: x, x1: x, yref: 'paper', y0: 0, y1: 1, line: guide(colours)});

function lineTrace(name, rows, xOf, yOf, marker = markerOf(name)) {
  return {
    name: plain(name), mode: rows.length > 200 ? 'lines' : 'lines+markers',
    x: rows.map(xOf), y: rows.map(yOf), marker,
    line: {color: marker.color, width: 2}, hovertext: rows.map((row) => rowTooltip(row)),
  };
}

/** Rate against size. Only sizes of one shape are joined, and only if each was run in one way. */
function sizeTrace(name, rows, marker) {
  const lines = groups(rows, (row) => row.proportions).flatMap((line) =>
    distinct(line.map((row) => row.size)).length < line.length ? groups(line, (row) => row.shape) : [line]);
  const points = lines.flatMap((line) => [...line, null]);
  return {
    ...lineTrace(name, [], Number, Number, marker), mode: rows.length > 200 && lines.length === 1 ? 'lines' : 'lines+markers',
    x: points.map((row) => row && row.footprint), y: points.map((row) => row && row.rate),
    hovertext: points.map((row) => row ? rowTooltip(row) : ''),
  };
}

function themed({traces, layout}, colours) {
  const themedAxis = (own) => ({
    gridcolor: colours.line, linecolor: colours.line, zeroline: false, automargin: true, ...own,
  });
  return {
    data: traces.map((trace) => ({hoverinfo: 'text', ...trace})),
    layout: {
      font: {family: 'system-ui, Helvetica, Arial, sans-serif', size: 12, color: colours.ink},
      paper_bgcolor: colours.card, plot_bgcolor: colours.card, hovermode: 'closest',
      margin: {l: 8, r: 12, t: 8, b: 8}, showlegend: true,
      legend: {orientation: 'h', x: 0, y: 1.02, yanchor: 'bottom', traceorder: 'normal'},
      // On a touch screen a drag must scroll the page.
      dragmode: matchMedia('(pointer: coarse)').matches ? false : 'zoom',
      ...layout, xaxis: themedAxis(layout.xaxis), yaxis: themedAxis(layout.yaxis),
    },
  };
}

const undrawn = [];

/** One chart a turn of the event loop, so that the page shows and scrolls at once. */
function drawNext() {
  const {node, figure} = undrawn[0];
  setTimeout(() => {
    undrawn.shift();
    if (undrawn.length > 0) drawNext();
    else document.body.dataset.state = 'drawn';
  });
  if (!node.isConnected) return;
  const colours = screenColours();
  Plotly.newPlot(node,
      {...themed(figure(colours), colours), config: {displayModeBar: false, responsive: true}});
}

/** A card with the chart whose traces and layout `figure(colours)` gives; for a file, also given its width. */
function chart(title, subtitle, figure, height = 330, fileWidth = 640) {
  const node = element('div', {className: 'chart'});
  node.style.height = `${height}px`;
  const download = element('button', {title: 'Download as SVG, on white'}, 'SVG');
  download.onclick = () => Plotly.downloadImage(themed(figure(paper, fileWidth), paper), {
    format: 'svg', width: fileWidth, height: figure(paper, fileWidth).layout.height ?? height,
    filename: `${title} ${subtitle}`.replace(/[^\p{L}\p{N}]+/gu, '-').slice(0, 120),
  });
  document.body.dataset.state = 'drawing';
  if (undrawn.push({node, figure}) === 1) setTimeout(drawNext);
  return element('figure', {className: 'card'},
      element('figcaption', {}, element('div', {}, element('h3', {}, title), note(subtitle)), download),
      node);
}

const hasCharts = typeof Plotly !== 'undefined';
const charts = (makers) => hasCharts && makers.length > 0 ? grid(makers) : null;

/**
 * Horizontal bars: a group for each label, which is a list of lines, and a bar in it for each
 * series. A series has a name, a colour, and for each label a value, a text and a tooltip.
 */
function barChart(title, subtitle, labels, series, layoutOf) {
  const positions = labels.map((_, index) => index);
  const shortened = (line) => plain(line.length > 26 ? `${line.slice(0, 25)}…` : line);
  const figure = (colours) => ({
    traces: series.map(({name, color, values, texts, tips}) => ({
      type: 'bar', orientation: 'h', name: plain(name ?? ''), x: values, y: positions, marker: {color},
      text: texts, textposition: 'outside', cliponaxis: false, constraintext: 'none', hovertext: tips,
    })),
    layout: {
      showlegend: series[0].name !== undefined, bargap: 0.28, margin: {l: 8, r: 52, t: 8, b: 8},
      yaxis: {
        tickvals: positions, ticktext: labels.map((lines) => lines.map(shortened).join('<br>')),
        range: [labels.length - 0.5, -0.5], showgrid: false, fixedrange: true, ticks: 'outside',
        tickcolor: colours.card,
      },
      ...layoutOf(colours),
    },
  });
  return chart(title, subtitle, figure, 90 + labels.length * Math.max(6 + 15 * Math.max(2, labels[0].length), 12 + 19 * series.length));
}
