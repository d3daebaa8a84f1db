"""Word files as lessons. Each is a package of the XML that Word writes."""

import io
import zipfile

import pytest
from PIL import Image

from polycop.diagnostics import Mistake

OFFICE = "http://schemas.openxmlformats.org"
RELATION = f"{OFFICE}/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:w="{OFFICE}/wordprocessingml/2006/main" xmlns:m="{OFFICE}/officeDocument/2006/math" '
    f'xmlns:r="{RELATION}" xmlns:a="{OFFICE}/drawingml/2006/main" '
    f'xmlns:wp="{OFFICE}/drawingml/2006/wordprocessingDrawing" '
    f'xmlns:pic="{OFFICE}/drawingml/2006/picture" xmlns:v="urn:schemas-microsoft-com:vml"'
)
HIDDEN = "<w:vanish/>"
STYLES = {
    **dict.fromkeys(("Title", "heading 1", "heading 2", "caption", "toc 1", "Code"), ""),
    **dict.fromkeys(("Théorème", "Exercise", "Corrigé"), ""),
    "Mine": f"<w:rPr>{HIDDEN}</w:rPr>",
    "Derived": '<w:basedOn w:val="Mine"/>',
}
PICTURE = (
    '<w:r><w:drawing><wp:inline><wp:extent cx="2880360" cy="914400"/>'
    '<wp:docPr id="1" name="P" descr="A teal field"/><a:graphic><a:graphicData><pic:pic>'
    '<pic:blipFill><a:blip r:embed="image"/></pic:blipFill></pic:pic></a:graphicData></a:graphic>'
    "</wp:inline></w:drawing></w:r>"
)


