import pytest


def test_a_sound_course_passes_and_nothing_is_published(project):
    project.lesson('## A {#sec-a}\n\n[Up](#sec-a) {{ plot("demo.line", run("demo.line")) }}')
    done = project.run("check", "--twice")
    assert (done.returncode, done.stderr, project.output()) == (0, "", {})


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("{{ nothing }}", "'nothing' is undefined"),
        ("[a](#nowhere)", "nothing has the id"),
        ("[a](gone.csv)", "cannot read"),
        ('<a href="../gone/">a</a>', "no such file"),
        ('<img src="data:,">', "no text alternative"),
        ('::: figure\n{{ plot("demo.bare", run("demo.line")) }}\n\nC.\n:::', "no text alternative"),
        ("мoдел", "'мoдел' mixes Latin and Cyrillic"),
    ],
)
def test_each_fault_fails_at_its_line(project, body, said):
    project.replace(
        "figures/demo/plots.py", "def line(", "bare = lambda f, r, t: line(f, r, t)\ndef line("
    )
    project.lesson(body if body.startswith(":::") else "\n\n" + body)
    done = project.run("check", "--format", "html")
    assert done.returncode == 1
    assert done.stderr.startswith("content/01-one/en.md:5: error: ")
    assert said in done.stderr


def test_translation_problems_fail_but_not_in_a_draft(project):
    project.settings(languages=["en", "fr", "bg"])
    project.lesson("$x$")
    project.lesson("$y$", "fr")
    said = project.run("check", "--format", "html").stderr
    assert all(part in said for part in ("into 'bg'", "never recorded", "$y$ differs"))
    project.lesson("$x$", front="title: One\ndraft: true")
    assert project.run("check", "--format", "html").returncode == 0


def test_twice_catches_a_timing(project):
    project.write(
        "figures/demo/experiments.py", "import time\nline = lambda: {'x': time.perf_counter_ns()}"
    )
    project.lesson('{{ run("demo.line").x }}')
    assert project.run("check", "--format", "html").returncode == 0
    done = project.run("check", "--format", "html", "--twice")
    assert done.stderr.startswith(
        "figures/demo/experiments.py:2: error: experiment demo.line() gave another"
    )


def test_moved_numbers_are_listed_whatever_happened_to_the_prose(project):
    body = '{% set r = run("demo.line") %}\n$R^2 = {{ r.r2 | num(2) }}$ and {{ r.k }}.'
    project.lesson(body)
    project.build()
    project.lesson("New first line.\n" + body)
    project.replace("figures/demo/experiments.py", "0.87", "0.912")
    expected = ["Numbers that moved since the last build:", "  content/01-one/en.md:6: 0.87 → 0.91"]
    for command in ("check", "build"):
        assert project.run(command, "--format", "html").stdout.splitlines()[:2] == expected
    assert "moved" not in project.run("check", "--format", "html").stdout


def test_problems_become_annotations_under_github_actions(project):
    project.lesson("{{ nothing }}")
    environment = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(project.root.parent)}
    printed = project.run("check", env=environment).stdout
    assert printed.startswith(
        "::error file=course/content/01-one/en.md,line=4::'nothing' is undefined%0A"
    )
