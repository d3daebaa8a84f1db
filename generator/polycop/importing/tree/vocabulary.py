"""What authors call their blocks, in English, French and Bulgarian."""

import re

from polycop.document.typography import slug

#: By built-in kind: its own names, then those of kinds that only resemble it. Without accents.
_NAMES = {
    "solution": (
        r"(?:my|ma|la)?(?:sol|soln|solu|solutions?|corr|correc|corriges?|corrections?|reponses?|rep"
        r"|ans|answers?|solutionor\w+|решени[ея]|отговори?|reshenie|resh|otgovor)",
        "",
    ),
    "instructor": (
        r"todo|fixme|(?:instructor|teacher|prof|enseignant)s?-?(?:notes?|only)?|noteprof|private",
        "",
    ),
    "hint": (r"hints?|indications?|indices?|indic|coup-?de-?pouce|упътване|указание|подсказка", ""),
    "exercise": (
        r"exerci[sc]e?s?|exo|exer|exs?|xca|упражнение|задача|zad|zadacha",
        r"problems?|probleme|prob|questions?|homework|task|activite|activity|въпрос",
    ),
    "theorem": (
        r"theoreme?|thm|theo|теорема",
        r"proprietes?|property|properties|свойств[оа]|claim|fact|conjecture|axiome?|аксиома",
    ),
    "lemma": (r"lemm[ae]|lem|лема", ""),
    "proposition": (r"proposition|prop|твърдение", ""),
    "corollary": (r"corollary|corollaire|coro?|следствие", ""),
    "definition": (
        r"definition|defn?|defi|dfn|определение|дефиниция",
        r"definitions|notations?|assumption|hypothese|vocabulaire|означени[ея]",
    ),
    "example": (r"ex[ae]mple|exm|exmp|пример", r"ex[ae]mples|примери|application|methode?"),
    "remark": (r"remark|remarque|rem|rmk|rq|rmq|забележка", r"remarks|remarques|observation"),
    "proof": (r"proof|preuve|demonstration|demo|dem|pf|доказателство", ""),
    "algorithm": (r"algorithme?|algo|алгоритъм", ""),
    "note": (r"note|nb|бележка", r"rappels?|reminder|напомняне"),
    "warning": (r"warning|caution|attention|important|внимание|важно", ""),
    "tip": (r"tip|conseil|astuce|съвет", ""),
    "key": (r"a-?retenir|key-?(?:idea|point)s?|запомнете", ""),
    "deeper": (r"(?:pour-?aller-?)?plus-?loin|going-?further", ""),
    "objectives": (r"objectives|objectifs|цели", ""),
    "summary": (r"summary|resume|abstract|резюме|обобщение", ""),
}
#: Names are also made of these and another word, as in `solutionbox` or `exoCorrige`.
_IN_A_NAME = re.compile(r"solution|corrige|correction|reponse|answer|решени|reshenie")
_NOT_SHOWN = re.compile(r"space|espace|lines?$|lignes?$|blank|grid|cadre|title|titre|name|set$|exo")
_SOLVED = r"(?:solutions?|corriges?|corrections?|reponses?|answers?|решени[ея]|отговори?)"
_SOLUTION_TITLE = re.compile(
    rf"(?:\d+-)*(?:elements-de-|model-|suggested-|hints-and-|кратки-)?{_SOLVED}"
    rf"(?:-(?:key|detaillee?s?|(?:and|et|и)-\w+))?(?:-[a-z]?\d+[a-z]?)*"
    r"(?:-(?:(?:to|of|for|the|de|des|du|aux?|a|l|la|на|selected|some)-)*"
    r"(?:exerci|exo|proble|question|qcm|quiz|t[dp](?![a-z])|devoir|homework|задач|упражн|въпрос).*)?"
)
_SHEET = re.compile(r"\d|exerci|exam|homework|problem-set|sheet|quiz|midterm|devoir|corrig|задач")
_STUDENTS = re.compile(r"^(?:no|sans|hide|masque|cache)|student|eleve|etudiant|enonce|sujet")
_TEACHERS = re.compile(
    r"sol(?:n?s?$|ution)|corr(?:ig|ec|$)|^cor$|repons|answer|^(?:show|print|with)?(?:ans|key|rep)$"
    r"|prof$|professe|teacher|instructor|enseignant|resh|otgovor"
)


def kind_named(name: str) -> tuple[str, bool] | None:
    """The built-in kind that a name or a label means, and whether it is that very kind."""
    word = re.sub(r"-?\d+$", "", slug(name))
    # One more letter tells apart two kinds of a block, as in `nexample`.
    longer = (word[1:], word[:-1]) if len(word) > 7 and word.islower() and name.islower() else ()
    for candidate in (word, re.sub(r"^my-?|-?(?:box|env|style|text|char|car)$", "", word), *longer):
        for kind, (own, alike) in _NAMES.items():
            if re.fullmatch(own, candidate):
                return kind, True
            if alike and re.fullmatch(alike, candidate):
                return kind, False
    if "-" not in word and _IN_A_NAME.search(word) and not _NOT_SHOWN.search(word):
        return None if "resolution" in word else ("solution", True)
    return ("solution", True) if is_solution_title(name) else None


def kind_within(label: str) -> tuple[str, bool] | None:
    """The public kind that a word of a longer label names, as in "Mini-exercises"."""
    kinds = (named[0] for word in slug(label).split("-") if (named := kind_named(word)))
    return next(((kind, False) for kind in kinds if kind not in ("solution", "instructor")), None)


def is_solution_title(words: str) -> bool:
    """True of "Solutions to the exercises", and not of "Solutions of linear systems"."""
    return bool(_SOLUTION_TITLE.fullmatch(slug(words)))


def names_solved_sheet(words: str) -> bool:
    """True of "Homework 2: solutions" and "td3-corrige"."""
    name = slug(words)
    return bool(
        re.search(rf"(?<![^\W\d]){_SOLVED}(?![^\W\d])|answer-key", name) and _SHEET.search(name)
    )


def switch_shows_solutions(name: str) -> bool | None:
    """The state in which a switch such as `corrige` shows them. None for any other switch."""
    word = slug(name).replace("-", "")
    is_for_teachers = bool(_TEACHERS.search(word))
    if found := _STUDENTS.search(word):
        return False if is_for_teachers or len(found[0]) > 4 else None
    return True if is_for_teachers else None
