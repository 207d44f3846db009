from importlib import import_module

from django.apps import AppConfig
from django.utils.translation import gettext_lazy


class TournamentsConfig(AppConfig):
    name = "tournaments"
    verbose_name = gettext_lazy("Tournaments")

    def ready(self) -> None:
        import_module("tournaments.runs.remote").register()
        import_module("tournaments.experiments.running").register()
        note_the_end = import_module("tournaments.seasons.rounds").note_the_end
        import_module("tournaments.runs.lifecycle").ended.connect(note_the_end)
        merging, reseating = import_module("games.players.merging"), import_module("tournaments.seasons.reseating")
        merging.merging_people.connect(reseating.follow_merge)
        merging.people_changed.connect(reseating.fill_short_tables)
        days_planned = import_module("tournaments.seasons.planned").days_planned
        import_module("games.tables.evenings").listing_planned.connect(days_planned)
        warn_of_uncounted = import_module("tournaments.seasons.counting").warn_of_uncounted
        import_module("games.imports.planning").checking_games.connect(warn_of_uncounted)
        import_module("tournaments.leaving.clearing").register()
        import_module("tournaments.runs.changes").register()
        recounting, sums = import_module("games.tables.derived.recounting"), import_module("tournaments.ratings.sums")
        elsewhere, unstored = import_module("games.players.elsewhere"), import_module("tournaments.runs.unstored")
        # The sums come first, since they say which of a tournament's reruns counts.
        recounting.upgraded.connect(sums.catch_up)
        recounting.rebuilt.connect(sums.rebuild)
        recounting.upgraded.connect(unstored.catch_up)
        recounting.upgraded.connect(import_module("tournaments.seasons.rounds").catch_up)
        recounting.rebuilt.connect(unstored.rebuild)
        elsewhere.listing_unstored.connect(unstored.results_of)
        elsewhere.checking_entries.connect(import_module("tournaments.seasons.entries").has_been_entered)
        deadlines = import_module("tournaments.seasons.deadlines")
        elsewhere.removing.connect(deadlines.check_is_not_pinned)
        import_module("games.clubs.members").leaving.connect(deadlines.check_has_nothing_pinned)
        elsewhere.changing_games.connect(deadlines.check_still_plays)
        elsewhere.brought_back.connect(deadlines.drop_late_entries)
        batches = import_module("tournaments.runs.batches")
        batches.register(import_module("tournaments.runs.playing").TournamentWork())
        batches.register(import_module("tournaments.experiments.running").ExperimentWork())
