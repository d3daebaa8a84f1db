// Self-check quizzes.
(() => {
  /**
   * Every number that the text may mean. A comma is a decimal mark in any language, and in English
   * it may also group thousands.
   * @param {string} typed
   * @returns {number[]}
   */
  const possibleValues = (typed) => {
    // The question may ask for a probability or for a percentage.
    const percentage = typed.match(/^([^%]*)%\s*$/);
    if (percentage) {
      return possibleValues(percentage[1]).flatMap((number) => [number, number / 100]);
    }
    const text = typed
      .replace(/[⁻⁰¹²³⁴-⁹]+/, (power) => "^" + power.normalize("NFKC"))
      .replace(/[\s']/g, "")
      .replace(/[−–]/g, "-")
      .replace(/[x×*·]10(\^|\*\*)/i, "e");
    const forms = [text.replace(",", ".")];
    if (polycopWords.decimal === "." && /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text)) {
      forms.push(text.replaceAll(",", ""));
    }
    /** @param {string} part */
    const isNumber = (part) => /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(part);
    return forms
      .map((form) => form.split("/"))
      .filter((parts) => parts.length <= 2 && parts.every(isNumber))
      .map(([numerator, denominator = "1"]) => Number(numerator) / Number(denominator));
  };

  /** @param {Element} quiz */
  const grade = (quiz) => {
    /** @type {HTMLInputElement | null} */
    const field = quiz.querySelector("input[data-value]");
    if (field) {
      const [value, tolerance] = [Number(field.dataset.value), Number(field.dataset.tolerance)];
      const typed = possibleValues(field.value);
      if (!typed.length) return "not_number";
      // Binary fractions must not push an answer on the edge outside it.
      const margin = tolerance + 4 * Number.EPSILON * Math.max(Math.abs(value), tolerance);
      return typed.some((number) => Math.abs(number - value) <= margin) ? "right" : "wrong";
    }
    if (!quiz.querySelector(":checked")) return "empty";
    /** @param {Element} choice */
    const isRight = (choice) =>
      choice.matches(".correct") === choice.querySelector("input")?.checked;
    return [...quiz.querySelectorAll(".choice")].every(isRight) ? "right" : "wrong";
  };

  for (const quiz of document.querySelectorAll("form.quiz")) {
    /** @param {string | null} outcome */
    const show = (outcome) => {
      for (const name of ["right", "wrong"]) quiz.classList.toggle(name, outcome === name);
      const status = /** @type {Element} */ (quiz.querySelector("[role=status]"));
      status.textContent = polycopWords[`quiz_${outcome}`] ?? "";
    };
    quiz.addEventListener("submit", (event) => {
      event.preventDefault();
      show(grade(quiz));
    });
    quiz.addEventListener("input", () => show(null));
  }
})();
