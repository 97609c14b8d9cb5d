// The choice of period and of shares or counts, and the figures of the bar under the pointer.
for (const radio of all("[name=period]")) {
  radio.onchange = () => all("[data-period]").forEach((view) => (view.hidden = view.dataset.period !== radio.value));
}
for (const radio of all("[name=measure]")) radio.onchange = () => ($("#time").dataset.measure = radio.value);

for (const chart of all(".bars svg")) {
  const figure = chart.closest("figure"), readout = figure.querySelector(".readout"), resting = readout.textContent;
  chart.onpointermove = chart.onpointerdown = (event) => {
    const box = chart.getBoundingClientRect();
    const bar = Math.floor(((event.clientX - box.left) / box.width) * chart.viewBox.baseVal.width);
    // The table below the charts has the period, all its documents, and then each topic's.
    const cells = figure.closest("[data-period]").querySelector(`[data-bar="${bar}"]`)?.cells;
    if (!cells) return void (readout.textContent = "No documents");
    const [total, count] = [1, 1 + +figure.dataset.column].map((column) => +cells[column].textContent);
    const part = +figure.dataset.column ? `${number(count)} of ${number(total)}, ${((100 * count) / total).toFixed(1)}%` : number(total);
    readout.textContent = `${cells[0].textContent.trim()}: ${part}`;
  };
  chart.onpointerleave = (event) => event.pointerType === "touch" || (readout.textContent = resting);
}
