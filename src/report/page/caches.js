// Cache figures and diagnoses, each at the largest size that has them.
const cacheLevels = ['#aa4499', '#44aa99', '#999933'];

function largestOfEach(rows) {
  return groups(rows, (row) => [row.kernel, platformOf(row)]).map((list) => {
    const {size} = list.reduce((a, b) => b.work > a.work ? b : a);
    return list.filter((row) => row.size === size);
  });
}

/** `levels` pairs a name with what gives a row's value there. */
function cacheChart(what, rows, levels, textOf, xaxisOf) {
  const series = levels.map(([name, valueOf], level) => {
    const values = rows.map((row) => valueOf(row.cache));
    return {
      name, color: cacheLevels[level], values: values.map((value) => value ?? null),
      texts: values.map((value) => value === undefined ? '' : textOf(value)),
      tips: rows.map((row, index) => rowTooltip(row, `${name}: ${textOf(values[index])}`)),
    };
  }).filter(({values}) => values.some((value) => value !== null));
  if (series.length === 0) return [];
  const {cache, size} = rows[0];
  return [() => barChart(`${titleOf(rows[0])}: ${what}`,
      `${platformOf(rows[0])}; ${cache.source} at ${cache.size ?? size}`,
      rows.map((row) => variantLabel(row, rows)), series,
      () => ({xaxis: xaxisOf(series.flatMap(({values}) => values))}))];
}

function cacheCharts(rows) {
  const times = (bytes, cache) =>
    cache.least > 0 && bytes / cache.least >= 0.1 ? bytes / cache.least : undefined;
  return [
    ...cacheChart('hit rates', rows, [['L1', (cache) => cache.l1], ['L2', (cache) => cache.l2 === cache.ll ? undefined : cache.l2],
          ['last level', (cache) => cache.ll]],
        percent, () => axis('hit rate', {range: [0, 1], tickformat: '.0%'})),
    ...cacheChart('traffic', rows,
        [['at L1', (cache) => times(cache.l1Bytes, cache)], ['at L2', (cache) => times(cache.l2Bytes, cache)],
          ['at DRAM', (cache) => times(cache.dramBytes, cache)]],
        (value) => `${number(value)}×`,
        (values) => logAxis('multiple of the least traffic', [0.1, 1, ...values],
            {range: [-1, Math.log10(greatest([1, ...values])) + 0.1]})),
  ];
}

function cacheSection(rows) {
  const counted = rows.filter((row) => row.cache && row.cache.source !== 'unavailable');
  const reasons = distinct(rows.filter((row) => row.role !== 'ceiling').map((row) => row.cache?.reason));
  return section('caches', 'Cache hit rates and traffic',
      note('Read them together: a loop that asks for the same data again and again has a high hit ' +
           'rate, and is slow. Traffic under a tenth of the least has no bar.'),
      charts(largestOfEach(counted)
          .flatMap((list) => groups(list, ({cache}) => [cache.source, cache.size])).flatMap(cacheCharts)),
      reasons.filter(Boolean).map((reason) => note(`Not measured: ${reason}.`)),
      counted.length === 0 && hint('There are no cache figures.', data.commands.cache));
}

function diagnosisSection(rows) {
  // Rows with cache figures have the fuller diagnoses.
  const explained = groups(rows.filter((row) => row.diagnosis), (row) => [row.kernel, platformOf(row)])
      .flatMap((list) => list.some((row) => row.cache) ? list.filter((row) => row.cache) : list);
  const makers = largestOfEach(explained).map((list) => () =>
    element('div', {className: 'card'}, element('h3', {}, titleOf(list[0])),
        note(`${platformOf(list[0])}; ${list[0].size}`),
        element('dl', {}, list.flatMap((row) =>
          [element('dt', {}, row.variant), element('dd', {}, row.diagnosis.slice(0, 2).join(' '))]))));
  return section('diagnoses', 'Diagnoses', note('Why each variant runs as fast as it does.'),
      makers.length > 0 ? grid(makers) : hint('There are no diagnoses.', data.commands.cache));
}
