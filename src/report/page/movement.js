// Data on the move: copies to and from a GPU, scaling over ranks, and messages.
function transfersChart(rows) {
  const parts = [['to the GPU', 'in', '#56b4e9'], ['kernel', 'kernel', '#0072b2'], ['back', 'out', '#cc79a7']];
  const secondsOf = (row, key) => row.transfers?.[key] ?? (key === 'kernel' ? row.seconds : 0);
  const series = parts.map(([name, key, color]) => ({
    name, color, values: rows.map((row) => 1e3 * secondsOf(row, key)),
    texts: rows.map((row) => key === 'out' ? duration(row.seconds) : ''),
    tips: rows.map((row) => rowTooltip(row, `${name}: ${duration(secondsOf(row, key))}`)),
  }));
  return barChart(`${titleOf(rows[0])}, ${rows[0].variant}`, `${data.sites[rows[0].site].name}; ${rows[0].size}`,
      rows.map((row) => [row.memory]), series, () => ({barmode: 'stack', xaxis: axis('milliseconds')}));
}

/** Strong scaling keeps the size, and weak scaling the work of each rank. */
function ranksChart(rows) {
  const linesBy = (keyOf) => groups(rows, keyOf)
      .filter((line) => line.some((row) => row.ranks !== line[0].ranks))
      .map((line) => line.sort((a, b) => a.ranks - b.ranks));
  const lines = [
    ...linesBy((row) => row.size).map((line) => [`strong, ${line[0].size}`, line]),
    ...linesBy((row) => row.work / row.ranks).map((line) => [`weak, from ${line[0].size}`, line]),
  ];
  if (lines.length === 0) lines.push([rows[0].size, rows]);
  return chart(`${titleOf(rows[0])}, on ranks`, `${data.sites[rows[0].site].name}, ${rows[0].backend}`, () => ({
    traces: lines.map(([name, line], index) =>
      lineTrace(name, line, (row) => row.ranks, (row) => row.rate, nthMarker(index))),
    layout: {
      xaxis: axis('ranks', {type: 'log', tickvals: distinct(rows.map((row) => row.ranks))}),
      yaxis: axis(rows[0].unit, {rangemode: 'tozero'}),
    },
  }));
}

function messageCharts(rows) {
  const against = (title, unit, valueOf) => () => chart(title, data.sites[rows[0].site].name, () => ({
    traces: groups(rows, (row) => row.kernel).map((line, index) =>
      lineTrace(line[0].kernel, line, (row) => row.message.bytes, valueOf, nthMarker(index))),
    layout: {
      xaxis: bytesAxis('size of a message', rows.map((row) => row.message.bytes)),
      yaxis: logAxis(unit, rows.map(valueOf)),
    },
  }));
  return [
    against('Latency of a message', 'microseconds', (row) => 1e6 * row.message.seconds),
    against('Bandwidth of a message', 'GB/s', (row) => row.rate),
  ];
}

function movementSection(rows) {
  const timed = rows.filter((row) => hasRate(row) && row.role !== 'ceiling');
  const moved = groups(timed.filter((row) => row.gpu && row.ranks === 1),
      (row) => [row.site, row.kernel, row.variant, row.size]).filter((list) => list.some((row) => row.transfers));
  const spread = groups(timed.filter((row) => row.memory === 'resident'),
      (row) => [row.file, row.kernel, row.variant, row.backend]).filter((list) => list.some((row) => row.ranks > 1));
  const messages = groups(data.rows.filter((row) => row.message), (row) => row.file);
  return section('movement', 'Transfers and messages',
      charts([
        ...moved.map((list) => () => transfersChart(list)), ...spread.map((list) => () => ranksChart(list)),
        ...messages.flatMap(messageCharts),
      ]),
      moved.length === 0 && hint('No row copies its data to a GPU.', data.commands.memory),
      spread.length === 0 &&
          hint('No row runs on several ranks.', 'ridgeline run diffusion --ranks 1,2,4 --size 256 --json ranks.json'),
      data.traces.length === 0 &&
          hint('There is no trace; name its directory beside the results.', 'ridgeline trace -- PROGRAM'));
}
