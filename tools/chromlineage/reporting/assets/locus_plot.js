// The locus plot of a gene or a range: the positions of its loci on the chromosome, above a heatmap with a column per
// locus and a row per cell type, in tree order. Lengths are in points, as in plotting/canvas.py.

const MAX_COLUMNS = 80;
const FLANK_BP = 50_000;
const ROW_HEIGHT = 9;
const TREE_INDENT = 4;
const FONT_SIZE = 7;
const AXIS_Y = -30; // the y coordinate of the chromosome axis; the first row starts at 0

function createSvgElement(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, typeof value === "number" ? +value.toFixed(2) : value);
  element.append(...children);
  return element;
}

function drawText(x, y, text, attributes = {}) {
  return createSvgElement("text", { x, y: y + 0.36 * FONT_SIZE, ...attributes }, text);
}

function drawPath(d, color, width = 0.5) {
  return createSvgElement("path", { d, fill: "none", stroke: color, "stroke-width": width });
}

function measureTextWidth(loci, text) {
  const context = (loci.canvasContext ??= Object.assign(createElement("canvas").getContext("2d"), { font: `100px ${loci.style.font}` }));
  return (context.measureText(text).width * FONT_SIZE) / 100;
}

// A triangle that points up for a gain and down for a loss.
function drawChangeMarker({ style }, change, x, y, size) {
  const vertexOffset = change === "gained" ? -size : size;
  const d = `M${x} ${y + vertexOffset}l${size} ${-1.8 * vertexOffset}h${-2 * size}z`;
  return createSvgElement("path", { d, class: change, fill: style[change], stroke: "#fff", "stroke-width": 1.1, "paint-order": "stroke" });
}

// Return one heatmap cell per node and locus. An unsampled node has no call, but may have changes.
function buildHeatmapCells(loci, rows) {
  const set = loci.sets.find(({ key }) => key === "branches");
  const changes = set ? findContainingGroups(set, rows).map((groups) => groups.map((group) => set.names[group])) : rows.map(() => []);
  return loci.nodes.flatMap(({ name }, nodeIndex) => {
    const cellTypeIndex = loci.cellTypes.indexOf(name);
    return rows.map((row, columnIndex) => ({
      nodeIndex, name, row, columnIndex,
      call: cellTypeIndex < 0 ? NaN : Number(isOpen(loci, row, cellTypeIndex)),
      levelCode: cellTypeIndex < 0 || !loci.levels ? NaN : loci.levels.codes[row * loci.cellTypes.length + cellTypeIndex],
      change: ["gained", "lost"].find((change) => changes[columnIndex].includes(`${change}:${name}`)),
    }));
  });
}

// Return the tree's SVG elements and its width, labels included.
function drawTree(loci) {
  const { nodes, style } = loci;
  const positions = new Map();
  nodes.forEach(({ name, parent }, nodeIndex) =>
    positions.set(name, [(positions.get(parent)?.[0] ?? -TREE_INDENT) + TREE_INDENT, (nodeIndex + 0.5) * ROW_HEIGHT]),
  );
  const labelX = Math.max(...[...positions.values()].map(([x]) => x)) + TREE_INDENT;
  const elements = nodes.flatMap(({ name, label, parent }) => {
    const [x, y] = positions.get(name);
    const isSampled = loci.cellTypes.includes(name);
    const isInTree = parent !== null || nodes.some((node) => node.parent === name);
    return [
      parent === null ? "" : drawPath(`M${positions.get(parent).join(" ")}V${y}H${x}`, style.line, 0.7),
      isInTree ? createSvgElement("circle", { cx: x, cy: y, r: 1.3, fill: isSampled ? style.ink : "#fff", stroke: style.muted, "stroke-width": 0.5 }) : "",
      drawText(labelX, y, label, isSampled ? {} : { fill: style.muted, "font-style": "italic" }),
    ];
  });
  return [elements, labelX + Math.max(...nodes.map(({ label }) => measureTextWidth(loci, label))) + 4];
}

