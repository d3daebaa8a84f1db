// The search dialog. Texts load on first use, as scripts, so it works from disk.
(() => {
  /** @type {HTMLDialogElement | null} */
  const dialog = document.querySelector("dialog.search");
  if (!dialog) return;
  const input = /** @type {HTMLInputElement} */ (dialog.querySelector("input"));
  const status = /** @type {Element} */ (dialog.querySelector("p"));
  const list = /** @type {Element} */ (dialog.querySelector("ol"));
  const { WORD, words, stem, bestPassage } = polycopSpelling;
  const MAX_RESULTS = 20;
  /** In milliseconds. A request that takes longer is reported, and still used when it ends. */
  const PATIENCE = 20_000;
  // A course's own copy of base.html may lack these words.
  const { library = "", loading = "…", failed = "⚠", partial = "", opening = "" } = dialog.dataset;

  /** @type {NodeListOf<HTMLAnchorElement>} */
  const links = document.querySelectorAll(".lessons a");
  const home = new URL(
    `../${document.documentElement.lang}/index.html`,
    new URL(library, location.href),
  );
  const pages = [...new Set([...[...links].map((link) => link.href), home.href])];
  /** @type {Map<string, SearchSection[]>} */
  const texts = new Map();
  /** @type {ReturnType<typeof polycopIndex> | undefined} */
  let index;
  /** @type {Promise<void> | undefined} */
  let pending;
  const hasLibrary = () => "MiniSearch" in globalThis;
  const isComplete = () => hasLibrary() && texts.size === pages.length;

  globalThis.polycopSearch = ([lesson, entries]) => {
    const page = document.currentScript?.dataset.page ?? "";
    const sections = entries.map(([anchor, heading, text, details]) => {
      const taught = (details?.taught ?? []).map((address) => {
        const [path, id = ""] = address.split("#");
        return `${new URL(path, page)}#${decodeURIComponent(id)}`;
      });
      const title = heading || lesson;
      return { names: [], ids: [], ...details, taught, page, anchor, lesson, title, text };
    });
    texts.set(page, sections);
    index = undefined;
  };
  /** @param {string} src */
  const request = (src, page = "") =>
    new Promise((resolve) => {
      const script = Object.assign(document.createElement("script"), { src });
      script.onload = script.onerror = resolve;
      script.dataset.page = page;
      document.head.append(script);
      setTimeout(resolve, PATIENCE);
    });
  /** Ask for whatever is still missing. */
  const load = () => {
    if (!pending && !isComplete()) {
      const missing = pages.filter((page) => !texts.has(page));
      const requests = missing.map((page) => request(new URL("search.js", page).href, page));
      pending = Promise.all([hasLibrary() || request(library), ...requests]).then(() => {
        pending = undefined;
        update();
      });
    }
    update();
    return pending;
  };

  /** @type {(tag: string, ...children: (Node | string)[]) => HTMLElement} */
  const element = (tag, ...children) => {
    const created = document.createElement(tag);
    created.append(...children);
    return created;
  };
  /**
   * A passage around its densest matches, which are marked.
   * @param {string} text
   * @param {string[]} stems
   */
  const excerpt = (text, stems) => {
    const hits = [...text.matchAll(WORD)].filter(([word]) => stems.includes(stem(word)));
    const windows = hits.map(({ index }) =>
      hits.filter((one) => one.index >= index && one.index < index + 110)
    );
    const densest = bestPassage(windows.map((near) => near.map(([word]) => stem(word))), stems);
    let at = text.lastIndexOf(" ", Math.max((hits[densest.index]?.index ?? 0) - 60, 0)) + 1;
    const end = Math.min(...[text.indexOf(" ", at + 170), text.length].filter((stop) => stop >= 0));
    /** @type {(Node | string)[]} */
    const parts = [at ? "… " : ""];
    for (const hit of hits.filter((one) => one.index >= at && one.index < end)) {
      parts.push(text.slice(at, hit.index), element("mark", hit[0]));
      at = hit.index + hit[0].length;
    }
    return element("span", ...parts, text.slice(at, end), end < text.length ? " …" : "");
  };

  /** @param {SearchResults["hits"][number]} hit */
  const result = ({ section, stems }) => {
    const { page, anchor, lesson, title, text, term } = section;
    const passages = text.split("\n");
    const best = bestPassage(passages.map((one) => words(one).map(stem)), stems);
    const inTitle = bestPassage([words(title).map(stem)], stems);
    const isAtTop = term || best.found <= inTitle.found;
    const address = new URL(page);
    address.hash = encodeURIComponent(anchor);
    if (!isAtTop) address.searchParams.set("find", stems.join(" "));
    const heading = element("strong", title === lesson ? title : `${title} · ${lesson}`);
    const link = element(
      "a",
      heading,
      excerpt(passages[term ? 0 : best.index] ?? passages[0], stems),
    );
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      dialog.close();
      if (location.pathname.replace(/\/$/, "/index.html") !== address.pathname) return;
      // The page need not load again, and lose what the reader typed in it.
      event.preventDefault();
      location.hash = address.hash;
      if (!isAtTop) polycopShowMatch(anchor, stems);
    });
    return element("li", Object.assign(link, { href: address.href }));
  };

  const update = () => {
    if (!pending && hasLibrary()) {
      index ??= polycopIndex(pages.flatMap((page) => texts.get(page) ?? []), opening);
    }
    const query = input.value.trim();
    const { hits = [], isPartial = false } = query && index ? index(query) : {};
    const count = polycopWords.search_count.replace("{count}", String(hits.length));
    const found = hits.length ? isPartial && partial || count : query && polycopWords.search_none;
    status.textContent = pending ? loading : isComplete() ? found : failed;
    list.replaceChildren(...hits.slice(0, MAX_RESULTS).map(result));
  };

  const open = () => {
    if (!dialog.open) dialog.showModal();
    input.select();
    load();
  };
  document.querySelector(".search-open")?.addEventListener("click", open);
  addEventListener("keydown", (event) => {
    // `code` is the key's place, for a Cyrillic keyboard.
    const isK = event.key === "k" || (event.code === "KeyK" && !/^[a-z]$/i.test(event.key));
    if (isK && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      open();
    }
  });
  input.addEventListener("input", load);
  dialog.addEventListener("submit", async (event) => {
    event.preventDefault();
    const query = input.value;
    // The reader who was told of a failure, and shown results, may want the first of those.
    const wasShown = !pending && list.children.length > 0;
    await load();
    if (dialog.open && input.value === query && (isComplete() || wasShown)) {
      list.querySelector("a")?.click();
    }
  });
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog || /** @type {Element} */ (target).closest("button")) dialog.close();
  });
  dialog.addEventListener("keydown", (event) => {
    const focusable = [input, ...list.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    focusable[focusable.findIndex((one) => one === document.activeElement) + step]?.focus();
  });
})();
