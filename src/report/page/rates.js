// Rates: against size, against the roofline, and against threads.
const hasRate = (row) => row.rate !== undefined;
const byVariant = (rows) => groups(rows, (row) => row.variant);
/** With its tile shape where that tells it from another of `rows`, and what a CPU's native is. */
function variantLabel(row, rows) {
  const hasTwin = rows.some((other) => other !== row && other.variant === row.variant);
  return [row.variant, hasTwin ? row.shape : row.role === 'native' && !row.gpu && 'plain OpenMP'].filter(Boolean);
}
const titleOf = (row) => `${row.kernel}, ${row.precision}`;

function sizeChart(series, rows) {
  const footprints = rows.map((row) => row.footprint);
  const caches = series.caches.filter(
      ({bytes}) => bytes > least(footprints) / 8 && bytes < greatest(footprints) * 8);
  return chart(titleOf(rows[0]), series.platform, (colours) => ({
    traces: byVariant(rows).map(
        (line) => sizeTrace(line[0].variant, line)),
    layout: {
      xaxis: bytesAxis('size of the data', footprints),
      yaxis: logAxis(rows[0].unit, rows.map((row) => row.rate)),
      shapes: caches.map(({bytes}) => verticalGuide(bytes, colours)),
      annotations: caches.map(({level, bytes}) => ({
        x: Math.log10(bytes), yref: 'paper', y: 0, xanchor: 'left', yanchor: 'bottom',
        text: `L${level}`, hovertext: capacity(bytes), showarrow: false, font: {color: colours.faint},
      })),
    },
  }));
}

function oneSizeChart(series, rows) {
  return barChart(titleOf(rows[0]), `${series.platform}; ${rows[0].size}`,
      rows.map((row) => variantLabel(row, rows)), [{
        color: rows.map((row) => markerOf(row.variant).color), values: rows.map((row) => row.rate),
        texts: rows.map((row) => number(row.rate)), tips: rows.map((row) => rowTooltip(row)),
      }], () => ({xaxis: axis(rows[0].unit)}));
}

function sizeSection(precision) {
  const allSeries = data.allSeries
      .map((series) => ({series, rows: rowsAt(series.rows).filter(hasRate)}))
      .filter(({rows}) => rows[0]?.precision === precision);
  const isSwept = ({rows}) => rows.some((row) => row.size !== rows[0].size);
  const makers = allSeries.filter((item) => isSwept(item) || item.series.leads)
      .map((item) => () => (isSwept(item) ? sizeChart : oneSizeChart)(item.series, item.rows));
  return section('sizes', 'Rate against size',
      note('Lines join sizes of one shape. Dotted ones mark how much of each cache the threads can reach. ' +
           'On a CPU, native is plain OpenMP.'), charts(makers),
      !allSeries.some(isSwept) &&
          hint('There is no sweep over sizes.', data.commands.sweep));
}

