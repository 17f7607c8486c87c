"""`run.json`: writing it, checking it, and telling whether it is the run that is asked for."""

import uuid
from pathlib import Path
from typing import Any

from gemsim.engine.options import changed
from gemsim.engine.reading import Entry
from gemsim.engine.state import MAX_SEATS
from gemsim.errors import MAX_SEED, GemsimError, shown, warn
from gemsim.files import check_format, read_json
from gemsim.runs.folders import MANIFEST
from gemsim.runs.job import MAX_GAMES, MAX_REPEATS, Job
from gemsim.version import __version__

RUN_FORMAT = 1

_AFRESH = "choose another folder, or pass overwrite=True to replace it"

Manifest = dict[str, Any]


def manifest_of(job: Job) -> Manifest:
    """The contents of `run.json`."""
    return {
        "gemsim": "run",
        "format": RUN_FORMAT,
        "id": uuid.uuid4().hex,
        "gemsim_version": __version__,
        "rules_version": job.ruleset.spec.version,
        "settings": job.settings(),
        "bots": job.lineup.describe(),
        "code": {"compiled": job.fingerprint(), "python": job.lineup.fingerprints()},
        "parts": [part.stop for part in job.parts()],
    }


def read_manifest(folder: Path) -> Manifest:
    """The checked `run.json` of a folder."""
    file = folder / MANIFEST
    if not file.is_file():
        reason = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        inner = sorted(folder.glob(f"*/{MANIFEST}"))[:1]
        hint = "".join(f" It holds runs such as {path.parent}." for path in inner)
        raise GemsimError(f"{folder} is not a gemsim run: {reason}.{hint}")
    manifest = read_json(file)
    if manifest.get("gemsim") != "run":
        raise GemsimError(f"{file} was not written by gemsim.")
    check_format(f"The run in {folder}", manifest.get("format"), RUN_FORMAT)
    try:
        _check(Entry(manifest, owner="run"))
    except GemsimError as error:
        raise GemsimError(f"{file} is damaged. {error}") from None
    return manifest


def _check(manifest: Entry) -> None:
    settings = manifest["settings"]
    players = settings["players"].whole(1, MAX_SEATS)
    settings["game"].text()
    settings["preset"].text()
    settings["seed"].whole(0, MAX_SEED)
    settings["repeats"].whole(1, MAX_REPEATS)
    settings["rotate"].flag()
    settings["log_moves"].flag()
    settings["rules"].mapping()
    manifest["rules_version"].whole(1, MAX_SEED)
    manifest.get("played_under", {}).mapping()
    manifest.get("code", {}).get("python", {}).mapping()
    names = []
    for bot in manifest["bots"].items(1, players):
        names.append(bot["name"].text())
        bot["kind"].text()
        bot["parameters"].mapping()
    for name in settings["bots"].items(players, players):
        if name.value not in names:
            raise GemsimError(f"It does not describe the bot {shown(name.value)}.")
    games, stop = settings["games"].whole(1, MAX_GAMES), 0
    for entry in manifest["parts"].items(1, games):
        stop = entry.whole(stop + 1, games)
    if stop != games:
        raise GemsimError(f"Its parts end at game {stop:,}, not {games:,}.")


def _differences(stored: Manifest, job: Job) -> list[str]:
    """The preset is left out, since the rules spell it out."""
    old, new = stored["settings"], job.settings()
    if old["game"] != new["game"]:
        return [f"game is {old['game']!r} there and {new['game']!r} here"]
    if "played_under" in stored:
        return ["it was rescored, and not played under its rules"]
    sides = []
    for settings, bots in ((old, stored["bots"]), (new, job.lineup.describe())):
        side = {k: v for k, v in settings.items() if k not in ("games", "preset", "rules")}
        if old["bots"] == new["bots"]:
            side |= {f"bot {b['name']}": {"kind": b["kind"], **b["parameters"]} for b in bots}
        sides.append(side | {f"the rule {name}": v for name, v in settings["rules"].items()})
    return [f"{name} is {a} there and {b} here" for name, a, b in changed(*sides)]


def check_same(folder: Path, stored: Manifest, job: Job) -> None:
    """Refuse a stored run whose settings are not the job's, but for the number of games."""
    old, spec = stored["settings"], job.ruleset.spec
    if old["game"] == spec.name and (
        stored["rules_version"] != spec.version
        or old["rules"].keys() != spec.options.model_fields.keys()
    ):
        raise GemsimError(
            f"{folder} holds a run, but the rules of {spec.name} have been changed since, so it "
            f"cannot go on. Bring the old rules back, {_AFRESH}."
        )
    if differences := _differences(stored, job):
        raise GemsimError(
            f"{folder} holds a run with other settings: {'; '.join(differences)}. "
            f"Use its settings to resume it, {_AFRESH}."
        )


def other_code(stored: Manifest, job: Job) -> str:
    """How the code that played a stored run is seen to differ from the job's, if it is."""
    code = stored.get("code", {})
    for name, mark in job.lineup.fingerprints().items():
        if code.get("python", {}).get(name, mark) != mark:
            return f"the code of the bot {name!r} has changed since"
    if code.get("compiled", job.fingerprint()) != job.fingerprint():
        return "it was played by other code: another gemsim or Python, or an edited rule or bot"
    return ""


def check_same_code(folder: Path, stored: Manifest, job: Job, *, resume: bool) -> None:
    """Refuse games that other code may have played, unless the user vouches for them."""
    doubt, own = other_code(stored, job), job.lineup.fingerprints()
    if resume and doubt:
        message = f"Resuming the run in {folder}, although {doubt}. Its finished games are kept."
        warn(message)
    if not resume and (doubt or own):
        doubt = doubt or f"gemsim cannot tell whether the bot {next(iter(own))!r} has been changed"
        raise GemsimError(
            f"{folder} holds a run with these settings, but {doubt}. If it still plays the same, "
            f"pass resume=True. Otherwise {_AFRESH}."
        )
