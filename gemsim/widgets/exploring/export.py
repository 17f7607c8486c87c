"""The explorer's answer as a report, and the form that saves it."""

import base64
import io
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as ui
import pandas as pd

from gemsim.analysis.words import about
from gemsim.reports import chapters
from gemsim.reports.appendix import appendix
from gemsim.reports.csv_folder import INDEX, write_csv_folder
from gemsim.reports.document import Block, Chapter, Document, Figure, Items, Table, Text
from gemsim.reports.saving import check_folder, checked_path, save
from gemsim.support.files import reporting
from gemsim.support.svg import escaped
from gemsim.widgets.controller import Controller
from gemsim.widgets.exploring import news
from gemsim.widgets.exploring.chart import picture
from gemsim.widgets.exploring.pages import MOST_CHANGES, Page
from gemsim.widgets.panel import sized

FORMATS = {"HTML": ".html", "PDF": ".pdf", "Excel": ".xlsx", "CSV files": ""}


def _data(page: Page) -> pd.DataFrame:
    """The figures as numbers, with each run under its own name."""
    answer = page.answer
    if not answer.compared:
        return pd.DataFrame(answer.main.result.table)
    names = {"a": "baseline", "b": "variant", "estimate": "change"}
    tables = []
    for side in answer.question.variants:
        table = answer.compared[side.name].result.table.rename(columns=names)
        table.insert(0, "rules", side.in_words())
        table.insert(0, "name", side.name)
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


def _text(page: Page) -> pd.DataFrame:
    """A printed page has no room for a column of groups."""
    table = page.table
    return table.assign(Figure=table.Figure + " (" + table.Group + ")").drop(columns="Group")


def document(page: Page) -> Document:
    """All that the screen shows of an answer, and how it was made."""
    answer, question = page.answer, page.answer.question
    runs, variants = answer.runs, question.variants
    findings = {}
    for side in variants:
        found = page.findings[side.name]
        text = f"{side.in_words(MOST_CHANGES)}. {found.text}"
        findings[f"Does {side.in_a_sentence} make a difference?"] = found._replace(text=text)
    if not variants:
        findings = chapters.run_findings(answer.main.result)
    subject = (question.present or question.baseline).name
    opening = f"{subject}: {page.opening}" if variants else page.opening
    blocks: list[Block] = [
        Items([f"{side.name}: {side.in_words()}" for side in question.sides]),
        *(Text(text) for text in (opening, page.also, news.sample(answer)) if text),
        *(
            Figure(partial(picture, answer, [group], with_key=group is page.groups[-1]))
            for group in page.groups
        ),
    ]
    rules = {
        side.name.lower(): run.settings["rules"]
        for side, run in zip(question.sides, runs.values(), strict=True)
    }
    game = question.baseline.job.ruleset.spec.name
    title = f"The baseline of {game}"
    if variants:
        names = f"{len(variants)} variants" if variants[1:] else "A variant"
        title = f"{names} against the baseline of {game}"
    subtitle = " ".join(f"{side.name}: {side.in_words(MOST_CHANGES)}." for side in question.sides)
    first_look = [news.sample(answer)] if answer.is_first_look else []
    return Document(
        f"{title}: a first look" if first_look else title,
        f"{about(runs['baseline'])}. {subtitle}",
        findings,
        [
            Chapter("Before and after" if variants else "The figures", blocks),
            Chapter("All figures", [Table("figures", _data(page), _text(page))]),
            appendix(list(runs.values()), rules, page.code),
        ],
        page.code,
        news.notes(answer),
        [*first_look, *news.cautions(answer)],
    )


def _link(path: Path, tables: list[str]) -> str:
    """A link that holds the report, since not every page can reach the kernel's files."""
    with reporting(f"read {path}"):
        if path.is_dir():
            file, name = io.BytesIO(), f"{path.name}.zip"
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
                for table in [INDEX, *(f"{table}.csv" for table in tables)]:
                    archive.writestr(table, (path / table).read_bytes())
            content = file.getvalue()
        else:
            content, name = path.read_bytes(), path.name
    address = f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"
    return f"<a download='{escaped(name)}' href='{address}'>Download {escaped(name)}</a>"


class ExportForm:
    """A name, a format and a button. `page` gives the answer on show, or raises."""

    def __init__(self, controller: Controller, game: str, page: Callable[[], Page]) -> None:
        self._controller, self._page = controller, page
        self._line = ui.HTML(layout=ui.Layout(width="100%"))
        self._name = ui.Text(f"{game}-variant", description="Name", **sized("230px"))
        self._format = ui.Dropdown(options=FORMATS, **sized("110px"))
        button = controller.button("export", "Export report", "download", self._save, self._line)
        controls = controller.add("file", self._name), controller.add("format", self._format)
        self.box = ui.HBox([*controls, button, self._line])

    def _save(self) -> None:
        made, suffix = document(self._page()), self._format.value
        name, tables = self._name.value.strip(), list(made.tables())
        check: Any = checked_path if suffix else check_folder
        write: Any = save if suffix else write_csv_folder
        path = self._controller.save_as(
            name and name.removesuffix(suffix) + suffix,
            partial(check, tables=tables),
            partial(write, made),
        )
        self._line.value += f"<p>{_link(path, tables)}</p>"
