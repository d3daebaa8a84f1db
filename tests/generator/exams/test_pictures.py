import io

from PIL import Image
from pypdf import PdfReader


def test_raw_pictures_and_instructions_reach_the_paper_and_moodle(exams):
    for path, colour in (("bank/seen/a.png", "red"), ("logo.png", "blue")):
        Image.new("RGB", (8, 8), colour).save(file := io.BytesIO(), "PNG")
        exams.project.write(f"content/exams/{path}", file.getvalue())
    question = 'Describe it.\n\n<img src="a.png" alt="Red">'
    exams.bank("seen", f"::: exercise\n{question}\n\n::: solution\nRed.\n:::\n:::")
    exams.pick("seen")
    exams.project.replace(
        next(exams.project.root.glob("content/exams/*.toml")),
        'title = "Test"',
        'title = "Test"\ninstructions = "![Logo](logo.png) No notes."',
    )
    code = exams.make().variants[0].code
    (page,) = PdfReader(io.BytesIO(exams.files["en"][f"papers/{code}.pdf"])).pages
    assert {one.image.getpixel((0, 0)) for one in page.images} == {(255, 0, 0), (0, 0, 255)}
    assert b"@@PLUGINFILE@@/file-1.png" in exams.files["en"]["moodle.xml"]