def run(words, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{words}</w:t></w:r>'


def paragraph(*parts, style=""):
    look = f'<w:pPr><w:pStyle w:val="{style.replace(" ", "")}"/></w:pPr>' if style else ""
    return f"<w:p>{look}{''.join(one if one[0] == '<' else run(one) for one in parts)}</w:p>"


def formula(letters, look=""):
    return f"<m:oMath><m:r><w:rPr>{look}</w:rPr><m:t>{letters}</m:t></m:r></m:oMath>"


def bookmark(name, *parts):
    return f'<w:bookmarkStart w:id="1" w:name="{name}"/>{"".join(parts)}<w:bookmarkEnd w:id="1"/>'


def reference(name, words):
    begin, middle, end = (
        f'<w:r><w:fldChar w:fldCharType="{one}"/></w:r>' for one in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText> REF {name} \\h </w:instrText></w:r>{middle}{run(words)}{end}"


def table(*rows):
    cells = ("".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in rows)
    grid = '<w:tblGrid><w:gridCol w:w="900"/><w:gridCol w:w="900"/></w:tblGrid>'
    return f"<w:tbl>{grid}{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def relations(*links):
    items = (f'<Relationship Id="{a}" Type="{RELATION}/{a}" Target="{b}"/>' for a, b in links)
    namespace = f"{OFFICE}/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{"".join(items)}</Relationships>'


def docx(*blocks):
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{name.replace(" ", "")}">'
        f'<w:name w:val="{name}"/>{more}</w:style>'
        for name, more in STYLES.items()
    )
    data, picture = io.BytesIO(), io.BytesIO()
    Image.new("RGB", (60, 20), "teal").save(picture, "PNG")
    with zipfile.ZipFile(data, "w") as archive:
        body = f"<w:document {NAMESPACES}><w:body>{''.join(blocks)}</w:body></w:document>"
        archive.writestr("word/document.xml", body)
        archive.writestr("_rels/.rels", relations(("officeDocument", "word/document.xml")))
        archive.writestr("word/_rels/document.xml.rels", relations(("image", "media/image1.png")))
        archive.writestr("word/media/image1.png", picture.getvalue())
        archive.writestr("word/styles.xml", f"<w:styles {NAMESPACES}>{styles}</w:styles>")
        archive.writestr(
            "word/comments.xml",
            f'<w:comments {NAMESPACES}><w:comment w:id="0" w:author="A">{paragraph("GONE")}'
            "</w:comment></w:comments>",
        )
    return data.getvalue()


@pytest.fixture
def word(through_pandoc):
    return lambda *blocks: through_pandoc({"Notes.docx": docx(*blocks)})


def test_styles_captions_and_references(word):
    result = word(
        paragraph("Lines", style="Title"),
        paragraph("Slopes 1", style="toc 1"),
        paragraph("1. Slopes", style="heading 1"),
        paragraph(run("Théorème 4.", "<w:b/>"), " Take ", formula("x"), ".", style="Théorème"),
        paragraph("It costs $5 {{ a }} @b.", style="Théorème"),
        paragraph(PICTURE),
        paragraph(bookmark("_Ref1", run("Figure 7")), ": A field.", style="caption"),
        paragraph("See ", reference("_Ref1", "Figure 7"), "."),
        paragraph("Table 2: Marks."),
        table(
            ['<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>' + paragraph(run("Both", "<w:b/>"))],
            [paragraph("a"), paragraph("b")],
        ),
        paragraph("if a:", style="Code"),
        paragraph("b", style="Code"),
    )
    assert (
        result.text
        == r"""---
title: Lines
---

## Slopes

::: theorem
Take $x$.

It costs \$5 {\{ a }\} \@b.
:::

::: figure {#fig-a-field}
![A teal field](image1.png){width=50%}

A field.
:::

See @fig-a-field.

::: table
<table>
<tr><th colspan="2">Both</th></tr>
<tr><td>a</td><td>b</td></tr>
</table>

Marks.
:::

```
if a:
b
```
"""
    )
    assert "It costs $5 {{ a }} @b." in result.words() and "See Figure 1.1." in result.words()


def test_comments_deletions_and_hidden_text_never_reach_students(word):
    change = 'w:id="5" w:author="A"'
    result = word(
        paragraph(
            '<w:commentRangeStart w:id="0"/>',
            "Asked ",
            '<w:commentRangeEnd w:id="0"/><w:r><w:commentReference w:id="0"/></w:r>',
            f"<w:del {change}><w:r><w:delText>GONE</w:delText></w:r></w:del>",
            f"<w:ins {change}>{run('again')}</w:ins>",
            f"<m:oMath><m:r><m:t>x</m:t></m:r><w:del {change}><m:r><m:t>9876</m:t></m:r></w:del>"
            "</m:oMath>",
            run("SECRET1", HIDDEN),
            formula("5432", HIDDEN),
            run(" shown", '<w:vanish w:val="0"/>'),
        ),
        paragraph("Part ", run("SECRET2", HIDDEN), style="heading 1"),
        paragraph("SECRET3", PICTURE, style="Derived"),
        table(
            [paragraph("a"), paragraph(run("SECRET4", HIDDEN))], [paragraph("b"), paragraph("c")]
        ),
        paragraph(run("SECRET7", '<w:color w:val="FFFFFF"/>')),
        paragraph("Find it.", style="Exercise"),
        paragraph("SECRET5", style="Corrigé"),
        paragraph("Exercise 2. Find more."),
        paragraph(run("Answer:", "<w:b/>"), " SECRET6"),
        paragraph("Exercise 3. Find the last."),
    )
    assert "GONE" not in result.text and "9876" not in result.text
    assert all(one in result.words() for one in ("Asked again", "shown", "Find the last"))
    secrets = ["5432", "image1", *(f"SECRET{n}" for n in range(1, 8))]
    assert [one for one in secrets if one not in result.page("instructor")] == []
    assert [one for one in secrets if one in result.words() or f"{one}." in result.page()] == []


def test_a_text_box_is_read(word):
    box = f"<w:txbxContent>{paragraph('Boxed.')}</w:txbxContent>"
    shape = f"<w:r><w:pict><v:shape><v:textbox>{box}</v:textbox></v:shape></w:pict></w:r>"
    assert word(paragraph("Before.", shape)).text.endswith("Before.\n\nBoxed.\n")


def test_a_file_that_is_not_word_is_refused(through_pandoc):
    with pytest.raises(Mistake, match="not a Word document"):
        through_pandoc({"a.docx": b"\xd0\xcf\x11\xe0 an older format"})
