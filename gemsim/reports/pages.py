"""A report as pages to read: HTML and PDF."""

import json
import re
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import jinja2
import matplotlib as mpl

from gemsim.errors import GemsimError
from gemsim.reports.document import Block, Document, Figure, Front, Items, Table
from gemsim.support.files import head, reporting
from gemsim.support.svg import printable

MOST_ROWS = 400  # Of a table in a PDF.
TALLEST = 1.3  # The most that a picture in a PDF may be high, in widths of the text.


def _template(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def as_html(document: Document) -> bytes:
    """One page that needs no other file."""
    pages = jinja2.Environment(autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    return printable(
        pages.from_string(_template("report.html.jinja")).render(report=document)
    ).encode()


def is_html_report(file: Path) -> bool:
    """Whether a page opens and ends as every release's reports do."""
    page = head(file)
    is_ours = b"content=\"default-src 'none'; style-src 'unsafe-inline';" in page[:400]
    return is_ours and b"The report was made by gemsim " in page


def is_pdf_report(file: Path) -> bool:
    """Whether a PDF is a report as typst left it. A reader's comments add a second `startxref`."""
    pdf = head(file)
    # Release 0.1.0 set no keyword, and is known by its bookmarks.
    has_bookmarks = b"(How this was made)" in pdf and b"(The code that reproduces it)" in pdf
    is_ours = has_bookmarks or b"<pdf:Keywords>gemsim report<" in pdf
    return is_ours and b"<xmp:CreatorTool>Typst" in pdf and pdf.count(b"startxref") == 1


def typesetter() -> Any:
    """The `typst` package, which is optional."""
    try:
        import typst
    except ImportError:
        raise GemsimError(
            "A PDF needs the package typst, which is gemsim's extra 'pdf': pip install typst"
        ) from None
    return typst


def _for_typst(block: Block, folder: Path) -> dict[str, Any]:
    if isinstance(block, Figure):
        file = folder / f"{len(list(folder.iterdir()))}.svg"
        file.write_text(block.svg, encoding="utf-8")
        width, height = map(float, re.findall(r'viewBox="0 0 (\S+) ([^"]+)"', block.svg)[0])
        share = min(88, 100 * TALLEST * width / height)
        return {"kind": block.kind, "file": file.name, "caption": block.caption, "width": share}
    if isinstance(block, Table):
        columns = zip(block.head, *block.rows, strict=True)
        widths = [8 + min(45, max(map(len, column))) for column in columns]
        rows = block.rows[:MOST_ROWS]
        if len(block.text) > MOST_ROWS:
            rows.append(["…", "The XLSX has the rest.", *[""] * len(block.head)][: len(block.head)])
        return {"kind": block.kind, "head": block.head, "rows": rows, "widths": widths}
    content = {"items": block.items} if isinstance(block, Items) else {"text": block.text}
    return {"kind": block.kind, **content}


def _front_for_typst(front: Front, folder: Path) -> dict[str, Any]:
    return {
        "picture": front.picture and _for_typst(front.picture, folder),
        "verdict": front.verdict,
        "cards": [asdict(card) for card in front.cards],
        "rest": front.labelled(),
        "grid": front.grid and _for_typst(front.grid, folder),
    }


def as_pdf(document: Document) -> bytes:
    """A4 pages. Tables that repeat a chart are left out."""
    typst = typesetter()
    with reporting("prepare the PDF"), tempfile.TemporaryDirectory(prefix="gemsim-") as name:
        folder = Path(name)
        chapters = [
            {
                "title": chapter.title,
                "is_folded": chapter.is_folded,
                "blocks": [
                    _for_typst(block, folder)
                    for block in chapter.blocks
                    if not (isinstance(block, Table) and block.charted)
                ],
            }
            for chapter in document.chapters
        ]
        content = {
            key: getattr(document, key) for key in ("title", "subtitle", "legend", "cautions")
        }
        content |= {
            "findings": document.findings_table()
            .assign(badge=document.badges())
            .to_dict("records"),
            "chapters": chapters,
            "front": document.front and _front_for_typst(document.front, folder),
        }
        (folder / "report.json").write_bytes(
            printable(json.dumps(content, ensure_ascii=False)).encode()
        )
        (folder / "report.typ").write_text(_template("report.typ"), encoding="utf-8")
        fonts = [str(Path(mpl.get_data_path(), "fonts", "ttf"))]
        try:
            return bytes(typst.compile(str(folder / "report.typ"), root=name, font_paths=fonts))
        except RuntimeError as error:
            raise GemsimError(f"typst could not set the report: {error}") from error
