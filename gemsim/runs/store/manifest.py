"""`run.json`: writing it, checking it, and telling whether it is the run that is asked for."""

import re
import uuid
from pathlib import Path
from typing import Any

from gemsim.bots.weighted import WeightedBot
from gemsim.core.options import changed, house_defaults
from gemsim.core.status import MAX_SEATS
from gemsim.errors import GemsimError
from gemsim.runs.job import MAX_GAMES, MAX_REPEATS, Job
from gemsim.runs.start import differing_keys
from gemsim.runs.store.folders import MANIFEST
from gemsim.support.checks import MAX_SEED
from gemsim.support.code_hash import FIRST_VERSION
from gemsim.support.entries import Entry
from gemsim.support.files import check_format, read_json
from gemsim.support.text import listed, shown
from gemsim.version import __version__

RUN_FORMAT = 1

AFRESH = "choose another folder, or pass overwrite=True to replace it"

Manifest = dict[str, Any]


def manifest_of(job: Job) -> Manifest:
    """The contents of `run.json`."""
    ruleset, optional = job.ruleset, dict[str, Any]()
    if not ruleset.declares_sources:
        optional |= {"sources": list(ruleset.sources), "declared_sources": len(ruleset.sources)}
    if job.schedule.teams is not None:
        optional["teams"] = [list(team) for team in job.schedule.teams]
    if ruleset.seems_cooperative(job.players):
        optional["cooperative"] = True
    if ruleset.spec.family is not None:
        optional["family"] = ruleset.spec.family
    if models := job.models():
        optional["weights"] = {name: model.digest for name, model in models.items()}
    return {
        "gemsim": "run",
        "format": RUN_FORMAT,
        "id": uuid.uuid4().hex,
        "gemsim_version": __version__,
        "rules_version": job.ruleset.spec.version,
        "settings": job.settings(),
        "bots": job.lineup.describe(),
        "code": {
            "compiled": job.fingerprint(),
            "python": {name: bot.fingerprint() for name, bot in job.lineup.python_bots().items()},
            "features": job.ruleset.spec.strategy.version,
        },
        "counts_rounds": job.ruleset.spec.counts_rounds,
        **optional,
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
    if "start" in settings:
        settings["start"]["scores"].items(players, players)
        settings["start"]["round"].whole(1, MAX_SEED)
        settings["start"]["ply"].whole(0, MAX_SEED)
    manifest["rules_version"].whole(1, MAX_SEED)
    manifest.get("played_under", {}).mapping()
    if not re.fullmatch("[0-9a-f]{16}", manifest.get("mark", "0" * 16).text()):
        raise GemsimError("Its mark is not 16 hexadecimal digits.")
    manifest.get("code", {}).get("python", {}).mapping()
    manifest.get("family", "").text()
    for learner in manifest.get("weights", {}).mapping():
        if not re.fullmatch("[0-9a-f]{16}", manifest["weights"][learner].text()):
            raise GemsimError(f"The weights of {shown(learner)} are not 16 hexadecimal digits.")
    if "sources" in manifest:
        sources = [source.text() for source in manifest["sources"].items(0, 10**4)]
        manifest["declared_sources"].whole(0, len(sources))
    if "teams" in manifest:
        teams = (team.items(1, players) for team in manifest["teams"].items(1, players))
        if sorted(seat.whole(0, players) for team in teams for seat in team) != [*range(players)]:
            raise GemsimError("Its teams do not hold each seat once.")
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
    old, new = dict(stored["settings"]), job.settings()
    if old["game"] != new["game"]:
        return [f"game is {old['game']!r} there and {new['game']!r} here"]
    if "played_under" in stored:
        return ["it was rescored, and not played under its rules"]
    if ("start" in old) != ("start" in new):
        return [f"the games start from a position only {'there' if 'start' in old else 'here'}"]
    if keys := differing_keys(old.pop("start", {}), new.pop("start", {})):
        return [f"start is another position, which differs in {listed(keys)}"]
    sides = []
    for settings, bots in ((old, stored["bots"]), (new, job.lineup.describe())):
        side = {k: v for k, v in settings.items() if k not in ("games", "preset", "rules")}
        if old["bots"] == new["bots"]:
            side |= {f"bot {b['name']}": {"kind": b["kind"], **b["parameters"]} for b in bots}
        rules = house_defaults(job.ruleset.spec.options) | settings["rules"]
        sides.append(side | {f"the rule {name}": v for name, v in rules.items()})
    return [f"{name} is {a} there and {b} here" for name, a, b in changed(*sides)]


def check_same(folder: Path, stored: Manifest, job: Job) -> None:
    """Refuse a stored run whose settings are not the job's, but for the number of games."""
    old, spec = stored["settings"], job.ruleset.spec
    if old["game"] == spec.name and (
        not (spec.has_version(stored["rules_version"]) or has_unknown_rules(stored, job))
        or old["rules"].keys() | house_defaults(spec.options) != spec.options.model_fields.keys()
    ):
        raise GemsimError(
            f"{folder} holds a run, but the rules of {spec.name} have been changed since, so it "
            f"cannot go on. Bring the old rules back, {AFRESH}."
        )
    if differences := _differences(stored, job):
        raise GemsimError(
            f"{folder} holds a run with other settings: {'; '.join(differences)}. "
            f"Use its settings to resume it, {AFRESH}."
        )


def has_unknown_rules(stored: Manifest, job: Job) -> bool:
    """Whether the stored version is of bytecode, which may differ although the rules do not."""
    version, spec = stored["rules_version"], job.ruleset.spec
    return version < FIRST_VERSION <= spec.version and not spec.has_version(version)


def changed_bot(stored: Manifest, job: Job) -> str:
    """Which bot of a stored run is known to have changed since, as a clause, if one is."""
    code, now = stored.get("code", {}), dict(zip(job.lineup.names, job.lineup.bots, strict=True))
    features = job.ruleset.spec.strategy.version
    for then in stored["bots"]:
        name, bot = then["name"], now.get(then["name"])
        if bot is not None and then.get("version", 1) != bot.version:
            return f"the bot {name!r} plays differently in this release of gemsim"
        if isinstance(bot, WeightedBot) and code.get("features", features) != features:
            return f"the features of the bot {name!r} have changed since"
    for name, model in job.models().items():
        if stored.get("weights", {}).get(name) != model.digest:
            return f"what the bot {name!r} had learnt is lost, and training it again gives another"
    return ""
