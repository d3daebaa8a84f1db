from polycop.write.light_dark import with_fallbacks

UNSUPPORTED = "@supports not (color: light-dark(#000, #fff))"


def test_a_copy_follows_the_rule_inside_its_media_query():
    rule = 'a[title="}"] { color: light-dark(rgb(1, 2, 3), var(--b, #fff)); }'
    css = with_fallbacks(f'@import "a;b";\n@media print {{ b {{ top: 0 }} {rule} }}', True)
    copy = 'a[title="}"] { color: var(--if-light, rgb(1, 2, 3)) var(--if-dark, var(--b, #fff)); }'
    assert f"{rule}\n{UNSUPPORTED} {{ {copy} }} }}" in css


def test_a_sheet_with_one_theme_takes_the_first_colour():
    css = with_fallbacks("/* { */ a { color: light-dark(red, blue) }", False)
    assert css.endswith(f"{UNSUPPORTED} {{ /* {{ */ a {{ color: red }} }}")


def test_other_rules_stay_as_they_are():
    css = 'a { content: "{"; } /* light-dark(red, blue) */'
    assert with_fallbacks(css, False) == css
