// The URL fragment holds the section ID and the selection, as in #explore&set=branches&group=gained:B&find=Pax5,
// so that Back, reloading and a copied link all restore the same state.

const routeListeners = []; // each receives the route's parameters and renders one widget

function parseRoute(hash) {
  const [sectionId, ...parameters] = hash.slice(1).split("&");
  return [sectionId, Object.fromEntries(new URLSearchParams(parameters.join("&")))];
}

function formatRoute(sectionId, parameters) {
  return `#${[sectionId, new URLSearchParams(parameters).toString()].filter(Boolean).join("&")}`;
}

function createLink(sectionId, parameters, text) {
  return createElement("a", { href: formatRoute(sectionId, parameters) }, text);
}

function renderRoute() {
  return Promise.all(routeListeners.map((listener) => listener(parseRoute(location.hash)[1])));
}

// Merge `updates` into the route's parameters and render them, without scrolling or moving the focus.
function updateRoute(sectionId, updates) {
  const route = formatRoute(sectionId, { ...parseRoute(location.hash)[1], ...updates });
  if (route !== location.hash) history.pushState(null, "", route);
  return renderRoute();
}

async function navigateTo(sectionId, updates) {
  await updateRoute(sectionId, updates);
  focusRouteTarget();
}

// Scroll to the route's section or selected group, and move the keyboard focus there.
function focusRouteTarget() {
  const [sectionId, { group }] = parseRoute(location.hash);
  const section = document.getElementById(sectionId);
  if (!section) return;
  section.querySelector(":scope > details")?.setAttribute("open", "");
  const target = (group && section.querySelector(".selected-group")) || section;
  const focusTarget = target.querySelector(":scope > .picker select, :scope > details > summary") ?? Object.assign(target, { tabIndex: -1 });
  target.scrollIntoView();
  focusTarget.focus({ preventScroll: true });
}

async function initializeRouter() {
  addEventListener("click", (event) => {
    const anchor = event.target.closest('a[href^="#"]');
    if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    navigateTo(...parseRoute(anchor.getAttribute("href")));
  });
  addEventListener("popstate", renderRoute);
  await renderRoute();
  focusRouteTarget();
}
