// Downloading and printing figures and tables.

const PNG_DPI = 300;
const MAX_CANVAS_PIXELS = 16e6; // the largest canvas that every browser supports
const FORMULA_PATTERN = /^'*(?:[=@]|[+-].*[(|!])/; // spreadsheet formulas, as in io/parsing/fields.py

function downloadBlob(fileName, blob) {
  const anchor = createElement("a", { href: URL.createObjectURL(blob), download: fileName.replace(/[^\w.+-]+/g, "_") });
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

// As in the tools' output tables, fields are escaped against formula injection in spreadsheets.
function downloadTsv(fileName, rows) {
  const formatField = (cell) => {
    if (typeof cell === "string") return FORMULA_PATTERN.test(cell) ? `'${cell}` : cell.replace(/^".*/, (text) => `"${text.replaceAll('"', '""')}"`);
    return Number.isInteger(cell) ? cell : Number.isFinite(cell) ? Number(cell.toPrecision(6)) : "NA";
  };
  downloadBlob(fileName, new Blob([rows.map((row) => `${row.map(formatField).join("\t")}\n`).join("")]));
}

function serializeSvg(svg) {
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

async function downloadPng(fileStem, svg) {
  const { width, height } = svg.viewBox.baseVal;
  const scale = Math.min(PNG_DPI / 72, Math.sqrt(MAX_CANVAS_PIXELS / (width * height)));
  const image = createElement("img", { src: URL.createObjectURL(serializeSvg(svg)) });
  await image.decode();
  const canvas = createElement("canvas", { width: width * scale, height: height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  canvas.toBlob((png) => downloadBlob(`${fileStem}.png`, insertDpiChunk(png, scale * 72)));
}

// A canvas records no resolution, so insert a pHYs chunk after the PNG signature and the IHDR chunk.
function insertDpiChunk(png, dpi) {
  const headerEnd = 33;
  const chunk = new DataView(new ArrayBuffer(21));
  const pixelsPerMetre = Math.round(dpi / 0.0254);
  [9, 0x70485973, pixelsPerMetre, pixelsPerMetre].forEach((word, index) => chunk.setUint32(4 * index, word));
  chunk.setUint8(16, 1);
  let crc = -1;
  for (let offset = 4; offset < 17; offset++) {
    crc ^= chunk.getUint8(offset);
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  chunk.setInt32(17, ~crc);
  return new Blob([png.slice(0, headerEnd), chunk, png.slice(headerEnd)], { type: "image/png" });
}

// Print only `svg`, on a page of its size.
function printSvg(svg) {
  const { width, height } = svg.viewBox.baseVal;
  const style = createElement("style", {}, `@page { size: ${width}pt ${height + 1}pt; margin: 0 }`);
  const printArea = document.body.appendChild(createElement("div", { className: "print-area" }, style, svg.cloneNode(true)));
  addEventListener("afterprint", () => printArea.remove(), { once: true });
  print();
}
