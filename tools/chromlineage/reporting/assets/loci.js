// All loci in genome order, with their groups and genes. A `row` is the index of a locus in that order.

let lociPromise;

function computeCumulativeSum(values) {
  let sum = 0;
  return Float64Array.from(values, (value) => (sum += value));
}

// Return a promise of the data from lookup.py, with delta-encoded starts decoded, or null if the page has no lookup.
function loadLoci() {
  const container = document.querySelector(".look-up");
  return (lociPromise ??= container && loadValue(container.dataset.widget).then((loci) => {
    loci.starts = computeCumulativeSum(loci.steps);
    loci.offsets = [0, ...computeCumulativeSum(loci.counts)];
    loci.chrom = new Int32Array(loci.starts.length);
    loci.counts.forEach((_, chromosomeCode) => loci.chrom.fill(chromosomeCode, loci.offsets[chromosomeCode], loci.offsets[chromosomeCode + 1]));
    for (const set of loci.sets) set.offsets = [0, ...computeCumulativeSum(set.sizes)];
    return loci;
  }));
}

function getBedFields(loci, row) {
  return [loci.chromosomes[loci.chrom[row]], loci.starts[row], loci.starts[row] + loci.widths[row]];
}

function formatRegion(loci, row) {
  const [chrom, start, end] = getBedFields(loci, row);
  return `${chrom}:${start}-${end}`;
}

function isOpen(loci, row, column) {
  return Boolean(loci.calls[row * Math.ceil(loci.cellTypes.length / 8) + (column >> 3)] & (128 >> (column & 7)));
}

function getGroupRows(loci, setKey, groupIndex) {
  const { steps: deltas, offsets } = loci.sets.find((set) => set.key === setKey);
  return [...computeCumulativeSum(deltas.subarray(offsets[groupIndex], offsets[groupIndex + 1]))];
}

// For each of `rows`, return the indices of the groups of one grouping that contain it.
function findContainingGroups({ steps: deltas, offsets, names }, rows) {
  const groupsByRow = new Map(rows.map((row) => [row, []]));
  names.forEach((_, groupIndex) => {
    for (let i = offsets[groupIndex], row = 0; i < offsets[groupIndex + 1]; i++) groupsByRow.get((row += deltas[i]))?.push(groupIndex);
  });
  return rows.map((row) => groupsByRow.get(row));
}

// Keep the ranking consistent with NearestGenes.select_top_genes in analyses/sections/genes.py.
function renderGeneTable(loci, rows) {
  const sumByGene = (selectedRows) => {
    const [counts, weights] = [new Int32Array(loci.genes.length), new Float64Array(loci.genes.length)];
    for (const row of selectedRows) {
      if (loci.geneCodes[row] < 0) continue;
      counts[loci.geneCodes[row]]++;
      weights[loci.geneCodes[row]] += Math.exp(-Math.abs(loci.distances[row]) / loci.decay);
    }
    return { counts, weights };
  };
  const [{ counts, weights }, totals] = [sumByGene(rows), (loci.geneTotals ??= sumByGene(loci.starts.keys()))];
  const excess = weights.map((weight, gene) => weight - (totals.weights[gene] * rows.length) / loci.starts.length);
  const rankedGenes = findIndices(counts.length, (gene) => counts[gene]).sort((a, b) => (counts[b] > 1) - (counts[a] > 1) || excess[b] - excess[a]);
  const columns = [
    { title: "Gene", cells: rankedGenes.map((gene) => loci.genes[gene]), renderValue: (name) => createLink("look-up", { find: name }, name) },
    { title: "Loci in this group", cells: rankedGenes.map((gene) => counts[gene]) },
    { title: "All its loci", cells: rankedGenes.map((gene) => totals.counts[gene]) },
  ];
  const caption = "A locus counts for the gene that starts nearest to it. Genes come first if more of this group lies close to them than chance would give.";
  return renderTable({ title: "Nearest genes", caption, columns });
}
