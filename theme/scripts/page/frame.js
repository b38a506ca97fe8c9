// The theme and language switches, the menu, printing, and live reload under `mdbook serve`.

import { all, one, root } from "./dom.js";

export function startFrame() {
  startThemeSwitch();
  startLanguageSwitch();
  startMenu();
  startPrinting();
  if (root.dataset.liveReload) startLiveReload(root.dataset.liveReload);
}

/** @param {string} endpoint */
function startLiveReload(endpoint) {
  // mdBook's server lets a browser reuse a page without asking, and that page may have been edited since.
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (visit.transferSize === 0 && visit.type !== "reload") location.reload();
  const address = new URL(`/${endpoint}`, location.href.replace(/^http/, "ws"));
  new WebSocket(address).addEventListener("message", () => location.reload());
}

function startThemeSwitch() {
  const button = one(".theme-switch");
  const show = () => button.setAttribute("aria-pressed", String(root.dataset.theme === "dark"));
  show();
  new MutationObserver(show).observe(root, { attributeFilter: ["data-theme"] });
  button.addEventListener("click", () => {
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    try {
      localStorage.setItem("kernel-slow.theme", root.dataset.theme);
    } catch {
      // The choice then lasts for this page; the notice about storage says why.
    }
  });
}

/** The switch keeps the labs' settings and the section being read, whose id differs between the editions. */
function startLanguageSwitch() {
  /** @type {HTMLAnchorElement} */
  const link = one(".language-switch");
  /** @type {Record<string, string>} */
  const twins = JSON.parse(link.dataset.anchors || "{}");
  const aim = () => {
    const passed = all("h2[id], h3[id]").filter((heading) => heading.getBoundingClientRect().top < innerHeight / 3);
    const section = twins[passed.at(-1)?.id ?? ""];
    link.search = location.search;
    link.hash = location.hash.includes("=") ? location.hash : (section ?? "");
  };
  for (const event of ["pointerenter", "focus", "click"]) link.addEventListener(event, aim);
}

function startMenu() {
  const menu = one("#menu");
  const showCurrent = () => {
    const current = menu.querySelector("[aria-current]");
    if (current instanceof HTMLElement && current.offsetTop > menu.clientHeight * 0.8) {
      menu.scrollTop = current.offsetTop - menu.clientHeight / 2;
    }
  };
  showCurrent();
  menu.addEventListener("toggle", showCurrent);
}

/** For browsers whose styles cannot open a closed <details>. */
function startPrinting() {
  addEventListener("beforeprint", () => {
    /** @type {HTMLDetailsElement[]} */
    const folds = all("main details");
    const states = folds.map((fold) => ({ fold, name: fold.name, open: fold.open }));
    for (const fold of folds) Object.assign(fold, { name: "", open: true });
    const restore = () => states.forEach(({ fold, name, open }) => Object.assign(fold, { open, name }));
    addEventListener("afterprint", restore, { once: true });
  });
}
