// The cards at the top of the page, which say what `run` says in its verdict.

function figureLine(ratio, claim) {
  return ratio && element('div', {className: ratio.wide ? 'figure wide' : 'figure'},
      element('span', {className: 'big'}, `${number(ratio.value)}×`),
      element('span', {}, claim, ' ', element('small', {},
          `(${ratio.wide ? 'too uncertain to quote: ' : ''}${intervalText(ratio)})`)));
}

function answerCard(title, detail, lines, caveats) {
  return element('div', {className: 'card'}, element('h3', {}, title), note(detail), lines,
      caveats.length > 0 &&
          element('ul', {className: 'caveats'}, caveats.map((text) => element('li', {}, text))));
}

function costCard({row, plain, native, vendor, nativeName, caveats}) {
  return answerCard(`${titleOf(row)}: what portability costs`,
      `${platformOf(row)}; ${row.size}; ${row.variant} at ${rateText(row)}`, [
        figureLine(native, `${row.variant} against ${nativeName}`),
        figureLine(vendor, `${row.variant} against the vendor’s library`),
        figureLine(plain, 'the simplest Kokkos loop against the simplest native one'),
      ], caveats);
}

function speedupCard(speedup) {
  const [gpu, cpu] = [speedup.gpu, speedup.cpu].map((series) => data.sites[firstRow(series).site].name);
  return answerCard(`${titleOf(firstRow(speedup.gpu))}: what the GPU buys`,
      `${gpu} (${speedup.gpuVariant}) against ${cpu} (${speedup.cpuVariant}, ${speedup.cpuPlace}); ${speedup.size}`, [
        figureLine(speedup.ratio, 'with the data on the GPU'),
        ...speedup.trips.map(({ratio, pinned, size, pay}) => figureLine(ratio,
            `with ${pinned ? 'pinned' : 'pageable'} copies each way${size === speedup.size ? '' : ` at ${size}`}; ${pay}`)),
        speedup.crossover && note(`With the data there, the GPU wins ${speedup.crossover}.`),
      ], speedup.caveats);
}

/** The GPUs' cards first, then the threaded CPUs', and Serial's last. */
function answerCards(near, speedups) {
  const onGpu = near.filter(({row}) => row.gpu);
  const onCpu = near.filter(({row}) => !row.gpu).sort((a, b) => b.row.threads - a.row.threads);
  return element('div', {className: 'figures'}, grid([
    ...onGpu.map((item) => () => costCard(item)), ...speedups.map((speedup) => () => speedupCard(speedup)),
    ...onCpu.map((item) => () => costCard(item)),
  ]));
}
