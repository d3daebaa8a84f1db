// The presenter's window, and what keeps it in step with the class's.
// They talk through postMessage, the one channel that every browser gives to files on a disk.
(() => {
  "use strict";

  /** @type {HTMLAnchorElement | null} */
  const link = document.querySelector(".other-window");
  if (!link) return;
  const { slides, actions, position, next, show, reveal } = polycopDeck;
  const body = document.body;

  // The other window.

  const deck = new URL(".", location.href).href;
  const isOnDisk = location.protocol === "file:";
  /** @type {NodeListOf<HTMLInputElement>} */
  const sliders = document.querySelectorAll("main .explorer input");
  /** @type {Window | null} */
  let peer = null;
  let isFollowing = false;

  /** @param {Window | null} other */
  function setPeer(other) {
    peer = other;
    body.classList.toggle("linked", Boolean(other));
  }

  /**
   * @param {Omit<DeckMessage, "deck">} message
   * @param {Window | null} to
   */
  function send(message, to = peer) {
    to?.postMessage({ deck, ...message }, isOnDisk ? "*" : location.origin);
  }

  function sendState() {
    if (!isFollowing) send({ at: position(), sliders: [...sliders].map((one) => one.value) });
  }

  /** @param {DeckMessage} state */
  function follow({ at, sliders: values = [] }) {
    isFollowing = true;
    if (at) show(at);
    sliders.forEach((slider, n) => {
      if (n >= values.length || slider.value === values[n]) return;
      slider.value = values[n];
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    });
    isFollowing = false;
  }

  addEventListener("message", (event) => {
    const source = /** @type {Window | null} */ (event.source);
    /** @type {DeckMessage | undefined} */
    const message = event.data;
    if (message?.deck !== deck || !(isOnDisk || event.origin === location.origin)) return;
    if (message.isLeaving) {
      if (!source || source === peer) setPeer(null);
      return;
    }
    if (!source || (source !== opener && source.opener !== globalThis)) return;
    const isNew = source !== peer || message.isNew;
    setPeer(source);
    if (message.at) follow(message);
    else if (isNew) sendState();
  });

  // A window that reloads forgets the one that it opened, so the opened one keeps calling.
  if (opener) {
    send({ isNew: true }, opener);
    setInterval(() => send({ isNew: !peer }, peer ?? opener), 1000);
  }
  addEventListener("pagehide", () => send({ isLeaving: true }));
  document.addEventListener("turn", sendState);
  document.addEventListener("input", sendState);

  const openOther = () => {
    if (peer && !peer.closed) peer.focus();
    else peer = open(link.href + location.hash, "_blank", "popup,width=1120,height=680");
  };
  link.addEventListener("click", (event) => {
    // This window never becomes the other: it may be on the projector.
    event.preventDefault();
    openOther();
    if (event.detail) link.blur();
  });
  if (!body.matches(".presenter")) {
    actions.notes = openOther;
    return;
  }

  // The presenter's own panels.

  /** @param {string} selector */
  const part = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
  const upcoming = part(".upcoming"), notes = part(".all-notes");
  /** What must outlast a reload. It belongs to this window, so a new one starts covered. */
  const memory = { isUncovered: false, start: Date.now() };
  const NAME = "polycop-presenter ";
  if (self.name.startsWith(NAME + deck)) {
    Object.assign(memory, JSON.parse(self.name.slice((NAME + deck).length)));
  }

  /** @param {Partial<typeof memory>} change */
  function remember(change) {
    self.name = NAME + deck + JSON.stringify(Object.assign(memory, change));
    body.classList.toggle("uncovered", memory.isUncovered);
    part('.tools [data-does="notes"]').setAttribute("aria-pressed", String(memory.isUncovered));
    tick();
  }

  function tick() {
    const seconds = Math.floor((Date.now() - memory.start) / 1000);
    const rest = String(seconds % 60).padStart(2, "0");
    part('[role="timer"]').textContent = `${Math.floor(seconds / 60)}:${rest}`;
    const language = document.documentElement.lang;
    part(".clock").textContent = new Date().toLocaleTimeString(language, { timeStyle: "short" });
  }

  let shownIndex = -1;
  function showPanels() {
    const { index } = position(), following = next();
    [...notes.children].forEach((one, n) => one.classList.toggle("current", n === index));
    if (index !== shownIndex) notes.scrollTop = 0;
    shownIndex = index;
    upcoming.replaceChildren();
    upcoming.dataset.end = following ? "" : part(".cue").dataset.end;
    if (!following) return;
    const copy = /** @type {HTMLElement} */ (slides[following.index].cloneNode(true));
    copy.removeAttribute("id");
    for (const player of copy.querySelectorAll("video, audio, iframe")) player.remove();
    reveal(copy, following.step);
    upcoming.append(copy);
  }

  actions.notes = () => remember({ isUncovered: !memory.isUncovered });
  actions.restart = () => remember({ start: Date.now() });
  document.addEventListener("turn", showPanels);
  setInterval(tick, 500);
  remember({});
  showPanels();
})();
