// Search in the page's language. Texts load on first use, as scripts, so it works from disk.
(() => {
  /** @type {HTMLDialogElement | null} */
  const dialog = document.querySelector("dialog.search");
  if (!dialog) return;
  const input = /** @type {HTMLInputElement} */ (dialog.querySelector("input"));
  const status = /** @type {Element} */ (dialog.querySelector("p"));
  const list = /** @type {Element} */ (dialog.querySelector("ol"));
  const WORD = /[\p{L}\p{N}_]+/gu;
  const MAX_RESULTS = 20;

  /**
   * Only Latin letters lose their accents: й is a letter of its own.
   * @param {string} word
   */
  const fold = (word) =>
    word.toLowerCase().normalize("NFD").replace(/([a-z])\p{M}+/gu, "$1").replaceAll("œ", "oe")
      .normalize();
  const endings = polycopWords.search_endings.split(" ").sort((a, b) => b.length - a.length);
  /** @type {Map<string, string>} */
  const stems = new Map();
  /** @param {string} word */
  const stem = (word) => {
    let found = stems.get(word);
    if (found === undefined) {
      const folded = fold(word);
      const ending = endings.find((end) => folded.endsWith(end) && folded.length - end.length >= 3);
      found = ending ? folded.slice(0, -ending.length) : folded;
      stems.set(word, found);
    }
    return found;
  };

  /** @type {SearchSection[]} */
  const sections = [];
  globalThis.polycopSearch = ([lesson, entries]) => {
    const page = document.currentScript?.dataset.page ?? "";
    for (const [anchor, heading, text] of entries) {
      const address = anchor ? `${page}#${encodeURIComponent(anchor)}` : page;
      sections.push({ id: sections.length, address, lesson, title: heading || lesson, text });
    }
  };
  /** @param {string} src */
  const load = (src, page = "") =>
    new Promise((resolve) => {
      const script = Object.assign(document.createElement("script"), { src, async: false });
      script.onload = script.onerror = resolve;
      script.dataset.page = page;
      document.head.append(script);
    });
  /** @type {Promise<MiniSearch> | undefined} */
  let indexReady;
  const buildIndex = async () => {
    /** @type {NodeListOf<HTMLAnchorElement>} */
    const links = document.querySelectorAll(".lessons a");
    const pages = [...links].map((link) => link.href);
    const texts = pages.map((page) => load(new URL("search.js", page).href, page));
    await Promise.all([load(dialog.dataset.library ?? ""), ...texts]);
    /** @param {string} text */
    const tokenize = (text) => text.match(WORD) ?? [];
    const index = new MiniSearch({ fields: ["title", "text"], tokenize, processTerm: stem });
    index.addAll(sections);
    return index;
  };

  /** @type {(tag: string, ...children: (Node | string)[]) => HTMLElement} */
  const element = (tag, ...children) => {
    const created = document.createElement(tag);
    created.append(...children);
    return created;
  };
  /**
   * The text around the first match, with the matches marked.
   * @param {string} text
   * @param {string[]} terms
   */
  const excerpt = (text, terms) => {
    const hits = [...text.matchAll(WORD)].filter(([word]) => terms.includes(stem(word)));
    let at = text.lastIndexOf(" ", Math.max((hits[0]?.index ?? 0) - 60, 0)) + 1;
    const end = Math.min(...[text.indexOf(" ", at + 170), text.length].filter((stop) => stop >= 0));
    /** @type {(Node | string)[]} */
    const parts = [at ? "… " : ""];
    for (const hit of hits.filter((one) => one.index < end)) {
      parts.push(text.slice(at, hit.index), element("mark", hit[0]));
      at = hit.index + hit[0].length;
    }
    return element("span", ...parts, text.slice(at, end), end < text.length ? " …" : "");
  };

  input.addEventListener("input", async () => {
    const index = await indexReady;
    if (!index) return;
    const results = index.search(input.value, {
      combineWith: "AND",
      boost: { title: 4 },
      prefix: (term) => term.length > 2,
      // A long word may differ by one letter, since some drop a vowel: параметър, параметри.
      fuzzy: (term) => (term.length > 6 ? 1 : 0),
    });
    const count = polycopWords.search_count.replace("{count}", String(results.length));
    status.textContent = results.length ? count : input.value.trim() && polycopWords.search_none;
    list.replaceChildren(
      ...results.slice(0, MAX_RESULTS).map(({ id, terms }) => {
        const { address, lesson, title, text } = sections[id];
        const heading = element("strong", title === lesson ? title : `${title} · ${lesson}`);
        const link = element("a", heading, excerpt(text, terms));
        return element("li", Object.assign(link, { href: address }));
      }),
    );
  });

  const open = () => {
    indexReady ??= buildIndex();
    dialog.showModal();
    input.select();
  };
  document.querySelector(".search-open")?.addEventListener("click", open);
  addEventListener("keydown", (event) => {
    if (event.key === "k" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      open();
    }
  });
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    list.querySelector("a")?.click();
  });
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog || /** @type {Element} */ (target).closest("a, button")) dialog.close();
  });
  dialog.addEventListener("keydown", (event) => {
    const focusable = [input, ...list.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    focusable[focusable.findIndex((one) => one === document.activeElement) + step]?.focus();
  });
})();
