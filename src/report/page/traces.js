// A trace: its timeline, each rank's split, the matrix of messages, and its tables.
const groupColours = new Map([
  ['kernels', '#0072b2'], ['copies', '#56b4e9'], ['serial code', '#b5b5b5'], ['MPI', '#e69f00'],
  ['MPI: point to point', '#e69f00'], ['MPI: waiting', '#d55e00'], ['MPI: collective', '#cc79a7'],
  ['MPI: other', '#8c8c8c'], ['regions', '#009e73'],
]);
const callColours = [
  '#e69f00', '#d55e00', '#cc79a7', '#009e73', '#8c8c8c', '#999933', '#882255', '#ddcc77', '#44aa99', '#aa4499',
];

/** A chart for each choice, of which a menu shows one. */
function switchable(choices) {
  const holder = element('div');
  const menu = element('select', {}, [...choices.keys()].map((name) => element('option', {}, name)));
  menu.onchange = () => {
    for (const node of holder.querySelectorAll('.chart')) Plotly.purge(node);
    holder.replaceChildren(choices.get(menu.value)());
    if (choices.size > 1) holder.querySelector('figcaption button').before(menu);
  };
  menu.onchange();
  return holder;
}

function timelineChart({timeline, hidden_spans: hidden}, byName) {
  const laneOf = (track, [rank]) => 3 * rank + (track.group === 'regions' ? 0 : 1 + track.on_gpu);
  const lanes = distinct(timeline.flatMap((track) => track.spans.map((span) => laneOf(track, span))))
      .sort((a, b) => a - b);
  const rowOf = new Map(lanes.map((lane, row) => [lane, row]));
  const pitch = Math.max(3, Math.min(30, 600 / lanes.length));
  const labelOf = (track) => byName && track.group.startsWith('MPI') ? track.name : track.group;
  let calls = 0;
  const traces = groups(timeline, labelOf).map((tracks) => {
    const label = labelOf(tracks[0]);
    const color = groupColours.get(label) ?? callColours[calls++ % callColours.length];
    const line = {name: plain(label), mode: 'lines', x: [], y: [], hovertext: [],
      line: {color, width: 0.7 * pitch, simplify: false}};
    for (const track of tracks) {
      for (const span of track.spans) {
        const [, start, length] = span;
        const row = rowOf.get(laneOf(track, span));
        const tip = tooltip(track.name.slice(0, 80), duration(length / 1e9));
        line.x.push(start / 1e6, (start + length) / 1e6, null);
        line.y.push(row, row, null);
        line.hovertext.push(tip, tip, '');
      }
    }
    return line;
  });
  const labelled = lanes.filter((_, row) => row % Math.ceil(14 / pitch) === 0);
  return chart('Timeline', 'Drag to zoom, and double-click to return. Gaps are serial code.' +
      (hidden > 0 ? ` The ${counted(hidden, 'shortest span')} are left out.` : ''), () => ({
    traces,
    layout: {
      xaxis: axis('milliseconds', {exponentformat: 'none'}), hoverdistance: 200,
      yaxis: {
        tickvals: labelled.map((lane) => rowOf.get(lane)), range: [lanes.length - 0.4, -0.6],
        ticktext: labelled.map((lane) => `rank ${Math.floor(lane / 3)}${[', regions', '', ', GPU'][lane % 3]}`),
        showgrid: false, fixedrange: true,
      },
    },
  }), 130 + pitch * lanes.length);
}

function splitChart({ranks, imbalance}) {
  const parts = [['kernels', 'kernels'], ['copies', 'copies'], ['MPI', 'mpi'], ['serial code', 'serial']];
  return chart('Where each rank spends its time', `Imbalance ${percent(imbalance)}`, () => ({
    traces: parts.map(([name, key]) => ({
      type: 'bar', name, x: ranks.map(({rank}) => rank), y: ranks.map((split) => split[key]),
      marker: {color: groupColours.get(name)},
      hovertext: ranks.map((split) => tooltip(`rank ${split.rank}`, `${name}: ${duration(split[key])}`)),
    })),
    layout: {barmode: 'stack', xaxis: rankAxis('rank', ranks.length), yaxis: axis('seconds')},
  }), 380);
}

const rankAxis = (title, count, more) =>
  axis(title, {dtick: Math.ceil(count / 16), showgrid: false, ...more});

function matrixChart({matrix}, measure) {
  const ranks = distinct(matrix.flatMap(({from, to}) => [from, to])).sort((a, b) => a - b);
  const cells = new Map(matrix.map((cell) => [`${cell.from} ${cell.to}`, cell]));
  const table = (valueOf) => ranks.map((from) => ranks.map((to) => {
    const cell = cells.get(`${from} ${to}`);
    return cell ? valueOf(cell) : null;
  }));
  return chart('Messages', 'Point to point, in world ranks', () => ({
    traces: [{
      type: 'heatmap', x: ranks, y: ranks, z: table((cell) => cell[measure]), zmin: 0,
      zmax: greatest(matrix.map((cell) => cell[measure])) || 1, colorscale: 'Viridis',
      hoverongaps: false, xgap: 1, ygap: 1, colorbar: {thickness: 12, exponentformat: 'SI'},
      hovertext: table((cell) => tooltip(`${cell.from} to ${cell.to}`, counted(cell.messages, 'message'),
          capacity(cell.bytes), duration(cell.seconds))),
    }],
    layout: {
      showlegend: false, xaxis: rankAxis('receiver', ranks.length),
      yaxis: rankAxis('sender', ranks.length, {autorange: 'reversed'}),
    },
  }), 380);
}

function traceSection({name, note: remark, tables, summary}, index) {
  const views = new Map([['MPI grouped', () => timelineChart(summary, false)]]);
  if (summary.mpi_calls.length > 0) views.set('MPI by name', () => timelineChart(summary, true));
  const measures = new Map(['bytes', 'messages', 'seconds']
      .map((measure) => [measure, () => matrixChart(summary, measure)]));
  const folded = (table) => element('details', {open: table.rows.length <= 24},
      element('summary', {}, table.title), table.note && note(table.note),
      tableElement({...table, rows: table.rows.slice(0, 1000)}),
      table.rows.length > 1000 && note('Only the first 1,000; summary.json has all.'));
  return section(`trace${index}`, `Trace: ${name}`, note(remark),
      hasCharts && summary.timeline.length > 0 && switchable(views),
      charts([() => splitChart(summary), ...summary.matrix.length > 0 ? [() => switchable(measures)] : []]),
      tables.map(folded));
}
