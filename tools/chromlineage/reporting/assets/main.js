// The entry point: initialize the figures, tables, tabs, widgets and router.

async function initializeBlocks(root) {
  root.querySelectorAll("figure").forEach((figure) => initializeFigure(figure, () => loadDataRows(figure.dataset.numbers)));
  const placeholders = [...root.querySelectorAll("[data-table]")];
  await Promise.all(placeholders.map(async (placeholder) => placeholder.replaceWith(renderTable(await loadValue(placeholder.dataset.table)))));
}

function initializeTabs(container) {
  const tabs = container.querySelectorAll("[data-view]");
  for (const tab of tabs) {
    tab.onclick = async () => {
      tabs.forEach((otherTab) => otherTab.setAttribute("aria-pressed", otherTab === tab));
      const panel = createElement("div", { className: "view", innerHTML: await loadValue(tab.dataset.view) });
      await initializeBlocks(panel);
      if (tab.getAttribute("aria-pressed") !== "true") return; // another tab was selected while this one loaded
      const previousPanel = container.querySelector(".view");
      panel.querySelectorAll("details").forEach((details) => (details.open = Boolean(previousPanel.querySelector("details[open]"))));
      previousPanel.replaceWith(panel);
    };
  }
}

const blocksReady = initializeBlocks(document);
document.querySelectorAll(".switch").forEach(initializeTabs);
document.querySelectorAll(".look-up").forEach(initializeLookup);
await Promise.all([blocksReady, ...[...document.querySelectorAll(".explorer")].map(initializeExplorer)]);
await initializeRouter();
document.body.dataset.ready = "true";
