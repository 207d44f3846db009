"""The generated pages are current, and the written ones stay short."""

from drf_spectacular.generators import SchemaGenerator

from kille_project.manual.reference.pages import generated
from tests.support.manual import PAGES, WRITTEN


def test_the_generated_pages_are_what_the_code_gives():
    committed = {name.removeprefix("reference/"): text for name, text in PAGES.items() if name not in WRITTEN}

    assert committed == generated(), "Run `make reference`."


def test_every_field_that_the_api_takes_is_explained():
    components = SchemaGenerator().get_schema(public=True)["components"]["schemas"]
    # Records and policies are explained as a whole.
    bodies = {name for name in components if name.endswith("Request")} - {"RecordRequest", "PolicyRequest"}

    fields = {f"{name}.{field}": each for name in bodies for field, each in components[name]["properties"].items()}
    assert len(fields) > 100
    assert [name for name, each in fields.items() if not each.keys() & {"description", "$ref"}] == []


def test_the_objects_say_what_the_document_knows_of_them():
    objects = dict(part.partition("\n")[::2] for part in PAGES["reference/api/objects.md"].split("\n## ")[1:])

    assert [name for name, text in objects.items() if not text.strip()] == []
    assert "-1 the dealer's" in objects["SwapRule"]
    assert "[DealEndedEvent]" in objects["Event"]


def test_the_written_pages_are_short_enough_to_read():
    assert sum(len(text.split()) for text in WRITTEN.values()) <= 22_000
