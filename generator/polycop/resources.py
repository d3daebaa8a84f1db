"""Where the files that ship with Polycop are, in a wheel or in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
#: MathJax, fonts and browser libraries, put here by the build hook.
VENDOR = PACKAGE / "vendor"
#: Holds templates/, starter/, report/, content/ and figures/.
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parent.parent
THEME = SHIPPED / "templates"