function rooflineChart(rows) {
  const points = groups(rows.filter((row) => row.roof?.intensity > 0), (row) => [row.kernel, row.variant])
      .map((list) => list.reduce((a, b) => b.work > a.work ? b : a));
  const strongest = (unit, keyOf) =>
    groups(rows.filter((row) => row.role === 'ceiling' && row.unit === unit), keyOf)
        .map((list) => list.reduce((a, b) => b.rate > a.rate ? b : a));
  // Of levels so alike that their lines would merge, the outer one is drawn.
  const slopes = strongest('GB/s', (row) => row.level).sort((a, b) => b.footprint - a.footprint)
      .filter((row, index, list) => index === 0 || row.rate > 1.25 * list[index - 1].rate);
  const peaks = strongest('GFLOP/s', (row) => row.variant);
  const top = greatest(peaks.map((row) => row.rate));
  const steepest = greatest(slopes.map((row) => row.rate));
  const intensities = [...points.map((row) => row.roof.intensity), ...slopes.map((row) => top / row.rate)];
  const [left, right] = [least(intensities) / 6, greatest(intensities) * 2.5];
  const roofs = [
    ...slopes.map((row) => ({
      row, name: row.level, x: [left, top / row.rate], y: [left * row.rate, top], side: 0,
    })),
    ...peaks.map((row) => ({
      row, name: peaks.length > 1 ? row.variant : 'peak', x: [row.rate / steepest, right],
      y: [row.rate, row.rate], side: 1,
    })),
  ];
  const names = groups(points, ({kernel, roof}) => [kernel, Math.round(Math.log2(roof.intensity))]).map((list) => {
    const {kernel, roof} = list.reduce((a, b) => b.roof.gflops < a.roof.gflops ? b : a);
    return {
      x: Math.log10(roof.intensity), y: Math.log10(roof.gflops), text: plain(kernel),
      showarrow: false, yshift: -15,
    };
  });
  const heights = [...points.map((row) => row.roof.gflops), ...roofs.flatMap((roof) => roof.y)];
  return chart(`Roofline, ${points[0].precision}`, platformOf(points[0]), (colours) => ({
    traces: [
      ...roofs.map(({row, name, x, y}) => ({
        mode: 'lines', x, y, showlegend: false, line: {color: colours.faint, width: 1.3},
        hovertext: tooltip(name, rateText(row)),
      })),
      ...byVariant(points).map((list) => ({
        ...lineTrace(list[0].variant, list, (row) => row.roof.intensity, (row) => row.roof.gflops),
        mode: 'markers',
        hovertext: list.map((row) =>
          rowTooltip(row, `${percent(row.roof.share)} of its roof` +
              (row.roof.bound && `; bound by ${row.roof.bound}`))),
      })),
    ],
    layout: {
      xaxis: logAxis('operations a byte', [left, right], {range: [left, right].map(Math.log10)}),
      yaxis: logAxis('executed GFLOP/s', heights),
      annotations: roofs.map(({row, name, x, y, side}) => ({
        x: Math.log10(x[side]), y: Math.log10(y[side]), xanchor: side ? 'right' : 'left',
        yanchor: side ? 'bottom' : 'top', showarrow: false,
        bgcolor: side ? undefined : colours.card, text: plain(`${name} ${rateText(row)}`), font: {size: 10, color: colours.faint},
      })).concat(names),
    },
  }), innerWidth < 600 ? 400 + 15 * byVariant(points).length : 400);
}

function rooflineSection(rows) {
  const platforms = groups(rows.filter((row) => hasRate(row) && !row.message),
      (row) => [row.site, row.place]).filter((list) =>
    list.some((row) => row.roof?.intensity > 0) &&
    ['GB/s', 'GFLOP/s'].every((unit) => list.some((row) => row.role === 'ceiling' && row.unit === unit)));
  // Of a sweep over threads, only the widest run is drawn.
  const widest = groups(platforms, ([row]) => [row.site, row.backend])
      .map((list) => list.reduce((a, b) => b[0].threads > a[0].threads ? b : a));
  return section('roofline', 'Rooflines',
      note('Each variant at its largest size, under ceilings measured on the same processor. ' +
           'A point near a slope is bound by bandwidth, and one near the flat part by arithmetic.'),
      charts(widest.map((list) => () => rooflineChart(list))),
      widest.length === 0 &&
          hint('No ceilings were measured.', data.commands.roofline));
}

function scalingChart(rows) {
  const counts = distinct(rows.map((row) => row.threads)).sort((a, b) => a - b);
  const lines = byVariant(rows).map((line) => line.sort((a, b) => a.threads - b.threads));
  const start = lines.map((line) => line[0])
      .reduce((a, b) => b.rate / b.threads > a.rate / a.threads ? b : a);
  const ideal = counts.map((count) => start.rate * count / start.threads);
  return chart(titleOf(rows[0]), `${data.sites[rows[0].site].name}; ${rows[0].size}`, (colours) => ({
    traces: [
      ...lines.map((line) => lineTrace(line[0].variant, line, (row) => row.threads, (row) => row.rate)),
      {name: 'ideal', mode: 'lines', x: counts, y: ideal, line: guide(colours), hoverinfo: 'skip'},
    ],
    layout: {
      xaxis: axis('threads', {type: 'log', tickvals: counts}),
      yaxis: logAxis(rows[0].unit, [...rows.map((row) => row.rate), ...ideal]),
    },
  }));
}

function scalingSection(rows) {
  const threaded = rows.filter((row) => hasRate(row) && !row.gpu && row.place !== row.backend && row.role !== 'ceiling');
  const sweeps = groups(threaded, (row) => [row.site, row.kernel, row.size, row.conditions])
      .filter((list) => list.some((row) => row.threads !== list[0].threads));
  const largest = groups(sweeps, ([row]) => [row.site, row.kernel])
      .map((list) => list.reduce((a, b) => b[0].work > a[0].work ? b : a));
  return section('scaling', 'Thread scaling', note('At the largest size run on several thread counts.'),
      charts(largest.map((list) => () => scalingChart(list))),
      largest.length === 0 && hint('There is no sweep over threads.',
          data.commands.threads));
}
