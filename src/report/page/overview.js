// The top of the page: one chart of every processor and kernel, and the three answers.

const overviewColours = {portable: markerOf('tuned').color, 'hand-written': markerOf('native').color,
  vendor: markerOf('vendor').color, roof: '#aab2be'};

/** "48.0 TFLOP/s" for 48000 GFLOP/s. */
const shortRate = (rate, unit) =>
  rate >= 10000 && unit.startsWith('G') ? `${number(rate / 1000)} T${unit.slice(1)}` : `${number(rate)} ${unit}`;

/** The words of `text` in lines of at most `width` characters. */
function wrap(text, width) {
  const lines = [];
  for (const word of text.split(' ').filter(Boolean)) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + word.length < width) lines[last] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** One processor and kernel, laid out in pixels from the panel's top left corner. */
function overviewPanel({row: position, rates, ratios, caveats, details}, width) {
  const row = data.rows[position];
  const [gutter, room, pitch] = [88, 100, 22];
  const labels = [];
  let y = 10;
  const write = (text, size, tone, bold) => {
    for (const line of wrap(text, width / (0.56 * size))) {
      labels.push({x: 0, y, text: bold ? `<b>${plain(line)}</b>` : plain(line), size, tone});
      y += size + 6;
    }
  };
  write(`${row.kernel} on ${data.sites[row.site].name}`, 14, 'ink', true);
  write(`${row.size}; ${row.place}${row.conditions}`, 11, 'faint');
  y += 6;
  const scale = (width - gutter - room) / greatest(Object.values(rates));
  const bars = Object.entries(rates).map(([name, rate], index) => ({
    name, x: gutter, y: y + index * pitch, length: rate * scale, text: shortRate(rate, row.unit),
    tip: tooltip(`${name}: ${shortRate(rate, row.unit)}`, ...details),
  }));
  for (const bar of bars) {
    labels.push({x: 0, y: bar.y, text: bar.name, size: 12, tone: 'ink'},
        {x: gutter + bar.length + 4, y: bar.y, text: plain(bar.text), size: 12, tone: 'ink'});
  }
  y += bars.length * pitch + 2;
  write(ratios, 12, 'ink');
  write(caveats, 10, 'faint');
  return {bars, labels, height: y + 14};
}

/** The panels in a grid of `width` pixels. A kernel starts a new line. */
function overviewLayout(panels, width) {
  const kernels = groups(panels, (panel) => data.rows[panel.row].kernel);
  const fitting = Math.max(1, Math.floor(width / 380));
  const widest = greatest(kernels.map((list) => list.length));
  const columns = Math.min(fitting, widest > 1 ? widest : kernels.length);
  const pitch = width / columns;
  const layout = {bars: [], labels: [], height: 0};
  for (const list of widest > 1 ? kernels : [panels]) {
    for (let first = 0; first < list.length; first += columns) {
      const line = list.slice(first, first + columns).map((panel) => overviewPanel(panel, pitch - (columns > 1 ? 30 : 0)));
      line.forEach(({bars, labels}, column) => {
        const placed = (item) => ({...item, x: item.x + column * pitch, y: item.y + layout.height});
        layout.bars.push(...bars.map(placed));
        layout.labels.push(...labels.map(placed));
      });
      layout.height += greatest(line.map(({height}) => height));
    }
  }
  return layout;
}

function overviewFigure(panels, width, colours) {
  const {bars, labels, height} = overviewLayout(panels, width);
  const hidden = (range) => ({range, visible: false, fixedrange: true});
  return {
    traces: [{
      type: 'bar', orientation: 'h', width: 16, base: bars.map(({x}) => x), x: bars.map(({length}) => length),
      y: bars.map(({y}) => y), hovertext: bars.map(({tip}) => tip),
      marker: {color: bars.map(({name}) => overviewColours[name])},
    }],
    layout: {
      height, showlegend: false, margin: {l: 0, r: 0, t: 0, b: 0},
      xaxis: hidden([0, width]), yaxis: hidden([height, 0]),
      annotations: labels.map(({x, y, text, size, tone}) =>
        ({x, y, text, xanchor: 'left', showarrow: false, font: {size, color: colours[tone]}})),
    },
  };
}

const overviewWidth = () => Math.min(document.documentElement.clientWidth, 1240) - (innerWidth > 600 ? 74 : 44);

function overview(precision) {
  const {panels = [], answers = []} = data.overviews[precision] ?? {};
  if (panels.length === 0) return [];
  const shown = panels.slice(0, 24);
  const figure = (colours, width = overviewWidth()) => overviewFigure(shown, width, colours);
  const answer = ({question, sentences}) =>
    element('div', {}, element('h3', {}, question), sentences.slice(0, 8).map((text) => element('p', {}, text)));
  return [element('div', {id: 'overview'},
      hasCharts && chart(`Portable code against hand-written code, the vendor and the roof, in ${precision}`,
          'Longer is faster; each panel has its own scale. The roof is the most that the measured bandwidth and ' +
          'arithmetic allow.' + (shown.length < panels.length ? ` The first ${shown.length} of ${panels.length}.` : ''),
          figure, overviewLayout(shown, overviewWidth()).height, 960),
      element('div', {className: 'answers'}, answers.map(answer)))];
}
