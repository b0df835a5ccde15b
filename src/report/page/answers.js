// The top of the page: the three questions.
const rowsAt = (positions) => positions.map((position) => data.rows[position]);
const firstRow = (series) => data.rows[data.allSeries[series].rows[0]];

function costChart(items) {
  const rivals = [['native', 'against native', 'native'], ['vendor', 'against the vendor', 'vendor'],
    ['plain', 'plain against plain', 'naive']];
  const series = rivals.filter(([key]) => items.some((item) => item[key])).map(([key, name, look]) => ({
    name, color: markerOf(look).color, values: items.map((item) => item[key]?.value ?? null),
    intervals: items.map((item) => item[key]),
    texts: items.map((item) => number(item[key]?.value) + (item[key]?.wide ? '?' : '')),
    tips: items.map((item) => rowTooltip(item.row, `${name}: ${ratioText(item[key])}`, ...item.caveats)),
  }));
  return barChart(titleOf(items[0].row), 'The dotted line is a tie. On a CPU, native is plain OpenMP.',
      items.map(({row}) => [data.sites[row.site].name, row.place + row.conditions, row.size]), series,
      (colours) => ({xaxis: axis('relative speed'), shapes: [verticalGuide(1, colours)]}), true);
}

/** Ticks at powers of four, or of sixteen on a wide axis, labelled as capacities. */
function bytesAxis(title, values) {
  const step = greatest(values) / least(values) > 2000 ? 16 : 4;
  const tickvals = [];
  for (let bytes = 1; bytes < 2 ** 50; bytes *= step) tickvals.push(bytes);
  return axis(title, {type: 'log', tickvals, ticktext: tickvals.map(capacity)});
}

function speedupChart(speedups) {
  const allSeries = distinct(speedups.flatMap((speedup) => [speedup.gpu, speedup.cpu]))
      .map((position) => data.allSeries[position]);
  const rows = allSeries.flatMap((series) => rowsAt(series.best));
  return chart(`${rows[0].kernel}, ${rows[0].precision}`, 'The fastest variant on each processor', () => ({
    traces: allSeries.map((series, index) => sizeTrace(
        series.platform, rowsAt(series.best), nthMarker(index))),
    layout: {
      xaxis: bytesAxis('size of the data', rows.map((row) => row.footprint)),
      yaxis: logAxis(rows[0].unit, rows.map((row) => row.rate)),
    },
  }), 360);
}

/** The table is folded away where charts show the same. */
function answerSection(id, table, figures) {
  const shown = tableElement(table);
  return section(id, table.title, note(table.note), figures,
      figures && shown ? element('details', {}, element('summary', {}, 'As a table'), shown) : shown,
      table.command && hint('These results lack data for a full answer.', table.command));
}

/** Tints each cell of the portability matrix by its value. */
function shaded(matrix) {
  for (const cell of matrix.querySelectorAll('td.r')) {
    const share = Number(cell.textContent);
    if (share > 0) cell.style.background = `rgb(0 114 178 / ${0.4 * share})`;
  }
  return matrix;
}

function answerSections(precision) {
  const near = data.cost.map((item) => ({...item, row: data.rows[item.row]}))
      .filter(({row}) => row.precision === precision);
  const speedups = data.speedups.filter((speedup) => firstRow(speedup.gpu).precision === precision);
  const swept = groups(speedups.filter((speedup) => speedup.crossover), (speedup) => firstRow(speedup.gpu).kernel);
  return [
    answerCards(near, speedups),
    answerSection('cost', data.tables.cost,
        charts(groups(near, ({row}) => row.kernel).map((items) => () => costChart(items)))),
    answerSection('gpu', data.tables.speedUp, charts(swept.map((list) => () => speedupChart(list)))),
    shaded(answerSection('portability', data.tables.portability)),
  ];
}
