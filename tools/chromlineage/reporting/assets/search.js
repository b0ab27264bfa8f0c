// Resolve a search query to loci. A result is { rows, note, title, gene, suggestions }, where only `rows` is required.

const NEAREST_LOCUS_COUNT = 3;
const MAX_SUGGESTIONS = 12;
const BASES_PER_UNIT = { bp: 1, k: 1e3, kb: 1e3, m: 1e6, mb: 1e6 };
const COORDINATE_PATTERN = String.raw`(\d+(?:\.\d+)?)\s*(bp|kb?|mb?)?`;
// The range notations of genome browsers, BED, Signac and ArchR. The end and the strand are optional.
const RANGE_PATTERN = new RegExp(String.raw`^\s*[\s:_-]\s*${COORDINATE_PATTERN}(?:\s*(?:\.\.|[\s:_–—−-])\s*${COORDINATE_PATTERN})?(?:[\s:]*\(?[+*-]\)?)?$`, "i");

function normalizeChromosomeName(name) {
  return name.toLowerCase().replace(/^chr/, "").replace(/^mt$/, "m");
}

function findChromosomeCode(loci, name) {
  const code = loci.chromosomes.indexOf(name);
  return code >= 0 ? code : loci.chromosomes.findIndex((chromosome) => normalizeChromosomeName(chromosome) === normalizeChromosomeName(name));
}

// A chromosome name may contain any of the separators, so `query` is split at each of them in turn.
function parsePosition(loci, query) {
  const text = query.replace(/(?<=\d)[,'’\u202f](?=\d{3})/g, "");
  const splits = [...text.matchAll(/[\s:_-]/g)].map(({ index }) => [text.slice(0, index), text.slice(index).match(RANGE_PATTERN)]);
  const validSplits = splits.filter(([, range]) => range);
  const [name, range] =
    validSplits.findLast(([prefix]) => findChromosomeCode(loci, prefix) >= 0) ??
    validSplits.find(([prefix]) => /^chr/i.test(prefix) || text[prefix.length] === ":") ??
    [];
  if (!range) return findChromosomeCode(loci, query) >= 0 ? { name: query, start: 0, end: Infinity } : null;
  const [, firstValue, firstUnit, lastValue = firstValue, lastUnit = firstUnit] = range;
  const toBases = (value, unit = "bp") => Math.round(value * BASES_PER_UNIT[unit.toLowerCase()]);
  const [start, end] = [toBases(firstValue, firstUnit ?? lastUnit), toBases(lastValue, lastUnit)].sort((a, b) => a - b);
  return { name, start, end: Math.max(end, start + 1) };
}

// Return the loci that overlap [start, end), or if there are none the NEAREST_LOCUS_COUNT nearest.
function findLociNearRange(loci, chromosomeCode, start, end) {
  const getDistance = (row) => Math.max(loci.starts[row] - end + 1, start - loci.starts[row] - loci.widths[row] + 1, 0);
  const chromosomeRows = Array.from({ length: loci.counts[chromosomeCode] }, (_, index) => loci.offsets[chromosomeCode] + index);
  const overlappingRows = chromosomeRows.filter((row) => !getDistance(row));
  const rows = overlappingRows.length
    ? overlappingRows
    : chromosomeRows.sort((a, b) => getDistance(a) - getDistance(b)).slice(0, NEAREST_LOCUS_COUNT).sort((a, b) => a - b);
  return { rows, hasOverlap: overlappingRows.length > 0 };
}

function searchByPosition(loci, { name, start, end }) {
  const chromosomeCode = findChromosomeCode(loci, name);
  if (chromosomeCode < 0) return { rows: [], note: `No locus is on a chromosome called ${name}.` };
  const { rows, hasOverlap } = findLociNearRange(loci, chromosomeCode, start, end);
  return { rows, note: hasOverlap ? "" : "No locus lies there; these are the nearest." };
}

function searchByGene(loci, gene) {
  const title = loci.genes[gene];
  const rows = findIndices(loci.starts.length, (row) => loci.geneCodes[row] === gene);
  if (rows.length) return { rows, title, gene };
  const note = `${title} is in the annotation, but no locus is nearer to it than to another gene.`;
  if (!loci.geneChrom) return { rows, note };
  if (loci.geneChrom[gene] < 0) return { rows, note: `${title} is in the annotation, on a chromosome without loci.` };
  const tss = loci.geneStarts[gene];
  return { ...findLociNearRange(loci, loci.geneChrom[gene], tss, tss + 1), title, gene, note: `${note} These lie nearest to its start.` };
}

function buildNoMatchResult(loci, query) {
  if (!loci.genes) return { rows: [], note: `${query} is no position. This report was made without genes, so it knows no gene names.` };
  const [fullPrefix, ...shorterPrefixes] = [query.toLowerCase(), query.toLowerCase().slice(0, -1), query.toLowerCase().slice(0, 3)];
  const similarGenes = [fullPrefix, ...shorterPrefixes].flatMap((prefix) => (prefix ? loci.genes.filter((gene) => gene.toLowerCase().startsWith(prefix)) : []));
  const note = loci.geneStarts
    ? `The annotation has no gene called ${query}.`
    : `${query} is not the nearest gene of any locus. These results do not say whether the annotation has it.`;
  return { rows: [], note, suggestions: [...new Set(similarGenes)].slice(0, MAX_SUGGESTIONS) };
}

// Gene names take precedence over positions, since a name such as H2-1 has the syntax of a position.
function searchLoci(loci, query) {
  const genes = loci.genes ?? [];
  const gene = genes.includes(query) ? genes.indexOf(query) : genes.findIndex((name) => name.toLowerCase() === query.toLowerCase());
  if (gene >= 0) return searchByGene(loci, gene);
  const position = parsePosition(loci, query);
  return position ? { title: query, ...searchByPosition(loci, position) } : buildNoMatchResult(loci, query);
}
