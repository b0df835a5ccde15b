// The top of the page: headline figures, and the three questions.
const rowsAt = (positions) => positions.map((position) => data.rows[position]);
const firstRow = (ladder) => data.rows[data.ladders[ladder].rows[0]];

function headline(title, figure, claim, detail) {
  return element('div', {className: 'card'}, element('h3', {}, title),
      element('p', {className: 'big'}, `${number(figure)}×`),
      element('p', {className: 'claim'}, claim), note(detail));
}

/** For each kernel: against its strongest baseline on its fastest platform, and GPU against CPU. */
function headlines(near, races) {
  const cards = [];
  for (const rows of groups(near, (row) => row.kernel)) {
    const row = rows.reduce((a, b) => b.rate > a.rate ? b : a);
    const vendorLeads = (row.vendor ?? Infinity) <= (row.native ?? Infinity);
    const rival = vendorLeads ? 'the vendor’s library' :
        row.backend === 'cuda' ? 'hand-written CUDA' : 'hand-written loops';
    cards.push(headline(`${row.kernel}, ${row.precision}: portable`,
        vendorLeads ? row.vendor : row.native, `the speed of ${rival}`,
        `${rateText(row)} at ${row.size}. ${platformOf(row)}.`));
  }
  for (const rivals of groups(races, (race) => firstRow(race.gpu).kernel)) {
    const race = rivals.reduce((a, b) => b.ratio < a.ratio ? b : a);
    const {kernel, precision} = firstRow(race.gpu);
    cards.push(headline(`${kernel}, ${precision}: GPU`, race.ratio,
        'the speed of the CPU',
        `${data.ladders[race.gpu].platform} against ${data.ladders[race.cpu].platform}. ` +
        (race.sameSize ? '' : 'Rates at different sizes. ') +
        (race.crossover && `The GPU wins ${race.crossover}.`)));
  }
  return element('div', {className: 'figures'}, cards.slice(0, 8));
}

function nearnessChart(rows) {
  const series = ['native', 'vendor']
      .filter((rival) => rows.some((row) => row[rival] !== undefined))
      .map((rival) => ({
        name: `against ${rival}`, color: markerOf(rival).color,
        values: rows.map((row) => row[rival] ?? null), texts: rows.map((row) => number(row[rival])),
        tips: rows.map((row) => rowTooltip(row, `${number(row[rival])} times ${rival}`)),
      }));
  return barChart(`${rows[0].kernel}, ${rows[0].precision}`, 'The dotted line is a tie.',
      rows.map((row) => [data.sites[row.site].name, row.place + row.conditions]), series,
      (colours) => ({xaxis: axis('relative speed'), shapes: [verticalGuide(1, colours)]}), true);
}

/** Ticks at powers of four, or of sixteen on a wide axis, labelled as capacities. */
function bytesAxis(title, values) {
  const step = greatest(values) / least(values) > 2000 ? 16 : 4;
  const tickvals = [];
  for (let bytes = 1; bytes < 2 ** 50; bytes *= step) tickvals.push(bytes);
  return axis(title, {type: 'log', tickvals, ticktext: tickvals.map(capacity)});
}

function raceChart(races) {
  const ladders = distinct(races.flatMap((race) => [race.gpu, race.cpu]))
      .map((position) => data.ladders[position]);
  const rows = ladders.flatMap((ladder) => rowsAt(ladder.portable));
  return chart(`${rows[0].kernel}, ${rows[0].precision}`, 'The portable code on each processor', () => ({
    traces: ladders.map((ladder, index) => lineTrace(
        ladder.platform, rowsAt(ladder.portable), (row) => row.footprint, (row) => row.rate,
        nthMarker(index))),
    layout: {
      xaxis: bytesAxis('size of the data', rows.map((row) => row.footprint)),
      yaxis: logAxis(rows[0].unit, rows.map((row) => row.rate)),
    },
  }), 360);
}

/** The sheet is folded away where charts show the same. */
function answerSection(id, sheet, figures) {
  const table = sheetTable(sheet);
  return section(id, sheet.title, note(sheet.note), figures,
      figures && table ? element('details', {}, element('summary', {}, 'As a table'), table) : table,
      sheet.command && hint('These results lack data for a full answer.', sheet.command));
}

function answerSections(precision) {
  const near = rowsAt(data.nearness.map((item) => item.row))
      .filter((row) => row.precision === precision);
  const races = data.races.filter((race) => firstRow(race.gpu).precision === precision);
  const swept = groups(races.filter((race) => race.crossover), (race) => firstRow(race.gpu).kernel);
  return [
    headlines(near, races),
    answerSection('nearness', data.sheets.nearness,
        charts(groups(near, (row) => row.kernel).map((rows) => () => nearnessChart(rows)))),
    answerSection('gpu', data.sheets.speedUp, charts(swept.map((list) => () => raceChart(list)))),
    answerSection('portability', data.sheets.portability),
  ];
}
