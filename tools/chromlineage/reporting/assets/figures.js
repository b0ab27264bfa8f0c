// The buttons, links and heatmap tooltips of figures, and the rendering of a group's variant from a figure template.

const MIN_LEGIBLE_SCALE = 1.15; // pixels per point
const tooltip = document.body.appendChild(createElement("div", { className: "tooltip", hidden: true }));

// Figures are scaled down rather than clipped. Below MIN_LEGIBLE_SCALE, the class "small" shows the Enlarge button.
const resizeObserver = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const isSmall = target.clientWidth < MIN_LEGIBLE_SCALE * target.querySelector("svg").viewBox.baseVal.width;
    target.parentElement.classList.toggle("small", isSmall);
  }
});

function findCellAtPointer(grids, svg, event) {
  const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  for (const { box: [x, y, width, height], rows, columns, values, labels, title } of grids) {
    const row = Math.floor(((point.y - y) / height) * rows.length);
    const column = Math.floor(((point.x - x) / width) * columns.length);
    if (row >= 0 && row < rows.length && column >= 0 && column < columns.length) {
      const value = values[row * columns.length + column];
      const valueText = (labels.length ? labels[value] : formatValue(value)) || "none";
      return { row: rows[row], column: columns[column], text: `${rows[row]} · ${columns[column]}\n${title}: ${valueText}` };
    }
  }
  return null;
}

function attachHeatmapHandlers(figure, svg) {
  const { grids: gridsId, set, axis } = figure.dataset;
  svg.onpointermove = async (event) => {
    const cell = findCellAtPointer(await loadValue(gridsId), svg, event);
    tooltip.hidden = !cell || !svg.matches(":hover");
    svg.style.cursor = cell && set ? "pointer" : "";
    if (!cell) return;
    tooltip.textContent = cell.text + (set ? "\nClick to explore this group" : "");
    tooltip.style.left = `${Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 20)}px`;
    tooltip.style.top = `${event.clientY + 14}px`;
  };
  svg.onpointerleave = () => (tooltip.hidden = true);
  svg.onclick = async (event) => {
    const cell = findCellAtPointer(await loadValue(gridsId), svg, event);
    if (cell && set) navigateTo("explore", { set, group: cell[axis] });
  };
}

function attachGroupLinks(svg, set) {
  for (const element of svg.querySelectorAll("[data-group]")) {
    const openGroup = () => navigateTo("explore", { set, group: element.dataset.group });
    element.addEventListener("click", openGroup);
    element.addEventListener("keydown", (event) => event.key === "Enter" && openGroup());
    element.setAttribute("role", "link");
    element.setAttribute("tabindex", "0");
  }
}

// `getDataRows` returns the rows of the figure's source data, the header first, or a promise of them.
function initializeFigure(figure, getDataRows) {
  const svg = figure.querySelector("svg");
  const originalSvg = svg.cloneNode(true); // for export, without the attributes that are added below
  const name = figure.dataset.name.split("/").pop();
  const setTitle = (title, element) => Object.assign(element, { title });
  const enlargeButton = createButton("Enlarge", () => enlargeButton.setAttribute("aria-pressed", figure.classList.toggle("large")), "enlarge");
  const buttons = [
    enlargeButton,
    createButton("SVG", () => downloadBlob(`${name}.svg`, serializeSvg(originalSvg))),
    setTitle("Opens the print dialog: choose Save as PDF", createButton("PDF", () => printSvg(originalSvg))),
    createButton("PNG", () => downloadPng(name, originalSvg)),
    setTitle("The numbers behind the figure", createButton("Table", async () => downloadTsv(`${name}.tsv`, await getDataRows()))),
  ];
  figure.querySelector("h3").append(createElement("span", { className: "save" }, ...buttons));
  svg.setAttribute("role", svg.querySelector("[data-group]") ? "group" : "img");
  svg.setAttribute("aria-label", figure.querySelector("figcaption").textContent);
  resizeObserver.observe(svg.parentElement);
  if (figure.dataset.grids) attachHeatmapHandlers(figure, svg);
  if (figure.dataset.set) attachGroupLinks(svg, figure.dataset.set);
}

// Keep this consistent with Figure.table, which plotting/data.py builds.
async function loadDataRows(elementId, variant = 0) {
  const columns = await loadValue(elementId);
  const getCell = ({ values, labels, rows: rowCount }, row) => {
    const value = values[values.length > rowCount ? variant * rowCount + row : row];
    return labels ? labels[value] : value;
  };
  const body = Array.from({ length: columns[0][1].rows }, (_, row) => columns.map(([, column]) => getCell(column, row)));
  return [columns.map(([title]) => title), ...body];
}

function createFigure({ name, title, caption }, svg, getDataRows) {
  const svgContainer = createElement("div", { className: "drawing" }, svg);
  const figure = createElement("figure", {}, createElement("h3", {}, title), svgContainer, createElement("figcaption", {}, caption));
  figure.dataset.name = name.replaceAll("/", "_");
  figure.style.setProperty("--width", svg.viewBox.baseVal.width);
  initializeFigure(figure, getDataRows);
  return figure;
}

// Keep this consistent with Figure.to_svg in plotting/figure.py. Python has already escaped `template` and `strings`.
async function renderFigureVariant(plot, variant, label) {
  const { template, values, columns: columnCount, words: strings } = await loadValue(plot.figure.stored);
  const markup = template.replace(/\0([nw])(\d+)\0/g, (_, placeholderType, column) => {
    const value = values[variant * columnCount + Number(column)];
    return placeholderType === "w" ? strings[value] : value / 10;
  });
  const svg = createElement("div", { innerHTML: markup }).firstChild;
  return createFigure({ ...plot, name: `${label}_${plot.name}` }, svg, () => loadDataRows(plot.figure.numbers, variant));
}
