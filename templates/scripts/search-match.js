// Take the reader to the passage that a search result showed: `?find=stems#section`.
// deno-lint-ignore no-unused-vars
const polycopShowMatch = (() => {
  const { words, stem, bestPassage } = polycopSpelling;
  const PASSAGE = "p, li, th, td, pre, summary, legend, figcaption, .equation, :is(h2, h3, h4)";
  /** What the index leaves out, or a script has added. */
  const UNSEARCHED = ".choice, .explanation, .actions, .output, .explorer, button";

  /**
   * The blocks of a section, then its notes.
   * @param {Element | null} heading Null for what comes before the first.
   */
  const blocksOf = (heading) => {
    const blocks = [];
    let block = heading?.nextElementSibling ?? document.querySelector("main .text > *");
    for (; block && !block.matches("h2, h3, h4, h5, h6, .endnotes");) {
      blocks.push(block);
      block = block.nextElementSibling;
    }
    const calls = blocks.flatMap((one) => [...one.querySelectorAll("[role=doc-noteref]")]);
    const notes = calls.map((call) => document.getElementById(call.id.replace(/-call$/, "")));
    const summary = heading ? null : document.querySelector("main .lead");
    return [summary, ...blocks, ...notes].filter((one) => one !== null);
  };
  /** @param {Element} passage */
  const ownStems = (passage) => {
    const copy = /** @type {Element} */ (passage.cloneNode(true));
    for (const inner of copy.querySelectorAll(`${PASSAGE}, sup > a, svg`)) inner.remove();
    return words(copy.textContent).map(stem);
  };

  /** @type {(anchor: string, wanted: string[]) => void} */
  const show = (anchor, wanted) => {
    const passages = blocksOf(document.getElementById(anchor))
      .flatMap((block) => [block, ...block.querySelectorAll(PASSAGE)])
      .filter((one) => one.matches(PASSAGE) && !one.closest(UNSEARCHED));
    const match = passages[bestPassage(passages.map(ownStems), wanted).index];
    document.querySelector(".search-match")?.classList.remove("search-match");
    if (!(match instanceof HTMLElement)) return;
    for (let fold = match.closest("details"); fold;) {
      // Older browsers do not close the other tabs of a set by themselves.
      const tabs = fold.parentElement?.matches(".tabs") ? fold.parentElement.children : [];
      for (const tab of tabs) tab.removeAttribute("open");
      fold.open = true;
      fold = fold.parentElement?.closest("details") ?? null;
    }
    match.classList.add("search-match");
    if (match.tabIndex < 0) match.tabIndex = -1;
    match.focus({ preventScroll: true });
    match.scrollIntoView({ block: match.offsetHeight < innerHeight * 0.6 ? "center" : "start" });
  };

  const wanted = new URLSearchParams(location.search).get("find")?.split(" ");
  if (wanted) {
    history.replaceState(null, "", location.pathname + location.hash);
    const arrive = () => show(document.querySelector(":target")?.id ?? "", wanted);
    // The browser scrolls to the section until the page has loaded, and fonts move the lines.
    addEventListener("load", () => document.fonts.ready.then(() => setTimeout(arrive)));
  }
  return show;
})();
