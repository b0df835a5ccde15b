// The figures behind the answers.
const rowsAt = (positions) => positions.map((position) => data.rows[position]);
const firstRow = (series) => data.rows[data.allSeries[series].rows[0]];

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
function answerSection(id, table, figures, isCharted = figures) {
  const shown = tableElement(table);
  return section(id, table.title, note(table.note), figures,
      isCharted && shown ? element('details', {}, element('summary', {}, 'As a table'), shown) : shown,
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
  const speedups = data.speedups.filter((speedup) => firstRow(speedup.gpu).precision === precision);
  const swept = groups(speedups.filter((speedup) => speedup.swept), (speedup) => firstRow(speedup.gpu).kernel);
  return [
    answerSection('cost', data.tables.cost, null, hasCharts),
    answerSection('gpu', data.tables.speedup, charts(swept.map((list) => () => speedupChart(list)))),
    shaded(answerSection('portability', data.tables.portability)),
  ];
}
