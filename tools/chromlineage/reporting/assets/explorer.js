// The group explorer: select a grouping and a group, and display that group's figures and tables.

function renderDetailTable(set, { table, groups }, groupIndex) {
  const renderLogo = (motif) => createElement("span", { className: "logo", innerHTML: Object.hasOwn(set.logos, motif) ? set.logos[motif] : "" });
  const createLookupLink = document.querySelector(".look-up") ? (query) => createLink("look-up", { find: query }, query) : undefined;
  const columns = table.columns.map((column) => ({
    ...column,
    renderValue: { Logo: renderLogo, Gene: createLookupLink, Locus: createLookupLink }[column.title],
  }));
  const rows = findIndices(groups.length, (row) => groups[row] === groupIndex);
  return rows.length ? renderTable({ ...table, columns }, rows) : createElement("p", { className: "note" }, `${table.title}: none.`);
}

async function renderGroup(set, groupIndex) {
  const [label, name] = [set.labels[groupIndex], set.names[groupIndex]];
  const figures = set.plots.map((plot) => renderFigureVariant(plot, groupIndex, label));
  if (set.profiles[groupIndex]) figures.push(renderFigureVariant(set.profiles[groupIndex], 0, label));
  const loci = await loadLoci();
  return [
    set.cautions[groupIndex] && createElement("p", { className: "warning" }, set.cautions[groupIndex]),
    label === name ? "" : createElement("p", { className: "note" }, `Called ${name} in the files.`),
    ...(await Promise.all(figures)),
    ...set.details.map((detail) => renderDetailTable(set, detail, groupIndex)),
    loci?.genes ? renderGeneTable(loci, getGroupRows(loci, set.key, groupIndex)) : "",
  ];
}

async function initializeExplorer(container) {
  const { sets } = await loadValue(container.dataset.widget);
  const selectGroup = (set, groupIndex) => updateRoute("explore", { set: set.key, group: set.names[groupIndex] });
  const tabs = sets.map((set) => createButton(set.title, () => selectGroup(set, set.first)));
  const overview = createElement("div");
  const groupPanel = createElement("div", { className: "blocks group" });
  const dropdown = createElement("select", { ariaLabel: "Group", onchange: () => selectGroup(currentSet, dropdown.selectedIndex) });
  const createStepHandler = (offset) => () => selectGroup(currentSet, (dropdown.selectedIndex + offset + dropdown.length) % dropdown.length);
  const bedButton = createButton("Save its loci as BED", async () => {
    const loci = await loadLoci();
    downloadTsv(`${dropdown.value}.bed`, getGroupRows(loci, currentSet.key, dropdown.selectedIndex).map((row) => getBedFields(loci, row)));
  });
  bedButton.hidden = !document.querySelector(".look-up");
  let currentSet;
  let latestRequest = {};

  routeListeners.push(async (parameters) => {
    const set = sets.find(({ key }) => key === parameters.set) ?? sets[0];
    const groupIndex = set.names.includes(parameters.group) ? set.names.indexOf(parameters.group) : set.first;
    if (set === latestRequest.set && groupIndex === latestRequest.groupIndex) return;
    const request = (latestRequest = { set, groupIndex });
    if (set !== currentSet) {
      currentSet = set;
      tabs.forEach((tab, index) => tab.setAttribute("aria-pressed", sets[index] === set));
      overview.replaceChildren(renderTable(set.table));
      const createOption = (value, index) => createElement("option", { value }, set.shownAs[index] + (set.cautions[index] && " (not stable)"));
      dropdown.replaceChildren(...set.names.map(createOption));
    }
    dropdown.selectedIndex = groupIndex;
    const children = await renderGroup(set, groupIndex);
    if (request !== latestRequest) return; // another group was selected while this one loaded
    groupPanel.replaceChildren(...children);
    groupPanel.dataset.group = set.names[groupIndex];
  });

  const controls = [
    createElement("span", {}, "Group"),
    dropdown,
    createButton("Previous", createStepHandler(-1)),
    createButton("Next", createStepHandler(1)),
    bedButton,
  ];
  container.append(
    sets.length > 1 ? createElement("div", { className: "choices" }, createElement("span", {}, "Grouping"), ...tabs) : "",
    overview,
    createElement("div", { className: "selected-group" }, createElement("div", { className: "choices picker" }, ...controls), groupPanel),
  );
}
