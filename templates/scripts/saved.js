// What a student has typed or ticked, kept in their browser for each course and lesson.

// code.js uses it too.
const polycopSaved = (() => {
  // Courses may share a host. The languages of one lesson share its code.
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const course = new URL("..", script.src).pathname;
  const lesson = location.pathname.slice(course.length).split("/").slice(1, -1).join("/");
  const key = `polycop-saved ${course} ${lesson}`;
  /** @type {HTMLElement | null} */
  const notice = document.querySelector(".saved");

  /** @returns {Record<string, Record<string, string> | undefined>} */
  const read = () => {
    try {
      return JSON.parse(localStorage.getItem(key) ?? "{}") ?? {};
    } catch {
      return {};
    }
  };
  const showNotice = () => notice?.toggleAttribute("hidden", !Object.keys(read()).length);
  showNotice();
  notice?.querySelector("button")?.addEventListener("click", () => {
    if (!confirm(notice.dataset.question)) return;
    localStorage.removeItem(key);
    // Firefox would fill the fields in again.
    for (const form of document.forms) form.reset();
    location.reload();
  });

  return {
    /** @param {string} name */
    get: (name) => read()[name],
    /** @type {(name: string, value?: Record<string, string>) => void} */
    set(name, value) {
      try {
        localStorage.setItem(key, JSON.stringify({ ...read(), [name]: value }));
      } catch {
        // Where storage is refused or full, the work lasts as long as the page.
      }
      showNotice();
    },
  };
})();

for (const quiz of document.querySelectorAll("form.quiz")) {
  const fields = [...quiz.querySelectorAll("input")];
  // Named by its words, so that an answer follows its question when others are added, and is
  // forgotten when the question changes.
  const bare = /** @type {Element} */ (quiz.cloneNode(true));
  for (const part of bare.querySelectorAll("legend, .explanation, .actions")) part.remove();
  const words = `${bare.textContent} ${fields[0]?.dataset.value}`.replace(/\s+/g, " ");
  const name = "quiz " + [...words].reduce((sum, one) => (sum * 31 + one.charCodeAt(0)) | 0, 0);

  const saved = polycopSaved.get(name);
  if (saved) {
    fields.forEach((field, rank) => {
      if (field.type === "text") field.value = saved[rank] ?? "";
      else field.checked = Boolean(saved[rank]);
    });
    if (saved.isChecked) quiz.dispatchEvent(new Event("submit", { cancelable: true }));
  }
  for (const event of ["input", "submit"]) {
    quiz.addEventListener(event, () => {
      const values = fields.map((one) => one.type === "text" ? one.value : one.checked ? "x" : "");
      const answer = Object.fromEntries(values.entries());
      const isChecked = event === "submit" ? "x" : "";
      polycopSaved.set(name, values.some(Boolean) ? { ...answer, isChecked } : undefined);
    });
  }
}
