"""From the rules that a designer gives or sets to the sides of a question, in their own words."""

from dataclasses import replace

from gemsim.core.labels import labels_of
from gemsim.core.options import RulesLike, is_seat_rule
from gemsim.core.rule_files import is_rules_file, read_rules
from gemsim.errors import GemsimError
from gemsim.runs.job import Job
from gemsim.support.files import as_path
from gemsim.support.text import listed
from gemsim.widgets.exploring.questions import BASELINE, VARIANT, Side
from gemsim.widgets.forms.card_files import CardFile, files_in
from gemsim.widgets.forms.rules_form import Rules


def _own_files(job: Job) -> dict[str, CardFile]:
    declared = job.ruleset.spec.options.declared().items()
    return {name: CardFile.at(as_path(name, info.file)) for name, info in declared if info.file}


def baseline_rules(job: Job, rules: RulesLike) -> Rules:
    """The rules of a job that was made with these `rules`."""
    return Rules(
        job.ruleset.options, files_in(job.ruleset.spec, job.preset, rules, _own_files(job))
    )


def variant_rules(job: Job, baseline: Rules, changes: RulesLike) -> Rules:
    """The baseline with a user's changes."""
    spec, options = job.ruleset.spec, baseline.options
    if is_rules_file(changes):
        preset, given = read_rules(spec, "default", changes)
        changes = {**spec.presets[preset], **given} if preset != "default" else given
    changed = options.resolve(options.to_dict(), changes)
    return Rules(changed, files_in(spec, job.preset, changes, baseline.files))


def _doubts(rules: Rules) -> tuple[str, ...]:
    return tuple(doubt for file in rules.files.values() for doubt in file.doubts)


def baseline_side(job: Job, rules: Rules) -> Side:
    """The baseline, described by how it differs from its preset."""
    spec = job.ruleset.spec
    preset = Rules(spec.options.resolve(spec.presets[job.preset], None), _own_files(job))
    name = "the default rules" if job.preset == "default" else f"the preset {job.preset}"
    changes = rules.changes_from(preset)
    decks = [
        f"cards from {deck}" for option, deck in rules.decks().items() if option in rules.files
    ]
    words = [f"{name}, but for {changes[0]}", *changes[1:]] if changes else [name]
    words += [deck for deck in decks if deck.removeprefix("cards from ") not in " ".join(words)]
    return Side(BASELINE, job.with_rules({}), tuple(words), doubts=_doubts(rules))


def variant_side(name: str, job: Job, rules: Rules, baseline: Rules) -> Side:
    """A variant of the baseline's job."""
    options, labels = rules.options, labels_of(type(rules.options))
    changed, words = options.changes_from(baseline.options), rules.changes_from(baseline)
    if idle := [labels[option].text.lower() for option in options.unused() if option in changed]:
        words.append(f"these rules make no use of {listed(idle)}")
    try:
        ruleset = job.ruleset.spec.under(options)
        job = replace(job.with_rules({}), ruleset=ruleset).with_players(job.players)
    except GemsimError as error:
        raise error if name in ("", VARIANT) else GemsimError(f"{name}: {error}") from None
    is_repriced = not changed.keys().isdisjoint(options.scoring())
    has_head_start = "head_start" in changed and is_seat_rule(options, "head_start")
    return Side(name, job, tuple(words), is_repriced, _doubts(rules), has_head_start)
