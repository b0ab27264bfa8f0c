// The search box for genes and genomic positions, and its results.

const MAX_RESULT_ROWS = 2000;

function joinWithCommas(items) {
  return createElement("span", {}, ...items.flatMap((item, index) => (index ? [", ", item] : [item])));
}

function renderResultTable(loci, matchingRows) {
  const rows = matchingRows.slice(0, MAX_RESULT_ROWS);
  const columns = [{ title: "Locus", cells: rows.map((row) => formatRegion(loci, row)) }];
  if (loci.genes) {
    columns.push({ title: "Nearest gene", cells: rows.map((row) => loci.genes[loci.geneCodes[row]] ?? null) });
    columns.push({ title: "Distance", cells: rows.map((row) => (loci.geneCodes[row] < 0 ? null : loci.distances[row])) });
  }
  for (const set of loci.sets) {
    const groupsPerLocus = findContainingGroups(set, rows);
    const renderValue = (_, index) => joinWithCommas(groupsPerLocus[index].map((group) => createGroupLink(set.key, set.names[group], set.labels[group])));
    columns.push({ title: set.title, cells: groupsPerLocus.map((groups) => groups.map((group) => set.labels[group]).join(", ") || null), renderValue });
  }
  let openIn;
  if (loci.calls) {
    const flags = rows.map((row) => loci.cellTypes.map((_, column) => isOpen(loci, row, column)));
    columns.push({ title: "Open in", cells: flags.map((rowFlags) => loci.cellTypes.filter((_, column) => rowFlags[column]).join(", ")) });
    openIn = { cellTypes: loci.cellTypes, flags: flags.flat() };
  }
  const truncationNote = matchingRows.length > rows.length ? ` These are the first of ${formatValue(matchingRows.length)} loci.` : "";
  return renderTable({ title: "Loci", caption: `Positions count from 0, as in BED.${truncationNote}`, columns, openIn });
}

// The examples come from this report, since naming conventions differ between annotations and genomes.
function listExampleQueries(loci) {
  const middleRow = loci.starts.length >> 1;
  const findingGenes = [...document.querySelectorAll('#findings a[href*="find="]')].map((anchor) => anchor.textContent);
  const genes = new Set([...findingGenes, loci.genes?.[loci.geneCodes[middleRow]]].filter(Boolean));
  return [...[...genes].slice(0, 2), formatRegion(loci, middleRow)];
}

function initializeLookup(container) {
  const input = createElement("input", { type: "search", placeholder: "Gene or position", ariaLabel: "Gene or position" });
  const submitQuery = () => updateRoute("look-up", { find: input.value.trim() });
  input.addEventListener("keydown", (event) => event.key === "Enter" && submitQuery());
  const hint = createElement("p", { className: "note" });
  const resultPanel = createElement("div", { className: "search-results blocks" });
  const message = createElement("p", { role: "status" });
  const createQueryLinks = (queries) => joinWithCommas(queries.map((query) => createLink("look-up", { find: query }, query)));
  container.append(createElement("div", { className: "choices" }, input, createButton("Find", submitQuery)), hint, message, resultPanel);

  routeListeners.push(async ({ find: query = "" }) => {
    const loci = await loadLoci();
    if (query === resultPanel.dataset.query) return;
    const result = query ? searchLoci(loci, query) : { rows: [] };
    const { rows, note = "", suggestions = [] } = result;
    hint.replaceChildren("Names in this report look like ", createQueryLinks(listExampleQueries(loci)), ".");
    message.replaceChildren(note, ...(suggestions.length ? [" Did you mean ", createQueryLinks(suggestions), "?"] : []));
    resultPanel.replaceChildren(...(rows.length ? [loci.calls ? renderLocusPlot(loci, result) : "", renderResultTable(loci, rows)] : []));
    input.value = resultPanel.dataset.query = query;
  });
}
