// Deserialize the data that store.py embeds, and create DOM elements. Text from data is only inserted as text nodes.

const ARRAY_TYPES = {
  u1: Uint8Array, i1: Int8Array, i2: Int16Array, i4: Int32Array, f4: Float32Array, f8: Float64Array,
};
const valueCache = new Map();

async function readStoredBytes(elementId) {
  const binaryString = atob(document.getElementById(elementId).textContent);
  const compressed = new Uint8Array(binaryString.length);
  for (let i = 0; i < binaryString.length; i++) compressed[i] = binaryString.charCodeAt(i);
  const stream = new Blob([compressed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

// Reverse the byte shuffle: plane p holds byte p of every item.
async function readStoredArray({ array: elementId, type }) {
  const planes = await readStoredBytes(elementId);
  const itemSize = ARRAY_TYPES[type].BYTES_PER_ELEMENT;
  const itemCount = planes.length / itemSize;
  const bytes = new Uint8Array(planes.length);
  for (let plane = 0; plane < itemSize; plane++) {
    for (let i = 0; i < itemCount; i++) bytes[i * itemSize + plane] = planes[plane * itemCount + i];
  }
  return new ARRAY_TYPES[type](bytes.buffer);
}

async function readStoredValue(elementId) {
  const pendingArrays = [];
  const json = new TextDecoder().decode(await readStoredBytes(elementId));
  const value = JSON.parse(json, function (key, item) {
    if (item?.array && item.type in ARRAY_TYPES) pendingArrays.push(readStoredArray(item).then((array) => (this[key] = array)));
    return item;
  });
  await Promise.all(pendingArrays);
  return value;
}

function loadValue(elementId) {
  if (!valueCache.has(elementId)) valueCache.set(elementId, readStoredValue(elementId));
  return valueCache.get(elementId);
}

function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function createButton(label, onclick, className = "") {
  return createElement("button", { onclick, className }, label);
}

function findIndices(count, predicate) {
  const indices = [];
  for (let index = 0; index < count; index++) if (predicate(index)) indices.push(index);
  return indices;
}

function formatValue(value) {
  if (value === null || Number.isNaN(value)) return "";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return value;
  const magnitude = Math.abs(value);
  if (magnitude >= 100 || Number.isInteger(value)) return Math.round(value).toLocaleString("en-US");
  return magnitude < 0.001 ? value.toExponential(1) : String(Number(value.toPrecision(3)));
}