function drawChromosome(loci, rows, gene, { axisLeft, axisWidth, heatmapLeft, columnWidth }) {
  const { style } = loci;
  const tssPositions = loci.geneChrom?.[gene] === loci.chrom[rows[0]] ? [loci.geneStarts[gene]] : [];
  const positions = [...rows.flatMap((row) => getBedFields(loci, row).slice(1)), ...tssPositions];
  const [start, end] = [Math.min(...positions), Math.max(...positions)];
  const toX = (position) => axisLeft + (axisWidth * (position - start)) / (end - start);
  const elements = rows.flatMap((row, columnIndex) => {
    const [x, xEnd] = getBedFields(loci, row).slice(1).map(toX);
    return [
      drawPath(`M${(x + xEnd) / 2} ${AXIS_Y + 3}v3L${heatmapLeft + (columnIndex + 0.5) * columnWidth} -4v3`, style.line, 0.4),
      createSvgElement("rect", {
        x, y: AXIS_Y - 3, width: Math.max(xEnd - x, 0.6), height: 6,
        fill: gene === undefined || loci.geneCodes[row] === gene ? style.ink : style.line,
      }),
    ];
  });
  const direction = loci.isReverse?.[gene] ? -1 : 1;
  const tssArrows = tssPositions.map((tss) =>
    drawPath(`M${toX(tss)} ${AXIS_Y}v-9h${8 * direction}m${-2.5 * direction} -2l${2.5 * direction} 2l${-2.5 * direction} 2`, style.ink, 0.9),
  );
  const rangeLabel = `${loci.chromosomes[loci.chrom[rows[0]]]}:${formatValue(start)}–${formatValue(end)} (${formatValue((end - start) / 1000)} kb)`;
  return [
    drawPath(`M${axisLeft} ${AXIS_Y}h${axisWidth}`, style.line),
    ...elements,
    ...tssArrows,
    drawText(axisLeft, AXIS_Y - 18, rangeLabel, { fill: style.muted }),
  ];
}

function drawCell(loci, { nodeIndex, name, row, columnIndex, call, levelCode, change }, heatmapLeft, columnWidth) {
  const [x, y] = [heatmapLeft + columnIndex * columnWidth, nodeIndex * ROW_HEIGHT];
  const fill = Number.isNaN(call) ? "#fff" : loci.levels ? loci.levels.colors[levelCode] : loci.callColors[call];
  const tooltipText = [name, formatRegion(loci, row), ["closed", "open"][call], change].filter(Boolean).join(" · ");
  const outline = loci.levels && call ? { stroke: loci.style.ink, "stroke-width": 0.5 } : {};
  const rectangle = createSvgElement("rect", { x: x + 0.5, y: y + 0.5, width: columnWidth - 1, height: ROW_HEIGHT - 1, fill, ...outline });
  const marker = change ? drawChangeMarker(loci, change, x + columnWidth / 2, y + ROW_HEIGHT / 2, Math.min(columnWidth * 0.36, 2.6)) : "";
  return createSvgElement("g", {}, createSvgElement("title", {}, tooltipText), rectangle, marker);
}

// Return the legend's SVG elements and its width.
function drawLegend(loci, y) {
  const { style, levels } = loci;
  const createSwatch = (fill, stroke) => (x) => createSvgElement("rect", { x, y: y - 3, width: 6, height: 6, fill, stroke, "stroke-width": 0.5 });
  const entries = levels
    ? [["Called open", createSwatch("#fff", style.ink)]]
    : [["Open", createSwatch(loci.callColors[1], style.line)], ["Closed", createSwatch(loci.callColors[0], style.line)]];
  if (loci.sets.some(({ key }) => key === "branches")) {
    entries.push(...[["Gained", "gained"], ["Lost since the parent", "lost"]].map(([text, change]) => [text, (x) => drawChangeMarker(loci, change, x + 3, y, 2.6)]));
  }
  let x = 0;
  const elements = entries.flatMap(([text, drawSymbol]) => {
    const entryElements = [drawSymbol(x), drawText(x + 9, y, text)];
    x += measureTextWidth(loci, text) + 18;
    return entryElements;
  });
  if (!levels) return [elements, x];
  const [minLabel, maxLabel] = [`${levels.title} ≤${formatValue(levels.low)}`, `≥${formatValue(levels.high)}`];
  const colorBarLeft = x + measureTextWidth(loci, minLabel) + 3;
  const colorBar = levels.key.map((fill, index) => createSvgElement("rect", { x: colorBarLeft + index, y: y - 3, width: 1.5, height: 6, fill }));
  const maxLabelX = colorBarLeft + colorBar.length + 3;
  return [
    [...elements, drawText(colorBarLeft - 3, y, minLabel, { "text-anchor": "end" }), ...colorBar, drawText(maxLabelX, y, maxLabel)],
    maxLabelX + measureTextWidth(loci, maxLabel),
  ];
}

