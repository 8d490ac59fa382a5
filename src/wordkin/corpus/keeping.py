"""Changes kept entries: `keep`, the page's edits, and the clean-up after documents are removed."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from wordkin.corpus.snapshot import Snapshot
from wordkin.entries.citations import UseFinder
from wordkin.entries.editing import Editor
from wordkin.entries.entry import Entry
from wordkin.entries.file import EntriesFile, entries_path, key_of
from wordkin.entries.label_sheet import Label, apply_labels, labels_by_term, read_labels
from wordkin.entries.labelling import without_removed_text
from wordkin.errors import UsageError, WordkinError
from wordkin.lookup.index import Index
from wordkin.matching.matches import Matches
from wordkin.options.senses import KeepOptions, SenseSource
from wordkin.workers.progress import advance, progress_bar

Action = Literal["keep", "name", "define", "merge", "split", "move", "pin", "unpin", "forget"]


class Edit(NamedTuple):
    action: Action
    sense: str | None = None  # by name or number. For "move", a name that the entry lacks starts a new sense
    text: str | None = None  # the new name, the definition, or the sense to merge into
    position: int | None = None  # of the line to move or pin


class EntryChange(NamedTuple):
    key: tuple[str, str | None]
    before: Entry | None
    after: Entry | None


def _drafted(snapshot: Snapshot, matches: Matches, options: SenseSource) -> Editor:
    """Return an editor that holds a term's drafted senses."""
    editor = Editor(Entry(*key_of(matches.query), ()), snapshot.use_finder(matches))
    editor.add_drafts(snapshot.senses_of(matches, None, options.name))
    return editor


def _drop_replaced_drafts(
    snapshot: Snapshot,
    matches: Matches,
    entry: Entry,
    labels: dict[int, Label],
    editor: Editor,
    name: str | None,
) -> None:
    """Drop each untouched drafted sense whose lines a sheet sorts into senses of its own."""
    named = {label.sense.casefold() for label in labels.values()}
    if len(named) > 1:
        uses = snapshot.use_finder(matches).every[np.array(sorted(labels))]
        met = snapshot.senses_of(matches, entry, name).label_spans(uses).senses.tolist()
        still_drafted = {sense.name for sense in editor.entry().senses if sense.drafted}
        for number, sense in enumerate(entry.senses, 1):
            if sense.name in still_drafted and number in met:
                editor.drop(sense.name)


def keep(snapshot: Snapshot, rows: Sequence[tuple[str, str | None]], options: KeepOptions) -> None:
    """Keep, label or forget the entries of some terms: all of them, or after an error none."""
    scope, file = snapshot.scope(options), snapshot.entries_file(options.entries)
    found = [
        Matches.of(scope, snapshot.spelled(term, options), options.unit, pos or options.pos)
        for term, pos in rows
    ]
    labels = None
    if not options.forget:
        snapshot.senses_of(found[0].required(), None, options.name)  # refuses a thesaurus without topics
    if options.labels is not None:
        labels = labels_by_term(read_labels(options.labels), [UseFinder(each.required()) for each in found])
    with (
        file.editing() as entries,
        progress_bar("Keeping", len(found), "term", len(found) > 1 and options.progress),
    ):
        for number, matches in enumerate(found):
            entry = file.entry_for(matches)
            if options.forget:
                if entry is None:
                    raise WordkinError(
                        f"{file.path} has no entry for {matches.label!r}, so nothing was forgotten."
                    )
                entries.pop(entry.key, None)
            elif labels and labels[number]:
                entry = entry or Entry(*key_of(matches.query), ())
                apply_labels(editor := Editor(entry, snapshot.use_finder(matches)), labels[number])
                if any(sense.drafted for sense in entry.senses):
                    _drop_replaced_drafts(snapshot, matches, entry, labels[number], editor, options.name)
                entries[entry.key] = editor.entry()
            elif entry is None:
                entry = _drafted(snapshot, matches.required(), options).entry()
                entries[entry.key] = entry
            advance(1)


def _apply(edit: Edit, editor: Editor, snapshot: Snapshot, matches: Matches, name: str | None) -> None:
    sense, text, finder = edit.sense or "", edit.text or "", snapshot.use_finder(matches)
    if edit.action == "name":
        editor.rename(sense, text)
    elif edit.action == "define":
        editor.define(sense, text)
    elif edit.action == "merge":
        editor.merge(sense, text)
    elif edit.action == "split":
        editor.split(sense, snapshot.senses_of(matches, editor.entry(), name))
    elif edit.action != "keep":
        if edit.position is None or (use := finder.at(edit.position)) is None:
            raise UsageError(f"position: no line of {matches.label!r} is there. Load the lines again.")
        target = sense if sense.isdecimal() or edit.action != "move" else editor.add_sense(sense)
        editor.label([use], target, {"pin": True, "unpin": False}.get(edit.action))


def edit_entry(snapshot: Snapshot, matches: Matches, edit: Edit, options: SenseSource) -> EntryChange:
    """Make one edit. The first one keeps the draft that it was made on."""
    file = snapshot.entries_file(options.entries)
    with file.editing() as entries:
        before, after = file.entry_for(matches.required()), None
        key = before.key if before else key_of(matches.query)
        if edit.action == "forget":
            entries.pop(key, None)
        else:
            editor = (
                Editor(before, snapshot.use_finder(matches))
                if before
                else _drafted(snapshot, matches, options)
            )
            _apply(edit, editor, snapshot, matches, options.name)
            after = entries[key] = editor.entry()
    return EntryChange(key, before, after)


def undo(snapshot: Snapshot, change: EntryChange, options: SenseSource) -> None:
    """Take back an edit, unless the entry has changed again since."""
    with snapshot.entries_file(options.entries).editing() as entries:
        if entries.get(change.key) != change.after:
            raise WordkinError("The entry was changed elsewhere after this edit, so it was not undone.")
        entries.pop(change.key, None)
        entries |= {change.key: change.before} if change.before else {}


def clear_removed_lines(before: Index, after: Index, entries: str | None) -> None:
    """Take the lines of removed documents out of the index's own entries file, and out of a given one."""
    for path in dict.fromkeys([entries_path(before.location), entries_path(before.location, entries)]):
        if path.exists():
            with EntriesFile(path).editing() as kept:
                for key, entry in list(kept.items()):
                    if left := without_removed_text(entry, before, after):
                        kept[key] = left
                    else:
                        del kept[key]
