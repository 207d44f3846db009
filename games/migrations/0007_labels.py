import re
from collections import Counter
from typing import Any

from django.db import migrations, models

LONGEST = 88


def qualify_names_that_clash(apps: Any, schema_editor: object) -> None:
    bots = list(apps.get_model("games", "Player").objects.exclude(kind="person").order_by("pk"))
    namesakes, taken = Counter(bot.name_key for bot in bots), set[str]()
    # The shortest first, since a longer name may look like the label that a shorter one is given.
    for bot in sorted(bots, key=lambda each: len(each.name_key)):
        clashes = namesakes[bot.name_key] > 1 or bot.name_key in taken or re.fullmatch(r".*[#@][0-9]+", bot.name_key)
        if bot.owner_id and clashes:
            label = f"{bot.name} ({bot.slug.rpartition('.')[0]})"
            if len(label) > LONGEST or label.casefold() in taken:
                label = f"{label[: LONGEST - len(str(bot.pk)) - 1]}/{bot.pk}"
            taken.add(label.casefold())
            bot.qualified_name = label
            bot.save(update_fields=["qualified_name"])


class Migration(migrations.Migration):
    dependencies = [("games", "0006_revisions_and_aliases")]

    operations = [
        migrations.AddField(
            model_name="player",
            name="qualified_name",
            field=models.CharField(
                blank=True, editable=False, help_text="A bot's name and owner, if the name clashes.", max_length=100
            ),
        ),
        migrations.AddIndex(model_name="player", index=models.Index(fields=["name_key"], name="player_by_name")),
        migrations.RunPython(qualify_names_that_clash, migrations.RunPython.noop),
    ]