// Return `geneRows` and then the other loci within FLANK_BP of the TSS, each sorted by distance. The latter are
// included because an enhancer may skip the nearest gene.
function addFlankingLoci(loci, geneRows, gene) {
  const sortByDistance = (rows, getDistance) => [...rows].sort((a, b) => Math.abs(getDistance(a)) - Math.abs(getDistance(b)));
  const [chromosomeCode, tss] = [loci.geneChrom?.[gene], loci.geneStarts?.[gene]];
  const flankingRows = chromosomeCode >= 0 ? findLociNearRange(loci, chromosomeCode, tss - FLANK_BP, tss + FLANK_BP).rows : [];
  return [...new Set([...sortByDistance(geneRows, (row) => loci.distances[row]), ...sortByDistance(flankingRows, (row) => loci.starts[row] - tss)])];
}

function renderLocusPlot(loci, { rows: matchingRows, title, gene }) {
  const candidateRows = gene === undefined ? matchingRows : addFlankingLoci(loci, matchingRows, gene);
  const rows = candidateRows.filter((row) => loci.chrom[row] === loci.chrom[candidateRows[0]]).slice(0, MAX_COLUMNS).sort((a, b) => a - b);
  const cells = buildHeatmapCells(loci, rows);
  const [tree, axisLeft] = drawTree(loci);
  const columnWidth = Math.min(Math.max(360 / rows.length, 5), 16);
  const axisWidth = Math.max(columnWidth * rows.length, 140);
  const legendY = loci.nodes.length * ROW_HEIGHT + 12;
  const [legend, legendWidth] = drawLegend(loci, legendY);
  const [x, y] = [-6, AXIS_Y - 38];
  const [width, height] = [
    Math.max(axisLeft + axisWidth + 10, legendWidth, axisLeft + 1.4 * measureTextWidth(loci, title)) + 4 - x,
    legendY + 9 - y,
  ].map(Math.ceil);
  const heatmapLeft = axisLeft + (axisWidth - columnWidth * rows.length) / 2;
  const svg = createSvgElement(
    "svg",
    { width: `${width}pt`, height: `${height}pt`, viewBox: `${x} ${y} ${width} ${height}`, "font-family": loci.style.font, "font-size": FONT_SIZE, fill: loci.style.ink },
    createSvgElement("rect", { x, y, width, height, fill: "#fff" }),
    drawText(axisLeft, AXIS_Y - 29, title, { "font-size": 9, "font-weight": "bold", "font-style": gene === undefined ? "normal" : "italic" }),
    ...tree,
    ...drawChromosome(loci, rows, gene, { axisLeft, axisWidth, heatmapLeft, columnWidth }),
    ...cells.map((cell) => drawCell(loci, cell, heatmapLeft, columnWidth)),
    ...legend,
  );
  const notes = [
    "Each column is a locus, tied to its place on the chromosome, and each row a cell type.",
    loci.geneStarts && gene !== undefined && "The arrow is the gene's start, and grey loci lie nearer to another gene.",
    loci.levels && "A gain or loss is a change of level, which need not change the call.",
    loci.nodes.length > loci.cellTypes.length && "Nodes in italics were not sampled.",
    rows.length < candidateRows.length && `Of ${formatValue(candidateRows.length)} loci, the ${gene === undefined ? "first" : "nearest"} ${rows.length} are shown.`,
  ];
  const getLevelFields = (levelCode) => (loci.levels ? [loci.levels.values[levelCode] ?? NaN] : []);
  const getDataRows = () => [
    ["Locus", "Cell type", "Open", ...(loci.levels ? [loci.levels.title] : []), "Change"],
    ...cells.map(({ row, name, call, levelCode, change }) => [formatRegion(loci, row), name, call, ...getLevelFields(levelCode), change]),
  ];
  return createFigure({ name: title, title: `The loci of ${title}`, caption: notes.filter(Boolean).join(" ") }, svg, getDataRows);
}
