// Keeps the reader's place, open folds and chosen tabs across a reload or a change of edition.
// Elements are found again by their words, since an edit moves them.
(() => {
  const key = "polycop-place " + location.pathname.replace(/^\/instructor(?=\/)|index\.html$/g, "");
  const BLOCKS = "main :is(h1, h2, h3, h4, p, li, pre, tr, figcaption, summary)";
  /** Several, in case the edit was to the first of them. */
  const LANDMARKS = 8;

  /**
   * Each element, by its words and by how many before it have the same.
   * @template {Element} T
   * @param {Iterable<T>} elements
   * @param {(element: T) => string} wordsOf
   */
  const named = (elements, wordsOf) => {
    /** @type {Map<string, T>} */
    const found = new Map();
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const element of elements) {
      const words = wordsOf(element).slice(0, 200);
      const count = counts.get(words) ?? 0;
      counts.set(words, count + 1);
      found.set(`${count} ${words}`, element);
    }
    return found;
  };
  /** @param {Element} element */
  const owner = (element) => element.closest("[id]")?.id ?? "";
  const blocks = () => named(document.querySelectorAll(BLOCKS), (one) => one.textContent ?? "");
  const folds = () =>
    named(
      document.querySelectorAll("details"),
      (one) => `${owner(one)} ${one.querySelector("summary")?.textContent}`,
    );
  const choices = () =>
    named(
      [...document.querySelectorAll("input")].filter((one) => one.type === "radio"),
      (one) => one.labels?.[0]?.textContent ?? "",
    );

  addEventListener("polycop-leave", () => {
    const tops = [...blocks()]
      .filter(([, one]) => one.getClientRects().length && !one.closest("details:not([open])"))
      .map(([name, one]) => ({ name, top: one.getBoundingClientRect().top }));
    const place = {
      scroll: scrollY,
      landmarks: tops.filter(({ top }) => top >= 0).slice(0, LANDMARKS),
      folds: [...folds()].map(([name, one]) => [name, one.open]),
      chosen: [...choices()].filter(([, one]) => one.checked).map(([name]) => name),
    };
    sessionStorage.setItem(key, JSON.stringify(place));
    history.scrollRestoration = "manual";
  });

  const saved = sessionStorage.getItem(key);
  // A page that only says "Building" or shows an error leaves the place for the next one.
  if (!saved || !document.querySelector("main")) return;
  sessionStorage.removeItem(key);
  /**
   * @type { {scroll: number, landmarks: {name: string, top: number}[],
   *   folds: [string, boolean][], chosen: string[]} }
   */
  const place = JSON.parse(saved);
  const [foldsNow, choicesNow, blocksNow] = [folds(), choices(), blocks()];
  for (const [name, isOpen] of place.folds) foldsNow.get(name)?.toggleAttribute("open", isOpen);
  for (const name of place.chosen) Object.assign(choicesNow.get(name) ?? {}, { checked: true });

  const landmark = place.scroll ? place.landmarks.find(({ name }) => blocksNow.has(name)) : null;
  const restore = () => {
    const now = landmark && blocksNow.get(landmark.name)?.getBoundingClientRect().top;
    const top = landmark ? scrollY + Number(now) - landmark.top : place.scroll;
    scrollTo({ top, behavior: "instant" });
  };
  // Fonts, pictures and sliders change the heights above, until the reader moves.
  const settling = new ResizeObserver(restore);
  const stop = () => {
    settling.disconnect();
    history.scrollRestoration = "auto";
  };
  settling.observe(document.body);
  restore();
  addEventListener("load", () => {
    restore();
    setTimeout(stop, 1000);
  });
  for (const type of ["wheel", "keydown", "pointerdown"]) addEventListener(type, stop);
})();
