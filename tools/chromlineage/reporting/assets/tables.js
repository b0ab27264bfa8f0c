// Sortable, filterable tables.

const INITIAL_ROW_LIMIT = 10;
const ROW_LIMIT_INCREMENT = 200;
const compareStrings = new Intl.Collator("en", { numeric: true }).compare;

function compareCells(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * (typeof a === "string" ? compareStrings(a, b) : a - b);
}

function createGroupLink(set, group, text) {
  return createLink("explore", { set, group }, text);
}

// Return a predicate that is true for the rows that match every term of `query`. A cell type is matched against the
// flags of `openIn` rather than the text of the column "Open in", which may exclude it with "all but".
function createRowFilter(query, columns, openIn) {
  const cellTypes = openIn?.cellTypes.map((name) => name.toLowerCase()) ?? [];
  const normalizedQuery = query.trim().toLowerCase();
  const predicates = (cellTypes.includes(normalizedQuery) ? [normalizedQuery] : normalizedQuery.split(/\s+/).filter(Boolean)).map((term) => {
    const isExact = cellTypes.includes(term);
    const cellTypeIndices = findIndices(cellTypes.length, (index) => (isExact ? cellTypes[index] === term : cellTypes[index].includes(term)));
    const textColumns = isExact ? [] : columns.filter(({ title }) => !cellTypeIndices.length || title !== "Open in");
    return (row) =>
      cellTypeIndices.some((index) => openIn.flags[row * cellTypes.length + index]) ||
      textColumns.some(({ cells }) => formatValue(cells[row]).toLowerCase().includes(term));
  });
  return (row) => predicates.every((predicate) => predicate(row));
}

// Each column has `title` and `cells`. It may also have `renderValue(value, row)`, which returns a cell's content,
// or `groups`, the group that each cell links to.
function renderTable({ title, caption = "", set = "", columns, openIn }, rows = columns[0].cells.map((_, row) => row)) {
  const state = { rowLimit: INITIAL_ROW_LIMIT, sortColumn: null, direction: 1 };
  const isNumeric = columns.map(({ cells }) => typeof cells.find((cell) => cell !== null) === "number");
  const body = createElement("tbody");
  const rowCountLabel = createElement("span");
  const showMoreButton = createButton("Show more", () => renderRows((state.rowLimit += ROW_LIMIT_INCREMENT)));
  const filterInput = createElement("input", { type: "search", placeholder: "Filter", ariaLabel: `Filter ${title}` });
  filterInput.oninput = () => renderRows();

  const headers = columns.map((column, index) => {
    const sortByColumn = () => {
      state.direction = state.sortColumn === column ? -state.direction : 1;
      state.sortColumn = column;
      headers.forEach((header) => header.removeAttribute("aria-sort"));
      headers[index].setAttribute("aria-sort", state.direction > 0 ? "ascending" : "descending");
      renderRows();
    };
    return createElement("th", { className: isNumeric[index] ? "number" : "", onclick: sortByColumn }, createElement("button", {}, column.title));
  });

  function renderCell(row, column, index) {
    const value = column.cells[row];
    const group = column.groups?.[row];
    const renderValue = column.renderValue ?? (group ? (cell) => createGroupLink(set, group, formatValue(cell)) : formatValue);
    return createElement("td", { className: isNumeric[index] ? "number" : "" }, value === null ? "" : renderValue(value, row));
  }

  function renderRows() {
    const matchingRows = rows.filter(createRowFilter(filterInput.value, columns, openIn));
    if (state.sortColumn) matchingRows.sort((a, b) => compareCells(state.sortColumn.cells[a], state.sortColumn.cells[b], state.direction));
    const visibleRows = matchingRows.length <= state.rowLimit + 5 ? matchingRows : matchingRows.slice(0, state.rowLimit);
    body.replaceChildren(...visibleRows.map((row) => createElement("tr", {}, ...columns.map((column, index) => renderCell(row, column, index)))));
    showMoreButton.hidden = visibleRows.length === matchingRows.length;
    rowCountLabel.textContent = !showMoreButton.hidden
      ? `${formatValue(visibleRows.length)} of ${formatValue(matchingRows.length)} rows.`
      : matchingRows.length ? "" : "No rows.";
  }

  renderRows();
  const table = createElement("table", {}, createElement("thead", {}, createElement("tr", {}, ...headers)), body);
  return createElement(
    "div",
    { className: "table" },
    createElement("h3", {}, title, filterInput),
    createElement("div", { className: "rows" }, table),
    createElement("p", { className: "note" }, caption, " ", rowCountLabel, " ", showMoreButton),
  );
}
